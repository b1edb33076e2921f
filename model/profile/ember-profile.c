#include "model/profile/ember-profile.h"

#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/base/ember-text.h"
#include "model/profile/ember-history.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(EmberProfile, ember_profile, G_TYPE_OBJECT)

static void
ember_profile_finalize(GObject *object)
{
  EmberProfile *self = EMBER_PROFILE(object);

  for (guint i = 0; i < self->n_metrics; i++) {
    g_free(self->metrics[i].values);
    g_clear_pointer(&self->metrics[i].sparse_samples, g_array_unref);
    g_clear_pointer(&self->metrics[i].sparse_values, g_array_unref);
    g_free(self->metrics[i].exact_self);
    g_free(self->metrics[i].exact_total);
    g_clear_pointer(&self->metrics[i].history, ember_history_free);
  }
  g_free(self->metrics);
  for (guint32 i = 0; i < self->n_counters; i++)
    g_array_unref(self->counters[i].points);
  g_free(self->counters);
  g_free(self->markers);
  g_free(self->mappings);
  g_free(self->addresses);
  g_free(self->labels);
  g_free(self->label_set_parent);
  g_free(self->label_set_label);
  g_free(self->sample_labels);
  g_free(self->sample_owner);
  g_free(self->span_labels);
  g_free(self->functions);
  g_free(self->exact_calls);
  g_free(self->frames);
  g_free(self->files);
  g_free(self->stack_parent);
  g_free(self->stack_frame);
  g_free(self->threads);
  g_free(self->sample_stack);
  g_free(self->sample_thread);
  g_free(self->sample_time);
  g_free(self->sample_duration);
  g_free(self->sample_calls);
  g_free(self->sample_stated_self);
  g_free(self->spans);
  g_free(self->origins);
  g_free(self->run_starts);
  g_free(self->sides);
  g_array_unref(self->warnings);
  g_ptr_array_unref(self->notes);
  g_string_chunk_free(self->strings);

  G_OBJECT_CLASS(ember_profile_parent_class)->finalize(object);
}

static void
ember_profile_class_init(EmberProfileClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_profile_finalize;
}

static void
ember_profile_init(EmberProfile *self)
{
  self->format = "";
  self->title = "";
  self->baseline_metric = EMBER_NONE;
  self->span_metric = EMBER_NONE;
  self->warnings = g_array_new(FALSE, FALSE, sizeof(EmberWarning));
  self->notes = g_ptr_array_new();
  self->strings = g_string_chunk_new(1 << 16);
}

void
ember_profile_add_remark(EmberProfile *self, const char *text, gboolean is_warning)
{
  char *kept = g_string_chunk_insert(self->strings, text);

  if (is_warning)
    g_array_append_val(self->warnings, ((EmberWarning){.message = kept}));
  else
    g_ptr_array_add(self->notes, kept);
}

guint
ember_profile_find_metric(const EmberProfile *self, const char *name)
{
  for (guint i = 0; i < self->n_metrics; i++)
    if (g_str_equal(self->metrics[i].name, name))
      return i;
  return EMBER_NONE;
}

EmberValues
ember_profile_get_column(const EmberProfile *self, const EmberMetric *metric)
{
  if (!metric->sparse_samples)
    return (EmberValues){self->n_samples, metric->values};
  return (EmberValues){metric->sparse_samples->len, (gpointer)metric->sparse_values->data,
                       (gpointer)metric->sparse_samples->data};
}

static int
compare_samples(gconstpointer a, gconstpointer b)
{
  const EmberSampleId *x = a, *y = b;

  return (*x > *y) - (*x < *y);
}

gint64
ember_metric_get_value(const EmberMetric *metric, EmberSampleId sample)
{
  guint at;

  if (!metric->sparse_samples)
    return metric->values[sample];
  return g_array_binary_search(metric->sparse_samples, &sample, compare_samples, &at)
             ? g_array_index(metric->sparse_values, gint64, at)
             : 0;
}

const gint64 *
ember_profile_get_values(const EmberProfile *self, const EmberMetric *metric)
{
  G_LOCK_DEFINE_STATIC(values);

  G_LOCK(values);
  if (!metric->values) {
    EmberValues column = ember_profile_get_column(self, metric);
    gint64 *values = ember_alloc_sparse0((gsize)self->n_samples + 1, sizeof(gint64));

    for (guint32 i = 0; column.samples && i < column.length; i++)
      values[column.samples[i]] = column.values[i];
    ((EmberMetric *)metric)->values = values;
  }
  G_UNLOCK(values);
  return metric->values;
}

EmberLabelId
ember_profile_find_key(const EmberProfile *self, const char *name, GError **error)
{
  g_autoptr(GString) names = g_string_new(NULL);

  for (EmberLabelId id = 1; id < self->n_labels; id++) {
    if (self->labels[id].key != id)
      continue;
    if (g_str_equal(self->labels[id].name, name))
      return id;
    g_string_append(g_string_append(names, names->len ? ", " : ""), self->labels[id].name);
  }
  if (names->len)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                /* Translators: the second %s is a list of names. */
                _("The profile has no label “%s”. It has: %s."), name, names->str);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                _("The profile has no label “%s”, nor any other."), name);
  return 0;
}

EmberLabelId *
ember_profile_pick_labels(const EmberProfile *self, EmberLabelId key)
{
  EmberLabelId *picked = g_new0(EmberLabelId, self->n_label_sets);

  for (EmberLabelSetId set = 1; set < self->n_label_sets; set++) {
    EmberLabelId label = self->label_set_label[set];

    picked[set] = self->labels[label].key == key ? label : picked[self->label_set_parent[set]];
  }
  return picked;
}

gboolean
ember_thread_is_real(const EmberThread *thread)
{
  return thread->origin == EMBER_THREAD_RECORDED || thread->origin == EMBER_THREAD_FRAME;
}

gboolean
ember_profile_has_threads(const EmberProfile *self)
{
  for (EmberThreadId i = 0; i < self->n_threads; i++)
    if (ember_thread_is_real(&self->threads[i]))
      return TRUE;
  return FALSE;
}

EmberSampleId
ember_profile_get_run_end(const EmberProfile *self, guint run)
{
  return run + 1 < self->n_runs ? self->run_starts[run + 1] : self->n_samples;
}

static const char *
find_fault_in_tables(const EmberProfile *self)
{
  if (self->default_metric >= self->n_metrics)
    return "the default metric does not exist";
  for (EmberFunctionId i = 0; i < self->n_functions; i++) {
    const EmberFunction *function = &self->functions[i];

    if (!ember_text_is_clean(ember_text(function->name)))
      return "a name is not sanitized";
    if (function->module_row >= self->n_functions || function->package_row >= self->n_functions)
      return "a function's row does not exist";
  }
  for (EmberFrameId i = 0; i < self->n_frames; i++)
    if (self->frames[i].function >= self->n_functions || self->frames[i].kind >= EMBER_N_KINDS)
      return "a frame's function or kind does not exist";
  for (EmberFrameId i = 0; i < self->n_frames; i++)
    if (self->frames[i].file && self->frames[i].file >= self->n_files)
      return "a frame's file does not exist";
  for (EmberStackId i = 1; i < self->n_stacks; i++)
    if (self->stack_parent[i] >= i || self->stack_frame[i] >= self->n_frames)
      return "a stack precedes its parent or has no frame";
  for (EmberLabelSetId i = 1; i < self->n_label_sets; i++)
    if (self->label_set_parent[i] >= i || self->label_set_label[i] >= self->n_labels)
      return "a label set precedes its parent or has no label";
  for (guint32 i = 0; i < self->n_markers; i++)
    if (self->markers[i].end < self->markers[i].start ||
        (self->markers[i].thread != EMBER_NONE && self->markers[i].thread >= self->n_threads))
      return "a marker ends before it starts, or its thread does not exist";
  return NULL;
}

static const char *
find_fault_in_samples(const EmberProfile *self)
{
  for (EmberSampleId i = 0; i < self->n_samples; i++) {
    gint64 duration = self->sample_duration ? self->sample_duration[i] : 0;

    if (self->sample_stack[i] >= self->n_stacks || self->sample_thread[i] >= self->n_threads)
      return "a sample's stack or thread does not exist";
    if (self->sample_time &&
        (self->sample_time[i] < 0 || self->sample_time[i] + MAX(duration, 1) > self->duration))
      return "a sample lies outside the profile's duration";
  }
  for (guint m = 0; m < self->n_metrics && ember_profile_has_stacks(self); m++) {
    EmberValues column = ember_profile_get_column(self, &self->metrics[m]);
    gint64 total = 0;

    for (guint32 i = 0; i < column.length; i++)
      total += column.values[i];
    if (total != self->metrics[m].total)
      return "a metric's values do not add up to its total";
  }
  for (guint32 i = 0; i < self->n_spans; i++) {
    const EmberSpan *span = &self->spans[i];

    if (span->stack >= self->n_stacks || span->thread >= self->n_threads)
      return "a span's stack or thread does not exist";
    if (span->start < 0 || span->end < span->start || span->end > self->duration)
      return "a span lies outside the profile's duration";
  }
  return NULL;
}

gboolean
ember_profile_check(const EmberProfile *self, GError **error)
{
  const char *fault = find_fault_in_tables(self);

  if (!fault)
    fault = find_fault_in_samples(self);
  if (fault)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, fault);
  return fault == NULL;
}

char *
ember_function_dup_identity(const EmberFunction *function)
{
  return g_strdup_printf("%s`%s`%s:%u", function->symbol, function->module, function->file,
                         function->line);
}

char *
ember_function_dup_key(const EmberFunction *function)
{
  return function->is_ambiguous ? ember_function_dup_identity(function) : g_strdup(function->name);
}

gboolean
ember_function_has_key(const EmberFunction *function, const char *key)
{
  gsize length = strlen(function->symbol);
  g_autofree char *identity = NULL;

  if (g_str_equal(function->name, key))
    return TRUE;
  /* g_str_has_prefix() would measure a huge key once for every function. */
  if (strncmp(key, function->symbol, length) != 0 || key[length] != '`')
    return FALSE;
  identity = ember_function_dup_identity(function);
  return g_str_equal(identity, key);
}

const char *
ember_unit_to_string(EmberUnit unit)
{
  static const char *const names[] = {"samples", "count", "nanoseconds", "bytes"};
  return names[unit];
}

const char *
ember_structure_to_string(EmberStructure structure)
{
  static const char *const names[] = {"exact", "estimated", "none"};
  return names[structure];
}

gboolean
ember_metric_counts_samples(const EmberMetric *metric)
{
  return metric->unit == EMBER_UNIT_SAMPLES ||
         (metric->unit == EMBER_UNIT_COUNT && g_str_equal(metric->name, "samples"));
}

guint
ember_profile_count_threads(const EmberProfile *self)
{
  guint count = 0;

  for (EmberThreadId id = 0; id < self->n_threads; id++)
    count += ember_thread_is_real(&self->threads[id]) && self->threads[id].latest == id;
  return count;
}
