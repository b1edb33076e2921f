#include "model/combine/ember-profile-copy.h"

#include "model/profile/ember-saved.h"

#include <glib/gi18n.h>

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

static EmberFrameId
copy_frame(const EmberCopy *self, const EmberFrame *frame)
{
  EmberFrame copied = {self->functions[frame->function], frame->line, frame->kind};

  if (frame->file)
    copied.file = ember_profile_builder_file(self->to, copied.function,
                                             ember_text(self->from->files[frame->file]));
  if (!frame->address)
    return ember_profile_builder_add_frame(self->to, copied);

  const EmberAddress *address = &self->from->addresses[frame->address];
  const EmberMapping *mapping = &self->from->mappings[address->mapping];
  guint32 copy = ember_profile_builder_mapping(self->to, ember_text(mapping->path),
                                               ember_text(mapping->build_id), mapping->start,
                                               mapping->end, mapping->offset);
  ember_profile_builder_set_gap(self->to, copy, mapping->gap);
  if (mapping->counts_from_base)
    ember_profile_builder_count_from_base(self->to, copy);
  copied.address = ember_profile_builder_address(self->to, copy, address->address);
  return ember_profile_builder_add_frame(self->to, copied);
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
map_thread(const EmberCopy *self, EmberThreadId thread)
{
  return thread == EMBER_NONE || !self->threads ? EMBER_NONE : self->threads[thread];
}

/* Leaves out those that finishing makes anew from the threads. */
static EmberLabelId *
copy_labels(const EmberCopy *self)
{
  const EmberLabel *labels = self->from->labels;
  EmberLabelId *map = g_new0(EmberLabelId, self->from->n_labels);

  for (EmberLabelId id = 1; id < self->from->n_labels; id++)
    if (!labels[labels[id].key].is_of_threads ||
        (self->joins_threads && !g_str_equal(labels[id].name, EMBER_KEY_THREAD)))
      map[id] = ember_profile_builder_label_in(self->to, ember_text(labels[id].name),
                                               ember_text(labels[id].value), labels[id].unit);
  return map;
}

static EmberLabelSetId
add_labels(const EmberCopy *self, const EmberLabelId *map, EmberLabelSetId copy,
           EmberLabelSetId set)
{
  for (; set != 0; set = self->from->label_set_parent[set])
    copy =
        ember_profile_builder_extend_labels(self->to, copy, map[self->from->label_set_label[set]]);
  return copy;
}

static EmberLabelSetId
copy_label_set(const EmberCopy *self, const EmberLabelId *map, guint32 item)
{
  const EmberThread *thread = &self->from->threads[ember_profile_get_thread(self->from, item)];

  return add_labels(self, map, add_labels(self, map, 0, self->joins_threads ? thread->labels : 0),
                    ember_profile_get_labels(self->from, item));
}

void
ember_copy_time_unit(EmberProfileBuilder *to, EmberProfile *const *parts, guint n_parts)
{
  for (guint i = 1; i < n_parts; i++)
    if (parts[i]->time_unit != parts[0]->time_unit) {
      ember_profile_builder_warn(to, 0,
                                 _("The files count time in different units. Markers and counters "
                                   "that are placed by instructions or bytes are left out."));
      return;
    }
  ember_profile_builder_set_time_unit(to, parts[0]->time_unit);
}

static gboolean
keeps_times(const EmberCopy *self)
{
  return self->from->time_unit == self->to->profile->time_unit;
}

static EmberSampleId
copy_sample(const EmberCopy *self, EmberSampleId sample, EmberStackId stack,
            const EmberLabelId *labels)
{
  const EmberProfile *from = self->from;
  EmberSampleId copy =
      ember_profile_builder_sample(self->to, stack, map_thread(self, from->sample_thread[sample]));

  if (from->sample_labels || self->joins_threads)
    ember_profile_builder_set_labels(self->to, copy, copy_label_set(self, labels, sample));
  if (self->first_owner)
    ember_profile_builder_set_owner(self->to, copy,
                                    self->first_owner + ember_profile_get_owner(from, sample));
  if (from->sample_time && keeps_times(self))
    ember_profile_builder_set_time(self->to, copy, from->sample_time[sample],
                                   from->sample_duration ? from->sample_duration[sample] : 0);
  if (from->sample_calls && !self->place)
    ember_profile_builder_set_calls(self->to, copy, from->sample_calls[sample]);
  if (from->sample_stated_self && !self->place)
    ember_profile_builder_set_stated_self(self->to, copy, from->sample_stated_self[sample]);
  return copy;
}

static void
copy_values(const EmberCopy *self, guint index, const EmberSampleId *samples)
{
  const EmberMetric *metric = &self->from->metrics[index];
  EmberValues column = ember_profile_get_column(self->from, metric);

  g_array_index(self->to->metric_states, EmberMetricState, self->metrics[index]).lacks_times |=
      metric->timing != EMBER_TIMING_TIMES || !keeps_times(self);
  for (guint32 i = 0; i < column.length; i++) {
    EmberSampleId copy = samples[column.samples ? column.samples[i] : i];

    if (column.values[i] != 0 && copy != EMBER_NONE)
      ember_profile_builder_add_decimal(self->to, copy, self->metrics[index],
                                        (EmberDecimal){column.values[i], metric->decimals});
  }
}

/* Those of one run, while that is the builder's last. */
static void
copy_markers_and_counters(const EmberCopy *self, guint run)
{
  const EmberProfile *from = self->from;
  EmberProfile *to = self->to->profile;

  for (guint32 i = 0; i < from->n_markers; i++) {
    const EmberMarker *marker = &from->markers[i];

    if (marker->run != run)
      continue;
    ember_profile_builder_marker(self->to, ember_text(marker->name), ember_text(marker->detail),
                                 map_thread(self, marker->thread), marker->start,
                                 marker->end - marker->start);
    if (self->first_owner && marker->owner != EMBER_NONE && !self->to->error)
      to->markers[to->n_markers - 1].owner = self->first_owner + marker->owner;
  }
  for (guint32 i = 0; i < from->n_counters; i++) {
    const EmberCounter *counter = &from->counters[i];

    if (counter->run != run)
      continue;
    guint32 copy = ember_profile_builder_counter(self->to, ember_text(counter->name),
                                                 ember_text(counter->unit));
    for (guint k = 0; k < counter->points->len; k++) {
      const EmberCounterPoint *point = &g_array_index(counter->points, EmberCounterPoint, k);

      ember_profile_builder_add_point(self->to, copy, point->time, point->value);
    }
  }
}

static void
copy_calls(const EmberCopy *self, const EmberStackId *stacks, const EmberLabelId *labels)
{
  const EmberProfile *from = self->from;

  for (guint32 i = 0; i < from->n_spans && self->metrics[from->span_metric] != EMBER_NONE; i++) {
    EmberSpan span = from->spans[i];

    span.stack = stacks[span.stack];
    span.thread = map_thread(self, span.thread);
    guint32 copy = ember_profile_builder_span(self->to, self->metrics[from->span_metric], span);
    ember_profile_builder_set_span_labels(self->to, copy,
                                          copy_label_set(self, labels, from->n_samples + i));
  }
  ember_copy_exact_figures(self->to, from, self->functions, self->metrics);
  for (EmberFunctionId id = 1; from->exact_calls && id < from->n_functions; id++)
    if (!from->functions[id].is_row)
      ember_profile_builder_add_exact_calls(self->to, self->functions[id], from->exact_calls[id]);
}

void
ember_copy_contents(EmberCopy *self)
{
  const EmberProfile *from = self->from;
  g_autofree EmberLabelId *labels = copy_labels(self);
  g_autofree EmberSampleId *samples = g_new0(EmberSampleId, from->n_samples);

  self->to->is_copy = TRUE;
  self->frames = g_new0(EmberFrameId, from->n_frames);
  for (EmberFrameId id = 1; id < from->n_frames; id++)
    self->frames[id] = copy_frame(self, &from->frames[id]);
  g_autofree EmberStackId *stacks = self->place ? NULL : copy_stacks(self->to, from, self->frames);

  for (guint run = 0, i = 0; run < MAX(from->n_runs, 1); run++) {
    if (run > 0)
      ember_copy_begin_run(self->to);
    for (EmberSampleId end = ember_profile_get_run_end(from, run); i < end; i++) {
      EmberStackId stack = self->place ? self->place(self, i) : stacks[from->sample_stack[i]];

      samples[i] = stack == EMBER_NONE ? EMBER_NONE : copy_sample(self, i, stack, labels);
    }
    if (keeps_times(self))
      copy_markers_and_counters(self, run);
  }
  for (guint i = 0; i < from->n_metrics; i++)
    if (self->metrics[i] != EMBER_NONE)
      copy_values(self, i, samples);
  if (stacks)
    copy_calls(self, stacks, labels);
  g_clear_pointer(&self->frames, g_free);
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

void
ember_copy_note_unused_view(EmberProfileBuilder *to, const EmberProfile *from, const char *name)
{
  g_autofree char *note = ember_profile_dup_unused_remark(from, name);

  if (note)
    ember_profile_builder_note(to, note);
}
