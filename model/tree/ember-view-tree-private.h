#pragma once

#include "model/tree/ember-view-tree.h"

/* One of the tree's nodes that a branch is merged from. */
typedef struct _EmberMember {
  EmberNodeId origin; /* whose weight it carries */
  EmberNodeId cursor; /* how far towards the callers it has been followed */
} EmberMember;

typedef enum {
  EMBER_VIEW_TREE_DOWN,     /* members carry their totals down to their children */
  EMBER_VIEW_TREE_CALLERS,  /* members carry their totals up */
  EMBER_VIEW_TREE_INVERTED, /* members carry their self weights up */
} EmberViewTreeFlow;

/* A state of the view tree's memory to go back to. */
typedef struct {
  guint n_allocations;
  char *spare;
  gsize n_spare;
  guint64 n_branches;
} EmberViewTreeMark;

struct _EmberViewTree {
  GObject parent_instance;

  EmberCallTree *tree;
  EmberViewTreeFlow flow;
  EmberBranch root;

  double after_factor; /* for EMBER_WIDTHS_BOTH: from weights to widths */
  double before_factor;
  gint64 grain;
  gint64 *file_offset; /* per node, for EMBER_ORDER_FILE; else NULL */

  GPtrArray *allocations; /* blocks that members and branches are carved from */
  char *spare;            /* the unused end of the newest block */
  gsize n_spare;
  guint64 n_branches;
  GArray *marks;       /* of EmberViewTreeMark, per depth, for ember_view_tree_next_once() */
  guint32 *node_depth; /* made when first needed */
  guint32 *slot_of;    /* scratch, per function; zero between uses */
};

void ember_view_tree_fill(const EmberViewTree *self, EmberBranch *branch);
