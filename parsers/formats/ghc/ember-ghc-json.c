/* GHC's time and allocation profile as JSON: `+RTS -pj`. */
#include "parsers/formats/ghc/ember-ghc-json.h"

#include "model/symbols/ember-redact.h"
#include "parsers/syntax/ember-json.h"

#include <glib/gi18n.h>

/* Members come in any order, so nodes are kept until the cost centres are surely known. */
typedef struct {
  guint parent;
  gboolean in_children; /* while it is being read */
  EmberStackId stack;
  guint64 line;
  gint64 id;
  gint64 ticks;
  gint64 alloc;
  gint64 entries;
} Node;

typedef struct {
  EmberJson *json;
  EmberProfileBuilder *builder;
  GHashTable *frames; /* by the id of their cost centre */
  GArray *nodes;      /* in preorder */
} Reader;

EmberFrameId
ember_ghc_cost_centre(EmberProfileBuilder *builder, EmberText label, EmberText module,
                      EmberText source)
{
  EmberFunctionInfo info = {label, module};
  for (gsize i = 0; i + 1 < source.length && !info.file.data; i++) {
    EmberText rest = ember_text_after(source, i + 1 + (source.data[i + 1] == '('));
    guint64 line;
    if (source.data[i] != ':' || !ember_text_take_digits(&rest, 10, &line))
      continue;
    info.file = (EmberText){source.data, i};
    info.line = line <= G_MAXINT32 ? line : 0;
  }
  return ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), 0,
                                     EMBER_KIND_UNKNOWN);
}

void
ember_ghc_set_title(EmberProfileBuilder *builder, EmberText command)
{
  g_autofree char *program = ember_redact_command(command);
  ember_profile_builder_set_title(builder, ember_text(program));
}

static void
read_cost_centre(const Reader *reader)
{
  g_autofree char *label = NULL;
  g_autofree char *module = NULL;
  g_autofree char *source = NULL;
  gint64 id = -1;

  for (EmberText key; ember_json_next_key(reader->json, &key);) {
    if (ember_text_is(key, "id"))
      ember_json_read_int(reader->json, &id);
    else if (ember_text_is(key, "label"))
      ember_json_read_dup(reader->json, &label, NULL);
    else if (ember_text_is(key, "module"))
      ember_json_read_dup(reader->json, &module, NULL);
    else if (ember_text_is(key, "src_loc"))
      ember_json_read_dup(reader->json, &source, NULL);
    else
      ember_json_skip(reader->json);
  }

  EmberFrameId frame = ember_ghc_cost_centre(reader->builder, ember_text(label), ember_text(module),
                                             ember_text(source));
  if (!ember_json_has_stopped(reader->json) &&
      ember_profile_builder_charge(reader->builder, 4 * sizeof(gpointer)))
    g_hash_table_insert(reader->frames, GSIZE_TO_POINTER(id), GUINT_TO_POINTER(frame));
}

static void
read_cost_centres(const Reader *reader)
{
  if (!ember_json_enter_array(reader->json))
    return;
  while (ember_json_next_element(reader->json)) {
    if (ember_json_enter_object(reader->json))
      read_cost_centre(reader);
  }
}

/* The node that is open afterwards: a new one, or `parent` if the value is no object. */
static guint
enter_node(const Reader *reader, guint parent)
{
  if (!ember_json_enter_object(reader->json))
    return parent;
  Node node = {.parent = parent, .id = -1, .ticks = -1, .alloc = -1, .entries = -1};
  node.line = ember_json_get_line(reader->json);
  ember_profile_builder_charge(reader->builder, sizeof node);
  g_array_append_val(reader->nodes, node);
  return reader->nodes->len - 1;
}

static void
read_node_member(EmberJson *json, EmberText key, Node *node)
{
  if (ember_text_is(key, "id"))
    ember_json_read_int(json, &node->id);
  else if (ember_text_is(key, "ticks"))
    ember_json_read_int(json, &node->ticks);
  else if (ember_text_is(key, "alloc"))
    ember_json_read_int(json, &node->alloc);
  else if (ember_text_is(key, "entries"))
    ember_json_read_int(json, &node->entries);
  else if (ember_text_is(key, "children"))
    node->in_children = ember_json_enter_array(json);
  else
    ember_json_skip(json);
}

static void
read_tree(const Reader *reader)
{
  for (guint open = enter_node(reader, EMBER_NONE); open != EMBER_NONE;) {
    Node *node = &g_array_index(reader->nodes, Node, open);
    EmberText key;
    node->in_children = node->in_children && ember_json_next_element(reader->json);
    if (node->in_children)
      open = enter_node(reader, open);
    else if (ember_json_next_key(reader->json, &key))
      read_node_member(reader->json, key, node);
    else
      open = node->parent;
  }
}

static void
read_report(const Reader *reader)
{
  if (!ember_json_enter_object(reader->json))
    return;
  for (EmberText key, title; ember_json_next_key(reader->json, &key);) {
    if (ember_text_is(key, "cost_centres"))
      read_cost_centres(reader);
    else if (ember_text_is(key, "profile"))
      read_tree(reader);
    else if (!ember_text_is(key, "program"))
      ember_json_skip(reader->json);
    else if (ember_json_read_string(reader->json, &title))
      ember_ghc_set_title(reader->builder, title);
  }
}

static EmberFrameId
find_frame(const Reader *reader, const Node *node)
{
  gpointer frame;
  if (g_hash_table_lookup_extended(reader->frames, GSIZE_TO_POINTER(node->id), NULL, &frame))
    return GPOINTER_TO_UINT(frame);
  ember_profile_builder_warn(reader->builder, node->line,
                             _("Cost centre %lld is used but not defined."), (long long)node->id);
  return ember_profile_builder_named_frame(reader->builder, ember_text("[unknown]"));
}

static gint64
check_cost(const Reader *reader, const Node *node, const char *key, gint64 cost)
{
  if (cost < 0)
    ember_profile_builder_warn(reader->builder, node->line,
                               _("Cost centre %lld has no whole number of “%s”."),
                               (long long)node->id, key);
  return MAX(cost, 0);
}

/* Returns whether any has weight. */
static gboolean
add_samples(const Reader *reader)
{
  EmberProfileBuilder *builder = reader->builder;
  guint ticks = ember_profile_builder_metric(builder, "ticks", EMBER_UNIT_SAMPLES, NULL);
  guint alloc = ember_profile_builder_metric(builder, "alloc", EMBER_UNIT_BYTES, NULL);
  gboolean has_weight = FALSE;

  ember_profile_builder_set_measure(builder, ticks, EMBER_MEASURE_CPU);
  ember_profile_builder_set_measure(builder, alloc, EMBER_MEASURE_ALLOCATED);
  for (guint i = 0; i < reader->nodes->len; i++) {
    Node *node = &g_array_index(reader->nodes, Node, i);
    EmberStackId callers = node->parent == EMBER_NONE
                               ? EMBER_ROOT
                               : g_array_index(reader->nodes, Node, node->parent).stack;
    node->stack = ember_profile_builder_stack(builder, callers, find_frame(reader, node));
    EmberSampleId sample = ember_profile_builder_sample(builder, node->stack, EMBER_NONE);
    ember_profile_builder_add_value(builder, sample, ticks,
                                    check_cost(reader, node, "ticks", node->ticks));
    ember_profile_builder_add_value(builder, sample, alloc,
                                    check_cost(reader, node, "alloc", node->alloc));
    if (node->entries >= 0)
      ember_profile_builder_set_calls(builder, sample, node->entries);
    has_weight |= node->ticks > 0 || node->alloc > 0;
  }
  return has_weight;
}

gboolean
ember_ghc_json_parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_autoptr(GHashTable) frames = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  Reader reader = {json, builder, frames, nodes};

  read_report(&reader);
  if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (g_hash_table_size(frames) == 0)
    return ember_json_lacks(json, "cost_centres", error);
  if (nodes->len == 0)
    return ember_json_lacks(json, "profile", error);
  return add_samples(&reader) || ember_json_check(json, error);
}
