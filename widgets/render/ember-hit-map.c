/* Marks the nodes from which a view tree's direction leads to a hit. */
#include "widgets/render/ember-hit-map.h"

#include "model/tree/ember-view-tree-private.h"

#define KEY "ember-hit-map"
#define FUNCTION_KEY "ember-function-map"

struct _EmberHitMap {
  EmberSearch *search; /* or NULL, for `function` */
  EmberFunctionId function;
  guint8 *leads_to_hit; /* per node */
};

static guint8 *
mark_callers(const EmberCallTree *tree, const guint8 *functions)
{
  const EmberShape *shape = tree->shape;
  guint8 *marks = g_new0(guint8, shape->n_nodes);

  for (EmberNodeId node = shape->n_nodes - 1; node != EMBER_ROOT; node--) {
    if (marks[node] || (functions[shape->function[node]] && ember_call_tree_has_node(tree, node)))
      marks[node] = marks[shape->parent[node]] = TRUE;
  }
  return marks;
}

static void
free_map(gpointer data)
{
  EmberHitMap *self = data;

  g_clear_pointer(&self->search, ember_search_unref);
  g_free(self->leads_to_hit);
  g_free(self);
}

static EmberHitMap *
create(EmberViewTree *view_tree, const char *key, const guint8 *functions)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  EmberHitMap *self = g_new0(EmberHitMap, 1);

  self->leads_to_hit = ember_view_tree_is_inverted(view_tree)
                           ? ember_call_tree_mark_functions(tree, functions)
                           : mark_callers(tree, functions);
  g_object_set_data_full(G_OBJECT(view_tree), key, self, free_map);
  return self;
}

const EmberHitMap *
ember_hit_map_obtain_for_function(EmberViewTree *view_tree, EmberFunctionId function)
{
  EmberHitMap *self = g_object_get_data(G_OBJECT(view_tree), FUNCTION_KEY);

  if (self && self->function == function)
    return self;
  g_autofree guint8 *functions =
      g_new0(guint8, ember_view_tree_get_tree(view_tree)->profile->n_functions);
  functions[function] = TRUE;
  self = create(view_tree, FUNCTION_KEY, functions);
  self->function = function;
  return self;
}

const EmberHitMap *
ember_hit_map_obtain(EmberViewTree *view_tree, const EmberSearch *search)
{
  EmberHitMap *self = g_object_get_data(G_OBJECT(view_tree), KEY);

  if (self && self->search == search)
    return self;
  self = create(view_tree, KEY, search->functions);
  self->search = ember_search_ref((EmberSearch *)search);
  return self;
}

gboolean
ember_hit_map_holds(const EmberHitMap *self, const EmberBranch *branch)
{
  for (guint32 i = 0; i < branch->n_members; i++) {
    if (self->leads_to_hit[branch->members[i].cursor])
      return TRUE;
  }
  return FALSE;
}
