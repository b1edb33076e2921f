/* The builder's markers and counters. */
#include "model/profile/ember-profile-builder-private.h"

#include <math.h>

static guint
get_run(const EmberProfileBuilder *self)
{
  return MAX(self->profile->n_runs, 1) - 1;
}

void
ember_profile_builder_marker(EmberProfileBuilder *self, EmberText name, EmberText detail,
                             EmberThreadId thread, gint64 time, gint64 duration)
{
  EmberProfile *profile = self->profile;

  if (ember_profile_builder_admit_interval(self, time, duration) &&
      ember_profile_builder_reserve(self, (gpointer *)&profile->markers, sizeof(EmberMarker),
                                    profile->n_markers, &self->marker_capacity))
    profile->markers[profile->n_markers++] = (EmberMarker){
        .name = ember_profile_builder_intern_redacted(self, name),
        .detail = ember_profile_builder_intern_redacted(self, detail),
        .start = time,
        .end = time + duration,
        .thread = thread,
        .owner = EMBER_NONE,
        .run = get_run(self),
    };
}

guint32
ember_profile_builder_counter(EmberProfileBuilder *self, EmberText name, EmberText unit)
{
  EmberProfile *profile = self->profile;
  EmberCounter counter = {ember_profile_builder_intern(self, name),
                          ember_profile_builder_intern(self, unit), get_run(self)};
  gintptr key[] = {(gintptr)counter.name, (gintptr)counter.unit, counter.run};
  guint32 n_before = profile->n_counters;
  guint32 id = ember_profile_builder_enter(self, &self->counters, EMBER_INTERN_KEY(key),
                                           (gpointer *)&profile->counters, &counter, sizeof counter,
                                           &profile->n_counters, &self->counter_capacity);

  if (profile->n_counters > n_before)
    profile->counters[id].points = g_array_new(FALSE, FALSE, sizeof(EmberCounterPoint));
  return id;
}

void
ember_profile_builder_add_point(EmberProfileBuilder *self, guint32 counter, gint64 time,
                                double value)
{
  EmberCounterPoint point = {time, value};

  if (isfinite(value) && ember_profile_builder_admit_interval(self, time, 0) &&
      ember_profile_builder_charge(self, 2 * sizeof point))
    g_array_append_val(self->profile->counters[counter].points, point);
}

static int
compare_markers(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberMarker *x = a, *y = b;

  return (x->start > y->start) - (x->start < y->start);
}

static int
compare_points(gconstpointer a, gconstpointer b)
{
  const EmberCounterPoint *x = a, *y = b;

  return (x->time > y->time) - (x->time < y->time);
}

static void
shift(gint64 *time, gint64 origin)
{
  *time = CLAMP(*time - origin, -EMBER_MAX_TIME, EMBER_MAX_TIME);
}

void
ember_profile_builder_finish_markers(EmberProfileBuilder *self, gint64 origin)
{
  EmberProfile *profile = self->profile;

  g_qsort_with_data(profile->markers, (int)profile->n_markers, sizeof(EmberMarker), compare_markers,
                    NULL);
  /* Where the samples have no times, the markers still have their own. */
  if (origin == EMBER_UNKNOWN)
    origin = profile->n_markers && !self->is_copy ? profile->markers[0].start : 0;
  for (guint32 i = 0; i < profile->n_markers; i++) {
    EmberMarker *marker = &profile->markers[i];

    shift(&marker->start, origin);
    shift(&marker->end, origin);
    if (marker->owner == EMBER_NONE && marker->thread != EMBER_NONE)
      marker->owner = profile->threads[marker->thread].latest;
  }
  for (guint32 i = 0; i < profile->n_counters; i++) {
    GArray *points = profile->counters[i].points;

    g_array_sort(points, compare_points);
    for (guint k = 0; k < points->len; k++)
      shift(&g_array_index(points, EmberCounterPoint, k).time, origin);
  }
}
