/* Weight over time, in buckets of equal length. A bucket holds exactly what a query for its range
 * would give. For profiles with EMBER_TIMING_TIMES; safe on any thread. */
#pragma once

#include "model/tree/ember-call-tree.h"

/* Bucket i is [i * length, (i + 1) * length). Together they cover the run. */
typedef struct {
  gint64 length;
  guint count;
} EmberBuckets;

/* `length` is at least 1. */
EmberBuckets ember_buckets_of_length(const EmberProfile *profile, gint64 length);
/* At most `most`, and each a whole number of sampling intervals, so steady work looks steady. */
EmberBuckets ember_buckets_choose(const EmberCallTree *tree, guint most);
EmberRange ember_buckets_get_range(EmberBuckets buckets, guint bucket);
/* The nearest one, for a time outside the run. */
guint ember_buckets_find(EmberBuckets buckets, gint64 time);

typedef struct {
  EmberBuckets buckets;
  guint n_series;
  gint64 peak;     /* the greatest magnitude in any bucket */
  gint64 *weights; /* series after series */
} EmberActivity;

/* One series, of the marked samples (see ember-call-tree.h) or of all if `marks` is NULL.
 * NULL if cancelled. */
EmberActivity *ember_activity_new(const EmberCallTree *tree, EmberBuckets buckets,
                                  const guint8 *marks, GCancellable *cancellable);
/* The same without the samples that are set in `idle`, a byte each, unless that is NULL. */
EmberActivity *ember_activity_new_busy(const EmberCallTree *tree, EmberBuckets buckets,
                                       const guint8 *marks, const guint8 *idle,
                                       GCancellable *cancellable);
/* A series per thread, under its EmberThread.latest. Ignores the thread filter. */
EmberActivity *ember_activity_new_per_thread(const EmberCallTree *tree, EmberBuckets buckets,
                                             GCancellable *cancellable);
/* A series per value of `key`. `series` gives each label's; those from `n_series` on are left out.
 */
EmberActivity *ember_activity_new_per_label(const EmberCallTree *tree, EmberBuckets buckets,
                                            EmberLabelId key, const guint32 *series,
                                            guint n_series);
void ember_activity_free(EmberActivity *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberActivity, ember_activity_free)

/* What a full bar of the first series should weigh: the peak, or less if a few spikes would flatten
 * the rest. */
gint64 ember_activity_find_ceiling(const EmberActivity *self);

static inline gint64 *
ember_activity_get_series(const EmberActivity *self, guint series)
{
  return self->weights + (gsize)series * self->buckets.count;
}
