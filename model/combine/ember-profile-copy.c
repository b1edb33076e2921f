#include "model/combine/ember-profile-copy.h"

EmberProfileBuilder *
ember_copy_builder_new(void)
{
  EmberLimits limits;

  for (EmberLimit limit = 0; limit < EMBER_N_LIMITS; limit++)
    limits.most[limit] = G_MAXUINT64;
  return ember_profile_builder_new(&limits);
}

EmberFunctionId
ember_copy_function(EmberProfileBuilder *to, const EmberFunction *function)
{
  EmberFunctionInfo info = {
      .symbol = ember_text(function->symbol),
      .module = ember_text(function->module),
      .file = ember_text(function->file),
      .line = function->line,
      .kind = function->kind,
      .name = ember_text(function->name == function->symbol ? NULL : function->name),
  };

  if (function->is_row)
    return ember_profile_builder_row(to, function->name, function->module, function->kind);
  return ember_profile_builder_function(to, &info);
}

EmberFunctionId *
ember_copy_functions(EmberProfileBuilder *to, const EmberProfile *from)
{
  EmberFunctionId *map = g_new0(EmberFunctionId, from->n_functions);

  for (EmberFunctionId id = 1; id < from->n_functions; id++)
    if (!from->functions[id].is_row)
      map[id] = ember_copy_function(to, &from->functions[id]);
  return map;
}

EmberFrameId *
ember_copy_frames(EmberProfileBuilder *to, const EmberProfile *from,
                  const EmberFunctionId *functions)
{
  EmberFrameId *map = g_new0(EmberFrameId, from->n_frames);

  for (EmberFrameId id = 1; id < from->n_frames; id++) {
    const EmberFrame *frame = &from->frames[id];

    map[id] = ember_profile_builder_frame(to, functions[frame->function], frame->line, frame->kind);
  }
  return map;
}

static EmberStackId *
copy_stacks(EmberProfileBuilder *to, const EmberProfile *from, const EmberFrameId *frames)
{
  EmberStackId *map = g_new(EmberStackId, from->n_stacks);

  map[EMBER_ROOT] = EMBER_ROOT;
  for (EmberStackId id = 1; id < from->n_stacks; id++)
    map[id] =
        ember_profile_builder_stack(to, map[from->stack_parent[id]], frames[from->stack_frame[id]]);
  return map;
}

EmberThreadId *
ember_copy_threads(EmberProfileBuilder *to, const EmberProfile *from, const char *source)
{
  EmberThreadId *map = g_new(EmberThreadId, from->n_threads + 1);

  for (EmberThreadId id = 0; id < from->n_threads; id++) {
    const EmberThread *thread = &from->threads[id];

    map[id] = ember_profile_builder_thread_from(to, source ? source : thread->source,
                                                ember_text(thread->name), thread->pid, thread->tid);
    ember_profile_builder_set_thread_origin(to, map[id], thread->origin);
    if (*thread->process)
      ember_profile_builder_name_process(to, map[id], ember_text(thread->process));
  }
  return map;
}

guint
ember_copy_metric(EmberProfileBuilder *to, const EmberMetric *metric, const char *name)
{
  guint copy = ember_profile_builder_metric(to, name, metric->unit, metric->label);

  ember_profile_builder_set_measure(to, copy, metric->measure);
  if (metric->is_spread)
    ember_profile_builder_set_spread(to, copy);
  return copy;
}

guint *
ember_copy_metrics(EmberProfileBuilder *to, const EmberProfile *from)
{
  guint *map = g_new(guint, from->n_metrics + 1);

  for (guint i = 0; i < from->n_metrics; i++)
    map[i] = ember_copy_metric(to, &from->metrics[i], from->metrics[i].name);
  return map;
}

EmberSampleId
ember_copy_sample(EmberProfileBuilder *to, const EmberProfile *from, EmberSampleId sample,
                  EmberStackId stack, EmberThreadId thread, const guint *metrics)
{
  EmberSampleId copy = ember_profile_builder_sample(to, stack, thread);

  for (guint i = 0; i < from->n_metrics; i++) {
    EmberDecimal value = {from->metrics[i].values[sample], from->metrics[i].decimals};

    if (value.digits && metrics[i] != EMBER_NONE)
      ember_profile_builder_add_decimal(to, copy, metrics[i], value);
  }
  if (from->sample_time && from->sample_time[sample] != EMBER_UNKNOWN)
    ember_profile_builder_set_time(to, copy, from->sample_time[sample],
                                   from->sample_duration ? from->sample_duration[sample] : 0);
  return copy;
}

void
ember_copy_exact_figures(EmberProfileBuilder *to, const EmberProfile *from,
                         const EmberFunctionId *functions, const guint *metrics)
{
  for (guint i = 0; i < from->n_metrics; i++) {
    const EmberMetric *metric = &from->metrics[i];

    if (!metric->exact_total || metrics[i] == EMBER_NONE)
      continue;
    for (EmberFunctionId id = 1; id < from->n_functions; id++)
      if (!from->functions[id].is_row)
        ember_profile_builder_add_exact(to, functions[id], metrics[i], metric->exact_self[id],
                                        metric->exact_total[id]);
  }
}

static EmberThreadId
map_thread(const EmberThreadId *threads, EmberThreadId thread)
{
  return thread == EMBER_NONE ? EMBER_NONE : threads[thread];
}

void
ember_copy_contents(EmberProfileBuilder *to, const EmberProfile *from,
                    const EmberFunctionId *functions, const EmberThreadId *threads,
                    const guint *metrics)
{
  g_autofree EmberFrameId *frames = ember_copy_frames(to, from, functions);
  g_autofree EmberStackId *stacks = copy_stacks(to, from, frames);

  for (EmberSampleId i = 0; i < from->n_samples; i++) {
    EmberSampleId copy = ember_copy_sample(to, from, i, stacks[from->sample_stack[i]],
                                           map_thread(threads, from->sample_thread[i]), metrics);

    if (from->sample_calls)
      ember_profile_builder_set_calls(to, copy, from->sample_calls[i]);
    if (from->sample_stated_self)
      ember_profile_builder_set_stated_self(to, copy, from->sample_stated_self[i]);
  }
  for (guint32 i = 0; i < from->n_spans && metrics[from->span_metric] != EMBER_NONE; i++) {
    EmberSpan span = from->spans[i];

    span.stack = stacks[span.stack];
    span.thread = map_thread(threads, span.thread);
    ember_profile_builder_span(to, metrics[from->span_metric], span);
  }

  ember_copy_exact_figures(to, from, functions, metrics);
  for (EmberFunctionId id = 1; from->exact_calls && id < from->n_functions; id++)
    if (!from->functions[id].is_row)
      ember_profile_builder_add_exact_calls(to, functions[id], from->exact_calls[id]);
}

void
ember_copy_begin_run(EmberProfileBuilder *to)
{
  EmberProfile *profile = to->profile;

  profile->run_starts = g_renew(EmberSampleId, profile->run_starts, profile->n_runs + 1);
  profile->run_starts[profile->n_runs++] = profile->n_samples;
}

static void
copy_notes(EmberProfileBuilder *to, const EmberProfile *from)
{
  for (guint i = 0; i < from->notes->len; i++)
    ember_profile_builder_note(to, from->notes->pdata[i]);
}

void
ember_copy_remarks(EmberProfileBuilder *to, const EmberProfile *from, const char *source)
{
  copy_notes(to, from);
  if (from->is_cut_short)
    ember_profile_builder_set_cut_short(to);
  for (guint i = 0; i < from->warnings->len; i++) {
    const EmberWarning *warning = &g_array_index(from->warnings, EmberWarning, i);

    ember_profile_builder_warn(to, warning->line, "%s%s%s", source ? source : "",
                               source ? ": " : "", warning->message);
  }
}
