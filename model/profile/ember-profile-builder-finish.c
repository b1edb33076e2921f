/* The pass that turns what a parser added into a profile that keeps its invariants. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/base/ember-parallel.h"
#include "model/profile/ember-history.h"
#include "model/profile/ember-kind-votes.h"
#include "model/profile/ember-profile-builder-private.h"
#include "model/symbols/ember-redact.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>

#define PREFETCH_DISTANCE 8

typedef struct {
  const EmberStackId *parent;
  guint32 n_stacks;
  guint64 most;
} DepthCheck;

static gpointer
is_too_deep(gpointer data)
{
  const DepthCheck check = *(DepthCheck *)data;

  if (check.n_stacks <= check.most)
    return GINT_TO_POINTER(FALSE);

  g_autofree guint32 *depth = ember_new_large(guint32, check.n_stacks);
  depth[EMBER_ROOT] = 0;
  for (EmberStackId stack = 1; stack < check.n_stacks; stack++) {
    depth[stack] = depth[check.parent[stack]] + 1;
    if (depth[stack] > check.most)
      return GINT_TO_POINTER(TRUE);
  }
  return GINT_TO_POINTER(FALSE);
}

/* Whether any of its values is not zero. */
static gboolean
total_metric(EmberProfileBuilder *self, guint index)
{
  EmberMetric *metric = &self->profile->metrics[index];
  EmberMetricState *state = &g_array_index(self->metric_states, EmberMetricState, index);
  EmberValues column = ember_profile_get_column(self->profile, metric);
  gint64 total = 0, bits = 0;

  for (guint32 i = 0; i < column.length; i++) {
    total += column.values[i];
    bits |= column.values[i];
  }
  metric->has_negatives = bits < 0;
  if (!state->has_stated_total)
    metric->total = total;
  state->has_weight = bits != 0;
  return state->has_weight;
}

static void
total_metrics(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;
  guint fallback = EMBER_NONE;
  gboolean default_has_weight = FALSE;

  for (guint i = 0; i < profile->n_metrics; i++) {
    if (!total_metric(self, i))
      continue;
    fallback = MIN(fallback, i);
    default_has_weight |= i == profile->default_metric || i == profile->baseline_metric;
  }
  if (fallback == EMBER_NONE)
    ember_profile_builder_fail(self,
                               g_error_new_literal(EMBER_ERROR, EMBER_ERROR_EMPTY,
                                                   _("It holds no samples with any weight.")));
  else if (!default_has_weight)
    profile->default_metric = fallback;
}

/* Both sides of a comparison must count in the same steps. */
static void
match_baseline_scale(EmberProfileBuilder *self)
{
  const EmberProfile *profile = self->profile;

  if (profile->baseline_metric == EMBER_NONE || profile->n_samples == 0)
    return;
  ember_profile_builder_match_decimals(self, profile->baseline_metric, profile->default_metric);
}

static void
check_sum(EmberProfileBuilder *self, const gint64 *column)
{
  gint64 sum = 0;

  for (EmberSampleId i = 0; column && i < self->profile->n_samples; i++)
    if (column[i] > 0 && (__builtin_add_overflow(sum, column[i], &sum) || sum > EMBER_MAX_WEIGHT)) {
      ember_profile_builder_fail_overflow(self);
      return;
    }
}

static void
drop_times(EmberProfile *profile)
{
  g_clear_pointer(&profile->sample_time, g_free);
  g_clear_pointer(&profile->sample_duration, g_free);
  profile->n_spans = 0;
  profile->span_metric = EMBER_NONE;
}

/* Notes the metrics that weigh in a sample without a time. FALSE if that leaves none with times. */
static gboolean
find_timed_metrics(EmberProfileBuilder *self, gboolean some_lack_times)
{
  const EmberProfile *profile = self->profile;
  gboolean is_any_timed = FALSE;

  for (guint m = 0; m < profile->n_metrics; m++) {
    EmberMetricState *state = &g_array_index(self->metric_states, EmberMetricState, m);
    EmberValues column = ember_profile_get_column(profile, &profile->metrics[m]);

    for (guint32 i = 0; some_lack_times && i < column.length; i++)
      state->lacks_times |=
          column.values[i] != 0 &&
          profile->sample_time[column.samples ? column.samples[i] : i] == EMBER_UNKNOWN;
    is_any_timed |= (state->has_weight && !state->lacks_times) || profile->metrics[m].history;
  }
  return is_any_timed;
}

/* Returns the time that becomes zero, or EMBER_UNKNOWN. */
static gint64
start_times_at_zero(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;
  gint64 first = G_MAXINT64, last = G_MININT64;
  gboolean some_lack_times = FALSE;

  for (EmberSampleId i = 0; profile->sample_time && i < profile->n_samples; i++) {
    gint64 duration = profile->sample_duration ? profile->sample_duration[i] : 0;

    if (profile->sample_time[i] == EMBER_UNKNOWN) {
      some_lack_times = TRUE;
      continue;
    }
    first = MIN(first, profile->sample_time[i]);
    last = MAX(last, profile->sample_time[i] + MAX(duration, 1));
  }
  if (!profile->sample_time || !find_timed_metrics(self, some_lack_times)) {
    drop_times(profile);
    return EMBER_UNKNOWN;
  }
  for (guint32 i = 0; i < profile->n_spans; i++) {
    first = MIN(first, profile->spans[i].start);
    last = MAX(last, MAX(profile->spans[i].end, profile->spans[i].start + 1));
  }
  if (last - first > EMBER_MAX_TIME) {
    ember_profile_builder_warn(self, 0,
                               _("The times lie too far apart to be true and are ignored."));
    drop_times(profile);
    return EMBER_UNKNOWN;
  }

  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    profile->sample_time[i] = MAX(profile->sample_time[i], first) - first;
  for (guint32 i = 0; i < profile->n_spans; i++) {
    profile->spans[i].start -= first;
    profile->spans[i].end -= first;
  }
  profile->duration = last - first;
  return first;
}

static void
settle_metrics(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (guint i = 0; i < profile->n_metrics; i++) {
    gboolean lacks_times = g_array_index(self->metric_states, EmberMetricState, i).lacks_times;

    profile->metrics[i].timing =
        profile->sample_time && !lacks_times ? EMBER_TIMING_TIMES : profile->timing;
    if (i == profile->default_metric || i == profile->baseline_metric)
      ember_profile_get_values(profile, &profile->metrics[i]);
    if (!profile->sample_time)
      g_clear_pointer(&profile->metrics[i].history, ember_history_free);
    if (profile->metrics[i].history)
      ember_history_finish(profile->metrics[i].history, profile->sample_time,
                           profile->sample_duration);
  }
  if (profile->sample_time)
    profile->timing = EMBER_TIMING_TIMES;
}

/* Any format can carry secrets in names, and every export would pass them on. */
static void
redact_thread_names(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (EmberThreadId id = 0; id < profile->n_threads; id++) {
    EmberThread *thread = &profile->threads[id];
    g_autofree char *name = thread->origin == EMBER_THREAD_RECORDED && strstr(thread->name, "://")
                                ? ember_redact_urls(thread->name)
                                : NULL;

    if (name)
      thread->name = ember_profile_builder_intern(self, ember_text(name));
  }
}

/* Takes a few at a time, so that the waits for their new names' slots overlap. */
static void
name_batch(EmberProfileBuilder *self, EmberFunction *functions, guint count)
{
  char *demangled[PREFETCH_DISTANCE];

  for (guint i = 0; i < count; i++) {
    EmberFunction *function = &functions[i];
    char *redacted = ember_redact_process_frame(function->symbol);

    if (redacted) {
      function->name = function->symbol = ember_profile_builder_intern(self, ember_text(redacted));
      g_free(redacted);
    }
    demangled[i] =
        function->name == function->symbol ? ember_symbol_demangle(function->symbol) : NULL;
    if (demangled[i])
      ember_profile_builder_expect_name(self, ember_text(demangled[i]));
  }
  for (guint i = 0; i < count; i++) {
    EmberFunction *function = &functions[i];

    if (demangled[i]) {
      function->name = ember_profile_builder_intern(self, ember_text(demangled[i]));
      g_free(demangled[i]);
    }
  }
}

static void
guess_kinds(gpointer data, guint32 first, guint32 end)
{
  EmberFunction *functions = data;

  for (EmberFunction *function = functions + first; function < functions + end; function++)
    if (function->kind == EMBER_KIND_UNKNOWN)
      function->kind = ember_symbol_guess_kind(function->name, function->module, function->file);
}

static void
name_functions(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (EmberFunctionId id = 1; id < profile->n_functions; id += PREFETCH_DISTANCE)
    name_batch(self, &profile->functions[id], MIN(profile->n_functions - id, PREFETCH_DISTANCE));
  ember_run_in_halves(guess_kinds, profile->functions + 1, profile->n_functions - 1);
}

/* Neighbours tend to share their module and their package. */
typedef struct {
  const char *type;
  const char *lacking; /* the name of the row for those without one */
  const char *name;    /* of the last, or NULL */
  EmberFunctionId id;
} Rows;

static EmberFunctionId
find_row(EmberProfileBuilder *self, Rows *rows, const char *name, EmberKind kind)
{
  if (rows->name && (name == rows->name || (*name && g_str_equal(name, rows->name))))
    return rows->id;
  rows->id = ember_profile_builder_row(self, *name ? name : rows->lacking, rows->type,
                                       *name ? kind : EMBER_KIND_UNKNOWN);
  rows->name = *name ? self->profile->functions[rows->id].symbol : name;
  return rows->id;
}

static void
add_module_and_package_rows(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;
  Rows modules = {EMBER_MODULE_ROW, EMBER_NO_MODULE};
  Rows packages = {EMBER_PACKAGE_ROW, EMBER_NO_PACKAGE};

  /* The rows themselves are appended as the loop runs, and stand for themselves. */
  for (EmberFunctionId id = 0; id < profile->n_functions; id++) {
    EmberFunction function = profile->functions[id];
    EmberFunctionId module_row = id, package_row = id;

    if (!function.is_row) {
      g_autofree char *package = ember_symbol_dup_package(function.name, function.file);

      module_row = find_row(self, &modules, function.module, function.kind);
      package_row = find_row(self, &packages, package ? package : "", function.kind);
    }
    profile->functions[id].module_row = module_row;
    profile->functions[id].package_row = package_row;
  }
}

/* The first function of a symbol, if it is also shown by it, differs in name from all others like
 * it. Only the rest need their names looked up. */
static void
mark_ambiguous_names(EmberProfileBuilder *self)
{
  EmberFunction *functions = self->profile->functions;
  const EmberIntern *strings = &self->strings;
  /* Per string, and last for the empty one, a function of that name; 0 for none. */
  g_autofree EmberFunctionId *bearers = ember_new_large0(EmberFunctionId, strings->n_entries + 1);
  g_autofree guint8 *is_bearer = g_new0(guint8, self->profile->n_functions);

  for (guint32 i = 0; i < strings->n_entries; i++) {
    EmberFunctionId first = strings->entries[i].value;

    if (first < EMBER_ONLY_HASHED && functions[first].name == strings->entries[i].key) {
      bearers[i] = first;
      is_bearer[first] = TRUE;
    }
  }
  for (EmberFunctionId id = 1; id < self->profile->n_functions; id++) {
    if (is_bearer[id])
      continue;
    if (id + PREFETCH_DISTANCE < self->profile->n_functions)
      ember_intern_expect(strings, ember_text(functions[id + PREFETCH_DISTANCE].name));

    const EmberInternEntry *name = ember_intern_find(strings, ember_text(functions[id].name));
    EmberFunctionId *bearer = &bearers[name ? name - strings->entries : strings->n_entries];
    if (*bearer)
      functions[*bearer].is_ambiguous = functions[id].is_ambiguous = TRUE;
    else
      *bearer = id;
  }
}

static void
add_to_function(EmberProfileBuilder *self, gint64 **column, EmberFunctionId function, gint64 value)
{
  guint32 n_functions = self->profile->n_functions;

  if (!*column && ember_profile_builder_charge(self, (guint64)n_functions * sizeof(gint64)))
    *column = g_new0(gint64, n_functions);
  if (*column &&
      (__builtin_add_overflow((*column)[function], value, &(*column)[function]) ||
       (*column)[function] > EMBER_MAX_WEIGHT || (*column)[function] < -EMBER_MAX_WEIGHT))
    ember_profile_builder_fail_overflow(self);
}

static void
store_exact_figures(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (guint i = 0; i < self->exact_figures->len; i++) {
    const EmberExactFigure *figure = &g_array_index(self->exact_figures, EmberExactFigure, i);

    if (figure->metric == EMBER_NONE) {
      add_to_function(self, &profile->exact_calls, figure->function, figure->total);
    } else {
      EmberMetric *metric = &profile->metrics[figure->metric];

      add_to_function(self, &metric->exact_self, figure->function, figure->self);
      add_to_function(self, &metric->exact_total, figure->function, figure->total);
    }
  }
}

static void
count_unlisted_warnings(EmberProfileBuilder *self)
{
  unsigned long count = self->n_unlisted_warnings;
  g_autofree char *message = NULL;
  EmberWarning warning = {0};

  if (count == 0)
    return;
  message = g_strdup_printf(
      ngettext("%lu more warning is not listed.", "%lu more warnings are not listed.", count),
      count);
  warning.message = ember_profile_builder_intern(self, ember_text(message));
  g_array_append_val(self->profile->warnings, warning);
}

/* Adds no stacks, so another thread may read those meanwhile. */
static void
complete(EmberProfileBuilder *self)
{
  match_baseline_scale(self);
  if (!self->error)
    total_metrics(self);
  if (self->error)
    return;

  check_sum(self, self->profile->sample_calls);
  check_sum(self, self->profile->sample_stated_self);
  ember_profile_builder_restore_durations(self);
  gint64 origin = start_times_at_zero(self);
  settle_metrics(self);
  redact_thread_names(self);
  name_functions(self);
  ember_profile_correct_kinds(self->profile);
  ember_profile_builder_finish_threads(self);
  if (self->error)
    return;
  ember_profile_builder_finish_markers(self, origin);
  ember_profile_builder_add_head_rows(self);
  add_module_and_package_rows(self);
  mark_ambiguous_names(self);
  ember_profile_builder_add_other_label_rows(self);
  store_exact_figures(self);
  count_unlisted_warnings(self);
}

EmberProfile *
ember_profile_builder_finish(EmberProfileBuilder *self, GError **error)
{
  if (!ember_profile_builder_check(self, error))
    return NULL;

  DepthCheck check = {self->profile->stack_parent, self->profile->n_stacks,
                      self->limits.most[EMBER_LIMIT_DEPTH]};
  EmberTask task = ember_task_start(is_too_deep, &check, check.n_stacks >= EMBER_PARALLEL_ITEMS);
  complete(self);
  if (ember_task_finish(&task)) {
    g_clear_error(&self->error);
    ember_limits_refuse(&self->limits, EMBER_LIMIT_DEPTH, &self->error);
  }
  if (!ember_profile_builder_check(self, error))
    return NULL;

  self->profile->label_set_parent = g_steal_pointer(&self->label_sets.parent);
  self->profile->label_set_label = g_steal_pointer(&self->label_sets.key);
  self->stacks.parent = NULL;
  self->stacks.key = NULL;
  ember_trie_clear(&self->stacks);
  return g_steal_pointer(&self->profile);
}
