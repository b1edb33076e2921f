/* A row of markers or states, indexed so that drawing it costs as much as the pixels in view. */
#pragma once

#include "model/time/ember-minima.h"

typedef struct {
  gint64 start;
  gint64 end;
  guint32 item; /* the marker, or the sample that gave the state */
  guint32 kind; /* an EmberThreadState; 0 for a marker */
} EmberStretch;

typedef struct {
  guint32 length;
  EmberStretch *items; /* by start; they may overlap */

  /*< private >*/
  gint64 *reach;        /* the latest end up to each */
  double *before;       /* the lengths of those before each, and then of all */
  EmberMinima *brevity; /* the least is the longest */
} EmberStretches;

/* Takes `items`, of EmberStretch by start. NULL if that is NULL or empty. */
EmberStretches *ember_stretches_new(GArray *items);
void ember_stretches_free(EmberStretches *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberStretches, ember_stretches_free)

/* The first that starts at or after `time`, or the row's length. */
guint32 ember_stretches_find(const EmberStretches *self, gint64 time);

/* In a row of markers, which may be NULL: the nearest whose id is above (+1) or below (-1) `id`.
 * NULL if there is none. */
const EmberStretch *ember_stretches_step(const EmberStretches *self, gint64 id, int direction);

/* One stretch, or several that start too close together to tell apart. */
typedef struct {
  const EmberStretch *typical; /* the one in the middle, with each counted by its length */
  guint32 count;
  gint64 start;
  gint64 end;
  double share; /* of a grain that they fill, at most 1 */
} EmberCluster;

typedef void (*EmberClusterFunc)(const EmberCluster *cluster, gpointer data);

/* What lies in [from, to], by start and at most three for each `grain`. `self` may be NULL. */
void ember_stretches_sweep(const EmberStretches *self, gint64 from, gint64 to, gint64 grain,
                           EmberClusterFunc func, gpointer data);
/* The topmost of that sweep at `time`, or else the nearest within a grain. Its count is 0 if there
 * is none. */
EmberCluster ember_stretches_pick(const EmberStretches *self, gint64 from, gint64 to, gint64 grain,
                                  gint64 time);
