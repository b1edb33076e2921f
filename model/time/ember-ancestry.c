/* The level of each node of a tree, and its ancestors in logarithmic time. */
#include "model/time/ember-ancestry.h"

void
ember_ancestry_init(EmberAncestry *self, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  const EmberShape *shape = tree->shape;
  g_autofree guint8 *heads_group = g_new0(guint8, profile->n_functions);
  for (EmberLabelId i = 1; tree->query->group_key && i < profile->n_labels; i++)
    heads_group[profile->labels[i].head_row] = TRUE;
  for (EmberThreadId i = 0; i < profile->n_threads; i++)
    heads_group[profile->threads[i].row[tree->grouping]] = TRUE;

  guint32 *level = g_new0(guint32, shape->n_nodes);
  EmberNodeId *jump = g_new0(EmberNodeId, shape->n_nodes);
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    EmberNodeId parent = shape->parent[node];
    if (parent == EMBER_ROOT && heads_group[shape->function[node]]) {
      jump[node] = node;
      continue;
    }
    EmberNodeId above = jump[parent];
    gboolean is_even = level[parent] - level[above] == level[above] - level[jump[above]];
    level[node] = level[parent] + 1;
    jump[node] = is_even ? jump[above] : parent;
  }
  *self = (EmberAncestry){shape, level, jump};
}

void
ember_ancestry_clear(EmberAncestry *self)
{
  g_clear_pointer(&self->level, g_free);
  g_clear_pointer(&self->jump, g_free);
}

EmberNodeId
ember_ancestry_climb(const EmberAncestry *self, EmberNodeId node, guint32 level)
{
  while (self->level[node] > level)
    node = self->level[self->jump[node]] >= level ? self->jump[node] : self->shape->parent[node];
  return node;
}

static gboolean
contains(const EmberShape *shape, EmberNodeId node, EmberNodeId other)
{
  return node <= other && other < shape->end[node];
}

guint32
ember_ancestry_count_shared(const EmberAncestry *self, EmberNodeId node, EmberNodeId other)
{
  const EmberShape *shape = self->shape;
  while (self->level[node] > 0 && !contains(shape, node, other))
    node = contains(shape, self->jump[node], other) ? shape->parent[node] : self->jump[node];
  return self->level[node];
}
