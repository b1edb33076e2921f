/* Passing over a view tree without keeping it. One chain of n calls with a sample at each level has
 * n² / 2 branches when it is inverted. */
#include "model/tree/ember-view-tree-private.h"

#define LEAST_ALLOWANCE 130000
#define BRANCHES_PER_NODE 8

static EmberViewTreeMark
take_mark(const EmberViewTree *self)
{
  return (EmberViewTreeMark){self->allocations->len, self->spare, self->n_spare, self->n_branches};
}

static void
rewind_to(EmberViewTree *self, EmberViewTreeMark mark)
{
  if (self->allocations->len > mark.n_allocations)
    g_ptr_array_set_size(self->allocations, (int)mark.n_allocations);
  self->spare = mark.spare;
  self->n_spare = mark.n_spare;
  self->n_branches = mark.n_branches;
}

EmberBranch *
ember_view_tree_next_once(EmberViewTree *self, EmberBranch *branch, const EmberBranch *top,
                          gboolean descend)
{
  EmberBranch *next = ember_view_tree_next(self, branch, top, descend);

  if (!next)
    return NULL;
  if (next->depth >= self->marks->len)
    g_array_set_size(self->marks, next->depth + 1);
  EmberViewTreeMark *mark = &g_array_index(self->marks, EmberViewTreeMark, next->depth);
  if (next->parent == branch)
    *mark = take_mark(self);
  else
    rewind_to(self, *mark);
  return next;
}

guint64
ember_view_tree_get_allowance(EmberViewTree *self)
{
  return LEAST_ALLOWANCE + BRANCHES_PER_NODE * (guint64)self->tree->shape->n_nodes;
}

static guint32
count_callers(EmberViewTree *self, EmberNodeId node)
{
  const EmberShape *shape = self->tree->shape;

  if (!self->node_depth) {
    self->node_depth = g_new0(guint32, shape->n_nodes);
    for (EmberNodeId each = 1; each < shape->n_nodes; each++)
      self->node_depth[each] = self->node_depth[shape->parent[each]] + 1;
  }
  return self->node_depth[node] - 1;
}

/* Adds the branch, and returns whether its children are still to be added. */
static gboolean
add_to_survey(EmberViewTree *self, const EmberBranch *branch, EmberSurvey *survey)
{
  gboolean goes_on = branch->width >= survey->least_width && branch->depth < survey->last_depth;
  guint32 n_callers = 0;

  /* A single stack runs on to the root at the same width. */
  if (goes_on && branch->n_members == 1) {
    n_callers = count_callers(self, branch->members[0].cursor);
    n_callers = MIN(n_callers, survey->last_depth - branch->depth);
    goes_on = FALSE;
  }
  survey->n_branches += 1 + n_callers;
  if (branch->width > 0)
    survey->depth = MAX(survey->depth, branch->depth + n_callers);
  return goes_on;
}

gboolean
ember_view_tree_survey(EmberViewTree *self, const EmberBranch *branch, EmberSurvey *survey)
{
  if (self->flow == EMBER_VIEW_TREE_DOWN || branch->is_unfolded || !branch->parent ||
      self->n_branches < ember_view_tree_get_allowance(self) / 2)
    return FALSE;

  /* Unfolding moves members on, so it gets copies. */
  g_autofree EmberMember *members =
      g_memdup2(branch->members, branch->n_members * sizeof(EmberMember));
  EmberViewTreeMark start = take_mark(self);
  EmberBranch top = *branch;

  top.members = members;
  survey->n_branches--; /* the caller has counted it */
  for (EmberBranch *next = &top; next;) {
    gboolean goes_on = add_to_survey(self, next, survey);

    if (survey->n_branches > survey->most_branches)
      break;
    next = ember_view_tree_next_once(self, next, &top, goes_on);
  }
  rewind_to(self, start);
  return TRUE;
}
