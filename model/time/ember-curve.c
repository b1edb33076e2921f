#include "model/time/ember-curve.h"

#include "model/profile/ember-label-names.h"
#include "model/tree/ember-label-figures.h"

#define STEPS (1u << 30)

/* Halved, since the difference of two doubles may be too large for one. */
static double
scale(const EmberCurve *self, guint index)
{
  double span = self->peak / 2 - self->floor / 2;
  return span > 0 ? (ember_curve_get_point(self, index)->value / 2 - self->floor / 2) / span : 0;
}

EmberCurve *
ember_curve_new(const EmberCounter *counter)
{
  guint count = counter->points->len;
  if (count == 0)
    return NULL;
  EmberCurve *self = g_new(EmberCurve, 1);
  *self = (EmberCurve){counter, 0, -G_MAXDOUBLE};
  for (guint i = 0; i < count; i++) {
    self->floor = MIN(self->floor, ember_curve_get_point(self, i)->value);
    self->peak = MAX(self->peak, ember_curve_get_point(self, i)->value);
  }
  guint32 *depth = g_new(guint32, count);
  for (guint i = 0; i < count; i++)
    depth[i] = (guint32)((1 - scale(self, i)) * STEPS);
  self->depth = ember_minima_new(depth, count);
  return self;
}

void
ember_curve_free(EmberCurve *self)
{
  if (self)
    ember_minima_free(self->depth);
  g_free(self);
}

/* The first point at or after `time`, or their number. */
static guint
find_point(const EmberCurve *self, gint64 time)
{
  guint low = 0, high = self->counter->points->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (ember_curve_get_point(self, middle)->time < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* At a time between the point before `next` and that one. */
static double
interpolate(const EmberCurve *self, guint next, gint64 time)
{
  if (next == 0 || next == self->counter->points->len)
    return -1;
  const EmberCounterPoint *point = ember_curve_get_point(self, next);
  double share = (double)(time - point[-1].time) / (double)(point->time - point[-1].time);
  return scale(self, next - 1) * (1 - share) + scale(self, next) * share;
}

static guint
find_highest(const EmberCurve *self, guint first, guint last)
{
  guint32 least = ember_minima_get_least(self->depth, first, last);
  return ember_minima_find_first(self->depth, first, last, least + 1);
}

double
ember_curve_get_height(const EmberCurve *self, gint64 from, gint64 to)
{
  guint first = find_point(self, from), last = find_point(self, to + 1);
  double left = interpolate(self, first, from), right = interpolate(self, last, to);
  double within = first < last ? scale(self, find_highest(self, first, last)) : -1;
  return MAX(MAX(left, right), within);
}

guint
ember_curve_pick(const EmberCurve *self, gint64 from, gint64 to)
{
  guint first = find_point(self, from), last = find_point(self, to + 1);
  if (first < last)
    return find_highest(self, first, last);
  if (first == 0 || first == self->counter->points->len)
    return first - (first > 0);
  const EmberCounterPoint *next = ember_curve_get_point(self, first);
  return first - (from - next[-1].time <= next->time - to);
}

const EmberCounter *
ember_curve_find_heap(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  const EmberMetric *metric = tree->metric;
  const EmberCounter *found = NULL;
  if (metric->unit != EMBER_UNIT_BYTES && !g_str_equal(metric->measure, EMBER_MEASURE_IN_USE) &&
      !g_str_equal(metric->measure, EMBER_MEASURE_ALLOCATED))
    return NULL;
  g_autofree guint8 *run_is_kept = ember_call_tree_find_kept_runs(tree);
  for (guint32 i = 0; i < profile->n_counters; i++) {
    const EmberCounter *counter = &profile->counters[i];
    if (!run_is_kept[counter->run] || !g_str_equal(counter->name, EMBER_COUNTER_HEAP_USED) ||
        counter->points->len < 2)
      continue;
    /* One run's heap must not pass for that of several. */
    if (found)
      return NULL;
    found = counter;
  }
  return found;
}
