/* Figures of events that last, such as waits, and who held the lock that they waited for. These
 * visit every sample, so leave them to a worker. */
#pragma once

#include "model/tree/ember-call-tree.h"

/* An event that a range or a marker cuts counts whole. */
typedef struct {
  gint64 count;
  gint64 sum;           /* in nanoseconds */
  EmberRange longest;   /* not set if there are no events */
  EmberThreadId thread; /* of the longest */
  gboolean are_calls;   /* of a trace, which may nest, so they have no `sum` */
} EmberEventFigures;

/* Of the samples that end in the marked nodes or, in a trace, of the calls of `function` among
 * those. Samples that a clock took are no events. */
EmberEventFigures ember_call_tree_sum_events(const EmberCallTree *tree, const guint8 *marks,
                                             EmberFunctionId function);

#define EMBER_N_HOLDER_FUNCTIONS 3

typedef struct {
  const char *name; /* of the thread that held the lock for most of the waiting; NULL if unknown */
  double share;     /* of the waiting */

  /* What it did during those waits, in the metric that tells most of that; NULL if none does. */
  const EmberMetric *metric;
  guint n_functions;
  struct {
    EmberFunctionId function; /* the innermost own one */
    double share;
  } functions[EMBER_N_HOLDER_FUNCTIONS];
  EmberRange busiest;   /* the stretch of waiting that has most of it */
  EmberThreadId thread; /* that did most of it */
} EmberLockHolder;

/* For the waits that end in the marked nodes. */
EmberLockHolder ember_call_tree_find_holder(const EmberCallTree *tree, const guint8 *marks);
