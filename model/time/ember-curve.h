/* A counter as a line through its points, indexed so that no peak is lost at any zoom. */
#pragma once

#include "model/time/ember-minima.h"
#include "model/tree/ember-call-tree.h"

typedef struct {
  const EmberCounter *counter;
  double floor; /* the least value, or 0 if that is less */
  double peak;  /* the greatest */

  /*< private >*/
  EmberMinima *depth; /* under the peak */
} EmberCurve;

/* Borrows the counter. NULL if it has no points. */
EmberCurve *ember_curve_new(const EmberCounter *counter);
void ember_curve_free(EmberCurve *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCurve, ember_curve_free)

/* How high the line gets in [from, to], from 0 at the floor to 1 at the peak; negative before its
 * first point and after its last. */
double ember_curve_get_height(const EmberCurve *self, gint64 from, gint64 to);
/* The index of the highest point in [from, to], or else of the nearest. */
guint ember_curve_pick(const EmberCurve *self, gint64 from, gint64 to);

static inline const EmberCounterPoint *
ember_curve_get_point(const EmberCurve *self, guint index)
{
  return &g_array_index(self->counter->points, EmberCounterPoint, index);
}

/* The counter of memory in use, if that is what the metric is about; else NULL. */
const EmberCounter *ember_curve_find_heap(const EmberCallTree *tree);
