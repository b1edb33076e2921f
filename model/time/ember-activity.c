/* Weight over time, in buckets of equal length. */
#include "model/time/ember-activity.h"

#include "model/profile/ember-history.h"
#include "model/time/ember-sampling.h"

#define FEWEST_BUCKETS 16
#define FEWEST_SAMPLES_PER_BUCKET 2
/* A spike is one of at most a bar in twenty, and over three times as tall as the rest. */
#define BARS_PER_SPIKE 20
#define SPIKE_FACTOR 3
#define FEWEST_BARS_WITH_SPIKE 8

static gint64
divide_up(gint64 value, gint64 divisor)
{
  return (value + divisor - 1) / divisor;
}

EmberBuckets
ember_buckets_of_length(const EmberProfile *profile, gint64 length)
{
  return (EmberBuckets){length, MAX(divide_up(profile->duration, length), 1)};
}

EmberBuckets
ember_buckets_choose(const EmberCallTree *tree, guint most)
{
  gint64 duration = MAX(tree->profile->duration, 1);
  gint64 length = divide_up(duration, most);
  gint64 interval = ember_sampling_get_resolution(tree);
  if (interval > 0 && interval <= duration / FEWEST_BUCKETS)
    length = interval * MAX(divide_up(length, interval), FEWEST_SAMPLES_PER_BUCKET);
  else if (interval > 0)
    length = MAX(length, divide_up(duration, FEWEST_BUCKETS));
  return ember_buckets_of_length(tree->profile, length);
}

EmberRange
ember_buckets_get_range(EmberBuckets buckets, guint bucket)
{
  return (EmberRange){TRUE, buckets.length * bucket, buckets.length * (bucket + 1)};
}

guint
ember_buckets_find(EmberBuckets buckets, gint64 time)
{
  return CLAMP(time / buckets.length, 0, (gint64)buckets.count - 1);
}

typedef struct {
  const EmberCallTree *tree;
  EmberActivity *activity;
  /* Per bucket, how many more samples fill it with their own duration than the bucket before.
   * That spares a long call of a trace a step for each bucket that it covers. */
  gint32 *filled;
} Accumulator;

static void
add_share(Accumulator *sums, gint64 *series, guint bucket, EmberSampleId sample, EmberRange part)
{
  const EmberProfile *profile = sums->tree->profile;
  EmberRange range = ember_buckets_get_range(sums->activity->buckets, bucket);
  series[bucket] +=
      ember_range_clip((EmberRange){TRUE, MAX(range.from, part.from), MIN(range.to, part.to)},
                       profile->sample_time[sample], profile->sample_duration[sample],
                       sums->tree->metric->values[sample]);
}

/* Adds the `part` of a sample that lasts. Returns how many steps it took. */
static guint
add_part(Accumulator *sums, gint64 *series, EmberSampleId sample, EmberRange part)
{
  guint first = ember_buckets_find(sums->activity->buckets, part.from);
  guint last = ember_buckets_find(sums->activity->buckets, part.to - 1);
  if (sums->tree->metric->values[sample] == sums->tree->profile->sample_duration[sample] &&
      last > first) {
    gint32 *filled = sums->filled + (series - sums->activity->weights);
    filled[first + 1]++;
    filled[last]--;
    add_share(sums, series, first, sample, part);
    add_share(sums, series, last, sample, part);
    return 1;
  }
  for (guint bucket = first; bucket <= last; bucket++)
    add_share(sums, series, bucket, sample, part);
  return last - first + 1;
}

static guint
add_sample(Accumulator *sums, guint series_index, EmberSampleId sample)
{
  const EmberCallTree *tree = sums->tree;
  const EmberProfile *profile = tree->profile;
  EmberBuckets buckets = sums->activity->buckets;
  gint64 *series = ember_activity_get_series(sums->activity, series_index);
  gint64 time = profile->sample_time[sample];
  gint64 duration =
      tree->metric->is_spread && profile->sample_duration ? profile->sample_duration[sample] : 0;

  guint first = ember_buckets_find(buckets, time), steps = 0;
  if (duration == 0 || time + duration <= buckets.length * (first + 1)) {
    gint64 value = tree->metric->values[sample];
    series[first] +=
        tree->windows ? ember_windows_clip(tree->windows, ember_profile_get_owner(profile, sample),
                                           (EmberRange){0}, time, duration, value)
                      : value;
    return 1;
  }
  for (EmberRange rest = {TRUE, time, time + duration}, part;
       ember_windows_next(tree->windows, ember_profile_get_owner(profile, sample), &rest, &part);)
    steps += add_part(sums, series, sample, part);
  return steps;
}

static void
settle(Accumulator *sums, gsize size)
{
  EmberActivity *activity = sums->activity;
  gint64 filling = 0;
  for (gsize i = 0; i < size; i++) {
    filling += sums->filled[i];
    activity->weights[i] += filling * activity->buckets.length;
    activity->peak = MAX(activity->peak, ABS(activity->weights[i]));
  }
}

/* A state weighs in each bucket at that bucket's moment. */
static void
weigh_history(const EmberCallTree *tree, EmberActivity *self, const guint8 *marks,
              gboolean per_thread)
{
  const EmberProfile *profile = tree->profile;
  const EmberHistory *history = tree->metric->history;
  const EmberBuckets buckets = self->buckets;
  g_autofree gint64 *moments = g_new0(gint64, buckets.count);

  for (guint i = 0; i < buckets.count; i++) {
    EmberRange range = ember_buckets_get_range(buckets, i);
    moments[i] = ember_history_find_moment(history, range.from, range.to);
  }
  /* Each bucket first gets how much more it holds than the one before. */
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    gint64 held = ember_history_get_held(history, i);
    EmberNodeId node = per_thread && (!tree->item_is_kept || tree->item_is_kept[i])
                           ? tree->shape->sample_node[i]
                           : ember_call_tree_find_end(tree, i);
    if (held == 0 || node == EMBER_NONE || (marks && !marks[node]))
      continue;

    gint64 *series = ember_activity_get_series(
        self, per_thread ? profile->threads[profile->sample_thread[i]].latest : 0);
    gint64 start = profile->sample_time[i], end = start + profile->sample_duration[i];
    guint first = ember_buckets_find(buckets, start), after = ember_buckets_find(buckets, end - 1);
    first += moments[first] < start;
    after += moments[after] < end;
    if (first < after)
      series[first] += held;
    if (first < after && after < buckets.count)
      series[after] -= held;
  }
  for (gsize i = 0; i < (gsize)self->n_series * buckets.count; i++) {
    self->weights[i] += i % buckets.count ? self->weights[i - 1] : 0;
    self->peak = MAX(self->peak, self->weights[i]);
  }
}

static EmberActivity *
weigh(const EmberCallTree *tree, EmberBuckets buckets, const guint8 *marks, const guint8 *idle,
      gboolean per_thread, GCancellable *cancellable)
{
  const EmberProfile *profile = tree->profile;
  g_autoptr(EmberActivity) self = g_new0(EmberActivity, 1);
  self->buckets = buckets;
  self->n_series = per_thread ? profile->n_threads : 1;
  gsize size = (gsize)self->n_series * buckets.count;
  self->weights = g_new0(gint64, size);
  if (tree->metric->history) {
    weigh_history(tree, self, marks, per_thread);
    return g_steal_pointer(&self);
  }
  g_autofree gint32 *filled = g_new0(gint32, size);
  Accumulator sums = {tree, self, filled};

  gboolean was_slow = FALSE;
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    if (ember_sampling_is_cancelled(was_slow ? 0 : i, cancellable))
      return NULL;
    EmberNodeId node = tree->shape->sample_node[i];
    guint steps = 0;
    if (per_thread && node != EMBER_NONE && (!tree->item_is_kept || tree->item_is_kept[i]))
      steps = add_sample(&sums, profile->threads[profile->sample_thread[i]].latest, i);
    else if (ember_sampling_keeps(tree, i) && (!marks || marks[node]) && !(idle && idle[i]))
      steps = add_sample(&sums, 0, i);
    was_slow = steps > 100;
  }
  settle(&sums, size);
  return g_steal_pointer(&self);
}

EmberActivity *
ember_activity_new(const EmberCallTree *tree, EmberBuckets buckets, const guint8 *marks,
                   GCancellable *cancellable)
{
  return ember_activity_new_busy(tree, buckets, marks, NULL, cancellable);
}

EmberActivity *
ember_activity_new_busy(const EmberCallTree *tree, EmberBuckets buckets, const guint8 *marks,
                        const guint8 *idle, GCancellable *cancellable)
{
  g_return_val_if_fail(ember_metric_has_times(tree->metric), NULL);
  return weigh(tree, buckets, marks, idle, FALSE, cancellable);
}

EmberActivity *
ember_activity_new_per_thread(const EmberCallTree *tree, EmberBuckets buckets,
                              GCancellable *cancellable)
{
  g_return_val_if_fail(ember_metric_has_times(tree->metric), NULL);
  return weigh(tree, buckets, NULL, NULL, TRUE, cancellable);
}

static int
compare_weights(gconstpointer a, gconstpointer b)
{
  const gint64 *first = a, *second = b;
  return (*first < *second) - (*first > *second);
}

gint64
ember_activity_find_ceiling(const EmberActivity *self)
{
  g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint i = 0; i < self->buckets.count; i++) {
    gint64 bar = ABS(self->weights[i]);
    if (bar > 0)
      g_array_append_val(bars, bar);
  }
  if (bars->len < FEWEST_BARS_WITH_SPIKE)
    return self->peak;
  g_array_sort(bars, compare_weights);
  gint64 usual = g_array_index(bars, gint64, MAX(bars->len / BARS_PER_SPIKE, 1));
  return self->peak > usual * SPIKE_FACTOR ? usual + (usual + 1) / 2 : self->peak;
}

void
ember_activity_free(EmberActivity *self)
{
  g_free(self->weights);
  g_free(self);
}

EmberActivity *
ember_activity_new_per_label(const EmberCallTree *tree, EmberBuckets buckets, EmberLabelId key,
                             const guint32 *series, guint n_series)
{
  const EmberProfile *profile = tree->profile;
  gsize size = (gsize)n_series * buckets.count;
  EmberActivity self = {buckets, n_series, .weights = g_new0(gint64, size)};
  g_autofree gint32 *filled = g_new0(gint32, size);
  g_autofree EmberLabelId *picked = ember_profile_pick_labels(profile, key);
  Accumulator sums = {tree, &self, filled};

  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberLabelId label = picked[ember_profile_get_labels(profile, i)];
    label = label ? label : picked[profile->threads[profile->sample_thread[i]].labels];
    if (series[label ? label : key] < n_series && ember_sampling_keeps(tree, i))
      add_sample(&sums, series[label ? label : key], i);
  }
  settle(&sums, size);
  return g_memdup2(&self, sizeof self);
}
