/* Grafana Pyroscope: querier.v1.QuerierService, in Connect's unary protocol with binary messages.
 * Its times are milliseconds since 1970. */
#include "app/remote/ember-server-protocol.h"

#define SERVICE "querier.v1.QuerierService/"
/* The default of querier.max-query-lookback, in milliseconds. */
#define USUAL_LOOKBACK (G_GINT64_CONSTANT(7) * 24 * 3600 * 1000)
/* How a server that limits max_nodes refuses an unlimited request. */
#define NODE_LIMIT "(max allowed "

static GBytes *
call(const EmberServerQuery *query, const char *path, const GString *message, gboolean is_profile,
     const EmberFetch *fetch, GError **error)
{
  /* clang-format off */
  const char *headers[] = {
      "Content-Type", "application/proto",
      "Connect-Protocol-Version", "1",
      /* Otherwise names such as service.name are not listed. */
      "Accept", "*/*; allow-utf8-labelnames=true",
      "Accept-Encoding", is_profile ? "gzip" : "identity",
      query->tenant ? "X-Scope-OrgID" : NULL, query->tenant,
      NULL};
  /* clang-format on */
  g_autoptr(EmberReply) reply =
      ember_http_fetch(query->url, &(EmberRequest){path, headers, message}, fetch, error);

  if (!reply)
    return NULL;
  if (!ember_reply_is(reply, "application/proto"))
    ember_server_refuse_reply("Pyroscope", reply, error);
  /* A message that is cut between two fields would look whole. */
  else if (ember_reply_may_be_cut(reply))
    ember_remote_fail(
        error, "%s",
        _("The server’s reply marks no end, so it may be cut short and was not used."));
  else
    return g_bytes_ref(reply->body);
  return NULL;
}

/* In every request, the end is the field after the start. */
static void
put_range(GString *message, guint field, const EmberServerQuery *query)
{
  ember_protobuf_put_number(message, field, query->from);
  ember_protobuf_put_number(message, field + 1, query->to);
}

static GBytes *
list_types(const EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);

  put_range(message, 1, query);
  return call(query, SERVICE "ProfileTypes", message, FALSE, fetch, error);
}

static char *
dup_type(EmberText message)
{
  EmberText id = ember_protobuf_get(message, 1).bytes;

  return g_strndup(id.data, id.length);
}

/* Values are asked for by name, matchers and range, and names by the last two. */
static GBytes *
list_labels(const EmberServerQuery *query, const char *name, const EmberFetch *fetch,
            GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);
  g_autofree char *selector = ember_server_query_dup_selector(query, "__profile_type__");
  guint field = 1;

  if (name)
    ember_protobuf_put_string(message, field++, name);
  ember_protobuf_put_string(message, field++, selector);
  put_range(message, field, query);
  return call(query, name ? SERVICE "LabelValues" : SERVICE "LabelNames", message, FALSE, fetch,
              error);
}

static GBytes *
merge_nodes(const EmberServerQuery *query, gint64 max_nodes, const EmberFetch *fetch,
            GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);
  g_autofree char *selector = ember_server_query_dup_selector(query, NULL);

  ember_protobuf_put_string(message, 1, query->type);
  ember_protobuf_put_string(message, 2, selector);
  put_range(message, 3, query);
  ember_protobuf_put_number(message, 5, max_nodes);
  return call(query, SERVICE "SelectMergeProfile", message, TRUE, fetch, error);
}

/* A server that limits the nodes would quietly use a small default, so we ask for all, and then for
 * as many as it allows. */
static GBytes *
merge(const EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_autoptr(GError) cause = NULL;
  GBytes *profile = merge_nodes(query, -1, fetch, &cause);
  const char *limit = cause ? strstr(cause->message, NODE_LIMIT) : NULL;

  if (limit)
    return merge_nodes(query, g_ascii_strtoll(limit + strlen(NODE_LIMIT), NULL, 10), fetch, error);
  if (cause)
    g_propagate_error(error, g_steal_pointer(&cause));
  return profile;
}

static gboolean
is_snapshot(const char *type)
{
  g_autofree char *word = ember_profile_type_dup_word(type);

  return g_str_has_prefix(word, "inuse_") || g_str_has_prefix(word, "goroutine") ||
         g_str_equal(word, "live");
}

static void
review(const EmberServerQuery *query, EmberProfile *profile)
{
  if (query->from < g_get_real_time() / 1000 - USUAL_LOOKBACK)
    ember_profile_add_remark(profile,
                             _("The range starts more than 7 days ago. Unless it is set to look "
                               "further back, Pyroscope has left the earlier part out."),
                             TRUE);
  for (EmberFunctionId i = 0; i < profile->n_functions; i++)
    if (g_str_equal(profile->functions[i].name, "other") && !*profile->functions[i].file) {
      ember_profile_add_remark(profile,
                               _("Pyroscope has joined the lightest frames into “other”, so some "
                                 "functions weigh less here than they really do."),
                               TRUE);
      return;
    }
}

const EmberServerProtocol ember_pyroscope_protocol = {list_types, list_labels, dup_type,
                                                      merge,      is_snapshot, review};
