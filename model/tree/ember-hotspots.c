#include "model/tree/ember-hotspots.h"

#include "model/base/ember-memory.h"
#include "model/base/ember-sort.h"

/* Per node, its weight without that of the own functions that it calls. */
static gint64 *
weigh_until_own_code(const EmberCallTree *tree, const guint8 *origins)
{
  const EmberShape *shape = tree->shape;
  gint64 *weights = ember_new_large(gint64, shape->n_nodes);

  memcpy(weights, tree->weights->self, shape->n_nodes * sizeof *weights);
  for (EmberNodeId node = shape->n_nodes - 1; node > 0; node--)
    if (origins[shape->function[node]] != EMBER_ORIGIN_OWN)
      weights[shape->parent[node]] += weights[node];
  return weights;
}

typedef struct {
  EmberNodeId counted_until; /* so that recursion counts once */
  gint64 self;
  gint64 total;
  double depth; /* the sum of its frames' depths, each times its weight */
} Callee;

/* Adds what lies beneath `owner` until the next own functions to `callees`, keyed by function. */
static void
add_callees(const EmberCallTree *tree, const guint8 *origins, const gint64 *weights,
            EmberNodeId owner, GHashTable *callees)
{
  const EmberShape *shape = tree->shape;
  EmberNodeId last = owner;
  guint depth = 0;

  for (EmberNodeId node = owner + 1; node < shape->end[owner]; node++) {
    gpointer function = GUINT_TO_POINTER(shape->function[node]);

    if (origins[shape->function[node]] == EMBER_ORIGIN_OWN || weights[node] == 0) {
      node = shape->end[node] - 1;
      continue;
    }
    Callee *callee = g_hash_table_lookup(callees, function);
    if (!callee)
      g_hash_table_insert(callees, function, callee = g_new0(Callee, 1));
    for (; last != shape->parent[node]; last = shape->parent[last])
      depth--;
    last = node;
    depth++;
    callee->self += tree->weights->self[node];
    if (node >= callee->counted_until) {
      callee->counted_until = shape->end[node];
      callee->total += weights[node];
      callee->depth += (double)depth * (double)weights[node];
    }
  }
}

/* The callee that does more than half of `total` itself or, if `may_call`, the deepest that does so
 * with its own callees. */
static EmberFunctionId
find_mostly(GHashTable *callees, const guint8 *origins, gint64 total, gboolean may_call)
{
  EmberFunctionId found = EMBER_NONE;
  double deepest = 0;
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init(&iter, callees);
  while (total > 0 && g_hash_table_iter_next(&iter, &key, &value)) {
    const Callee *callee = value;
    EmberFunctionId function = GPOINTER_TO_UINT(key);

    if (callee->total <= total / 2 || origins[function] == EMBER_ORIGIN_NONE)
      continue;
    if (callee->self > total / 2)
      return function;
    if (may_call && callee->depth / (double)callee->total > deepest) {
      deepest = callee->depth / (double)callee->total;
      found = function;
    }
  }
  return found;
}

/* Nodes are linked by function, so that
 * one table of callees serves each in turn. */
static void
explain(GArray *hotspots, EmberHotspot *outside, const EmberCallTree *tree, const guint8 *origins,
        const gint64 *weights)
{
  const EmberShape *shape = tree->shape;
  g_autofree EmberNodeId *first = g_new0(EmberNodeId, tree->profile->n_functions);
  g_autofree EmberNodeId *next = ember_new_large(EmberNodeId, shape->n_nodes);
  g_autoptr(GHashTable) callees = g_hash_table_new_full(NULL, NULL, NULL, g_free);

  for (EmberNodeId node = shape->n_nodes - 1; node > 0; node--)
    if (origins[shape->function[node]] == EMBER_ORIGIN_OWN &&
        weights[node] != tree->weights->self[node]) {
      next[node] = first[shape->function[node]];
      first[shape->function[node]] = node;
    }
  for (guint i = 0; i < hotspots->len; i++) {
    EmberHotspot *hotspot = &g_array_index(hotspots, EmberHotspot, i);

    if (!first[hotspot->function])
      continue;
    for (EmberNodeId node = first[hotspot->function]; node; node = next[node])
      add_callees(tree, origins, weights, node, callees);
    hotspot->mostly = find_mostly(callees, origins, hotspot->total, TRUE);
    g_hash_table_remove_all(callees);
  }
  add_callees(tree, origins, weights, EMBER_ROOT, callees);
  outside->mostly = find_mostly(callees, origins, outside->total, FALSE);
}

typedef struct {
  const EmberFunction *functions;
  const EmberHotspot *hotspots;
} Names;

static const char *
get_name(guint32 id, guint nth, gconstpointer data)
{
  const Names *names = data;

  return nth == 0 ? names->functions[names->hotspots[id].function].name : NULL;
}

/* Heaviest first, then by name. */
static EmberHotspot *
dup_sorted(const GArray *hotspots, const EmberProfile *profile)
{
  Names names = {profile->functions, (const EmberHotspot *)hotspots->data};
  g_autofree EmberSortItem *items = ember_new_large(EmberSortItem, hotspots->len);
  EmberHotspot *sorted = ember_new_large(EmberHotspot, hotspots->len);

  for (guint i = 0; i < hotspots->len; i++)
    items[i] = (EmberSortItem){(guint64)G_MAXINT64 - (guint64)names.hotspots[i].total, i, TRUE};
  ember_sort(items, hotspots->len, get_name, &names);
  for (guint i = 0; i < hotspots->len; i++)
    sorted[i] = names.hotspots[items[i].id];
  return sorted;
}

EmberHotspots *
ember_hotspots_new(const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  const guint8 *origins = ember_call_tree_get_origins(tree);
  EmberHotspots *self = g_atomic_rc_box_new0(EmberHotspots);
  g_autofree gint64 *weights = weigh_until_own_code(tree, origins);
  g_autofree guint32 *places = g_new0(guint32, tree->profile->n_functions);
  g_autoptr(GArray) hotspots = g_array_new(FALSE, FALSE, sizeof(EmberHotspot));

  for (EmberNodeId node = 1; ember_profile_has_stacks(tree->profile) && node < shape->n_nodes;
       node++) {
    EmberHotspot first = {shape->function[node], 0, EMBER_NONE, node};

    if (weights[node] == 0 || origins[first.function] != EMBER_ORIGIN_OWN)
      continue;
    if (places[first.function] == 0)
      places[first.function] = g_array_append_val(hotspots, first)->len;
    EmberHotspot *hotspot = &g_array_index(hotspots, EmberHotspot, places[first.function] - 1);
    hotspot->total += weights[node];
    if (weights[node] > weights[hotspot->node])
      hotspot->node = node;
  }
  self->outside = (EmberHotspot){EMBER_ROOT, weights[EMBER_ROOT], EMBER_NONE};
  explain(hotspots, &self->outside, tree, origins, weights);
  self->n_hotspots = hotspots->len;
  self->hotspots = dup_sorted(hotspots, tree->profile);
  return self;
}

/* EMBER_NONE if no own function has weight. */
static EmberFunctionId
find_heaviest(const EmberCallTree *tree, const guint8 *origins, const gint64 *weights)
{
  const EmberShape *shape = tree->shape;
  const EmberFunction *functions = tree->profile->functions;
  g_autofree gint64 *totals = ember_new_large0(gint64, tree->profile->n_functions);
  EmberFunctionId heaviest = EMBER_NONE;

  for (EmberNodeId node = 1; node < shape->n_nodes; node++)
    totals[shape->function[node]] += weights[node];
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    EmberFunctionId function = shape->function[node];

    if (weights[node] != 0 && origins[function] == EMBER_ORIGIN_OWN && function != heaviest &&
        (heaviest == EMBER_NONE || totals[function] > totals[heaviest] ||
         (totals[function] == totals[heaviest] &&
          strcmp(functions[function].name, functions[heaviest].name) < 0)))
      heaviest = function;
  }
  return heaviest;
}

EmberHotspots *
ember_hotspots_new_heaviest(const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  const guint8 *origins = ember_call_tree_get_origins(tree);
  EmberHotspots *self = g_atomic_rc_box_new0(EmberHotspots);
  g_autofree gint64 *weights = weigh_until_own_code(tree, origins);
  g_autoptr(GHashTable) callees = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  EmberHotspot heaviest = {
      ember_profile_has_stacks(tree->profile) ? find_heaviest(tree, origins, weights) : EMBER_NONE};

  self->outside = (EmberHotspot){EMBER_ROOT, weights[EMBER_ROOT], EMBER_NONE};
  if (heaviest.function == EMBER_NONE)
    return self;
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    if (shape->function[node] != heaviest.function)
      continue;
    if (weights[node] != tree->weights->self[node])
      add_callees(tree, origins, weights, node, callees);
    heaviest.total += weights[node];
    if (weights[node] != 0 && (!heaviest.node || weights[node] > weights[heaviest.node]))
      heaviest.node = node;
  }
  heaviest.mostly = find_mostly(callees, origins, heaviest.total, TRUE);
  self->n_hotspots = 1;
  self->hotspots = g_memdup2(&heaviest, sizeof heaviest);
  return self;
}

EmberHotspots *
ember_hotspots_ref(EmberHotspots *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_hotspots(gpointer data)
{
  g_free(((EmberHotspots *)data)->hotspots);
}

void
ember_hotspots_unref(EmberHotspots *self)
{
  g_atomic_rc_box_release_full(self, clear_hotspots);
}
