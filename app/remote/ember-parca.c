/* Parca: parca.query.v1alpha1.QueryService, in gRPC-Web as its own pages use it. Its JSON gateway
 * under /api would not do, as that passes on no message above 4 MB. */
#include "app/remote/ember-server-protocol.h"

#define SERVICE "parca.query.v1alpha1.QueryService/"
#define FRAME_HEAD 5
#define FRAME_TRAILERS 0x80
#define STATUS_PERMISSION_DENIED 7
#define STATUS_UNAUTHENTICATED 16
#define MODE_MERGE 2
#define REPORT_TYPE_PPROF 1
#define RESPONSE_PPROF 6

static gboolean
check_status(const EmberUrl *url, const char *status, const char *escaped, GError **error)
{
  g_autofree char *message = g_uri_unescape_string(escaped, NULL);
  g_autofree char *line = g_strconcat("gRPC ", status, ": ", message ? message : escaped, NULL);
  g_autofree char *words = ember_http_quote(url, ember_text(line));
  gint64 code = g_ascii_strtoll(status, NULL, 10);

  if (g_str_equal(status, "0"))
    return TRUE;
  if (code == STATUS_PERMISSION_DENIED || code == STATUS_UNAUTHENTICATED)
    return ember_http_refuse_denied(url, words, error);
  return ember_remote_fail(error, _("The server answered: %s"), words);
}

/* They join the headers, where a reply without a message has them. */
static void
read_trailers(EmberReply *reply, EmberText trailers)
{
  g_autofree char *text = g_strndup(trailers.data, MIN(trailers.length, G_MAXUINT16));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

  for (char **line = lines; *line; line++) {
    const char *colon = strchr(*line, ':');

    if (colon)
      g_hash_table_insert(reply->headers, g_ascii_strdown(*line, colon - *line),
                          g_strstrip(g_strdup(colon + 1)));
  }
}

/* A frame is a byte of flags, a length and its content. The status comes last. */
static GBytes *
read_frames(const EmberUrl *url, EmberReply *reply, GError **error)
{
  EmberText body = ember_bytes_get_text(reply->body);
  EmberCursor cursor = ember_cursor(body);
  g_autoptr(GBytes) message = NULL;
  gboolean is_odd = FALSE;

  while (cursor.rest.length > 0) {
    guint8 flags = ember_cursor_byte(&cursor);
    guint32 length = 0;

    for (guint i = 1; i < FRAME_HEAD; i++)
      length = length << 8 | ember_cursor_byte(&cursor);
    EmberText content = ember_cursor_take(&cursor, length);
    if (cursor.failed)
      break;
    if (flags == FRAME_TRAILERS)
      read_trailers(reply, content);
    else if (flags == 0 && !message)
      message = g_bytes_new_from_bytes(reply->body, content.data - body.data, content.length);
    else
      is_odd = TRUE;
  }

  const char *status = ember_reply_get_header(reply, "grpc-status");
  if (cursor.failed || !*status)
    ember_reply_refuse_cut(error);
  else if (!check_status(url, status, ember_reply_get_header(reply, "grpc-message"), error))
    return NULL;
  else if (is_odd || !message)
    ember_server_refuse_reply("Parca", reply, error);
  else
    return g_steal_pointer(&message);
  return NULL;
}

static GBytes *
call(const EmberServerQuery *query, const char *path, GString *message, const EmberFetch *fetch,
     GError **error)
{
  static const char *const headers[] = {"Content-Type",
                                        "application/grpc-web+proto",
                                        "X-Grpc-Web",
                                        "1",
                                        "Accept-Encoding",
                                        "identity",
                                        NULL};
  guint32 length = GUINT32_TO_BE(message->len);

  g_string_prepend_len(message, (const char *)&length, sizeof length);
  g_string_prepend_c(message, '\0');
  g_autoptr(EmberReply) reply =
      ember_http_fetch(query->url, &(EmberRequest){path, headers, message}, fetch, error);
  if (!reply)
    return NULL;
  if (ember_reply_is(reply, "application/grpc"))
    return read_frames(query->url, reply, error);
  ember_server_refuse_reply("Parca", reply, error);
  return NULL;
}

/* Two google.protobuf.Timestamp. In every request, the end is the field after the start. */
static void
put_range(GString *message, guint field, const EmberServerQuery *query)
{
  const gint64 times[] = {query->from, query->to};
  g_autoptr(GString) timestamp = g_string_new(NULL);

  for (guint i = 0; i < G_N_ELEMENTS(times); i++) {
    ember_protobuf_put_number(timestamp, 1, times[i] / 1000);
    ember_protobuf_put_number(timestamp, 2, times[i] % 1000 * 1000000);
    ember_protobuf_put_message(message, field + i, timestamp);
  }
}

static GBytes *
list_types(const EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);

  put_range(message, 1, query);
  return call(query, SERVICE "ProfileTypes", message, fetch, error);
}

/* NAME:SAMPLE_TYPE:SAMPLE_UNIT:PERIOD_TYPE:PERIOD_UNIT, and perhaps :delta. */
static char *
dup_type(EmberText message)
{
  GString *id = g_string_new(NULL);

  for (guint field = 1; field <= 5; field++) {
    EmberText part = ember_protobuf_get(message, field).bytes;

    g_string_append(id, field > 1 ? ":" : "");
    g_string_append_len(id, part.data, (gssize)part.length);
  }
  g_string_append(id, ember_protobuf_get(message, 6).value ? ":delta" : "");
  return g_string_free(id, FALSE);
}

/* Values are asked for by name, matchers, range and type, and names by the last three. */
static GBytes *
list_labels(const EmberServerQuery *query, const char *name, const EmberFetch *fetch,
            GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);
  guint field = 1;

  if (name)
    ember_protobuf_put_string(message, field++, name);
  for (guint i = 0; i < query->matchers->len; i++) {
    g_autofree char *text =
        ember_matcher_to_string(&g_array_index(query->matchers, EmberMatcher, i));

    ember_protobuf_put_string(message, field, text);
  }
  put_range(message, field + 1, query);
  ember_protobuf_put_string(message, field + 3, query->type);
  return call(query, name ? SERVICE "Values" : SERVICE "Labels", message, fetch, error);
}

static GBytes *
merge(const EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);
  g_autoptr(GString) selection = g_string_new(NULL);
  g_autofree char *selector = ember_server_query_dup_selector(query, "__name__");
  EmberProtobufField fields[RESPONSE_PPROF + 1];

  ember_protobuf_put_string(selection, 1, selector);
  put_range(selection, 2, query);
  ember_protobuf_put_number(message, 1, MODE_MERGE);
  ember_protobuf_put_message(message, 3, selection);
  ember_protobuf_put_number(message, 5, REPORT_TYPE_PPROF);

  g_autoptr(GBytes) response = call(query, SERVICE "Query", message, fetch, error);
  if (!response)
    return NULL;
  EmberText all = ember_bytes_get_text(response);
  if (!ember_protobuf_read_fields(all, fields, G_N_ELEMENTS(fields))) {
    ember_remote_fail(error, "%s", _("The server’s reply is damaged."));
    return NULL;
  }
  EmberText pprof = fields[RESPONSE_PPROF].bytes;
  return g_bytes_new_from_bytes(response, pprof.length ? pprof.data - all.data : 0, pprof.length);
}

static gboolean
is_snapshot(const char *type)
{
  return !g_str_has_suffix(type, ":delta");
}

const EmberServerProtocol ember_parca_protocol = {list_types, list_labels, dup_type, merge,
                                                  is_snapshot};
