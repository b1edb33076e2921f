/* Runs of frames that only pass their weight on, which a view may show as one row. They depend on
 * neither the size of the view nor its viewport, so zooming moves no row and an export matches. */
#pragma once

#include "model/tree/ember-hotspots.h"
#include "model/tree/ember-view-tree.h"

typedef enum {
  EMBER_FOLD_NOTHING,
  EMBER_FOLD_OTHERS, /* libraries and the runtime */
  EMBER_FOLD_ALL,
} EmberFoldReach;

/* A plain value that borrows its pointers. All zero, it folds nothing. */
typedef struct {
  EmberFoldReach reach;
  EmberViewTree *view_tree;
  const guint8 *origins;
  EmberFunctionId kept; /* never folded: what the top hotspot is mostly in */

  /* For the view to set; each is nullable. */
  const guint8 *hits;   /* per function; these are never folded */
  const guint8 *opened; /* per function; a fold that starts with one of these is open */
  const EmberBranch *zoom;
} EmberFolds;

typedef struct {
  EmberBranch *first;
  EmberBranch *last;
  guint32 n_frames; /* 0 if there is no fold */
  gboolean is_open;
} EmberFold;

/* Folds as little as brings the tree down to a screenful. `hotspots` is nullable. */
EmberFolds ember_folds_plan(EmberViewTree *view_tree, const EmberHotspots *hotspots);
/* For `opened`, from an array of ember_function_dup_key(). NULL if that is empty. */
guint8 *ember_folds_mark_opened(const EmberProfile *profile, const GPtrArray *keys);

/* The fold that starts at `branch`, given that no earlier one holds it. */
EmberFold ember_folds_measure(const EmberFolds *self, EmberBranch *branch);
/* The fold that holds `branch`, and the row in which the branch shows. `row` is nullable. */
EmberFold ember_folds_find(const EmberFolds *self, const EmberBranch *branch, guint32 *row);

/* The child that has more than half of the branch's width, or NULL. A fold follows these. */
EmberBranch *ember_view_tree_get_main_child(EmberViewTree *self, EmberBranch *branch);
/* The hotspot's heaviest frame; `mostly` gets the widest frame beyond it of the function that it is
 * mostly in, or NULL. */
EmberBranch *ember_view_tree_locate_hotspot(EmberViewTree *self, const EmberHotspot *hotspot,
                                            EmberBranch **mostly);
