#include "model/tree/ember-hotspots.h"

#include "model/base/ember-memory.h"
#include "model/base/ember-sort.h"

typedef struct {
  const EmberCallTree *tree;
  /* Per own function, its weight without that of the own functions that it calls. The root gets the
   * rest. */
  gint64 *totals;
  EmberNodeId *nodes; /* the root, then those of own functions that weigh anything, in preorder */
  guint32 n_nodes;
} Tally;

static void
clear_tally(Tally *self)
{
  g_free(self->totals);
  g_free(self->nodes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, clear_tally)

static Tally
tally_own_code(const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  const guint8 *origins = ember_call_tree_get_origins(tree);
  Tally self = {tree, ember_new_large0(gint64, tree->profile->n_functions),
                g_new(EmberNodeId, shape->n_nodes), 1};
  g_autofree EmberNodeId *stack = g_new(EmberNodeId, shape->n_nodes);
  EmberNodeId *owner = stack;

  *owner = self.nodes[0] = EMBER_ROOT;
  if (!ember_profile_has_stacks(tree->profile))
    return self;
  self.totals[EMBER_ROOT] = ember_call_tree_get_total(tree);
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    if (tree->weights->magnitude[node] == 0) {
      node = shape->end[node] - 1;
    } else if (origins[shape->function[node]] == EMBER_ORIGIN_OWN) {
      while (owner > stack && node >= shape->end[*owner])
        owner--;
      self.totals[shape->function[*owner]] -= tree->weights->total[node];
      self.totals[shape->function[node]] += tree->weights->total[node];
      *++owner = self.nodes[self.n_nodes++] = node;
    }
  }
  return self;
}

typedef struct {
  EmberFunctionId function;
  gboolean is_on_stack; /* so that recursion counts once */
  gint64 self;
  gint64 total;
  double depth; /* the sum of its frames' depths, each times its weight */
} Callee;

typedef struct {
  EmberNodeId end;
  guint32 place; /* of the callee that it counts for; 0 if a frame further out does */
  gint64 weight; /* so far, without that of own functions */
} Frame;

/* What one hotspot after another calls. */
typedef struct {
  const EmberCallTree *tree;
  const guint8 *origins;
  GArray *callees;
  guint32 *places; /* per function, its place in `callees` from 1, or 0 */
  Frame *stack;
} Survey;

static guint32
obtain_place(Survey *self, EmberFunctionId function)
{
  if (self->places[function] == 0)
    self->places[function] = g_array_append_val(self->callees, (Callee){function})->len;
  return self->places[function];
}

static Frame
enter(Survey *self, EmberNodeId node)
{
  const EmberCallTree *tree = self->tree;
  Frame frame = {tree->shape->end[node], obtain_place(self, tree->shape->function[node]),
                 tree->weights->self[node]};
  Callee *callee = &g_array_index(self->callees, Callee, frame.place - 1);

  callee->self += frame.weight;
  if (callee->is_on_stack)
    frame.place = 0;
  callee->is_on_stack = TRUE;
  return frame;
}

static void
leave(Survey *self, Frame *frame)
{
  frame[-1].weight += frame->weight;
  if (frame->place) {
    Callee *callee = &g_array_index(self->callees, Callee, frame->place - 1);

    callee->is_on_stack = FALSE;
    callee->total += frame->weight;
    callee->depth += (double)(frame - self->stack) * (double)frame->weight;
  }
}

/* Adds what lies beneath `owner` until the next own functions, and returns the weight of that and
 * of `owner` itself. */
static gint64
add_callees(Survey *self, EmberNodeId owner)
{
  const EmberShape *shape = self->tree->shape;
  Frame *top = self->stack;

  *top = (Frame){shape->end[owner], 0, self->tree->weights->self[owner]};
  for (EmberNodeId node = owner + 1; node < shape->end[owner]; node++) {
    if (self->origins[shape->function[node]] == EMBER_ORIGIN_OWN ||
        self->tree->weights->magnitude[node] == 0) {
      node = shape->end[node] - 1;
      continue;
    }
    while (top > self->stack && node >= top->end)
      leave(self, top--);
    *++top = enter(self, node);
  }
  while (top > self->stack)
    leave(self, top--);
  return top->weight;
}

/* The callee that does more than half of `total` itself or, if `may_call`, the deepest that does so
 * with its own callees. */
static EmberFunctionId
find_mostly(const Survey *self, gint64 total, gboolean may_call)
{
  EmberFunctionId found = EMBER_NONE;
  double deepest = 0;

  for (guint i = 0; total > 0 && i < self->callees->len; i++) {
    const Callee *callee = &g_array_index(self->callees, Callee, i);

    if (callee->total <= total / 2 || self->origins[callee->function] == EMBER_ORIGIN_NONE)
      continue;
    if (callee->self > total / 2)
      return callee->function;
    if (may_call && callee->depth / (double)callee->total > deepest) {
      deepest = callee->depth / (double)callee->total;
      found = callee->function;
    }
  }
  return found;
}

static void
forget_callees(Survey *self)
{
  for (guint i = 0; i < self->callees->len; i++)
    self->places[g_array_index(self->callees, Callee, i).function] = 0;
  g_array_set_size(self->callees, 0);
}

/* The nodes of some hotspots, each chained in preorder by places in a tally's `nodes`. 0 ends. */
typedef struct {
  guint32 *first; /* per hotspot */
  guint32 *next;  /* per place */
} Chains;

static Chains
chain_nodes(const Tally *tally, const EmberHotspot *hotspots, guint32 n_hotspots)
{
  const EmberCallTree *tree = tally->tree;
  g_autofree guint32 *ranks = g_new0(guint32, tree->profile->n_functions);
  Chains chains = {g_new0(guint32, n_hotspots), g_new(guint32, tally->n_nodes)};

  for (guint32 i = 0; i < n_hotspots; i++)
    ranks[hotspots[i].function] = i + 1;
  for (guint32 place = tally->n_nodes - 1; place > 0; place--) {
    guint32 rank = ranks[tree->shape->function[tally->nodes[place]]];

    if (rank) {
      chains.next[place] = chains.first[rank - 1];
      chains.first[rank - 1] = place;
    }
  }
  return chains;
}

/* A function's nodes lie all over the tree. */
G_ALWAYS_INLINE static inline void
prefetch_node(const EmberCallTree *tree, EmberNodeId node)
{
  __builtin_prefetch(&tree->shape->end[node]);
  __builtin_prefetch(&tree->shape->function[node]);
  __builtin_prefetch(&tree->weights->self[node]);
  __builtin_prefetch(&tree->weights->magnitude[node]);
}

/* Finds `node` and `mostly` of each hotspot, and `mostly` of `outside` (nullable). */
static void
explain(const Tally *tally, EmberHotspot *hotspots, guint32 n_hotspots, EmberHotspot *outside)
{
  const EmberCallTree *tree = tally->tree;
  Chains chains = chain_nodes(tally, hotspots, n_hotspots);
  g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(Callee));
  g_autofree guint32 *places = g_new0(guint32, tree->profile->n_functions);
  g_autofree Frame *stack = g_new(Frame, tree->shape->n_nodes);
  Survey survey = {tree, ember_call_tree_get_origins(tree), callees, places, stack};

  for (guint32 i = 0; i < n_hotspots; i++) {
    EmberHotspot *hotspot = &hotspots[i];
    gint64 most = G_MININT64;

    for (guint32 place = chains.first[i]; place != 0; place = chains.next[place]) {
      if (chains.next[place])
        prefetch_node(tree, tally->nodes[chains.next[place]]);

      gint64 weight = add_callees(&survey, tally->nodes[place]);
      if (weight != 0 && weight > most) {
        most = weight;
        hotspot->node = tally->nodes[place];
      }
    }
    hotspot->mostly = find_mostly(&survey, hotspot->total, TRUE);
    forget_callees(&survey);
  }
  if (outside && outside->total > 0) {
    add_callees(&survey, EMBER_ROOT);
    outside->mostly = find_mostly(&survey, outside->total, FALSE);
  }
  g_free(chains.first);
  g_free(chains.next);
}

static const char *
get_name(guint32 function, guint nth, gconstpointer profile)
{
  return nth == 0 ? ((const EmberProfile *)profile)->functions[function].name : NULL;
}

EmberHotspots *
ember_hotspots_new_explaining(const EmberCallTree *tree, guint32 n_explained)
{
  const EmberProfile *profile = tree->profile;
  EmberHotspots *self = g_atomic_rc_box_new0(EmberHotspots);
  g_auto(Tally) tally = tally_own_code(tree);
  const gint64 *totals = tally.totals;
  g_autofree EmberSortItem *items = ember_new_large(EmberSortItem, profile->n_functions);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (totals[id] != 0)
      items[self->n_hotspots++] =
          (EmberSortItem){(guint64)G_MAXINT64 - (guint64)totals[id], id, TRUE};
  ember_sort(items, self->n_hotspots, get_name, profile);
  self->hotspots = ember_new_large(EmberHotspot, self->n_hotspots);
  for (guint32 i = 0; i < self->n_hotspots; i++)
    self->hotspots[i] = (EmberHotspot){items[i].id, totals[items[i].id], EMBER_NONE};
  self->outside = (EmberHotspot){EMBER_ROOT, totals[EMBER_ROOT], EMBER_NONE};
  explain(&tally, self->hotspots, MIN(self->n_hotspots, n_explained), &self->outside);
  return self;
}

EmberHotspots *
ember_hotspots_new(const EmberCallTree *tree)
{
  return ember_hotspots_new_explaining(tree, G_MAXUINT32);
}

EmberHotspots *
ember_hotspots_new_heaviest(const EmberCallTree *tree)
{
  const EmberFunction *functions = tree->profile->functions;
  EmberHotspots *self = g_atomic_rc_box_new0(EmberHotspots);
  g_auto(Tally) tally = tally_own_code(tree);
  const gint64 *totals = tally.totals;
  EmberHotspot heaviest = {EMBER_NONE, G_MININT64, EMBER_NONE};

  self->outside = (EmberHotspot){EMBER_ROOT, totals[EMBER_ROOT], EMBER_NONE};
  for (EmberFunctionId id = 1; id < tree->profile->n_functions; id++)
    if (totals[id] != 0 && (heaviest.function == EMBER_NONE || totals[id] > heaviest.total ||
                            (totals[id] == heaviest.total &&
                             strcmp(functions[id].name, functions[heaviest.function].name) < 0)))
      heaviest = (EmberHotspot){id, totals[id], EMBER_NONE};
  if (heaviest.function == EMBER_NONE)
    return self;
  explain(&tally, &heaviest, 1, NULL);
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
