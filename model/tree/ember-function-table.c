#include "model/tree/ember-function-table.h"

#include "model/symbols/ember-symbol.h"
#include "model/tree/ember-call-tree-passes.h"

static EmberFunctionId
get_row(const EmberProfile *profile, EmberFunctionId function, EmberTableKind kind)
{
  if (kind == EMBER_TABLE_FUNCTIONS)
    return function;
  return kind == EMBER_TABLE_MODULES ? profile->functions[function].module_row
                                     : profile->functions[function].package_row;
}

static void
add_nodes(EmberFunctionTable *self, EmberTableKind kind, const guint8 *wanted)
{
  const EmberCallTree *tree = self->tree;
  const EmberShape *shape = tree->shape;
  /* A row's nodes before this one lie within a node that is already in its total. */
  g_autofree EmberNodeId *counted_until = g_new0(EmberNodeId, tree->profile->n_functions);

  for (EmberNodeId node = 0; node < shape->n_nodes; node++) {
    if (node > 0 && !ember_call_tree_has_node(tree, node)) {
      node = shape->end[node] - 1;
      continue;
    }
    EmberFunctionId row = get_row(tree->profile, shape->function[node], kind);
    EmberFigures *figures = &self->figures[row];

    if (wanted && !wanted[row])
      continue;
    figures->n_frames++;
    figures->self += tree->weights->self[node];
    figures->baseline_self += tree->baseline ? tree->baseline->self[node] : 0;
    if (kind == EMBER_TABLE_FUNCTIONS && tree->calls && tree->calls[node] != EMBER_UNKNOWN)
      figures->calls = MAX(figures->calls, 0) + tree->calls[node];
    if (node >= counted_until[row]) {
      figures->total += tree->weights->total[node];
      figures->baseline_total += tree->baseline ? tree->baseline->total[node] : 0;
      counted_until[row] = shape->end[node];
    }
  }
}

/* Without nesting, frames may overlap, so only the widest is certain. */
static void
add_listed_frames(EmberFunctionTable *self, EmberTableKind kind)
{
  const EmberCallTree *tree = self->tree;

  for (EmberSampleId sample = 0; sample < tree->profile->n_samples; sample++) {
    EmberFunctionId function = tree->shape->function[tree->shape->sample_node[sample]];
    EmberFigures *figures = &self->figures[get_row(tree->profile, function, kind)];

    figures->self = EMBER_UNKNOWN;
    figures->total = MAX(figures->total, tree->metric->values[sample]);
    figures->is_lower_bound = ++figures->n_frames > 1;
  }
  self->figures[EMBER_ROOT] = (EmberFigures){
      .self = EMBER_UNKNOWN, .total = tree->metric->total, .calls = EMBER_UNKNOWN, .n_frames = 1};
}

static gboolean
states_figures(const EmberCallTree *tree, const EmberMetric *metric, EmberFunctionId function)
{
  return metric->exact_total && (metric->exact_total[function] != 0 || !tree->baseline ||
                                 tree->profile->structure != EMBER_STRUCTURE_EXACT);
}

/* The file's own figures describe the whole profile, so they hold only while nothing is filtered.
 */
static gboolean
use_exact_figures(EmberFunctionTable *self)
{
  const EmberCallTree *tree = self->tree;
  const EmberProfile *profile = tree->profile;
  const EmberMetric *before = tree->baseline && profile->baseline_metric != EMBER_NONE
                                  ? &profile->metrics[profile->baseline_metric]
                                  : NULL;

  if (!(tree->metric->exact_total || (before && before->exact_total)) ||
      tree->query->transforms->len > 0 || ember_query_filters_samples(tree->query) ||
      tree->query->leaf_key)
    return FALSE;
  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    EmberFigures *figures = &self->figures[id];

    if (profile->functions[id].is_row)
      continue;
    if (states_figures(tree, tree->metric, id)) {
      figures->self = tree->metric->exact_self[id];
      figures->total = tree->metric->exact_total[id];
    }
    if (profile->exact_calls && !tree->query->inverted)
      figures->calls = profile->exact_calls[id];
    if (before && states_figures(tree, before, id)) {
      figures->baseline_self = before->exact_self[id];
      figures->baseline_total = before->exact_total[id];
    }
  }
  return TRUE;
}

gboolean
ember_call_tree_omits_frames(const EmberCallTree *tree)
{
  const EmberFunction *functions = tree->profile->functions;

  for (EmberFunctionId id = 1; id < tree->profile->n_functions; id++)
    if (functions[id].name[0] == EMBER_OMITTED_FRAMES[0] &&
        g_str_equal(functions[id].name, EMBER_OMITTED_FRAMES))
      return TRUE;
  return FALSE;
}

/* A row that has all the weight can have no more. */
static void
mark_lower_bounds(EmberFunctionTable *self)
{
  const EmberProfile *profile = self->tree->profile;

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    self->figures[id].is_lower_bound |=
        self->figures[id].total != ember_call_tree_get_total(self->tree) &&
        !g_str_equal(profile->functions[id].name, EMBER_OMITTED_FRAMES);
}

/* What a row is sorted by, in one place, so that comparing two waits for no other memory. */
typedef struct {
  gint64 self;
  gint64 total;
  const char *name;
  EmberFunctionId id;
} Rank;

static int
compare_ranks(gconstpointer a, gconstpointer b)
{
  const Rank *x = a, *y = b;

  if (x->self != y->self)
    return x->self < y->self ? 1 : -1;
  if (x->total != y->total)
    return x->total < y->total ? 1 : -1;
  return strcmp(x->name, y->name);
}

static void
list_rows(EmberFunctionTable *self)
{
  const EmberProfile *profile = self->tree->profile;
  g_autoptr(GArray) ranks = g_array_sized_new(FALSE, FALSE, sizeof(Rank), profile->n_functions);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const EmberFigures *figures = &self->figures[id];
    Rank rank = {figures->self, figures->total, profile->functions[id].name, id};

    if ((figures->n_frames || figures->total || figures->baseline_total) &&
        !ember_function_heads_thread(&profile->functions[id]))
      g_array_append_val(ranks, rank);
  }
  g_array_sort(ranks, compare_ranks);
  self->listed = g_new(EmberFunctionId, profile->n_functions);
  for (; self->n_listed < ranks->len; self->n_listed++)
    self->listed[self->n_listed] = g_array_index(ranks, Rank, self->n_listed).id;
}

/* `wanted` is NULL for all. */
static EmberFunctionTable *
create(EmberCallTree *tree, EmberTableKind kind, const guint8 *wanted)
{
  const EmberProfile *profile = tree->profile;
  EmberFunctionTable *self = g_atomic_rc_box_new0(EmberFunctionTable);

  self->tree = g_object_ref(tree);
  self->figures = g_new0(EmberFigures, profile->n_functions);
  for (EmberFunctionId id = 0; id < profile->n_functions; id++)
    if (!wanted || wanted[id])
      self->figures[id].calls = EMBER_UNKNOWN;
  if (!ember_profile_has_stacks(profile))
    add_listed_frames(self, kind);
  else
    add_nodes(self, kind, wanted);
  gboolean is_stated = kind == EMBER_TABLE_FUNCTIONS && use_exact_figures(self);
  if (!is_stated && ember_call_tree_omits_frames(tree))
    mark_lower_bounds(self);
  self->is_exact = is_stated || profile->structure != EMBER_STRUCTURE_ESTIMATED;
  return self;
}

EmberFunctionTable *
ember_function_table_new_unlisted(EmberCallTree *tree, EmberTableKind kind)
{
  return create(tree, kind, NULL);
}

EmberFunctionTable *
ember_function_table_new_partial(EmberCallTree *tree, const guint8 *wanted)
{
  return create(tree, EMBER_TABLE_FUNCTIONS, wanted);
}

EmberFunctionTable *
ember_function_table_new(EmberCallTree *tree, EmberTableKind kind)
{
  EmberFunctionTable *self = ember_function_table_new_unlisted(tree, kind);

  list_rows(self);
  return self;
}

EmberFunctionTable *
ember_function_table_renew(EmberCallTree *tree, const EmberFunctionTable *previous)
{
  const EmberProfile *profile = tree->profile;
  EmberFunctionTable *self;

  /* Inverting leaves out the counts of calls. */
  if (!previous || previous->tree->weights != tree->weights || profile->exact_calls ||
      tree->calls || previous->tree->calls)
    return ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  self = g_atomic_rc_box_new(EmberFunctionTable);
  *self = *previous;
  self->tree = g_object_ref(tree);
  self->figures = g_memdup2(self->figures, profile->n_functions * sizeof *self->figures);
  self->listed = g_memdup2(self->listed, self->n_listed * sizeof *self->listed);
  return self;
}

EmberFunctionTable *
ember_function_table_ref(EmberFunctionTable *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_table(gpointer data)
{
  EmberFunctionTable *self = data;

  g_free(self->listed);
  g_free(self->figures);
  g_object_unref(self->tree);
}

void
ember_function_table_unref(EmberFunctionTable *self)
{
  g_atomic_rc_box_release_full(self, clear_table);
}
