#include "model/tree/ember-folds.h"

#include "model/symbols/ember-origin.h"

#define LEAST_FRAMES 3
#define MOST_FRAMES G_MAXUINT16
/* Shares of a fold's width: what comes out of it, and what one of its frames may keep. */
#define LEAST_PASSED 0.85
#define MOST_SELF 0.03
/* So many rows need no folding at all, and so many no folding of own code. */
#define FEW_ROWS 14
#define SCREENFUL_OF_ROWS 24
/* Narrower towers are not worth folding the rest for. */
#define LEAST_COUNTED_SHARE 0.01

EmberBranch *
ember_view_tree_get_main_child(EmberViewTree *self, EmberBranch *branch)
{
  guint32 low = 0, high;
  EmberBranch *children = ember_view_tree_get_children(self, branch, &high);
  gint64 half = branch->width / 2;

  if (high == 0)
    return NULL;
  /* It covers the middle. */
  while (low + 1 < high) {
    guint32 middle = low + (high - low) / 2;

    *(children[middle].offset <= branch->offset + half ? &low : &high) = middle;
  }
  return children[low].width > half ? &children[low] : NULL;
}

static gboolean
is_own(const EmberFolds *self, const EmberBranch *branch)
{
  return self->origins[branch->function] == EMBER_ORIGIN_OWN;
}

static gboolean
leads_to_zoom(const EmberFolds *self, const EmberBranch *branch)
{
  const EmberBranch *zoom = self->zoom;

  return zoom && branch->depth < zoom->depth && branch->offset <= zoom->offset &&
         branch->offset + branch->width >= zoom->offset + zoom->width;
}

static gboolean
may_hide(const EmberFolds *self, const EmberBranch *branch, const EmberBranch *first)
{
  return self->origins[branch->function] != EMBER_ORIGIN_NONE && branch->kind != EMBER_KIND_GROUP &&
         (self->reach == EMBER_FOLD_ALL || !is_own(self, branch)) &&
         branch->function != self->kept && !(self->hits && self->hits[branch->function]) &&
         (double)ABS(branch->self) <= MOST_SELF * (double)ABS(first->total) &&
         (double)ABS(branch->baseline_self) <= MOST_SELF * (double)ABS(first->baseline_total);
}

/* Where own code is entered, where it calls out and what it calls there all stay in sight. */
EmberFold
ember_folds_measure(const EmberFolds *self, EmberBranch *branch)
{
  EmberFold fold = {branch};

  if (self->reach == EMBER_FOLD_NOTHING || !branch->parent ||
      (is_own(self, branch->parent) != is_own(self, branch) &&
       self->origins[branch->parent->function] != EMBER_ORIGIN_NONE))
    return (EmberFold){0};
  while (fold.n_frames < MOST_FRAMES && may_hide(self, branch, fold.first)) {
    EmberBranch *next = ember_view_tree_get_main_child(self->view_tree, branch);

    if (!next || (double)next->width < LEAST_PASSED * (double)fold.first->width ||
        (is_own(self, branch) && !is_own(self, next)) ||
        (leads_to_zoom(self, branch) && next != self->zoom && !leads_to_zoom(self, next)))
      break;
    fold.is_open |= branch == self->zoom;
    fold.last = branch;
    fold.n_frames++;
    if (is_own(self, next) != is_own(self, branch))
      break;
    branch = next;
  }
  fold.is_open |= self->opened && self->opened[fold.first->function];
  return fold.n_frames >= LEAST_FRAMES ? fold : (EmberFold){0};
}

static gboolean
holds(const EmberFold *fold, const EmberBranch *branch)
{
  return fold->n_frames > 0 && branch->depth <= fold->last->depth &&
         branch->offset <= fold->last->offset &&
         branch->offset + branch->width >= fold->last->offset + fold->last->width;
}

EmberFold
ember_folds_find(const EmberFolds *self, const EmberBranch *branch, guint32 *row)
{
  EmberFold fold = {0};
  guint32 n_hidden = 0;

  if (self->reach != EMBER_FOLD_NOTHING) {
    g_autofree EmberBranch **path = g_new(EmberBranch *, branch->depth + 1);

    for (const EmberBranch *step = branch; step; step = step->parent)
      path[step->depth] = (EmberBranch *)step;
    for (guint32 depth = 1; depth <= branch->depth; depth++) {
      if (holds(&fold, path[depth]))
        n_hidden += !fold.is_open;
      else
        fold = ember_folds_measure(self, path[depth]);
    }
  }
  if (row)
    *row = branch->depth - n_hidden;
  return fold;
}

static gboolean
fits(const EmberFolds *self, guint32 n_rows)
{
  typedef struct {
    EmberBranch *branch;
    guint32 row;
  } Place;
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Place));
  Place place = {ember_view_tree_get_root(self->view_tree), 0};
  double least = MAX(LEAST_COUNTED_SHARE * (double)place.branch->width, 1);

  for (g_array_append_val(stack, place); stack->len > 0;) {
    place = g_array_index(stack, Place, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    if (place.row >= n_rows)
      return FALSE;

    EmberFold fold = ember_folds_measure(self, place.branch);
    guint32 n_children;
    EmberBranch *children = ember_view_tree_get_children(
        self->view_tree, fold.n_frames ? fold.last : place.branch, &n_children);
    for (guint32 i = 0; i < n_children; i++)
      if ((double)children[i].width >= least)
        g_array_append_val(stack, ((Place){&children[i], place.row + 1}));
  }
  return TRUE;
}

EmberFolds
ember_folds_plan(EmberViewTree *view_tree, const EmberHotspots *hotspots)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  EmberFolds folds = {EMBER_FOLD_NOTHING, view_tree, ember_call_tree_get_origins(tree),
                      hotspots && hotspots->n_hotspots ? hotspots->hotspots[0].mostly : EMBER_NONE};

  /* Bottom-up, the hot leaves come first anyway. */
  if (ember_view_tree_is_inverted(view_tree) || fits(&folds, FEW_ROWS))
    return folds;
  folds.reach = EMBER_FOLD_OTHERS;
  if (!fits(&folds, SCREENFUL_OF_ROWS))
    folds.reach = EMBER_FOLD_ALL;
  return folds;
}

guint8 *
ember_folds_mark_opened(const EmberProfile *profile, const GPtrArray *keys)
{
  guint8 *opened = keys->len ? g_new0(guint8, profile->n_functions) : NULL;

  for (guint i = 0; i < keys->len; i++)
    for (EmberFunctionId id = 0; id < profile->n_functions; id++)
      opened[id] |= ember_function_has_key(&profile->functions[id], keys->pdata[i]);
  return opened;
}

EmberBranch *
ember_view_tree_locate_hotspot(EmberViewTree *self, const EmberHotspot *hotspot,
                               EmberBranch **mostly)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(self);
  const gint64 *weights = tree->weights->magnitude;
  EmberNodeId widest = EMBER_NONE;

  for (EmberNodeId node = hotspot->node;
       hotspot->mostly != EMBER_NONE && node < tree->shape->end[hotspot->node]; node++)
    if (tree->shape->function[node] == hotspot->mostly &&
        (widest == EMBER_NONE || weights[node] > weights[widest]))
      widest = node;
  *mostly = ember_view_tree_locate(self, widest);
  return ember_view_tree_locate(self, hotspot->node);
}
