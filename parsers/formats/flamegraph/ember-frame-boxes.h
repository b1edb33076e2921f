/* Recovering a tree from the boxes of a flame graph. */
#pragma once

#include "parsers/adapters/ember-tree-rows.h"

/* Coordinates are in any unit, and at most this far from 0. */
#define EMBER_MAX_COORDINATE EMBER_MAX_WEIGHT

typedef struct {
  gint64 left;
  gint64 right;
  gint64 y;
  gint64 weight;    /* or EMBER_UNKNOWN */
  gboolean is_root; /* its label is the root's, which a function's may be too */
  EmberFrameId frame;
  guint64 line;
} EmberFrameBox;

typedef struct {
  GArray *boxes;    /* of EmberFrameBox; not empty */
  gint64 tolerance; /* by how much rounding may push a box over its parent's edge */
  gint64 step;      /* what weights were rounded to */
  gboolean is_cut;  /* any box may be missing */
} EmberFrameBoxes;

/* Adds a row to `tree` for each box, weighed in its first metric, and reorders the boxes. Returns
 * whether the root is at the top, as in an icicle graph. */
gboolean ember_frame_boxes_nest(const EmberFrameBoxes *picture, EmberTreeRows *tree,
                                EmberProfileBuilder *builder);
