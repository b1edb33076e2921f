#include "app/remote/ember-credentials.h"

#include <glib/gi18n.h>

#define SERVER_VARIABLE "EMBERSCOPE_SERVER"
#define TOKEN_VARIABLE "EMBERSCOPE_TOKEN"
/* Shorter text is no secret, and is part of many words. */
#define SHORTEST_SECRET 3

static GMutex lock;
static GHashTable *tokens;    /* by origin */
static GHashTable *cleartext; /* a set of origins */
static char *ca_file;

static char *
dup_origin(const char *address)
{
  g_autoptr(EmberUrl) url = ember_url_new(address, NULL);

  return url ? g_strdup(url->origin) : NULL;
}

/* EMBERSCOPE_SERVER_X names the one server that gets EMBERSCOPE_TOKEN_X, whatever X is. */
static void
read_token(GStrv environment, const char *entry)
{
  const char *ending = entry + strlen(SERVER_VARIABLE), *equals = strchr(entry, '=');
  g_autofree char *name = g_strdup_printf(TOKEN_VARIABLE "%.*s", (int)(equals - ending), ending);
  const char *token = g_environ_getenv(environment, name);
  char *origin = token && *token ? dup_origin(equals + 1) : NULL;

  if (origin)
    g_hash_table_insert(tokens, origin, g_strstrip(g_strdup(token)));
}

static void
read_environment(GStrv environment)
{
  const char *exposed = g_environ_getenv(environment, "EMBERSCOPE_CLEARTEXT");
  const char *authorities = g_environ_getenv(environment, "EMBERSCOPE_CA_FILE");
  g_auto(GStrv) addresses = g_strsplit_set(exposed ? exposed : "", " ,", -1);

  for (char **entry = environment; entry && *entry; entry++)
    if (g_str_has_prefix(*entry, SERVER_VARIABLE) && strchr(*entry, '='))
      read_token(environment, *entry);
  for (char **address = addresses; *address; address++) {
    char *origin = dup_origin(*address);

    if (origin)
      g_hash_table_add(cleartext, origin);
  }
  if (authorities && *authorities) {
    g_free(ca_file);
    ca_file = g_canonicalize_filename(authorities, g_environ_getenv(environment, "PWD"));
  }
}

static void
enter(void)
{
  g_mutex_lock(&lock);
  if (!tokens) {
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "PWD");

    tokens = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    cleartext = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read_environment(environment);
  }
}

void
ember_credentials_read_environment(const char *const *environment)
{
  enter();
  read_environment((GStrv)environment);
  g_mutex_unlock(&lock);
}

void
ember_credentials_clear_environment(void)
{
  g_auto(GStrv) names = g_listenv();

  for (char **name = names; *name; name++)
    if (g_str_has_prefix(*name, TOKEN_VARIABLE))
      g_unsetenv(*name);
}

void
ember_credentials_set_token(const char *origin, const char *token)
{
  enter();
  g_hash_table_insert(tokens, g_strdup(origin), g_strstrip(g_strdup(token)));
  g_mutex_unlock(&lock);
}

void
ember_credentials_allow_cleartext(const char *origin)
{
  enter();
  g_hash_table_add(cleartext, g_strdup(origin));
  g_mutex_unlock(&lock);
}

char *
ember_credentials_dup_token(const EmberUrl *url)
{
  enter();
  char *token = g_strdup(url->login ? url->login : g_hash_table_lookup(tokens, url->origin));
  g_mutex_unlock(&lock);
  return token;
}

char *
ember_credentials_dup_ca_file(void)
{
  enter();
  char *path = g_strdup(ca_file);
  g_mutex_unlock(&lock);
  return path;
}

gboolean
ember_credentials_check(const EmberUrl *url, const char *token, GError **error)
{
  enter();
  gboolean is_allowed = g_hash_table_contains(cleartext, url->origin);
  g_mutex_unlock(&lock);

  for (const char *letter = token; letter && *letter; letter++)
    if (g_ascii_iscntrl(*letter))
      return ember_remote_fail(error, "%s",
                               _("The token holds a line break or another control character."));
  if ((token || url->secrets->len > 0) && ember_url_is_exposed(url) && !is_allowed)
    return ember_remote_fail(error,
                             _("Nothing was sent, as the token or password would travel "
                               "unencrypted. Use https, or allow it with EMBERSCOPE_CLEARTEXT=%s."),
                             url->origin);
  return TRUE;
}

char *
ember_token_to_header(const char *token)
{
  g_autofree char *encoded = g_base64_encode((const guchar *)token, strlen(token));

  if (g_str_has_prefix(token, "Bearer ") || g_str_has_prefix(token, "Basic "))
    return g_strdup(token);
  return strchr(token, ':') ? g_strconcat("Basic ", encoded, NULL)
                            : g_strconcat("Bearer ", token, NULL);
}

static void
hide(GString *text, const char *secret)
{
  g_autofree char *escaped = g_uri_escape_string(secret, NULL, FALSE);

  if (strlen(secret) < SHORTEST_SECRET)
    return;
  g_string_replace(text, secret, "…", 0);
  g_string_replace(text, escaped, "…", 0);
}

char *
ember_credentials_scrub(const EmberUrl *url, const char *token, const char *text)
{
  GString *clean = g_string_new(text);

  if (token) {
    g_autofree char *header = ember_token_to_header(token);
    const char *colon = strchr(token, ':');

    hide(clean, strchr(header, ' ') + 1);
    hide(clean, token);
    if (colon) {
      /* Without a password, the name is the secret. */
      g_autofree char *password = colon[1] ? g_strdup(colon + 1) : g_strndup(token, colon - token);

      hide(clean, password);
    }
  }
  for (guint i = 0; i < url->secrets->len; i++)
    hide(clean, url->secrets->pdata[i]);
  return g_string_free(clean, FALSE);
}
