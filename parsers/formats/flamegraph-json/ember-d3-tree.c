/* d3-flame-graph's tree: {"name": "main", "value": 7, "children": […]}, or "n", "v" and "c". */
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/formats/flamegraph-json/ember-flamegraph-json.h"

#include <glib/gi18n.h>

#define MOST_DECIMALS 6

typedef struct {
  guint parent; /* or EMBER_NONE */
  EmberTreeRow row;
  gboolean has_value;
  EmberNumber value;
  double children; /* their values together */
} Node;

static gboolean
is_key(EmberText key, const char *word)
{
  return ember_text_is(key, word) || (key.length == 1 && key.data[0] == word[0]);
}

static gboolean
is_sum(EmberText name)
{
  static const char *const names[] = {"", "root", "all", "total", "(root)", "<root>", NULL};
  g_autofree char *lower = g_ascii_strdown(name.length ? name.data : "", (gssize)name.length);

  return g_strv_contains(names, lower);
}

static void
read_member(EmberJson *json, EmberProfileBuilder *builder, EmberText key, Node *node)
{
  EmberText name;

  if (is_key(key, "name")) {
    if (ember_json_read_string(json, &name) && name.length &&
        (node->parent != EMBER_NONE || !is_sum(name)))
      node->row.frame = ember_profile_builder_named_frame(builder, name);
  } else if (is_key(key, "value")) {
    node->has_value = ember_json_read_number(json, &node->value);
    if (!node->has_value && !ember_json_has_stopped(json))
      ember_profile_builder_warn(
          builder, ember_json_get_line(json),
          _("A value is not a number, so its node weighs only what its children do."));
  } else if (is_key(key, "children")) {
    ember_json_enter_array(json);
  } else {
    if (is_key(key, "delta"))
      ember_profile_builder_note(builder, _("The file’s “delta” figures are not shown."));
    ember_json_skip(json);
  }
}

/* In preorder. A node's name may follow its children. */
static void
read_nodes(EmberJson *json, EmberProfileBuilder *builder, GArray *nodes)
{
  guint open = EMBER_NONE;
  EmberText key;

  do {
    if (open != EMBER_NONE && ember_json_is_in_object(json)) {
      if (ember_json_next_key(json, &key))
        read_member(json, builder, key, &g_array_index(nodes, Node, open));
      else
        open = g_array_index(nodes, Node, open).parent;
    } else if ((open == EMBER_NONE || ember_json_next_element(json)) &&
               ember_json_enter_object(json)) {
      Node node = {open, {.frame = EMBER_NONE, .line = ember_json_get_line(json)}};

      open = nodes->len;
      g_array_append_val(nodes, node);
      if (!ember_profile_builder_charge(builder, sizeof node))
        return;
    }
  } while (open != EMBER_NONE && !ember_json_has_stopped(json));
}

/* With d3's selfValue option a value leaves out the children's, and the file does not say so.
 * Totals are told by never being much less than their children. */
static gboolean
has_self_values(GArray *nodes)
{
  guint n_parents = 0, n_lighter = 0;

  for (guint i = nodes->len; i-- > 0;) {
    Node *node = &g_array_index(nodes, Node, i);
    double value = node->has_value ? ember_number_to_double(node->value) : node->children;

    if (node->has_value && node->children > 0 && node->row.frame != EMBER_NONE) {
      n_parents++;
      n_lighter += value < node->children * 0.9;
    }
    if (node->parent != EMBER_NONE)
      g_array_index(nodes, Node, node->parent).children += MAX(value, node->children);
  }
  return n_lighter * 2 > n_parents;
}

gboolean
ember_d3_tree_read(EmberJson *json, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  g_autoptr(EmberTreeRows) rows = ember_tree_rows_new(builder);
  guint decimals = 0;

  read_nodes(json, builder, nodes);
  if (!ember_profile_builder_check(builder, error) || !ember_json_finish(json, builder, error))
    return FALSE;
  for (guint i = 0; i < nodes->len; i++)
    decimals = MAX(decimals,
                   ember_number_get_decimals(g_array_index(nodes, Node, i).value, MOST_DECIMALS));
  ember_tree_rows_add_metric(
      rows, ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_UNSTATED),
      decimals);

  gboolean is_self = has_self_values(nodes);
  if (is_self)
    ember_profile_builder_note(builder, _("Most values are less than their children’s, so each was "
                                          "read as a self value."));
  for (guint i = 0; i < nodes->len; i++) {
    Node *node = &g_array_index(nodes, Node, i);
    gint64 value = EMBER_UNKNOWN;

    if (node->row.frame == EMBER_NONE && node->parent == EMBER_NONE)
      node->row.role = EMBER_ROW_SUM;
    else if (node->row.frame == EMBER_NONE)
      node->row.frame = ember_profile_builder_named_frame(builder, ember_text("[unknown]"));
    if (node->has_value && !ember_number_scale(node->value, (int)decimals, &value))
      return ember_refuse_weights(node->row.line, error);
    /* Writers that leave the adding up to d3 put 0 at the top. */
    if (node->row.role == EMBER_ROW_SUM && value == 0)
      value = EMBER_UNKNOWN;
    *ember_tree_rows_get_weight(rows, ember_tree_rows_add(rows, node->parent, &node->row), 0) =
        (EmberRowWeight){is_self ? EMBER_UNKNOWN : value, is_self ? value : EMBER_UNKNOWN};
  }
  return ember_tree_rows_finish(rows, error);
}
