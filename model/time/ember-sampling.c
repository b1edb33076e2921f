/* What the pictures of time share: which samples they show, and how often those were taken. */
#include "model/time/ember-sampling.h"

#include <string.h>

#define MOST_PROBES 20000

typedef struct {
  EmberThreadId thread;
  gint64 time;
} Probe;

gboolean
ember_sampling_agrees(const EmberCallTree *a, const EmberCallTree *b)
{
  gsize n_items = (gsize)a->profile->n_samples + a->profile->n_spans;

  return a->profile == b->profile && a->metric == b->metric && a->shape == b->shape &&
         a->windows == b->windows &&
         (a->item_is_kept && b->item_is_kept
              ? memcmp(a->item_is_kept, b->item_is_kept, n_items) == 0
              : a->item_is_kept == b->item_is_kept) &&
         memcmp(a->thread_is_kept, b->thread_is_kept, a->profile->n_threads) == 0;
}

EmberThreadId *
ember_sampling_list_lanes(const EmberProfile *profile)
{
  EmberThreadId *lanes = g_new(EmberThreadId, profile->n_threads);
  EmberThreadId common = EMBER_NONE;
  for (EmberThreadId i = 0; i < profile->n_threads; i++) {
    gboolean is_real = ember_thread_is_real(&profile->threads[i]);
    common = is_real ? common : MIN(common, i);
    lanes[i] = is_real ? profile->threads[i].latest : common;
  }
  return lanes;
}

gboolean
ember_sampling_has_durations(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  for (EmberSampleId i = 0; profile->sample_duration && i < profile->n_samples; i++) {
    if (tree->metric->values[i] != 0 && profile->sample_duration[i] > 0)
      return TRUE;
  }
  return FALSE;
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
  const gint64 *first = a;
  const gint64 *second = b;
  return (*first > *second) - (*first < *second);
}

static int
compare_probes(gconstpointer a, gconstpointer b)
{
  const Probe *first = a;
  const Probe *second = b;
  if (first->thread != second->thread)
    return first->thread < second->thread ? -1 : 1;
  return compare_times(&first->time, &second->time);
}

/* The time that every sample stands for, where a metric says so as perf's clocks do; else 0. */
static gint64
find_stated_period(const EmberProfile *profile, const gint64 *values)
{
  for (guint i = 0; i < profile->n_metrics; i++) {
    gint64 period = 0;
    gboolean is_period = profile->metrics[i].unit == EMBER_UNIT_NANOSECONDS;
    for (EmberSampleId k = 0; is_period && k < MIN(profile->n_samples, MOST_PROBES); k++) {
      if (values[k] == 0)
        continue;
      gint64 value = ember_metric_get_value(&profile->metrics[i], k);
      period = period ? period : value;
      is_period = value > 0 && value == period;
    }
    if (is_period && period > 0)
      return period;
  }
  return 0;
}

gint64
ember_sampling_get_interval(const EmberCallTree *tree)
{
  return ember_sampling_get_metric_interval(tree->profile, tree->metric);
}

gint64
ember_sampling_get_metric_interval(const EmberProfile *profile, const EmberMetric *metric)
{
  const gint64 *values = ember_profile_get_values(profile, metric);
  g_autofree EmberThreadId *lanes = ember_sampling_list_lanes(profile);
  g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(Probe));
  for (EmberSampleId i = 0; i < profile->n_samples && probes->len < MOST_PROBES; i++) {
    Probe probe = {lanes[profile->sample_thread[i]], profile->sample_time[i]};
    if (values[i] != 0)
      g_array_append_val(probes, probe);
  }
  g_array_sort(probes, compare_probes);

  g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (guint i = 1; i < probes->len; i++) {
    const Probe *probe = &g_array_index(probes, Probe, i);
    gint64 gap = probe->time - probe[-1].time;
    if (probe->thread == probe[-1].thread && gap > 0)
      g_array_append_val(gaps, gap);
  }
  g_array_sort(gaps, compare_times);

  /* Idle stretches lengthen many gaps, and a profiler finding its rate shortens a few. */
  gint64 usual = gaps->len ? g_array_index(gaps, gint64, gaps->len / 4) : 0;
  /* A thread that mostly sleeps may never have two samples in a row. */
  gint64 stated = find_stated_period(profile, values);
  return stated > 0 && stated < usual ? stated : usual;
}

gint64
ember_sampling_get_resolution(const EmberCallTree *tree)
{
  if (tree->metric->history || (tree->metric->is_spread && ember_sampling_has_durations(tree)))
    return 0;
  return ember_sampling_get_interval(tree);
}
