#include "app/remote/ember-server.h"

#include "app/remote/ember-server-protocol.h"

#define MOST_NAMED 20
/* A list's entry costs many times its size on the wire. */
#define MOST_ENTRIES 200000

static const EmberServerProtocol *
get_protocol(const EmberServerQuery *query)
{
  return query->kind == EMBER_SERVER_PARCA ? &ember_parca_protocol : &ember_pyroscope_protocol;
}

static int
compare_strings(gconstpointer a, gconstpointer b)
{
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *
dup_value(EmberText text)
{
  return text.length && !memchr(text.data, '\0', text.length) ? g_strndup(text.data, text.length)
                                                              : NULL;
}

/* Names such as __unit__ are the server's own. */
static char *
dup_name(EmberText text)
{
  return ember_text_has_prefix(text, "__") ? NULL : dup_value(text);
}

/* Takes `message`, which is NULL after an error. What no query could spell is passed over. */
static GStrv
read_list(GBytes *message, char *(*dup_entry)(EmberText), GError **error)
{
  g_autoptr(GBytes) taken = message;
  g_autoptr(GPtrArray) entries = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  EmberProtobufField field;

  if (!taken)
    return NULL;
  EmberCursor cursor = ember_cursor(ember_bytes_get_text(taken));
  while (entries->len <= MOST_ENTRIES && ember_protobuf_find(&cursor, 1, &field)) {
    g_autofree char *entry = dup_entry(field.bytes);

    if (entry && *entry && g_utf8_validate(entry, -1, NULL))
      g_ptr_array_add(entries, g_steal_pointer(&entry));
  }
  if (cursor.failed || entries->len > MOST_ENTRIES) {
    ember_remote_fail(error, "%s",
                      cursor.failed ? _("The server’s reply is damaged.")
                                    : _("The server’s list is too long. Choose a shorter range."));
    return NULL;
  }
  g_ptr_array_sort(entries, compare_strings);
  return (GStrv)g_ptr_array_free(g_steal_pointer(&entries), FALSE);
}

GStrv
ember_server_list_types(const EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  const EmberServerProtocol *protocol = get_protocol(query);

  return read_list(protocol->list_types(query, fetch, error), protocol->dup_type, error);
}

GStrv
ember_server_list_labels(const EmberServerQuery *query, const char *name, const EmberFetch *fetch,
                         GError **error)
{
  return read_list(get_protocol(query)->list_labels(query, name, fetch, error),
                   name ? dup_value : dup_name, error);
}

static char *
join_some(const EmberServerQuery *query, char *const *words)
{
  GString *list = g_string_new(NULL);

  for (guint i = 0; words[i] && i <= MOST_NAMED; i++) {
    g_autofree char *word = ember_http_quote(query->url, ember_text(words[i]));

    g_string_append_printf(list, "%s%s", i ? ", " : "", i < MOST_NAMED ? word : "…");
  }
  return g_string_free(list, FALSE);
}

static gboolean
refuse_range(GError **error)
{
  return ember_remote_fail(error, "%s", _("The server has no profiles in this time range."));
}

/* A type's sample type is tried before its other parts, as "cpu" is also the period of "samples".
 */
static gboolean
resolve_type(EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_auto(GStrv) types = ember_server_list_types(query, fetch, error);
  g_autoptr(GPtrArray) found = g_ptr_array_new_null_terminated(1, NULL, TRUE);

  if (!types)
    return FALSE;
  if (!*types)
    return refuse_range(error);
  for (guint round = 0; round < 2 && found->len == 0; round++)
    for (char **type = types; *type; type++) {
      g_autofree char *word = ember_profile_type_dup_word(*type);
      g_auto(GStrv) parts = g_strsplit(*type, ":", -1);

      if (!query->type || (round == 0 ? g_str_equal(word, query->type)
                                      : g_strv_contains((const char *const *)parts, query->type)))
        g_ptr_array_add(found, *type);
    }
  if (found->len != 1) {
    g_autofree char *list = join_some(query, found->len ? (char **)found->pdata : types);

    return ember_remote_fail(error, _("Choose one of the server’s profile types with type=: %s"),
                             list);
  }
  g_free(query->type);
  query->type = g_strdup(found->pdata[0]);
  return TRUE;
}

GBytes *
ember_server_merge(EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  gboolean has_id = query->type && strchr(query->type, ':');

  return has_id || resolve_type(query, fetch, error)
             ? get_protocol(query)->merge(query, fetch, error)
             : NULL;
}

/* Whether the server has the matcher's label and value. TRUE if it does not tell. */
static gboolean
check_matcher(const EmberServerQuery *query, const EmberMatcher *matcher, GStrv names,
              const EmberFetch *fetch, GError **error)
{
  gboolean has_name = g_strv_contains((const char *const *)names, matcher->name);
  g_auto(GStrv) values =
      has_name ? ember_server_list_labels(query, matcher->name, fetch, NULL) : NULL;
  g_autofree char *list = join_some(query, values ? values : names);

  if (!has_name)
    return ember_remote_fail(error, _("No profile has a label “%s”. The labels are: %s"),
                             matcher->name, list);
  return !values || g_strv_contains((const char *const *)values, matcher->value) ||
         ember_remote_fail(error,
                           _("No profile has the value “%s” for the label %s. The values are: %s"),
                           matcher->value, matcher->name, list);
}

void
ember_server_refuse_empty(EmberServerQuery *query, const EmberFetch *fetch, GError **error)
{
  g_autoptr(GArray) matchers = query->matchers;
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(EmberMatcher));
  gboolean is_known = TRUE;

  /* The lists must not be narrowed by the very matcher that is wrong. */
  query->matchers = none;
  g_auto(GStrv) names = matchers->len ? ember_server_list_labels(query, NULL, fetch, NULL) : NULL;
  for (guint i = 0; names && *names && is_known && i < matchers->len; i++) {
    const EmberMatcher *matcher = &g_array_index(matchers, EmberMatcher, i);

    if (g_str_equal(matcher->operation, "=") && *matcher->value)
      is_known = check_matcher(query, matcher, names, fetch, error);
  }
  query->matchers = g_steal_pointer(&matchers);
  if (is_known)
    ember_remote_fail(error, "%s",
                      _("The server has no samples for this type, these labels and this range."));
}

void
ember_server_review(const EmberServerQuery *query, EmberProfile *profile)
{
  const EmberServerProtocol *protocol = get_protocol(query);

  if (protocol->is_snapshot(query->type))
    ember_profile_add_remark(profile,
                             _("The server has added up every snapshot in the range. The shares "
                               "hold, but the amounts are not those of any one moment."),
                             TRUE);
  if (protocol->review)
    protocol->review(query, profile);
}
