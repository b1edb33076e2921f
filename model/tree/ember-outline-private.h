#pragma once

#include "model/tree/ember-outline.h"

/* One of the tree's nodes that a branch is merged from. */
typedef struct _EmberMember {
  EmberNodeId origin; /* whose weight it carries */
  EmberNodeId cursor; /* how far towards the callers it has been followed */
} EmberMember;

typedef enum {
  EMBER_OUTLINE_DOWN,     /* members carry their totals down to their children */
  EMBER_OUTLINE_CALLERS,  /* members carry their totals up */
  EMBER_OUTLINE_INVERTED, /* members carry their self weights up */
} EmberOutlineFlow;

/* A state of the outline's memory to go back to. */
typedef struct {
  guint n_allocations;
  char *spare;
  gsize n_spare;
  guint64 n_branches;
} EmberOutlineMark;

struct _EmberOutline {
  GObject parent_instance;

  EmberCallTree *tree;
  EmberOutlineFlow flow;
  EmberBranch root;

  double after_factor; /* for EMBER_WIDTHS_BOTH: from weights to widths */
  double before_factor;
  gint64 *file_offset; /* per node, for EMBER_ORDER_FILE; else NULL */

  GPtrArray *allocations; /* blocks that members and branches are carved from */
  char *spare;            /* the unused end of the newest block */
  gsize n_spare;
  guint64 n_branches;
  GArray *marks;       /* of EmberOutlineMark, per depth, for ember_outline_next_once() */
  guint32 *node_depth; /* made when first needed */
  guint32 *slot_of;    /* scratch, per function; zero between uses */
};

void ember_outline_fill(const EmberOutline *self, EmberBranch *branch);
