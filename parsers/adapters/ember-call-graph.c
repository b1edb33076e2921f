/* Collects a call graph, and works out each function's figures from its edges. */
#include "parsers/adapters/ember-call-graph.h"

#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

/* What a node or an edge takes beside its costs, here and while it is unfolded. */
#define OVERHEAD 160

EmberCallGraph *
ember_call_graph_new(EmberInput *input, EmberProfileBuilder *builder, const guint *metrics,
                     guint n_events)
{
  EmberCallGraph *self = g_new0(EmberCallGraph, 1);

  self->input = input;
  self->builder = builder;
  self->n_events = n_events;
  self->metrics = g_memdup2(metrics, n_events * sizeof *metrics);
  self->nodes = g_array_new(FALSE, FALSE, sizeof(EmberCallNode));
  self->edges = g_array_new(FALSE, FALSE, sizeof(EmberCallEdge));
  self->self_costs = g_array_new(FALSE, TRUE, sizeof(gint64));
  self->edge_costs = g_array_new(FALSE, TRUE, sizeof(gint64));
  self->lines = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(EmberCallLine)), 1);
  self->line_costs = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(gint64)), n_events);
  self->totals = g_new0(gint64, n_events);
  self->magnitudes = g_new0(gint64, n_events);
  self->keys = g_string_chunk_new(4096);
  ember_intern_init(&self->node_ids, self->keys);
  ember_intern_init(&self->edge_ids, self->keys);
  ember_intern_init(&self->line_ids, self->keys);
  return self;
}

void
ember_call_graph_free(EmberCallGraph *self)
{
  g_free(self->metrics);
  g_array_unref(self->nodes);
  g_array_unref(self->edges);
  g_array_unref(self->self_costs);
  g_array_unref(self->edge_costs);
  g_array_unref(self->lines);
  g_array_unref(self->line_costs);
  g_free(self->totals);
  g_free(self->magnitudes);
  ember_intern_clear(&self->node_ids);
  ember_intern_clear(&self->edge_ids);
  ember_intern_clear(&self->line_ids);
  g_string_chunk_free(self->keys);
  g_free(self);
}

/* Collecting */

static gboolean
add_row(EmberCallGraph *self, GArray *costs)
{
  if (!ember_profile_builder_charge(self->builder, OVERHEAD + 4 * sizeof(gint64) * self->n_events))
    return FALSE;
  g_array_set_size(costs, costs->len + self->n_events);
  return TRUE;
}

guint32
ember_call_graph_node(EmberCallGraph *self, EmberCallKey key)
{
  EmberCallNode node = {key};
  const EmberInternEntry *known = ember_intern_find(&self->node_ids, EMBER_INTERN_KEY(key));

  if (known)
    return known->value;
  if (!ember_profile_builder_charge(
          self->builder, (strlen(key.name) + strlen(key.module) + strlen(key.file)) / 8) ||
      !add_row(self, self->self_costs))
    return EMBER_NONE;
  ember_intern_add(&self->node_ids, EMBER_INTERN_KEY(key), self->nodes->len);
  g_array_append_val(self->nodes, node);
  return self->nodes->len - 1;
}

static gboolean
add_costs(EmberCallGraph *self, gint64 *sums, const gint64 *costs)
{
  for (guint i = 0; i < self->n_events; i++) {
    gint64 room = EMBER_MAX_WEIGHT - self->magnitudes[i];
    if (costs[i] > room || costs[i] < -room)
      return FALSE;
    self->magnitudes[i] += ABS(costs[i]);
    sums[i] += costs[i];
  }
  return TRUE;
}

/* `owner` tells the list from those of other nodes and edges. add_costs() has bounded the sums. */
static gboolean
add_to_line(EmberCallGraph *self, guint32 owner, guint32 *first_line, const gint64 *costs)
{
  guint64 key[] = {GPOINTER_TO_SIZE(self->line.file), (guint64)owner << 32 | self->line.number};

  if (self->line.number == 0)
    return TRUE;
  const EmberInternEntry *entry = ember_intern_find(&self->line_ids, EMBER_INTERN_KEY(key));
  if (!entry) {
    if (!add_row(self, self->line_costs))
      return FALSE;
    entry = ember_intern_add(&self->line_ids, EMBER_INTERN_KEY(key), self->lines->len);
    g_array_append_vals(self->lines,
                        &(EmberCallLine){self->line.file, self->line.number, *first_line}, 1);
    *first_line = entry->value;
  }
  for (guint i = 0; i < self->n_events; i++)
    ember_call_graph_row(self, self->line_costs, entry->value)[i] += costs[i];
  g_array_index(self->lines, EmberCallLine, entry->value).cost += costs[0];
  return TRUE;
}

gboolean
ember_call_graph_add_self(EmberCallGraph *self, guint32 node, const gint64 *costs)
{
  ember_call_graph_get_node(self, node)->is_defined = TRUE;
  if (!add_costs(self, ember_call_graph_row(self, self->self_costs, node), costs))
    return FALSE;
  for (guint i = 0; i < self->n_events; i++)
    self->totals[i] += costs[i];
  return add_to_line(self, 2 * node, &ember_call_graph_get_node(self, node)->first_line, costs);
}

gboolean
ember_call_graph_add_call(EmberCallGraph *self, guint32 caller, guint32 callee, gint64 calls,
                          const gint64 *costs)
{
  guint64 pair = (guint64)caller << 32 | callee;
  const EmberInternEntry *known =
      self->lists_calls_once ? NULL : ember_intern_find(&self->edge_ids, EMBER_INTERN_KEY(pair));
  const guint32 index = known ? known->value : self->edges->len;

  ember_call_graph_get_node(self, caller)->is_defined = TRUE;
  if (!known) {
    EmberCallEdge edge = {caller, callee, self->edges->len};
    if (!add_row(self, self->edge_costs))
      return FALSE;
    if (!self->lists_calls_once)
      ember_intern_add(&self->edge_ids, EMBER_INTERN_KEY(pair), edge.row);
    g_array_append_val(self->edges, edge);
  }

  EmberCallEdge *edge = ember_call_graph_get_edge(self, index);
  return !__builtin_add_overflow(edge->calls, calls, &edge->calls) &&
         add_costs(self, ember_call_graph_row(self, self->edge_costs, edge->row), costs) &&
         add_to_line(self, 2 * index + 1, &edge->first_line, costs);
}

/* Arranging */

static gboolean
is_c_source(const EmberCallNode *node)
{
  return g_str_has_suffix(node->key.file, ".c");
}

/* A function's own file is a source rather than a header, and else the one where it costs most. */
static gboolean
is_better_home(EmberCallGraph *self, const EmberCallNode *node, const EmberCallNode *home)
{
  const EmberCallNode *first = ember_call_graph_get_node(self, 0);
  gboolean is_source = g_pattern_match_simple("*.c*", node->key.file);

  if (is_source != g_pattern_match_simple("*.c*", home->key.file))
    return is_source;
  return *ember_call_graph_row(self, self->self_costs, node - first) >
         *ember_call_graph_row(self, self->self_costs, home - first);
}

void
ember_call_graph_join_inlined_parts(EmberCallGraph *self)
{
  g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; i < self->nodes->len; i++) {
    EmberCallNode *node = ember_call_graph_get_node(self, i);
    const EmberCallNode *home = g_hash_table_lookup(homes, node->key.name);
    if (!home || is_better_home(self, node, home))
      g_hash_table_insert(homes, (gpointer)node->key.name, node);
  }
  for (guint32 i = 0; i < self->nodes->len; i++) {
    EmberCallNode *node = ember_call_graph_get_node(self, i);
    const EmberCallNode *home = g_hash_table_lookup(homes, node->key.name);
    /* Two files of C may each have a static function of one name. */
    if (!is_c_source(node) && node->key.module == home->key.module)
      node->key.file = home->key.file;
  }
}

/* What the calls of a function that is never listed cost is all that is known of it. */
static void
define_unlisted_callees(EmberCallGraph *self, GHashTable *listed)
{
  gboolean has_any = FALSE;

  for (guint32 i = 0; i < self->edges->len; i++) {
    const EmberCallEdge *edge = ember_call_graph_get_edge(self, i);
    const gint64 *costs = ember_call_graph_row(self, self->edge_costs, edge->row);

    if (g_hash_table_contains(listed, ember_call_graph_get_node(self, edge->callee)->key.name))
      continue;
    for (guint event = 0; event < self->n_events; event++) {
      ember_call_graph_row(self, self->self_costs, edge->callee)[event] += costs[event];
      self->totals[event] += costs[event];
      has_any |= costs[event] != 0;
    }
  }
  if (has_any)
    ember_profile_builder_warn(self->builder, 0,
                               _("Some functions are called but never listed. What those calls "
                                 "cost is counted as their own."));
}

/* Some writers do not say which file a callee is in. Where only one function has its name, that is
 * the one. */
static void
resolve_callees(EmberCallGraph *self)
{
  g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; i < self->nodes->len; i++) {
    EmberCallNode *node = ember_call_graph_get_node(self, i);
    if (node->is_defined)
      g_hash_table_insert(by_name, (gpointer)node->key.name,
                          g_hash_table_contains(by_name, node->key.name) ? NULL : node);
  }
  for (guint32 i = 0; i < self->edges->len; i++) {
    EmberCallEdge *edge = ember_call_graph_get_edge(self, i);
    const EmberCallNode *callee = ember_call_graph_get_node(self, edge->callee);
    const EmberCallNode *namesake = g_hash_table_lookup(by_name, callee->key.name);
    if (!callee->is_defined && namesake && namesake->key.module == callee->key.module)
      edge->callee = namesake - ember_call_graph_get_node(self, 0);
  }
  if (!self->is_complete)
    define_unlisted_callees(self, by_name);
}

static int
compare_edges(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberCallGraph *self = data;
  const EmberCallEdge *left = a, *right = b;
  gint64 left_cost = *ember_call_graph_row(self, self->edge_costs, left->row);
  gint64 right_cost = *ember_call_graph_row(self, self->edge_costs, right->row);

  return (left_cost < right_cost) - (left_cost > right_cost);
}

/* Puts each caller's edges together, the heaviest first. Their costs move with them, as a large
 * graph would otherwise miss the cache at every edge. */
static void
group_edges(EmberCallGraph *self)
{
  g_autoptr(GArray) edges = g_array_copy(self->edges);
  g_autoptr(GArray) costs = g_array_copy(self->edge_costs);
  g_autofree guint32 *places = g_new0(guint32, self->nodes->len);

  for (guint32 i = 0; i < edges->len; i++)
    places[g_array_index(edges, EmberCallEdge, i).caller]++;
  for (guint32 i = 0, place = 0; i < self->nodes->len; i++) {
    EmberCallNode *node = ember_call_graph_get_node(self, i);

    node->n_edges = places[i];
    node->first_edge = places[i] = place;
    place += node->n_edges;
  }
  for (guint32 i = 0; i < edges->len; i++) {
    EmberCallEdge edge = g_array_index(edges, EmberCallEdge, i);
    const gint64 *row = ember_call_graph_row(self, costs, edge.row);

    edge.row = places[edge.caller]++;
    *ember_call_graph_get_edge(self, edge.row) = edge;
    memcpy(ember_call_graph_row(self, self->edge_costs, edge.row), row,
           self->n_events * sizeof *row);
  }
  for (guint32 i = 0; i < self->nodes->len; i++) {
    const EmberCallNode *node = ember_call_graph_get_node(self, i);

    if (node->n_edges > 1)
      g_qsort_with_data(ember_call_graph_get_edge(self, node->first_edge), (int)node->n_edges,
                        sizeof(EmberCallEdge), compare_edges, self);
  }
}

static EmberText
known_text(const char *text)
{
  return ember_text(g_str_equal(text, "???") ? "" : text);
}

static void
name_node(EmberCallGraph *self, EmberCallNode *node)
{
  if (node->function != EMBER_ROOT)
    return;

  EmberFunctionInfo info = {ember_text(node->key.name), known_text(node->key.module),
                            known_text(node->key.file), node->key.line};
  EmberText name, rest;
  gint64 level;

  node->is_reentry =
      ember_dump_split_last(info.symbol, "'", &name, &rest) && ember_text_to_int64(rest, &level);
  if (node->is_reentry)
    info.symbol = name;
  ember_dump_split_last(info.module, "/", &rest, &info.module);
  node->function = ember_profile_builder_function(self->builder, &info);
}

void
ember_call_graph_arrange(EmberCallGraph *self)
{
  gboolean are_all_defined = TRUE;

  for (guint32 i = 0; i < self->nodes->len; i++) {
    EmberCallNode *node = ember_call_graph_get_node(self, i);

    are_all_defined &= node->is_defined;
    if (node->is_defined)
      name_node(self, node);
  }
  if (!are_all_defined)
    resolve_callees(self);
  group_edges(self);
  for (guint32 i = 0; !are_all_defined && i < self->edges->len; i++)
    name_node(self, ember_call_graph_get_node(self, ember_call_graph_get_edge(self, i)->callee));
}

/* Cycles: Tarjan's strongly connected components, without recursion. */

typedef struct {
  guint32 order; /* from 1; 0 until visited */
  guint32 low;
  guint32 cycle; /* the node that heads its component */
  gboolean is_open;
} Mark;

static void
close_component(Mark *marks, const guint32 *open, guint32 *n_open, guint32 head)
{
  guint32 member;

  do {
    member = open[--*n_open];
    marks[member].is_open = FALSE;
    marks[member].cycle = head;
  } while (member != head);
}

static Mark *
find_cycles(const EmberCallGraph *self)
{
  const guint32 n_nodes = self->nodes->len;
  Mark *marks = g_new0(Mark, n_nodes);
  g_autofree EmberCallVisit *path = g_new(EmberCallVisit, n_nodes);
  g_autofree guint32 *open = g_new0(guint32, n_nodes);
  guint32 depth = 0, n_open = 0, n_visited = 0;

  for (guint32 start = 0; start < n_nodes; start++) {
    if (marks[start].order == 0)
      path[depth++] = (EmberCallVisit){start, 0};
    while (depth > 0) {
      EmberCallVisit *visit = &path[depth - 1];
      const EmberCallNode *node = ember_call_graph_get_node(self, visit->node);
      Mark *mark = &marks[visit->node];

      if (mark->order == 0) {
        n_visited++;
        *mark = (Mark){n_visited, n_visited, 0, TRUE};
        open[n_open++] = visit->node;
      }
      if (visit->n_followed == node->n_edges) {
        if (mark->low == mark->order)
          close_component(marks, open, &n_open, visit->node);
        depth--;
        continue;
      }

      /* The edge is looked at again on the way back. */
      guint32 callee =
          ember_call_graph_get_edge(self, node->first_edge + visit->n_followed)->callee;
      if (marks[callee].order == 0) {
        path[depth++] = (EmberCallVisit){callee, 0};
        continue;
      }
      if (marks[callee].is_open)
        mark->low = MIN(mark->low, marks[callee].low);
      visit->n_followed++;
    }
  }
  return marks;
}

/* Figures */

typedef struct {
  gint64 self;
  gint64 total;
  gboolean is_used;
} Figures;

/* A node's total is its own cost and that of its calls to others. Where it can be entered again
 * from those, that counts some cost twice, but it can never exceed the cost of its whole cycle. */
static void
find_totals(const EmberCallGraph *self, const Mark *marks, guint event, gint64 *totals)
{
  g_autofree gint64 *cycle_totals = g_new0(gint64, self->nodes->len);

  for (guint32 i = 0; i < self->nodes->len; i++) {
    totals[i] = ember_call_graph_row(self, self->self_costs, i)[event];
    cycle_totals[marks[i].cycle] += totals[i];
  }
  for (guint32 i = 0; i < self->edges->len; i++) {
    const EmberCallEdge *edge = ember_call_graph_get_edge(self, i);
    gint64 cost = ember_call_graph_row(self, self->edge_costs, edge->row)[event];

    if (edge->callee != edge->caller)
      totals[edge->caller] += cost;
    if (marks[edge->callee].cycle != marks[edge->caller].cycle)
      cycle_totals[marks[edge->caller].cycle] += cost;
  }
  for (guint32 i = 0; i < self->nodes->len; i++)
    totals[i] = MIN(totals[i], cycle_totals[marks[i].cycle]);
}

static void
add_figures(EmberCallGraph *self, const Mark *marks, guint event)
{
  g_autofree gint64 *totals = g_new(gint64, self->nodes->len);
  g_autofree Figures *figures = g_new0(Figures, self->nodes->len);
  g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
  gboolean has_negatives = FALSE;

  find_totals(self, marks, event, totals);
  for (guint32 i = 0; i < self->nodes->len; i++) {
    gpointer function = GUINT_TO_POINTER(ember_call_graph_get_node(self, i)->function);
    Figures *sum = g_hash_table_lookup(by_function, function);
    gint64 cost = ember_call_graph_row(self, self->self_costs, i)[event];

    if (!sum) {
      sum = &figures[i];
      *sum = (Figures){0, G_MININT64, function != NULL};
      g_hash_table_insert(by_function, function, sum);
    }
    /* The outermost activation holds all the others. */
    sum->total = MAX(sum->total, ember_call_graph_get_node(self, i)->is_reentry ? cost : totals[i]);
    sum->self += cost;
    has_negatives |= cost < 0;
  }

  for (guint32 i = 0; i < self->nodes->len; i++) {
    const Figures *sum = &figures[i];
    /* A writer's rounding, or a call that began in an earlier part, can overshoot. */
    gint64 total = has_negatives ? sum->total : CLAMP(sum->total, sum->self, self->totals[event]);

    if (self->edges->len == 0)
      total = sum->self;
    if (sum->is_used)
      ember_profile_builder_add_exact(self->builder, ember_call_graph_get_node(self, i)->function,
                                      self->metrics[event], sum->self, total);
  }
}

gboolean
ember_call_graph_finish(EmberCallGraph *self)
{
  ember_call_graph_arrange(self);
  for (guint32 i = 0; i < self->edges->len; i++) {
    const EmberCallEdge *edge = ember_call_graph_get_edge(self, i);

    ember_profile_builder_add_exact_calls(
        self->builder, ember_call_graph_get_node(self, edge->callee)->function, edge->calls);
  }

  g_autofree Mark *marks = find_cycles(self);
  for (guint event = 0; event < self->n_events && ember_input_check(self->input, NULL); event++)
    add_figures(self, marks, event);
  for (guint32 i = 0; i < self->nodes->len; i++)
    if (marks[i].cycle != i)
      return TRUE;
  return FALSE;
}
