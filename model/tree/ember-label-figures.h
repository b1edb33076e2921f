/* Figures per label, per name of marker and per counter, under a tree's query. */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef struct {
  const EmberLabel *label; /* with the value "" for the samples that lack the key */
  gint64 total;
  gint64 baseline; /* unscaled; 0 outside comparisons */
  gint64 marked;   /* the part of `total` that ends in the marked nodes */
  double squares;  /* in comparisons: see EmberPair */
} EmberLabelFigures;

/* The values of `key` that have weight, or those of every key if it is 0: by key, then heaviest
 * first. `marks` is nullable. `ignores_choice` ignores the conditions on `key` itself, so that a
 * list can still show the values that are not chosen. Of EmberLabelFigures. */
GArray *ember_call_tree_weigh_labels(const EmberCallTree *tree, EmberLabelId key,
                                     const guint8 *marks, gboolean ignores_choice);

/* Per run, whether its markers and counters belong with the tree: it is not the baseline's, and the
 * query keeps a thread of it. */
guint8 *ember_call_tree_find_kept_runs(const EmberCallTree *tree);

typedef struct {
  const char *name;
  guint count;
  gint64 duration; /* within the range and the windows; where markers overlap, each counts */
  gint64 longest;  /* whole */
} EmberMarkerFigures;

/* Those of the threads and times that the query keeps, by duration. In a comparison of two
 * profiles these two give AFTER's. Of EmberMarkerFigures. */
GArray *ember_call_tree_sum_markers(const EmberCallTree *tree);

typedef struct {
  const char *name;
  const char *unit;
  double min;
  double max;
} EmberCounterFigures;

/* Those with a point at the times that the query keeps. Of EmberCounterFigures. */
GArray *ember_call_tree_sum_counters(const EmberCallTree *tree);
