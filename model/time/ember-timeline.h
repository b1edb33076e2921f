/* What each thread was running, in time order. Immutable, reference counted and safe to share.
 *
 * A thread is a row of slices, each with one stack. A slice records how many levels of its stack go
 * on from the slice before, and a call is a run of slices that share its level. So memory follows
 * the samples and not their depth; ember-calls.h reads the calls back. */
#pragma once

#include "model/time/ember-ancestry.h"
#include "model/time/ember-minima.h"

typedef enum {
  EMBER_AXIS_EXACT,   /* nanoseconds, from the calls of a trace or from samples that last */
  EMBER_AXIS_SAMPLED, /* nanoseconds, where a sample is taken to last until the next is due */
  EMBER_AXIS_ORDER,   /* no times: each thread's weight so far, in the tree's metric */
} EmberAxis;

typedef struct {
  EmberThreadId thread; /* see ember_sampling_list_lanes() */
  gsize first;          /* its slices are [first, last), sorted, and never overlap */
  gsize last;
  guint32 depth; /* its deepest level */
  gint64 busy;   /* the length of its slices together */
} EmberTrack;

typedef struct {
  EmberCallTree *tree; /* or any other that ember_sampling_agrees() with it */
  EmberAxis axis;
  gint64 extent; /* every slice lies within [0, extent]; at least 1 */
  EmberAncestry ancestry;

  guint n_tracks;
  EmberTrack *tracks; /* those with a slice, busiest first */

  gsize n_slices;
  gint64 *start;
  gint64 *end;
  EmberNodeId *node;
  EmberMinima *shared;   /* levels that go on from the slice before; 0 after a gap */
  EmberMinima *headroom; /* G_MAXUINT32 less the node's level, so the least is the deepest */
} EmberTimeline;

/* For a profile with times or an order. NULL if cancelled. */
EmberTimeline *ember_timeline_new(EmberCallTree *tree, GCancellable *cancellable);
EmberTimeline *ember_timeline_ref(EmberTimeline *self);
void ember_timeline_unref(EmberTimeline *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTimeline, ember_timeline_unref)

/* Per slice, the outermost level with one of `functions` (a byte each), else G_MAXUINT32. */
EmberMinima *ember_timeline_find_hits(const EmberTimeline *self, const guint8 *functions);
