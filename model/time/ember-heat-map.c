/* Activity folded into columns of a second each. */
#include "model/time/ember-heat-map.h"

#include "model/time/ember-sampling.h"

#define SECOND G_GINT64_CONSTANT(1000000000)
#define SHORTEST_PERIOD 100
#define FEWEST_COLUMNS 3
#define MOST_COLUMNS 600

static gint64
choose_period(gint64 duration)
{
  gint64 period = SECOND;
  while (period > SHORTEST_PERIOD && duration < period * FEWEST_COLUMNS)
    period /= 10;
  /* 10 seconds, a minute, 10 minutes, an hour, then tenfold. */
  for (guint step = 0; duration / MOST_COLUMNS > period; step++)
    period *= step == 1 || step == 3 ? 6 : 10;
  return period;
}

/* Cells that hold fewer than about two samples would show the sampling, not the work. */
static guint
choose_rows(gint64 period, gint64 interval)
{
  static const guint choices[] = {50, 20, 10};
  for (guint i = 0; i < G_N_ELEMENTS(choices); i++) {
    if (period / choices[i] >= interval * 2 - interval / 10)
      return choices[i];
  }
  return 5;
}

EmberHeatMap *
ember_heat_map_new(const EmberCallTree *tree, const guint8 *marks, GCancellable *cancellable)
{
  g_return_val_if_fail(ember_metric_has_times(tree->metric), NULL);

  gint64 period = choose_period(tree->profile->duration);
  guint n_rows = choose_rows(period, ember_sampling_get_resolution(tree));
  EmberBuckets buckets = ember_buckets_of_length(tree->profile, period / n_rows);
  EmberActivity *cells = ember_activity_new(tree, buckets, marks, cancellable);
  if (!cells)
    return NULL;

  EmberHeatMap *self = g_new(EmberHeatMap, 1);
  *self = (EmberHeatMap){period, (buckets.count + n_rows - 1) / n_rows, n_rows, cells,
                         tree->profile->time_unit};
  return self;
}

void
ember_heat_map_free(EmberHeatMap *self)
{
  ember_activity_free(self->cells);
  g_free(self);
}

EmberRange
ember_heat_map_get_range(const EmberHeatMap *self, guint cell, guint other)
{
  gint64 length = self->cells->buckets.length;
  return (EmberRange){TRUE, length * MIN(cell, other), length * (MAX(cell, other) + 1)};
}
