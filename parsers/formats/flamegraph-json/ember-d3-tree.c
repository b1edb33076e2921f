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
  double children;   /* their values together */
  EmberNumber delta; /* how much of its value is new, in a differential graph */
  gboolean has_delta;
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
  } else if (is_key(key, "delta")) {
    node->has_delta = ember_json_read_number(json, &node->delta);
    if (!node->has_delta && !ember_json_has_stopped(json))
      ember_profile_builder_warn(builder, ember_json_get_line(json),
                                 _("Skipped a “delta” that is not a number."));
  } else {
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

/* What a node weighs, and how much of that is new. */
typedef struct {
  gint64 own;
  gint64 own_delta;
  gint64 total;
  gint64 total_delta;
} Figures;

/* With d3's computeDelta option a delta leaves out the children's. FALSE if reading them so, or
 * else with the children's, leaves a node with less than nothing before. */
static gboolean
find_figures(GArray *nodes, guint decimals, gboolean is_self, gboolean is_own_delta,
             Figures *figures)
{
  memset(figures, 0, nodes->len * sizeof *figures);
  for (guint i = nodes->len; i-- > 0;) {
    const Node *node = &g_array_index(nodes, Node, i);
    Figures *self = &figures[i];
    gint64 value = 0, delta = 0;

    if ((node->has_value && !ember_number_scale(node->value, (int)decimals, &value)) ||
        (node->has_delta && !ember_number_scale(node->delta, (int)decimals, &delta)) || value < 0 ||
        value > EMBER_MAX_WEIGHT || delta < -EMBER_MAX_WEIGHT || delta > EMBER_MAX_WEIGHT)
      return FALSE;

    gboolean is_bare_top = node->row.role == EMBER_ROW_SUM && value == 0;
    self->own = is_self || !node->has_value || is_bare_top ? value : value - self->total;
    self->own_delta = is_own_delta || !node->has_delta || (is_bare_top && delta == 0)
                          ? delta
                          : delta - self->total_delta;
    if (self->own < 0 || self->own < self->own_delta)
      return FALSE;
    self->total += self->own;
    self->total_delta += self->own_delta;
    if (node->parent == EMBER_NONE)
      continue;

    Figures *parent = &figures[node->parent];
    parent->total += self->total;
    parent->total_delta += self->total_delta;
    if (parent->total > EMBER_MAX_WEIGHT || ABS(parent->total_delta) > EMBER_MAX_WEIGHT)
      return FALSE;
  }
  return TRUE;
}

/* NULL unless the deltas make the file a comparison. They are tried in the manner of the values
 * first. */
static Figures *
compare(GArray *nodes, guint decimals, gboolean is_self, EmberProfileBuilder *builder)
{
  gboolean has_deltas = FALSE;

  for (guint i = 0; i < nodes->len; i++) {
    const Node *node = &g_array_index(nodes, Node, i);
    has_deltas |= node->has_delta && ember_number_to_double(node->delta) != 0;
  }
  if (!has_deltas)
    return NULL;

  g_autofree Figures *figures = g_new(Figures, nodes->len);
  gboolean is_own_delta = is_self;
  if (!find_figures(nodes, decimals, is_self, is_own_delta, figures)) {
    is_own_delta = !is_self;
    if (!find_figures(nodes, decimals, is_self, is_own_delta, figures)) {
      ember_profile_builder_warn(
          builder, 0, _("The “delta” figures do not fit the values, and are not shown."));
      return NULL;
    }
  }
  ember_profile_builder_note(
      builder, is_own_delta ? _("Each “delta” was read as the change in its node’s self value.")
                            : _("Each “delta” was read as the change in its node’s total."));
  return g_steal_pointer(&figures);
}

static void
add_metrics(EmberTreeRows *rows, EmberProfileBuilder *builder, guint decimals,
            gboolean is_comparison)
{
  guint before = is_comparison ? ember_add_metric(builder, "before", EMBER_UNIT_SAMPLES,
                                                  EMBER_MEASURE_UNSTATED)
                               : EMBER_NONE;

  ember_tree_rows_add_metric(rows,
                             ember_add_metric(builder, is_comparison ? "after" : "samples",
                                              EMBER_UNIT_SAMPLES, EMBER_MEASURE_UNSTATED),
                             decimals);
  if (is_comparison) {
    ember_tree_rows_add_metric(rows, before, decimals);
    ember_profile_builder_set_baseline_metric(builder, before);
  }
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
  for (guint i = 0; i < nodes->len; i++) {
    Node *node = &g_array_index(nodes, Node, i);

    decimals = MAX(decimals, ember_number_get_decimals(node->value, MOST_DECIMALS));
    decimals = MAX(decimals, ember_number_get_decimals(node->delta, MOST_DECIMALS));
    if (node->row.frame == EMBER_NONE && node->parent == EMBER_NONE)
      node->row.role = EMBER_ROW_SUM;
  }

  gboolean is_self = has_self_values(nodes);
  if (is_self)
    ember_profile_builder_note(builder, _("Most values are less than their children’s, so each was "
                                          "read as a self value."));

  g_autofree Figures *figures = compare(nodes, decimals, is_self, builder);
  add_metrics(rows, builder, decimals, figures != NULL);
  for (guint i = 0; i < nodes->len; i++) {
    Node *node = &g_array_index(nodes, Node, i);
    gint64 value = EMBER_UNKNOWN;

    if (node->row.frame == EMBER_NONE && node->parent != EMBER_NONE)
      node->row.frame = ember_profile_builder_named_frame(builder, ember_text("[unknown]"));
    if (node->has_value && !ember_number_scale(node->value, (int)decimals, &value))
      return ember_refuse_weights(node->row.line, error);
    /* Writers that leave the adding up to d3 put 0 at the top. */
    if (node->row.role == EMBER_ROW_SUM && value == 0)
      value = EMBER_UNKNOWN;

    guint row = ember_tree_rows_add(rows, node->parent, &node->row);
    *ember_tree_rows_get_weight(rows, row, 0) =
        (EmberRowWeight){is_self ? EMBER_UNKNOWN : value, is_self ? value : EMBER_UNKNOWN};
    if (figures)
      *ember_tree_rows_get_weight(rows, row, 1) =
          (EmberRowWeight){figures[i].total - figures[i].total_delta, EMBER_UNKNOWN};
  }
  return ember_tree_rows_finish(rows, error);
}
