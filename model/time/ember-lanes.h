/* All that the Timeline shows along its axis: markers, counters, and each thread's states and
 * calls. Immutable, reference counted and safe to share. */
#pragma once

#include "model/time/ember-curve.h"
#include "model/time/ember-states.h"
#include "model/time/ember-timeline.h"

#define EMBER_MOST_MARKER_ROWS 6

typedef enum {
  EMBER_LANE_THREAD,
  EMBER_LANE_MARKERS, /* that have no thread */
  EMBER_LANE_COUNTER,
} EmberLaneKind;

/* Its pointers are nullable. */
typedef struct {
  EmberLaneKind kind;
  EmberThreadId thread;
  guint track;      /* of the timeline; EMBER_NONE if it has no calls */
  const char *name; /* of its counter, or of its markers if they have one name */
  EmberCurve *curve;
  EmberStretches *states;
  EmberStretches *markers;
  /* The same markers, in rows of which only the last may have overlaps. None for a lane of markers
   * that never overlap. */
  guint n_rows;
  EmberStretches *rows[EMBER_MOST_MARKER_ROWS];
} EmberLane;

typedef struct {
  EmberTimeline *timeline;
  guint count;
  /* A few of markers and counters, the tracks in their order, the threads that have nothing in this
   * metric, and the other counters. */
  EmberLane *lanes;
  guint first_track; /* the lane of track 0 */
  guint n_threads;
  guint seen_states;      /* a bit for each EmberThreadState */
  EmberStretches *pauses; /* nullable */
  guint8 *is_idle;        /* per node: most samples that end there were waiting; NULL if none */
} EmberLanes;

/* NULL if cancelled. */
EmberLanes *ember_lanes_new(EmberTimeline *timeline, GCancellable *cancellable);
EmberLanes *ember_lanes_ref(EmberLanes *self);
void ember_lanes_unref(EmberLanes *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLanes, ember_lanes_unref)

/* Whether the program stood still for its garbage collector. */
gboolean ember_marker_is_pause(const EmberMarker *marker);
/* The pauses, or else the other markers, of the threads that the tree keeps. Of the others, only
 * those of the query's `during` if it has one. NULL if there are none. */
EmberStretches *ember_markers_list(const EmberCallTree *tree, gboolean pauses);
