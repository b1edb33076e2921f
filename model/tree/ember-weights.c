/* From samples to weights and counts per node and per thread. */
#include "model/base/ember-memory.h"
#include "model/profile/ember-history.h"
#include "model/tree/ember-call-tree-passes.h"

#define PREFETCH_DISTANCE 16

static inline gint64
clip(const EmberProfile *profile, const EmberMetric *metric, EmberRange range,
     const EmberWindows *windows, EmberSampleId sample, gint64 value)
{
  gint64 duration = 0;

  if (metric->history && range.is_set)
    return ember_history_weigh(metric->history, sample, range.from, range.to);
  if ((!range.is_set && !windows) || value == 0)
    return value;
  if (metric->is_spread && profile->sample_duration)
    duration = profile->sample_duration[sample];
  if (!windows)
    return ember_range_clip(range, profile->sample_time[sample], duration, value);
  return ember_windows_clip(windows, ember_profile_get_owner(profile, sample), range,
                            profile->sample_time[sample], duration, value);
}

gint64
ember_weigh_sample(const EmberProfile *profile, const EmberMetric *metric, EmberRange range,
                   const EmberWindows *windows, EmberSampleId sample)
{
  return clip(profile, metric, range, windows, sample, metric->values[sample]);
}

gint64
ember_call_tree_weigh_sample_in(const EmberCallTree *self, const EmberMetric *metric,
                                EmberSampleId sample)
{
  if (self->item_is_kept && !self->item_is_kept[sample])
    return 0;
  return clip(self->profile, metric, self->query->range, self->windows, sample,
              metric == self->metric ? metric->values[sample]
                                     : ember_metric_get_value(metric, sample));
}

gint64
ember_call_tree_weigh_sample(const EmberCallTree *self, EmberSampleId sample)
{
  return ember_call_tree_weigh_sample_in(self, self->metric, sample);
}

gint64
ember_call_tree_weigh_metric(const EmberCallTree *self, const EmberMetric *metric)
{
  EmberValues column = ember_profile_get_column(self->profile, metric);
  gint64 total = 0;

  if (!ember_query_has_filters(self->query))
    return metric->total;
  if ((self->query->range.is_set && !ember_metric_has_times(metric)) ||
      (self->windows && metric->timing != EMBER_TIMING_TIMES))
    return EMBER_UNKNOWN;
  /* Under a range, samples that have no value may weigh. */
  if (metric->history)
    column = (EmberValues){self->profile->n_samples,
                           (gint64 *)ember_profile_get_values(self->profile, metric)};
  for (guint32 i = 0; i < column.length; i++) {
    EmberSampleId sample = column.samples ? column.samples[i] : i;

    if (ember_call_tree_find_end(self, sample) != EMBER_NONE)
      total +=
          clip(self->profile, metric, self->query->range, self->windows, sample, column.values[i]);
  }
  return total;
}

static void
add_up(const EmberShape *shape, gint64 *weights)
{
  for (EmberNodeId node = shape->n_nodes - 1; node > 0; node--)
    weights[shape->parent[node]] += weights[node];
}

/* A moment of a state is a whole of its own, not a part of the peak. */
static gint64
weigh_whole(const EmberProfile *profile, const EmberMetric *metric, EmberRange range)
{
  gint64 whole = 0;

  if (!metric->history || !range.is_set)
    return metric->total;
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    whole += ember_history_weigh(metric->history, sample, range.from, range.to);
  return whole;
}

EmberWeights *
ember_weights_new(const EmberCallTree *tree, const EmberMetric *metric, EmberRange range,
                  const EmberWindows *windows)
{
  const EmberProfile *profile = tree->profile;
  const EmberShape *shape = tree->shape;
  EmberWeights *self = g_atomic_rc_box_new(EmberWeights);

  self->self = ember_new_large0(gint64, shape->n_nodes);
  self->total = self->magnitude = ember_new_large0(gint64, shape->n_nodes);
  self->whole = weigh_whole(profile, metric, range);

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    if (metric->values[sample] == 0 && !metric->history)
      continue;
    if (sample + PREFETCH_DISTANCE < profile->n_samples &&
        shape->sample_node[sample + PREFETCH_DISTANCE] != EMBER_NONE) {
      __builtin_prefetch(&self->self[shape->sample_node[sample + PREFETCH_DISTANCE]]);
      __builtin_prefetch(&self->total[shape->sample_node[sample + PREFETCH_DISTANCE]]);
    }

    EmberNodeId node = ember_call_tree_find_end(tree, sample);
    gint64 weight = node == EMBER_NONE
                        ? 0
                        : clip(profile, metric, range, windows, sample, metric->values[sample]);

    if (weight == 0)
      continue;
    if (!ember_profile_has_stacks(profile))
      self->total[node] = MAX(self->total[node], weight);
    else
      self->total[node] = self->self[node] += weight;
  }

  if (!ember_profile_has_stacks(profile)) {
    self->total[EMBER_ROOT] = metric->total;
    return self;
  }
  add_up(shape, self->total);
  if (metric->has_negatives) {
    self->magnitude = ember_new_large(gint64, shape->n_nodes);
    for (EmberNodeId node = 0; node < shape->n_nodes; node++)
      self->magnitude[node] = ABS(self->self[node]);
    add_up(shape, self->magnitude);
  }
  return self;
}

static void
clear_weights(gpointer data)
{
  EmberWeights *self = data;

  if (self->magnitude != self->total)
    g_free(self->magnitude);
  g_free(self->total);
  g_free(self->self);
}

void
ember_weights_unref(const EmberWeights *self)
{
  g_atomic_rc_box_release_full((gpointer)self, clear_weights);
}

static gint64 *
new_unknowns(const EmberShape *shape)
{
  gint64 *column = ember_new_large(gint64, shape->n_nodes);

  for (EmberNodeId node = 0; node < shape->n_nodes; node++)
    column[node] = EMBER_UNKNOWN;
  return column;
}

/* `end` counts samples, then spans. A call belongs to the range in which it starts. */
static void
add_calls(const EmberCallTree *tree, gint64 *calls, guint32 end, gint64 time, gint64 count)
{
  EmberNodeId node = ember_call_tree_find_end(tree, end);

  if (node != EMBER_NONE && !(tree->shape->is_folded && tree->shape->is_folded[end]))
    calls[node] = MAX(calls[node], 0) +
                  ember_windows_clip(tree->windows, ember_profile_get_owner(tree->profile, end),
                                     tree->query->range, time, 0, count);
}

gint64 *
ember_weights_count_calls(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  gboolean has_spans = profile->n_spans && tree->metric == &profile->metrics[profile->span_metric];
  gint64 *calls;

  if (tree->query->inverted || (!profile->sample_calls && !has_spans))
    return NULL;
  calls = new_unknowns(tree->shape);
  for (EmberSampleId i = 0; profile->sample_calls && i < profile->n_samples; i++)
    if (profile->sample_calls[i] != EMBER_UNKNOWN)
      add_calls(tree, calls, i, profile->sample_time ? profile->sample_time[i] : 0,
                profile->sample_calls[i]);
  for (guint32 i = 0; has_spans && i < profile->n_spans; i++)
    add_calls(tree, calls, profile->n_samples + i, profile->spans[i].start, 1);
  return calls;
}

gint64 *
ember_weights_add_stated_self(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  gint64 *stated;

  if (!profile->sample_stated_self || tree->metric != &profile->metrics[profile->default_metric] ||
      tree->query->range.is_set || tree->windows)
    return NULL;
  stated = new_unknowns(tree->shape);
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberNodeId node = ember_call_tree_find_end(tree, i);

    if (node == EMBER_NONE || profile->sample_stated_self[i] == EMBER_UNKNOWN ||
        (tree->shape->is_folded && tree->shape->is_folded[i]))
      continue;
    /* The node's other samples are as the file states them. */
    if (stated[node] == EMBER_UNKNOWN)
      stated[node] = tree->weights->self[node];
    stated[node] += profile->sample_stated_self[i] - tree->metric->values[i];
  }
  return stated;
}

gint64 *
ember_call_tree_weigh_threads(const EmberCallTree *self, const guint8 *marks)
{
  const EmberProfile *profile = self->profile;
  gint64 *weights = g_new0(gint64, profile->n_threads);

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    const EmberThread *thread = &profile->threads[profile->sample_thread[sample]];
    EmberNodeId node = self->shape->sample_node[sample];

    if (node == EMBER_NONE || (marks && !marks[node]))
      continue;
    gint64 weight = ember_call_tree_weigh_sample(self, sample);
    if (ember_profile_has_stacks(profile))
      weights[thread->latest] += weight;
    else if (ember_thread_is_real(thread))
      weights[thread->latest] = MAX(weights[thread->latest], weight);
  }
  return weights;
}
