#include "model/profile/ember-recording.h"

#include <math.h>

guint
ember_profile_find_twin(const EmberProfile *self, guint metric, EmberUnit unit)
{
  const char *measure = self->metrics[metric].measure;

  for (guint i = 0; *measure && i < self->n_metrics; i++) {
    const EmberMetric *twin = &self->metrics[i];

    if ((ember_metric_counts_samples(twin) ? EMBER_UNIT_SAMPLES : twin->unit) == unit &&
        g_str_equal(twin->measure, measure) && twin->total > 0)
      return i;
  }
  return EMBER_NONE;
}

static double
get_total(const EmberMetric *metric)
{
  return (double)metric->total / pow(10, metric->decimals);
}

EmberRecording
ember_profile_describe_recording(const EmberProfile *self, guint index)
{
  const EmberMetric *metric = &self->metrics[index];
  guint samples = ember_profile_find_twin(self, index, EMBER_UNIT_SAMPLES);
  guint time = ember_profile_find_twin(self, index, EMBER_UNIT_NANOSECONDS);
  EmberRecording recording = {
      .lists_samples = metric->timing != EMBER_TIMING_NONE,
      .duration = metric->timing == EMBER_TIMING_TIMES ? self->duration : 0,
      .asked_duration = self->asked_duration,
      .n_runs = MAX(self->n_runs, 1),
  };

  if (self->sides)
    return self->sides[index == self->baseline_metric ? EMBER_BEFORE : EMBER_AFTER];
  if (samples != EMBER_NONE)
    recording.period = (double)metric->total / get_total(&self->metrics[samples]);
  if (samples == index && time != EMBER_NONE)
    recording.interval = get_total(&self->metrics[time]) / get_total(metric);
  recording.is_instrumented = samples == EMBER_NONE &&
                              (self->structure == EMBER_STRUCTURE_ESTIMATED || self->sample_calls ||
                               (self->n_spans > 0 && self->span_metric == index));
  return recording;
}

guint
ember_profile_count_baseline_runs(const EmberProfile *self)
{
  return self->sides ? self->sides[EMBER_AFTER].first_run : 0;
}
