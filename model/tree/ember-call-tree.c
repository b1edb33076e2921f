/* Questions about a whole tree. */
#include "model/tree/ember-call-tree.h"

gint64
ember_call_tree_get_total(const EmberCallTree *self)
{
  return self->weights->total[EMBER_ROOT];
}

gint64
ember_call_tree_get_whole(const EmberCallTree *self)
{
  return self->weights->magnitude[EMBER_ROOT];
}

static guint8 *
single_out(const EmberCallTree *self, EmberFunctionId function)
{
  guint8 *functions = g_new0(guint8, self->profile->n_functions);

  functions[function] = TRUE;
  return functions;
}

guint8 *
ember_call_tree_mark_functions(const EmberCallTree *self, const guint8 *functions)
{
  const EmberShape *shape = self->shape;
  guint8 *marks = g_new0(guint8, shape->n_nodes);

  for (EmberNodeId node = 0; node < shape->n_nodes; node++)
    if (functions[shape->function[node]]) {
      memset(marks + node, TRUE, shape->end[node] - node);
      node = shape->end[node] - 1;
    }
  return marks;
}

guint8 *
ember_call_tree_mark_function(const EmberCallTree *self, EmberFunctionId function)
{
  g_autofree guint8 *functions = single_out(self, function);

  return ember_call_tree_mark_functions(self, functions);
}

static int
compare_heaviest(gconstpointer a, gconstpointer b, gpointer data)
{
  const gint64 *weight = data;
  gint64 x = weight[*(const EmberNodeId *)a], y = weight[*(const EmberNodeId *)b];

  return (x < y) - (x > y);
}

GArray *
ember_call_tree_find_functions(const EmberCallTree *self, const guint8 *functions)
{
  GArray *nodes = g_array_new(FALSE, FALSE, sizeof(EmberNodeId));

  for (EmberNodeId node = 0; node < self->shape->n_nodes; node++)
    if (functions[self->shape->function[node]] && ember_call_tree_has_node(self, node))
      g_array_append_val(nodes, node);
  g_array_sort_with_data(nodes, compare_heaviest, self->weights->magnitude);
  return nodes;
}

GArray *
ember_call_tree_find_function(const EmberCallTree *self, EmberFunctionId function)
{
  g_autofree guint8 *functions = single_out(self, function);

  return ember_call_tree_find_functions(self, functions);
}
