/* What a run of siblings have in common among their callees, at any depth. */
#include "model/tree/ember-view-tree-private.h"

#define MOST_CALLEES 4
#define LEAST_SHARE 0.1 /* of the run */

enum {
  NODE_FREE,
  NODE_TAKEN,
  NODE_ABOVE_TAKEN, /* its weight is partly shown already */
};

typedef struct {
  gint64 weight;
  EmberNodeId last; /* the latest node that was counted, so that recursion counts once */
  guint32 n_nodes;
} Callee;

typedef struct {
  const EmberCallTree *tree;
  GArray *tops;    /* of EmberNodeId: the run's nodes */
  guint8 *states;  /* per node */
  Callee *callees; /* per function */
  guint8
      *is_caller; /* per function: the run stands on it, so it would only lead round in a circle */
} Survey;

static gint64
weigh(const EmberCallTree *tree, EmberNodeId node)
{
  return tree->baseline && tree->query->widths == EMBER_WIDTHS_BEFORE
             ? tree->baseline->magnitude[node]
             : tree->weights->magnitude[node];
}

/* Of several that weigh the same, the outermost: the others then show above it. */
static EmberFunctionId
find_heaviest(const Survey *survey, double least)
{
  const EmberShape *shape = survey->tree->shape;
  g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(EmberFunctionId));
  EmberFunctionId heaviest = EMBER_NONE;

  for (guint i = 0; i < survey->tops->len; i++) {
    EmberNodeId top = g_array_index(survey->tops, EmberNodeId, i);

    for (EmberNodeId node = top + 1; node < shape->end[top]; node++) {
      Callee *callee = &survey->callees[shape->function[node]];
      gint64 weight = weigh(survey->tree, node);

      if (survey->states[node] == NODE_TAKEN || weight == 0) {
        node = shape->end[node] - 1;
      } else if (survey->states[node] == NODE_FREE && !survey->is_caller[shape->function[node]] &&
                 !(callee->n_nodes && node > callee->last && node < shape->end[callee->last])) {
        if (callee->n_nodes == 0)
          g_array_append_val(seen, shape->function[node]);
        *callee = (Callee){callee->weight + weight, node, callee->n_nodes + 1};
      }
    }
  }
  for (guint i = 0; i < seen->len; i++) {
    Callee *callee = &survey->callees[g_array_index(seen, EmberFunctionId, i)];

    if (callee->n_nodes > 1 && (double)callee->weight > least) {
      heaviest = g_array_index(seen, EmberFunctionId, i);
      least = (double)callee->weight;
    }
    *callee = (Callee){0};
  }
  return heaviest;
}

static GArray *
take_nodes(const Survey *survey, EmberFunctionId function)
{
  const EmberShape *shape = survey->tree->shape;
  GArray *members = g_array_new(FALSE, FALSE, sizeof(EmberMember));

  for (guint i = 0; i < survey->tops->len; i++) {
    EmberNodeId top = g_array_index(survey->tops, EmberNodeId, i);

    for (EmberNodeId node = top + 1; node < shape->end[top]; node++) {
      if (survey->states[node] == NODE_FREE && shape->function[node] == function) {
        g_array_append_val(members, ((EmberMember){node, node}));
        survey->states[node] = NODE_TAKEN;
        for (EmberNodeId above = shape->parent[node];
             above != top && survey->states[above] == NODE_FREE; above = shape->parent[above])
          survey->states[above] = NODE_ABOVE_TAKEN;
      }
      if (survey->states[node] == NODE_TAKEN)
        node = shape->end[node] - 1;
    }
  }
  return members;
}

EmberViewTree *
ember_view_tree_new_common(EmberViewTree *source, const EmberBranch *first, guint32 n_siblings)
{
  EmberViewTree *self = g_object_new(EMBER_TYPE_VIEW_TREE, NULL);
  g_autoptr(GArray) tops = g_array_new(FALSE, FALSE, sizeof(EmberNodeId));
  g_autofree guint8 *states = g_new0(guint8, source->tree->shape->n_nodes);
  g_autofree Callee *callees = g_new0(Callee, source->tree->profile->n_functions);
  g_autofree guint8 *is_caller = g_new0(guint8, source->tree->profile->n_functions);
  Survey survey = {source->tree, tops, states, callees, is_caller};
  EmberBranch *root = &self->root;
  double whole = 0;

  self->tree = g_object_ref(source->tree);
  self->after_factor = source->after_factor;
  self->before_factor = source->before_factor;
  *root = (EmberBranch){first->parent,       EMBER_ROOT,
                        first->depth,        first->offset,
                        .is_unfolded = TRUE, .children = g_new(EmberBranch, MOST_CALLEES)};
  g_ptr_array_add(self->allocations, root->children);
  for (const EmberBranch *caller = first->parent; caller; caller = caller->parent)
    is_caller[caller->function] = TRUE;
  for (const EmberBranch *sibling = first; sibling < first + n_siblings; sibling++) {
    root->width += sibling->width;
    for (guint32 i = 0; i < sibling->n_members; i++) {
      g_array_append_val(tops, sibling->members[i].origin);
      whole += (double)weigh(self->tree, sibling->members[i].origin);
    }
  }

  for (gint64 offset = root->offset; root->n_children < MOST_CALLEES;) {
    EmberFunctionId function = find_heaviest(&survey, whole * LEAST_SHARE);
    if (function == EMBER_NONE)
      break;
    GArray *members = take_nodes(&survey, function);
    EmberBranch *child = &root->children[root->n_children++];

    *child = (EmberBranch){root, function, root->depth + 1, offset, .n_members = members->len};
    child->members = (gpointer)g_array_free(members, FALSE);
    g_ptr_array_add(self->allocations, child->members);
    ember_view_tree_fill(self, child);
    offset += child->width;
  }
  return self;
}

EmberBranch *
ember_view_tree_find_original(EmberViewTree *self, const EmberBranch *common)
{
  const EmberShape *shape = self->tree->shape;
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(EmberNodeId));
  EmberNodeId node = common->members[0].origin;
  EmberBranch *branch = common->parent;

  for (guint32 i = 1; i < common->n_members; i++)
    if (weigh(self->tree, common->members[i].origin) > weigh(self->tree, node))
      node = common->members[i].origin;
  /* Only the root of such a view tree has no members. */
  for (const EmberBranch *step = branch; step->parent; step = step->parent)
    if (step->n_members == 0)
      branch = step->parent;

  /* Up to the run's parent, and down again by way of its own children. */
  for (gboolean is_there = FALSE; !is_there;) {
    g_array_append_val(path, node);
    node = shape->parent[node];
    for (guint32 i = 0; shape->function[node] == branch->function && i < branch->n_members; i++)
      is_there |= branch->members[i].origin == node;
  }
  for (guint i = path->len; i > 0; i--) {
    guint32 n_children;

    branch = ember_view_tree_get_children(self, branch, &n_children);
    while (n_children-- > 1 &&
           branch->function != shape->function[g_array_index(path, EmberNodeId, i - 1)])
      branch++;
  }
  return branch;
}
