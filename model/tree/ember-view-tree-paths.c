/* Getting between a view tree's branches and what outlives it: paths, nodes and marks. */
#include "model/tree/ember-view-tree-private.h"

gboolean
ember_branch_is_within(const EmberBranch *branch, const EmberBranch *ancestor)
{
  while (branch->depth > ancestor->depth)
    branch = branch->parent;
  return branch == ancestor;
}

GStrv
ember_view_tree_dup_path(EmberViewTree *self, const EmberBranch *branch)
{
  GStrv path = g_new0(char *, branch->depth + 1);

  for (; branch->parent; branch = branch->parent)
    path[branch->depth - 1] = ember_function_dup_key(ember_view_tree_get_function(self, branch));
  return path;
}

/* Of several children that a plain name fits, the widest. */
static EmberBranch *
find_child_by_key(EmberViewTree *self, EmberBranch *branch, const char *key)
{
  guint32 n_children;
  EmberBranch *children = ember_view_tree_get_children(self, branch, &n_children);
  EmberBranch *found = NULL;

  for (guint32 i = 0; i < n_children; i++)
    if (ember_function_has_key(ember_view_tree_get_function(self, &children[i]), key) &&
        (!found || children[i].width > found->width))
      found = &children[i];
  return found;
}

EmberBranch *
ember_view_tree_resolve(EmberViewTree *self, const char *const *path)
{
  EmberBranch *branch = &self->root;

  for (; path && *path; path++) {
    EmberBranch *child = find_child_by_key(self, branch, *path);

    if (!child)
      break;
    branch = child;
  }
  return branch;
}

static EmberBranch *
find_child_for_node(EmberViewTree *self, EmberBranch *branch, EmberNodeId node)
{
  guint32 n_children;
  EmberBranch *children = ember_view_tree_get_children(self, branch, &n_children);

  for (guint32 i = 0; i < n_children; i++)
    if (self->flow == EMBER_VIEW_TREE_DOWN
            ? children[i].members[0].origin == node
            : children[i].function == self->tree->shape->function[node])
      return &children[i];
  return NULL;
}

static gint64
measure_self(const EmberCallTree *tree, EmberNodeId node)
{
  return MAX(ABS(tree->weights->self[node]), tree->baseline ? ABS(tree->baseline->self[node]) : 0);
}

/* Bottom-up, a node shows above every leaf beneath it: at best as a leaf itself, otherwise above
 * the heaviest. */
static EmberBranch *
locate_inverted(EmberViewTree *self, EmberNodeId node)
{
  const EmberCallTree *tree = self->tree;
  EmberBranch *branch = &self->root;
  EmberNodeId leaf = node;

  for (EmberNodeId below = node; measure_self(tree, node) == 0 && below < tree->shape->end[node];
       below++)
    if (measure_self(tree, below) > measure_self(tree, leaf))
      leaf = below;
  for (; branch && leaf >= node; leaf = tree->shape->parent[leaf])
    branch = find_child_for_node(self, branch, leaf);
  return branch;
}

EmberBranch *
ember_view_tree_locate(EmberViewTree *self, EmberNodeId node)
{
  g_autoptr(GArray) path = NULL;
  EmberBranch *branch = &self->root;

  if (node == EMBER_ROOT)
    return branch;
  if (node == EMBER_NONE || !ember_call_tree_has_node(self->tree, node))
    return NULL;
  if (self->flow != EMBER_VIEW_TREE_DOWN)
    return locate_inverted(self, node);

  path = g_array_new(FALSE, FALSE, sizeof(EmberNodeId));
  for (; node != EMBER_ROOT; node = self->tree->shape->parent[node])
    g_array_append_val(path, node);
  for (guint i = path->len; branch && i > 0; i--)
    branch = find_child_for_node(self, branch, g_array_index(path, EmberNodeId, i - 1));
  return branch;
}

guint8 *
ember_view_tree_mark(EmberViewTree *self, const EmberBranch *branch)
{
  const EmberShape *shape = self->tree->shape;
  guint8 *marks = g_new0(guint8, shape->n_nodes);

  for (guint32 i = 0; i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    memset(marks + node, TRUE,
           self->flow == EMBER_VIEW_TREE_INVERTED ? 1 : shape->end[node] - node);
  }
  return marks;
}
