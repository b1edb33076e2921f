#include "app/remote/ember-exchange.h"

#include "app/remote/ember-credentials.h"
#include "ember-config.h"
#include "model/base/ember-error.h"
#include "model/base/ember-library.h"

#include <glib/gi18n.h>
#include <gmodule.h>
#include <libsoup/soup.h>

#define LIBRARY "libsoup-3.0.so.0"
/* clang-format off */
#define FUNCTIONS(X) \
  X(session_new_with_options) X(session_remove_feature_by_type) X(session_send_async) \
  X(session_send_finish) X(session_abort) X(content_decoder_get_type) \
  X(message_new_from_uri) X(message_add_flags) X(message_set_request_body_from_bytes) \
  X(message_get_request_headers) X(message_get_response_headers) X(message_get_status) \
  X(message_headers_replace) X(message_headers_foreach) X(message_headers_get_encoding) \
  X(message_headers_get_content_length) X(check_version)
/* clang-format on */
#define LIBRARY_SYMBOL(name) soup_##name

#define USUAL_TIMEOUT 120
#define CONNECT_TIMEOUT 20
#define WATCH_MS 100
/* A server that sends less than this in a whole timeout has stalled, though it is not silent. */
#define LEAST_PROGRESS 1024

EMBER_DEFINE_LIBRARY(LIBRARY, FUNCTIONS)

typedef struct {
  const EmberUrl *url;
  const EmberFetch *fetch;
  GMainContext *context;
  GCancellable *stop; /* cancelled by the caller, or at the deadline */
  GAsyncResult *result;
  GTlsDatabase *authorities;
  GTlsCertificateFlags faults;
  guint timeout;
  gint64 deadline;
  gsize n_noted; /* bytes that had come when the deadline last moved */
  gboolean is_connected;
  gboolean is_late;
} Exchange;

/* libsoup takes GModule's lock while it is being loaded. That lock must be taken before the
 * linker's, as GtkBuilder does meanwhile, or the two threads wait for each other. The path is
 * absolute because GModule would look in the current folder. */
static gpointer
load_library(gpointer unused)
{
  g_module_open(SOUP_FOLDER "/" LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  return GINT_TO_POINTER(has_library());
}

static guint
get_timeout(void)
{
  const char *text = g_getenv("EMBERSCOPE_TIMEOUT");
  guint64 seconds;

  return text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &seconds, NULL) ? (guint)seconds
                                                                                   : USUAL_TIMEOUT;
}

static void
allow(Exchange *self, guint seconds)
{
  self->deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
}

static gboolean
watch(gpointer data)
{
  Exchange *self = data;

  self->is_late |= g_get_monotonic_time() > self->deadline;
  if (self->is_late || g_cancellable_is_cancelled(self->fetch->cancellable))
    g_cancellable_cancel(self->stop);
  return G_SOURCE_CONTINUE;
}

static void
on_ready(GObject *object, GAsyncResult *result, gpointer data)
{
  ((Exchange *)data)->result = g_object_ref(result);
}

static GAsyncResult *
await(Exchange *self)
{
  while (!self->result)
    g_main_context_iteration(self->context, TRUE);
  return g_steal_pointer(&self->result);
}

static void
on_connected(Exchange *self)
{
  self->is_connected = TRUE;
  allow(self, ember_url_get_seconds(self->url) + self->timeout);
}

/* In HTTP/2, libsoup 3.2 goes on waiting for a reply that the server has broken off. */
static void
offer_only_http1(SoupMessage *message, GSocketClientEvent event, GIOStream *connection)
{
  if (event == G_SOCKET_CLIENT_TLS_HANDSHAKING)
    g_tls_connection_set_advertised_protocols(G_TLS_CONNECTION(connection),
                                              (const char *const[]){"http/1.1", NULL});
}

/* Is asked only about a certificate that the system's authorities do not vouch for. */
static gboolean
on_doubtful_certificate(Exchange *self, GTlsCertificate *chain, GTlsCertificateFlags faults)
{
  g_autoptr(GSocketConnectable) host = g_network_address_new(g_uri_get_host(self->url->uri), 0);

  self->faults = self->authorities
                     ? g_tls_database_verify_chain(self->authorities, chain,
                                                   G_TLS_DATABASE_PURPOSE_AUTHENTICATE_SERVER, host,
                                                   NULL, 0, NULL, NULL)
                     : faults;
  return self->authorities && self->faults == 0;
}

static gboolean
prepare_tls(Exchange *self, GError **error)
{
  g_autofree char *path = ember_credentials_dup_ca_file();
  g_autoptr(GError) cause = NULL;

  if (!g_str_equal(g_uri_get_scheme(self->url->uri), "https"))
    return TRUE;
  if (!g_tls_backend_supports_tls(g_tls_backend_get_default()))
    return ember_remote_fail(error, "%s",
                             _("https needs glib-networking, which is not installed."));
  if (!path)
    return TRUE;

  GList *certificates = g_tls_certificate_list_new_from_file(path, &cause);
  self->authorities = certificates ? g_tls_file_database_new(path, &cause) : NULL;
  g_list_free_full(certificates, g_object_unref);
  return self->authorities ||
         ember_remote_fail(error, _("EMBERSCOPE_CA_FILE cannot be used: %s"),
                           cause ? cause->message : _("It holds no certificate in PEM form."));
}

static SoupSession *
new_session(const EmberUrl *url)
{
  SoupSession *session =
      lib.session_new_with_options("user-agent", "Emberscope/" EMBER_VERSION, "timeout", 0, NULL);

  /* The loader unpacks, within the limits. */
  lib.session_remove_feature_by_type(session, lib.content_decoder_get_type());
  /* A proxy has another loopback, and would see the token. */
  if (ember_url_is_loopback(url))
    g_object_set(session, "proxy-resolver", NULL, NULL);
  return session;
}

static GUri *
append_path(GUri *uri, const char *ending)
{
  g_autofree char *path = g_build_path("/", "/", g_uri_get_path(uri), ending, NULL);

  return g_uri_build(g_uri_get_flags(uri), g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                     g_uri_get_port(uri), path, NULL, NULL);
}

static SoupMessage *
new_message(Exchange *self, const EmberRequest *request, const char *token)
{
  g_autoptr(GUri) uri =
      request->path ? append_path(self->url->uri, request->path) : g_uri_ref(self->url->uri);
  g_autofree char *authorization = token ? ember_token_to_header(token) : NULL;
  SoupMessage *message = lib.message_new_from_uri(request->body ? "POST" : "GET", uri);
  SoupMessageHeaders *headers = lib.message_get_request_headers(message);

  lib.message_add_flags(message, SOUP_MESSAGE_NO_REDIRECT);
  if (request->body) {
    g_autoptr(GBytes) body = g_bytes_new(request->body->str, request->body->len);

    lib.message_set_request_body_from_bytes(message, NULL, body);
  }
  for (const char *const *header = request->headers; header && *header; header += 2)
    lib.message_headers_replace(headers, header[0], header[1]);
  if (authorization)
    lib.message_headers_replace(headers, "Authorization", authorization);
  g_signal_connect(message, "network-event", G_CALLBACK(offer_only_http1), NULL);
  g_signal_connect_swapped(message, "starting", G_CALLBACK(on_connected), self);
  g_signal_connect_swapped(message, "accept-certificate", G_CALLBACK(on_doubtful_certificate),
                           self);
  return message;
}

/* Older versions of libsoup take a connection that closes between two chunks for the end, and that
 * is just how a Go server breaks off. Their stream of chunks knows better: unless it has seen the
 * last one it tries to read on, which fails when cancelled. */
static gboolean
lacks_last_chunk(SoupMessage *message, GInputStream *stream)
{
  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  char byte;

  g_cancellable_cancel(cancelled);
  return !lib.check_version(3, 6, 5) &&
         lib.message_headers_get_encoding(lib.message_get_response_headers(message)) ==
             SOUP_ENCODING_CHUNKED &&
         g_input_stream_read(G_FILTER_INPUT_STREAM(stream)->base_stream, &byte, 1, cancelled,
                             NULL) != 0;
}

/* Appends what comes next. The count is 0 at the end, and negative with an error. */
static gssize
read_more(Exchange *self, GInputStream *stream, GString *body, GError **error)
{
  char block[64 * 1024];

  g_input_stream_read_async(stream, block, sizeof block, G_PRIORITY_DEFAULT, self->stop, on_ready,
                            self);
  g_autoptr(GAsyncResult) result = await(self);
  gssize count = g_input_stream_read_finish(stream, result, error);

  g_string_append_len(body, block, MAX(count, 0));
  if (body->len - self->n_noted >= LEAST_PROGRESS) {
    self->n_noted = body->len;
    allow(self, self->timeout);
  }
  return count;
}

static gboolean
read_content(Exchange *self, SoupMessage *message, GInputStream *stream, GString *body,
             GError **error)
{
  const EmberLimits *limits =
      self->fetch->limits ? self->fetch->limits : ember_limits_get_default();
  guint64 size =
      MAX(lib.message_headers_get_content_length(lib.message_get_response_headers(message)), 0);
  gssize count;

  do {
    if (MAX(body->len, size) > limits->most[EMBER_LIMIT_MEMORY])
      return ember_limits_refuse(limits, EMBER_LIMIT_MEMORY, error);
    count = read_more(self, stream, body, error);
    if (count < 0)
      return FALSE;
    ember_progress_advance(self->fetch->progress, count, size ? (double)count / (double)size : 0);
  } while (count > 0);
  return (body->len >= size && !lacks_last_chunk(message, stream)) || ember_reply_refuse_cut(error);
}

static GBytes *
read_body(Exchange *self, SoupMessage *message, GInputStream *stream, GError **error)
{
  g_autoptr(GString) body = g_string_new(NULL);

  allow(self, self->timeout);
  if (lib.message_get_status(message) != SOUP_STATUS_OK) {
    while (body->len < EMBER_LONGEST_ERROR && read_more(self, stream, body, NULL) > 0)
      continue;
  } else if (!read_content(self, message, stream, body, error)) {
    return NULL;
  }
  return g_string_free_to_bytes(g_steal_pointer(&body));
}

static void
copy_header(const char *name, const char *value, gpointer headers)
{
  g_hash_table_insert(headers, g_ascii_strdown(name, -1), g_strdup(value));
}

static EmberReply *
receive(Exchange *self, SoupSession *session, SoupMessage *message, GError **error)
{
  allow(self, MIN(self->timeout, CONNECT_TIMEOUT));
  ember_progress_begin_wait(self->fetch->progress, ember_url_get_seconds(self->url));
  lib.session_send_async(session, message, G_PRIORITY_DEFAULT, self->stop, on_ready, self);
  g_autoptr(GAsyncResult) result = await(self);
  g_autoptr(GInputStream) stream = lib.session_send_finish(session, result, error);
  ember_progress_end_wait(self->fetch->progress);
  if (!stream)
    return NULL;

  SoupMessageHeaders *headers = lib.message_get_response_headers(message);
  g_autoptr(EmberReply) reply = g_new0(EmberReply, 1);
  reply->status = lib.message_get_status(message);
  reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  lib.message_headers_foreach(headers, copy_header, reply->headers);
  reply->has_end = lib.message_headers_get_encoding(headers) != SOUP_ENCODING_EOF;
  reply->body = read_body(self, message, stream, error);

  /* Closing reads what is left, unless it is cancelled. */
  g_cancellable_cancel(self->stop);
  g_input_stream_close(stream, self->stop, NULL);
  return reply->body ? g_steal_pointer(&reply) : NULL;
}

static const char *
describe_certificate(GTlsCertificateFlags faults)
{
  if (faults & G_TLS_CERTIFICATE_UNKNOWN_CA)
    return _("The server’s certificate is not signed by a trusted authority. To trust your "
             "company’s, name its PEM file in EMBERSCOPE_CA_FILE.");
  if (faults & G_TLS_CERTIFICATE_BAD_IDENTITY)
    return _("The server’s certificate is for another name.");
  if (faults & (G_TLS_CERTIFICATE_EXPIRED | G_TLS_CERTIFICATE_NOT_ACTIVATED))
    return _("The server’s certificate has expired, or is not valid yet.");
  return _("The server’s certificate is revoked, insecure or damaged.");
}

static void
explain(const Exchange *self, const GError *cause, GError **error)
{
  if (g_cancellable_set_error_if_cancelled(self->fetch->cancellable, error))
    return;
  if (self->is_late && !self->is_connected)
    ember_remote_fail(error, "%s", _("The server cannot be reached: it takes no connection."));
  else if (self->is_late)
    ember_remote_fail(error,
                      _("The server has stalled for %u s. EMBERSCOPE_TIMEOUT sets how many seconds "
                        "to wait."),
                      self->timeout);
  else if (self->faults)
    ember_remote_fail(error, "%s", describe_certificate(self->faults));
  else if (cause->domain == EMBER_ERROR || cause->domain == EMBER_REMOTE_ERROR)
    g_propagate_error(error, g_error_copy(cause));
  else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) ||
           g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED) ||
           (self->is_connected && g_error_matches(cause, G_TLS_ERROR, G_TLS_ERROR_EOF)))
    ember_reply_refuse_cut(error);
  else
    ember_remote_fail(error,
                      self->is_connected ? _("The server’s reply broke off: %s")
                                         : _("The server cannot be reached: %s"),
                      cause->message);
}

static EmberReply *
run(Exchange *self, const EmberRequest *request, const char *token, GError **error)
{
  g_autoptr(GSource) watcher = g_timeout_source_new(WATCH_MS);
  g_autoptr(GSource) cancelled = g_cancellable_source_new(self->fetch->cancellable);
  SoupSession *session = new_session(self->url);
  SoupMessage *message = new_message(self, request, token);
  g_autoptr(GError) cause = NULL;
  EmberReply *reply;

  g_source_set_callback(watcher, watch, self, NULL);
  /* At once, since Go records only one CPU profile at a time, and a reload asks for the next. */
  g_source_set_dummy_callback(cancelled);
  g_source_add_child_source(watcher, cancelled);
  g_source_attach(watcher, self->context);
  reply = receive(self, session, message, &cause);
  if (!reply)
    explain(self, cause, error);
  g_source_destroy(watcher);
  g_signal_handlers_disconnect_by_data(message, self);
  lib.session_abort(session);
  /* What libsoup has yet to clean up is queued here. */
  while (g_main_context_iteration(self->context, FALSE))
    continue;
  g_object_unref(message);
  g_object_unref(session);
  return reply;
}

EmberReply *
ember_exchange(const EmberUrl *url, const EmberRequest *request, const char *token,
               const EmberFetch *fetch, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GCancellable) stop = g_cancellable_new();
  Exchange self = {url, fetch, context, stop, .timeout = get_timeout()};
  EmberReply *reply = NULL;

  g_main_context_push_thread_default(context);
  if (!g_once(&once, load_library, NULL))
    ember_remote_fail(error, "%s", _("Fetching needs libsoup 3, which is not installed."));
  else if (!g_cancellable_set_error_if_cancelled(fetch->cancellable, error) &&
           prepare_tls(&self, error))
    reply = run(&self, request, token, error);
  g_main_context_pop_thread_default(context);
  g_clear_object(&self.authorities);
  return reply;
}

void
ember_reply_free(EmberReply *self)
{
  g_hash_table_unref(self->headers);
  g_clear_pointer(&self->body, g_bytes_unref);
  g_free(self);
}

const char *
ember_reply_get_header(const EmberReply *self, const char *name)
{
  const char *value = g_hash_table_lookup(self->headers, name);

  return value ? value : "";
}

gboolean
ember_reply_is(const EmberReply *self, const char *type)
{
  return g_ascii_strncasecmp(ember_reply_get_header(self, "content-type"), type, strlen(type)) == 0;
}

gboolean
ember_reply_may_be_cut(const EmberReply *self)
{
  /* gzip marks its own end. */
  return !self->has_end && !ember_text_has_prefix(ember_bytes_get_text(self->body), "\x1f\x8b");
}

gboolean
ember_reply_refuse_cut(GError **error)
{
  return ember_remote_fail(error, "%s",
                           _("The server’s reply is cut short, so none of it was used."));
}
