#include "model/combine/ember-snapshot.h"

#include "model/combine/ember-profile-copy.h"

#define DUP_COLUMN(column, length) g_memdup2(column, (gsize)(length) * sizeof(column)[0])

struct _EmberSnapshot {
  EmberProfile columns; /* no object: only what the copier reads */
  EmberProfile *source; /* held for its strings, which never move */
  guint64 most_depth;
};

static EmberMetric
copy_metric(const EmberProfile *from, const EmberMetric *metric)
{
  EmberMetric copy = {metric->name, metric->measure, metric->unit, metric->label, metric->decimals};

  if (metric->sparse_samples) {
    copy.sparse_samples = g_array_copy(metric->sparse_samples);
    copy.sparse_values = g_array_copy(metric->sparse_values);
  } else {
    copy.values = DUP_COLUMN(metric->values, from->n_samples);
  }
  return copy;
}

EmberSnapshot *
ember_snapshot_new(EmberProfileBuilder *builder)
{
  EmberProfile *from = builder->profile;
  EmberSnapshot *self;

  /* A part of a call graph or of a list of frames is no part of what they become. */
  if (!from || builder->error || from->n_samples == 0 || from->structure != EMBER_STRUCTURE_EXACT)
    return NULL;
  self = g_new(EmberSnapshot, 1);
  self->source = g_object_ref(from);
  self->most_depth = builder->limits.most[EMBER_LIMIT_DEPTH];
  self->columns = (EmberProfile){
      .format = from->format,
      .timing = from->sample_time ? EMBER_TIMING_ORDER : from->timing,
      .default_grouping = from->default_grouping,
      .has_perf_events = from->has_perf_events,
      .n_metrics = from->n_metrics,
      .metrics = g_new(EmberMetric, from->n_metrics),
      .default_metric = from->default_metric,
      .baseline_metric = from->baseline_metric,
      .n_functions = from->n_functions,
      .functions = DUP_COLUMN(from->functions, from->n_functions),
      .n_frames = from->n_frames,
      .frames = g_new(EmberFrame, from->n_frames),
      .n_stacks = from->n_stacks,
      .stack_parent = DUP_COLUMN(from->stack_parent, from->n_stacks),
      .stack_frame = DUP_COLUMN(from->stack_frame, from->n_stacks),
      .n_threads = from->n_threads,
      .threads = DUP_COLUMN(from->threads, from->n_threads),
      .n_samples = from->n_samples,
      .sample_stack = DUP_COLUMN(from->sample_stack, from->n_samples),
      .sample_thread = DUP_COLUMN(from->sample_thread, from->n_samples),
  };
  for (guint i = 0; i < from->n_metrics; i++)
    self->columns.metrics[i] = copy_metric(from, &from->metrics[i]);
  for (EmberFrameId id = 0; id < from->n_frames; id++)
    self->columns.frames[id] =
        (EmberFrame){.function = from->frames[id].function, .kind = from->frames[id].kind};
  return self;
}

void
ember_snapshot_free(EmberSnapshot *self)
{
  EmberProfile *columns = &self->columns;

  for (guint i = 0; i < columns->n_metrics; i++) {
    g_free(columns->metrics[i].values);
    g_clear_pointer(&columns->metrics[i].sparse_samples, g_array_unref);
    g_clear_pointer(&columns->metrics[i].sparse_values, g_array_unref);
  }
  g_free(columns->metrics);
  g_free(columns->functions);
  g_free(columns->frames);
  g_free(columns->stack_parent);
  g_free(columns->stack_frame);
  g_free(columns->threads);
  g_free(columns->sample_stack);
  g_free(columns->sample_thread);
  g_object_unref(self->source);
  g_free(self);
}

EmberProfile *
ember_snapshot_to_profile(const EmberSnapshot *self)
{
  const EmberProfile *from = &self->columns;
  g_autoptr(EmberProfileBuilder) builder = ember_copy_builder_new();
  g_autofree guint *metrics = ember_copy_metrics(builder, from);
  g_autofree EmberFunctionId *functions = ember_copy_functions(builder, from);
  g_autofree EmberThreadId *threads = ember_copy_threads(builder, from, NULL);

  builder->limits.most[EMBER_LIMIT_DEPTH] = self->most_depth;
  ember_profile_builder_set_format(builder, from->format);
  ember_profile_builder_set_grouping(builder, from->default_grouping);
  ember_profile_builder_set_default_metric(builder, from->default_metric);
  if (from->baseline_metric != EMBER_NONE)
    ember_profile_builder_set_baseline_metric(builder, from->baseline_metric);
  if (from->has_perf_events)
    ember_profile_builder_set_perf_events(builder);
  if (from->timing != EMBER_TIMING_NONE)
    ember_profile_builder_set_ordered(builder);
  ember_copy_contents(&(EmberCopy){builder, from, functions, threads, metrics});
  return ember_profile_builder_finish(builder, NULL);
}
