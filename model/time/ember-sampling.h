/* What the pictures of time share: which samples they show, and how often those were taken.
 * They all ignore the query's range, so that the whole run stays in sight. */
#pragma once

#include "model/tree/ember-call-tree.h"

/* Whether the sample has weight and passes the labels, the thread filter and the transforms. */
static inline gboolean
ember_sampling_keeps(const EmberCallTree *tree, EmberSampleId sample)
{
  return tree->metric->values[sample] != 0 && ember_call_tree_find_end(tree, sample) != EMBER_NONE;
}

/* Whether both trees give the same pictures, node for node. */
gboolean ember_sampling_agrees(const EmberCallTree *a, const EmberCallTree *b);

/* Per thread, the thread in whose track it runs: its EmberThread.latest. Those that are no real
 * threads only sort samples that ran one after another, so they all share a track. */
EmberThreadId *ember_sampling_list_lanes(const EmberProfile *profile);

/* Whether the metric's samples have durations, and are not instants. */
gboolean ember_sampling_has_durations(const EmberCallTree *tree);

/* An estimate of the time between a busy thread's samples, for a profile that has times. It is 0
 * if there are too few to tell. */
gint64 ember_sampling_get_interval(const EmberCallTree *tree);
gint64 ember_sampling_get_metric_interval(const EmberProfile *profile, const EmberMetric *metric);

/* The same, but 0 where samples last, so that any stretch of time takes its exact share. */
gint64 ember_sampling_get_resolution(const EmberCallTree *tree);

/* For loops over samples: checks only now and then. */
static inline gboolean
ember_sampling_is_cancelled(gsize step, GCancellable *cancellable)
{
  return step % 8192 == 0 && g_cancellable_is_cancelled(cancellable);
}
