#include "app/remote/ember-http.h"

#include "app/remote/ember-credentials.h"
#include "app/remote/ember-keyring.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#define MOST_REDIRECTS 10
#define LONGEST_QUOTE 300

char *
ember_http_quote(const EmberUrl *url, EmberText words)
{
  g_autofree char *token = ember_credentials_dup_token(url);
  g_autofree char *text =
      g_strndup(words.length ? words.data : "", MIN(words.length, EMBER_LONGEST_ERROR));
  g_autofree char *public = ember_credentials_scrub(url, token, text);
  g_autofree char *line =
      ember_text_sanitize(ember_text_trim(ember_text(g_strdelimit(public, "\r\n\t", ' '))));

  if (g_utf8_strlen(line, -1) <= LONGEST_QUOTE)
    return g_steal_pointer(&line);
  *g_utf8_offset_to_pointer(line, LONGEST_QUOTE) = '\0';
  return g_strconcat(line, "…", NULL);
}

gboolean
ember_http_refuse_denied(const EmberUrl *url, const char *words, GError **error)
{
  g_autofree char *token = ember_credentials_dup_token(url);

  g_set_error(error, EMBER_REMOTE_ERROR, EMBER_REMOTE_ERROR_DENIED,
              /* Translators: what a server said, then its address. */
              token ? _("The server refused access (%s). Check the token for %s.")
                    : _("The server refused access (%s). Give a token in the window, or set "
                        "EMBERSCOPE_TOKEN together with EMBERSCOPE_SERVER=%s."),
              words, url->origin);
  return FALSE;
}

gboolean
ember_http_refuse_page(GError **error)
{
  return ember_remote_fail(error, "%s",
                           _("The server sent a web page, not a profile. It may be a sign-in page "
                             "or an index: check the address and the token."));
}

/* Servers compress their errors too. Damage leaves what came before it. */
static GBytes *
unpack_start(GBytes *packed)
{
  g_autoptr(GZlibDecompressor) gunzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  EmberText text = ember_bytes_get_text(packed);
  char *start = g_malloc(EMBER_LONGEST_ERROR);
  gsize n_read, n_written = 0;

  if (text.length > 0)
    g_converter_convert(G_CONVERTER(gunzip), text.data, text.length, start, EMBER_LONGEST_ERROR,
                        G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
  return g_bytes_new_take(start, n_written);
}

/* Of plain text, or the "message" of JSON, as Connect and many others have it. */
static char *
quote_body(const EmberUrl *url, const EmberReply *reply)
{
  gboolean is_packed = g_str_equal(ember_reply_get_header(reply, "content-encoding"), "gzip");
  g_autoptr(GBytes) body = is_packed ? unpack_start(reply->body) : g_bytes_ref(reply->body);
  EmberText text = ember_bytes_get_text(body);
  g_autoptr(JsonReader) reader = NULL;
  g_autoptr(JsonParser) parser = json_parser_new();
  const char *message = NULL;

  if (ember_reply_is(reply, "text/plain"))
    return ember_http_quote(url, text);
  /* The parser recurses, so it gets no long text. */
  if (ember_reply_is(reply, "application/json") && text.length > 0 && text.length < 4096 &&
      json_parser_load_from_data(parser, text.data, (gssize)text.length, NULL)) {
    reader = json_reader_new(json_parser_get_root(parser));
    if (json_parser_get_root(parser) && json_reader_read_member(reader, "message"))
      message = json_reader_get_string_value(reader);
  }
  return ember_http_quote(url, message                                     ? ember_text(message)
                               : ember_reply_is(reply, "application/json") ? text
                                                                           : ember_text(""));
}

static gboolean
is_denial(const EmberReply *reply)
{
  return reply->status == 401 || reply->status == 403;
}

static gboolean
is_redirect(const EmberReply *reply)
{
  return reply->status / 100 == 3 && *ember_reply_get_header(reply, "location");
}

static gboolean
check_reply(const EmberUrl *first, const EmberUrl *last, const EmberReply *reply, GError **error)
{
  const char *coding = ember_reply_get_header(reply, "content-encoding");

  if (reply->status == 200)
    return g_strv_contains((const char *const[]){"", "identity", "gzip", "x-gzip", "zstd", NULL},
                           coding) ||
           ember_remote_fail(error, "%s",
                             _("The server compressed its reply in a way that is not read."));

  g_autofree char *quote = quote_body(first, reply);
  g_autofree char *words = g_strdup_printf("HTTP %u%s%s", reply->status, *quote ? ": " : "", quote);
  if (!g_str_equal(first->origin, last->origin))
    return ember_remote_fail(
        error, _("The server redirected to %s, which was sent no token and answered: %s"),
        last->origin, words);
  if (is_denial(reply))
    return ember_http_refuse_denied(first, words, error);
  if (reply->status == 404)
    return ember_remote_fail(error, _("The server has nothing at this address (%s)."), words);
  return ember_remote_fail(error, _("The server answered: %s"), words);
}

static gboolean
repeats_secret(const EmberUrl *first, const char *token, const EmberUrl *to)
{
  g_autofree char *ending = g_strconcat(g_uri_get_path(to->uri), "?", to->query, NULL);
  g_autofree char *public = ember_credentials_scrub(first, token, ending);

  return !g_str_equal(public, ending);
}

EmberUrl *
ember_http_redirect(const EmberUrl *first, const char *token, const EmberUrl *from,
                    const char *location, GError **error)
{
  g_autofree char *base = g_uri_to_string(from->uri);
  g_autofree char *target =
      g_uri_resolve_relative(base, location, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
  g_autoptr(EmberUrl) to = target ? ember_url_new(target, NULL) : NULL;
  const char *obstacle = NULL;

  if (!to || to->kind) {
    ember_remote_fail(error, "%s",
                      _("The server redirects to an address that is not http or https."));
    return NULL;
  }
  if (g_str_has_prefix(from->origin, "https:") && g_str_has_prefix(to->origin, "http:"))
    obstacle = _("It is not encrypted.");
  else if (ember_url_is_loopback(to) && !ember_url_is_loopback(from))
    obstacle = _("It is on this computer.");
  else if (!g_str_equal(to->origin, first->origin) && repeats_secret(first, token, to))
    obstacle = _("It would get the token or password.");
  if (!obstacle)
    return g_steal_pointer(&to);
  /* Translators: an address, then a sentence that says why. */
  ember_remote_fail(error, _("The server redirects to %s, which was not followed. %s"), to->origin,
                    obstacle);
  return NULL;
}

/* A call has a body and headers that are meant for one place, so it is not taken elsewhere. */
static EmberUrl *
follow(const EmberUrl *first, const char *token, const EmberUrl *from, const EmberRequest *request,
       const EmberReply *reply, GError **error)
{
  g_autoptr(EmberUrl) to =
      ember_http_redirect(first, token, from, ember_reply_get_header(reply, "location"), error);

  if (!to || !request->body)
    return g_steal_pointer(&to);
  g_autofree char *place = g_strconcat(to->origin, g_uri_get_path(to->uri), NULL);
  g_autofree char *shown = ember_http_quote(first, ember_text(place));
  ember_remote_fail(error,
                    _("The server redirects to %s. If that is a sign-in page, give a token. "
                      "Otherwise correct the address."),
                    shown);
  return NULL;
}

/* gRPC has its own status, and 16 is "unauthenticated". A redirect may be to a sign-in page. */
static gboolean
may_want_token(const EmberReply *reply)
{
  return is_denial(reply) || is_redirect(reply) ||
         g_str_equal(ember_reply_get_header(reply, "grpc-status"), "16");
}

/* The keyring is asked only once a server wants a token, as that may bring up a prompt. */
static EmberReply *
ask_first(const EmberUrl *url, const EmberRequest *request, const EmberFetch *fetch, char **token,
          GError **error)
{
  g_autoptr(EmberReply) reply = ember_credentials_check(url, *token, error)
                                    ? ember_exchange(url, request, *token, fetch, error)
                                    : NULL;

  if (!reply || *token || !may_want_token(reply) ||
      !(*token = ember_keyring_lookup(url->origin, fetch->cancellable)))
    return g_steal_pointer(&reply);
  ember_credentials_set_token(url->origin, *token);
  return ember_credentials_check(url, *token, error)
             ? ember_exchange(url, request, *token, fetch, error)
             : NULL;
}

EmberReply *
ember_http_fetch(const EmberUrl *url, const EmberRequest *request, const EmberFetch *fetch,
                 GError **error)
{
  g_autofree char *token = ember_credentials_dup_token(url);
  g_autoptr(EmberReply) reply = ask_first(url, request, fetch, &token, error);
  g_autoptr(EmberUrl) last = NULL;
  gboolean has_left = FALSE;

  for (guint i = 0; reply && is_redirect(reply); i++) {
    EmberUrl *next = NULL;

    if (i < MOST_REDIRECTS)
      next = follow(url, token, last ? last : url, request, reply, error);
    else
      ember_remote_fail(error, "%s", _("The server redirects without end."));
    if (!next)
      return NULL;
    g_clear_pointer(&last, ember_url_free);
    g_clear_pointer(&reply, ember_reply_free);
    last = next;
    /* Nor may another server choose what the token is used for. */
    has_left |= !g_str_equal(last->origin, url->origin);
    reply = ember_exchange(last, request, has_left ? NULL : token, fetch, error);
  }
  return reply && check_reply(url, last ? last : url, reply, error) ? g_steal_pointer(&reply)
                                                                    : NULL;
}
