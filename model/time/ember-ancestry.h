/* The level of each node of a tree, and its ancestors in logarithmic time. The outermost call is at
 * level 1; the root and the rows that head a thread or a process are at 0. */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef struct {
  const EmberShape *shape;
  guint32 *level;
  EmberNodeId *jump; /* an ancestor, at distances that make a skew-binary ladder */
} EmberAncestry;

/* Borrows the tree's shape. */
void ember_ancestry_init(EmberAncestry *self, const EmberCallTree *tree);
void ember_ancestry_clear(EmberAncestry *self);

/* The ancestor at `level`, which is from 1 to the node's own. */
EmberNodeId ember_ancestry_climb(const EmberAncestry *self, EmberNodeId node, guint32 level);
/* How many levels the stacks of two nodes have in common. */
guint32 ember_ancestry_count_shared(const EmberAncestry *self, EmberNodeId node, EmberNodeId other);
