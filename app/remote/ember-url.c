#include "app/remote/ember-url.h"

#include <glib/gi18n.h>

#define REDACTED "REDACTED"
/* By a word in its name, by its whole name, or as a JSON web token. Labels are no secrets. */
#define SECRET_PARAMETER                                                                           \
  "^(?!label\\.)([^=]*(token|key|secret|pass|pwd|auth(?!or=)|signature|credential|session|cookie|" \
  "jwt|bearer|ticket|hmac)[^=]*=.|([^=]*[-_])?(sig|sign|code|sid|sas|pw)=.|(?-i)[^=]*=eyJ|"        \
  "eyJ[-\\w]+\\.[-\\w]*\\.)"
#define REDACTED_IN_PATH "^[^?]*[/;]([^/;=?]*=)?" REDACTED "([/?]|$)"
#define REDACTED_IN_QUERY "[?&;](?!label\\.)([^&=]*=)?" REDACTED "(&|$)"
/* A login, a port, a query or a host before a path with a parameter, and no scheme. */
#define BARE_ADDRESS                                                                               \
  "^(?!.*://)([^/:]*:.*@|[^/]+:\\d+/|[^/.?][^?]*\\?[^=]+=|[^/.]+\\.[^/]+/.*(=|eyJ))"
/* Go's default for a CPU profile. */
#define USUAL_SECONDS 30
#define MOST_SECONDS (7 * 24 * 3600)

G_DEFINE_QUARK(ember_remote_error_quark, ember_remote_error)

gboolean
ember_remote_fail(GError **error, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(EMBER_REMOTE_ERROR, EMBER_REMOTE_ERROR_FAILED, format, arguments));
  va_end(arguments);
  return FALSE;
}

gboolean
ember_url_is_remote(const char *text)
{
  const char *scheme = strstr(text, "://") ? g_uri_peek_scheme(text) : NULL;
  const char *plus = scheme ? strchr(scheme, '+') : NULL;

  scheme = plus ? plus + 1 : scheme;
  return g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0;
}

/* An address in pieces. GUri would not do: it gives up on a password that is not escaped. */
typedef struct {
  const char *scheme;
  char *login; /* nullable */
  char *place; /* host, port and path */
  char *query;
} Pieces;

static void
clear_pieces(Pieces *self)
{
  g_free(self->login);
  g_free(self->place);
  g_free(self->query);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pieces, clear_pieces)

static char *
escape(const char *text, gsize length)
{
  g_autofree char *part = g_strndup(text, length);

  return g_uri_escape_string(
      part,
      G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
      FALSE);
}

static Pieces
split(const char *text)
{
  const char *start = strstr(text, "://") + strlen("://");
  g_autofree char *authority = g_strndup(start, strcspn(start, "/?#"));
  /* What follows a colon and is no port is a password, with a slash or the like in it. */
  gboolean is_cut = g_regex_match_simple("^[^@[]*:(?!\\d+$)[^@]*$", authority, G_REGEX_RAW, 0);
  const char *at = memrchr(start, '@', is_cut ? strlen(start) : strlen(authority));
  const char *place = at ? at + 1 : start;
  const char *end = place + strcspn(place, "?#");
  const char *query = *end == '?' ? end + 1 : "";

  return (Pieces){g_uri_peek_scheme(text), at ? g_strndup(start, at - start) : NULL,
                  escape(place, end - place), escape(query, strcspn(query, "#"))};
}

static char *
unescape(const char *text)
{
  char *plain = g_uri_unescape_string(text, NULL);

  return plain ? plain : g_strdup(text);
}

static gboolean
is_secret(const char *parameter)
{
  g_autofree char *plain = unescape(parameter);

  return g_regex_match_simple(SECRET_PARAMETER, plain,
                              G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

/* `text` is a query or a path, whose parts lie between each `separator` or semicolon. Adds the
 * values that it takes out to `secrets`, which is nullable. */
static char *
redact_parts(const char *text, char separator, GPtrArray *secrets)
{
  GString *shown = g_string_new(NULL);

  while (*text) {
    g_autofree char *part = g_strndup(text, strcspn(text, (char[]){separator, ';', '\0'}));
    const char *equals = strchr(part, '=');
    const char *value = equals && !g_str_has_prefix(part, "eyJ") ? equals + 1 : part;
    gboolean hides = is_secret(part);

    /* A semicolon may be part of a secret. */
    text = hides ? strchrnul(text, separator) : text + strlen(part);
    g_string_append_len(shown, part, hides ? value - part : -1);
    g_string_append(shown, hides ? REDACTED : "");
    if (hides && secrets) {
      g_ptr_array_add(secrets, g_strdup(value));
      g_ptr_array_add(secrets, unescape(value));
    }
    if (*text)
      g_string_append_c(shown, *text++);
  }
  return g_string_free(shown, FALSE);
}

static char *
redact_pieces(const Pieces *pieces, GPtrArray *secrets)
{
  g_autofree char *place = redact_parts(pieces->place, '/', secrets);
  g_autofree char *query = redact_parts(pieces->query, '&', secrets);

  return g_strconcat(pieces->scheme, "://", place, *query ? "?" : "", query, NULL);
}

char *
ember_url_redact(const char *text)
{
  g_auto(Pieces) pieces = split(text);

  return redact_pieces(&pieces, NULL);
}

static gboolean
may_hold_secret(const char *text)
{
  return strpbrk(text, "@?=") || strstr(text, "eyJ");
}

static gboolean
redact_match(const GMatchInfo *match, GString *result, gpointer data)
{
  g_autofree char *url = g_match_info_fetch(match, 0);
  g_autofree char *shown =
      may_hold_secret(url) && !strstr(url, REDACTED) ? ember_url_redact(url) : NULL;

  g_string_append(result, shown ? shown : url);
  return FALSE;
}

char *
ember_url_redact_within(const char *message)
{
  g_autoptr(GRegex) regex = g_regex_new("[A-Za-z][-+.A-Za-z0-9]*://[!-~]+", G_REGEX_RAW, 0, NULL);
  char *shown = g_regex_replace_eval(regex, message, -1, 0, 0, redact_match, NULL, NULL);

  return shown ? shown : g_strdup(message);
}

gboolean
ember_url_is_redacted(const char *text)
{
  return g_regex_match_simple(REDACTED_IN_PATH "|" REDACTED_IN_QUERY, text, G_REGEX_RAW, 0);
}

static char *
dup_origin(GUri *uri)
{
  const char *scheme = g_uri_get_scheme(uri);
  g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
  int port = g_uri_get_port(uri);

  return g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host,
                    port == (g_str_equal(scheme, "https") ? 443 : 80) ? -1 : port, "", NULL, NULL);
}

static void
take_login(EmberUrl *self, const char *written)
{
  g_autofree char *login = unescape(written);

  self->login = g_strconcat(login, strchr(login, ':') ? "" : ":", NULL);
  g_ptr_array_add(self->secrets, g_strdup(written));
}

EmberUrl *
ember_url_new(const char *text, GError **error)
{
  g_autoptr(EmberUrl) self = g_new0(EmberUrl, 1);

  self->secrets = g_ptr_array_new_with_free_func(g_free);
  if (!ember_url_is_remote(text)) {
    ember_remote_fail(error, "%s", _("The address must start with http:// or https://."));
    return NULL;
  }

  g_auto(Pieces) pieces = split(text);
  const char *plus = strchr(pieces.scheme, '+');
  g_autofree char *plain = g_strconcat(plus ? plus + 1 : pieces.scheme, "://", pieces.place,
                                       *pieces.query ? "?" : "", pieces.query, NULL);

  self->uri = g_uri_parse(plain,
                          G_URI_FLAGS_ENCODED_PATH | G_URI_FLAGS_ENCODED_QUERY |
                              G_URI_FLAGS_SCHEME_NORMALIZE | G_URI_FLAGS_PARSE_RELAXED,
                          NULL);
  if (!self->uri || !g_uri_get_host(self->uri) || !*g_uri_get_host(self->uri) ||
      g_uri_get_userinfo(self->uri)) {
    ember_remote_fail(error, "%s", _("The address has no valid host and port."));
    return NULL;
  }
  self->kind = plus ? g_strndup(pieces.scheme, plus - pieces.scheme) : NULL;
  self->query = g_strdup(pieces.query);
  self->origin = dup_origin(self->uri);
  g_free(redact_pieces(&pieces, self->secrets));
  if (pieces.login && *pieces.login)
    take_login(self, pieces.login);
  return g_steal_pointer(&self);
}

void
ember_url_free(EmberUrl *self)
{
  g_clear_pointer(&self->uri, g_uri_unref);
  g_ptr_array_unref(self->secrets);
  g_free(self->kind);
  g_free(self->query);
  g_free(self->origin);
  g_free(self->login);
  g_free(self);
}

gboolean
ember_url_is_loopback(const EmberUrl *self)
{
  const char *host = g_uri_get_host(self->uri);
  g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);

  /* GIO resolves this name by itself. */
  return address ? g_inet_address_get_is_loopback(address)
                 : g_ascii_strcasecmp(host, "localhost") == 0;
}

gboolean
ember_url_is_exposed(const EmberUrl *self)
{
  return g_str_equal(g_uri_get_scheme(self->uri), "http") && !ember_url_is_loopback(self);
}

guint
ember_url_get_seconds(const EmberUrl *self)
{
  g_auto(GStrv) parameters = g_strsplit(self->query, "&", -1);
  guint64 seconds;

  for (char **parameter = parameters; *parameter; parameter++)
    if (g_str_has_prefix(*parameter, "seconds=") &&
        g_ascii_string_to_unsigned(strchr(*parameter, '=') + 1, 10, 1, MOST_SECONDS, &seconds,
                                   NULL))
      return (guint)seconds;
  return g_str_has_suffix(g_uri_get_path(self->uri), "/debug/pprof/profile") ? USUAL_SECONDS : 0;
}

char *
ember_url_complete(const char *typed)
{
  g_autofree char *text = g_strstrip(g_strdup(typed));
  g_autofree char *plain = g_strconcat("http://", text, NULL);
  g_autoptr(EmberUrl) url = ember_url_new(plain, NULL);

  if (strstr(text, "://"))
    return g_steal_pointer(&text);
  return g_strconcat(url && ember_url_is_loopback(url) ? "http://" : "https://", text, NULL);
}

gboolean
ember_url_check_argument(const char *text, GError **error)
{
  if ((!strchr(text, ':') && !may_hold_secret(text)) ||
      !g_regex_match_simple(BARE_ADDRESS, text, G_REGEX_RAW, 0) ||
      g_file_test(text, G_FILE_TEST_EXISTS))
    return TRUE;

  g_autofree char *whole = g_strconcat("http://", text, NULL);
  g_autofree char *shown = ember_url_redact(whole);
  return ember_remote_fail(
      error, _("There is no file %s. An address must start with http:// or https://."),
      shown + strlen("http://"));
}
