/* The builder's metrics, samples and spans. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/profile/ember-history.h"
#include "model/profile/ember-profile-builder-private.h"
#include "model/profile/ember-rare-durations.h"

#include <glib/gi18n.h>

/* Times count from any origin, the epoch included, and the difference of two must fit. */
#define LATEST_TIME (G_MAXINT64 / 2)
/* Metrics past these are sparse; see EmberValues. */
#define DENSE_METRICS 8
/* So are those that weigh in less than one sample of RARE, once there are MANY_SAMPLES. */
#define RARE 8
#define MANY_SAMPLES 32768

static EmberMetricState *
get_state(EmberProfileBuilder *self, guint metric)
{
  return &g_array_index(self->metric_states, EmberMetricState, metric);
}

static guint64
magnitude_of(gint64 value)
{
  return value < 0 ? -(guint64)value : (guint64)value;
}

static inline void
fill(gint64 *column, EmberSampleId first, guint32 count, gint64 value)
{
  for (guint32 i = 0; column && i < count; i++)
    column[(gsize)first + i] = value;
}

/* Adds a column in which the samples so far hold `value`. */
static gboolean
ensure_column(EmberProfileBuilder *self, gint64 **column, gint64 value)
{
  if (*column)
    return TRUE;
  if (!ember_profile_builder_charge(self, (guint64)self->sample_capacity * sizeof(gint64)))
    return FALSE;
  *column = ember_new_large(gint64, MAX(self->sample_capacity, 1));
  fill(*column, 0, self->profile->n_samples, value);
  return TRUE;
}

/* Sets an item of a column of ids, which is there only once one of them is not 0. */
static inline void
set_id(EmberProfileBuilder *self, guint32 **column, guint32 capacity, guint32 item, guint32 id)
{
  if (!*column && id != 0 && ember_profile_builder_charge(self, (guint64)capacity * sizeof id))
    *column = ember_new_large0(guint32, capacity);
  if (*column && !self->error)
    (*column)[item] = id;
}

/* Returns its values, or NULL once the builder has failed. */
static gint64 *
make_dense(EmberProfileBuilder *self, guint index)
{
  EmberMetric *metric = &self->profile->metrics[index];
  EmberValues column = ember_profile_get_column(self->profile, metric);

  if (!ensure_column(self, &metric->values, 0))
    return NULL;
  for (guint32 i = 0; i < column.length; i++)
    metric->values[column.samples[i]] = column.values[i];
  g_clear_pointer(&metric->sparse_samples, g_array_unref);
  g_clear_pointer(&metric->sparse_values, g_array_unref);
  g_array_append_val(self->dense_metrics, index);
  return metric->values;
}

guint
ember_profile_builder_metric(EmberProfileBuilder *self, const char *name, EmberUnit unit,
                             const char *label)
{
  EmberProfile *profile = self->profile;
  EmberMetric metric = {.name = ember_profile_builder_intern(self, ember_text(name)), .unit = unit};
  const EmberInternEntry *entry = ember_intern_find(&self->metrics, ember_text(metric.name));

  if (entry)
    return entry->value;
  metric.measure = metric.name;
  metric.label = ember_profile_builder_intern(self, ember_text(label));
  /* After a failure, id 0 must still name a metric. */
  if (!ember_profile_builder_charge(self, 4 * sizeof metric) && profile->n_metrics > 0)
    return 0;
  metric.sparse_samples = g_array_new(FALSE, FALSE, sizeof(EmberSampleId));
  metric.sparse_values = g_array_new(FALSE, FALSE, sizeof(gint64));
  if ((profile->n_metrics & (profile->n_metrics - 1)) == 0)
    profile->metrics = g_renew(EmberMetric, profile->metrics, MAX(profile->n_metrics * 2, 1));
  profile->metrics[profile->n_metrics] = metric;
  if (profile->n_metrics < DENSE_METRICS)
    make_dense(self, profile->n_metrics);
  g_array_set_size(self->metric_states, profile->n_metrics + 1);
  return ember_intern_add(&self->metrics, ember_text(metric.name), profile->n_metrics++)->value;
}

void
ember_profile_builder_set_measure(EmberProfileBuilder *self, guint metric, const char *measure)
{
  g_return_if_fail(metric < self->profile->n_metrics);
  self->profile->metrics[metric].measure = ember_profile_builder_intern(self, ember_text(measure));
}

void
ember_profile_builder_set_default_metric(EmberProfileBuilder *self, guint metric)
{
  g_return_if_fail(metric < self->profile->n_metrics);
  self->profile->default_metric = metric;
}

void
ember_profile_builder_set_baseline_metric(EmberProfileBuilder *self, guint metric)
{
  g_return_if_fail(metric < self->profile->n_metrics);
  self->profile->baseline_metric = metric;
}

void
ember_profile_builder_set_spread(EmberProfileBuilder *self, guint metric)
{
  g_return_if_fail(metric < self->profile->n_metrics);
  self->profile->metrics[metric].is_spread = TRUE;
}

static gint64 **
get_dense(EmberProfileBuilder *self, guint nth)
{
  return &self->profile->metrics[g_array_index(self->dense_metrics, guint, nth)].values;
}

static void
make_sparse(EmberProfileBuilder *self, guint nth)
{
  EmberMetric *metric = &self->profile->metrics[g_array_index(self->dense_metrics, guint, nth)];

  metric->sparse_samples = g_array_new(FALSE, FALSE, sizeof(EmberSampleId));
  metric->sparse_values = g_array_new(FALSE, FALSE, sizeof(gint64));
  for (EmberSampleId sample = 0; sample < self->profile->n_samples; sample++)
    if (metric->values[sample] != 0) {
      g_array_append_val(metric->sparse_samples, sample);
      g_array_append_val(metric->sparse_values, metric->values[sample]);
    }
  g_clear_pointer(&metric->values, g_free);
  g_array_remove_index_fast(self->dense_metrics, nth);
}

static gboolean
is_rare(const gint64 *values, guint32 n_samples)
{
  guint32 count = 0;

  for (EmberSampleId sample = 0; sample < n_samples && count < n_samples / RARE; sample++)
    count += values[sample] != 0;
  return count < n_samples / RARE;
}

/* A recording of many kinds of event is mostly of one. */
static void
choose_dense_metrics(EmberProfileBuilder *self)
{
  const EmberProfile *profile = self->profile;

  for (guint nth = self->dense_metrics->len; nth-- > 0;)
    if (is_rare(*get_dense(self, nth), profile->n_samples))
      make_sparse(self, nth);
  for (guint i = 0; i < MIN(profile->n_metrics, DENSE_METRICS); i++)
    if (!profile->metrics[i].values &&
        profile->metrics[i].sparse_samples->len > profile->n_samples / 2)
      make_dense(self, i);
}

typedef struct {
  EmberSampleId sample;
  gint64 duration;
} Duration;

void
ember_profile_builder_restore_durations(EmberProfileBuilder *self)
{
  g_autoptr(GArray) list = g_steal_pointer(&self->rare_durations);

  if (list)
    self->profile->sample_duration = ember_alloc_sparse0(self->sample_capacity, sizeof(gint64));
  for (guint i = 0; list && i < list->len; i++)
    self->profile->sample_duration[g_array_index(list, Duration, i).sample] =
        g_array_index(list, Duration, i).duration;
}

void
ember_profile_builder_expect_rare_durations(EmberProfileBuilder *self)
{
  self->expects_rare_durations = TRUE;
}

static void
set_rare_durations_apart(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  if (!self->expects_rare_durations || !profile->sample_duration ||
      !is_rare(profile->sample_duration, profile->n_samples))
    return;
  self->rare_durations = g_array_new(FALSE, FALSE, sizeof(Duration));
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    if (profile->sample_duration[sample] != 0)
      g_array_append_vals(self->rare_durations,
                          &(Duration){sample, profile->sample_duration[sample]}, 1);
  g_clear_pointer(&profile->sample_duration, g_free);
}

/* FALSE, with the column restored, unless the list stays short and in order. */
static gboolean
list_duration(EmberProfileBuilder *self, EmberSampleId sample, gint64 duration)
{
  GArray *list = self->rare_durations;

  if (list->len > self->profile->n_samples / RARE ||
      (list->len > 0 && sample <= g_array_index(list, Duration, list->len - 1).sample)) {
    ember_profile_builder_restore_durations(self);
    return FALSE;
  }
  if (duration != 0)
    g_array_append_vals(list, &(Duration){sample, duration}, 1);
  return TRUE;
}

static gboolean
grow_samples(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;
  gint64 **optional[] = {&profile->sample_time, &profile->sample_duration, &profile->sample_calls,
                         &profile->sample_stated_self};
  guint32 **ids[] = {&profile->sample_labels, &profile->sample_owner};

  if (profile->n_samples >= MANY_SAMPLES) {
    choose_dense_metrics(self);
    set_rare_durations_apart(self);
  }
  guint64 n_columns =
      self->dense_metrics->len + (profile->sample_labels != NULL) + (self->rare_durations != NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(optional); i++)
    n_columns += *optional[i] != NULL;
  if (!ember_profile_builder_charge(self, profile->n_samples * (4 + n_columns * sizeof(gint64))) ||
      !ember_profile_builder_reserve(self, (gpointer *)&profile->sample_stack, sizeof(EmberStackId),
                                     profile->n_samples, &self->sample_capacity))
    return FALSE;

  profile->sample_thread =
      ember_renew_large(EmberThreadId, profile->sample_thread, self->sample_capacity);
  for (guint i = 0; i < self->dense_metrics->len; i++)
    *get_dense(self, i) = ember_renew_large(gint64, *get_dense(self, i), self->sample_capacity);
  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++)
    if (*ids[i])
      *ids[i] = ember_renew_large(guint32, *ids[i], self->sample_capacity);
  for (gsize i = 0; i < G_N_ELEMENTS(optional); i++)
    if (*optional[i])
      *optional[i] = ember_renew_large(gint64, *optional[i], self->sample_capacity);
  return TRUE;
}

/* Adds samples that have yet to get their stacks and threads. There must be room. */
G_ALWAYS_INLINE static inline EmberSampleId
add_blank_samples(EmberProfileBuilder *self, guint32 count)
{
  EmberProfile *profile = self->profile;
  EmberSampleId first = profile->n_samples;

  for (guint i = 0; i < self->dense_metrics->len; i++)
    fill(*get_dense(self, i), first, count, 0);
  if (profile->sample_labels)
    memset(profile->sample_labels + first, 0, count * sizeof(EmberLabelSetId));
  fill(profile->sample_time, first, count, EMBER_UNKNOWN);
  fill(profile->sample_duration, first, count, 0);
  fill(profile->sample_calls, first, count, EMBER_UNKNOWN);
  fill(profile->sample_stated_self, first, count, EMBER_UNKNOWN);
  profile->n_samples += count;
  return first;
}

static gboolean
has_room_for_sample(EmberProfileBuilder *self)
{
  return !self->error && (self->profile->n_samples < self->sample_capacity || grow_samples(self));
}

EmberSampleId
ember_profile_builder_sample(EmberProfileBuilder *self, EmberStackId stack, EmberThreadId thread)
{
  if (!has_room_for_sample(self))
    return 0;

  EmberSampleId sample = add_blank_samples(self, 1);
  self->profile->sample_stack[sample] = stack;
  self->profile->sample_thread[sample] = thread;
  return sample;
}

/* Counts `value` towards the metric's bound. FALSE, and the builder fails, past it. */
static inline gboolean
admit(EmberProfileBuilder *self, guint metric, gint64 value)
{
  EmberMetricState *state = get_state(self, metric);

  if (G_UNLIKELY(self->error))
    return FALSE;
  state->magnitude += magnitude_of(value);
  if (G_UNLIKELY(state->magnitude > EMBER_MAX_WEIGHT))
    ember_profile_builder_fail_overflow(self);
  return self->error == NULL;
}

static void
add_sparse_value(EmberProfileBuilder *self, EmberSampleId sample, guint index, gint64 value)
{
  EmberMetric *metric = &self->profile->metrics[index];
  EmberValues column = ember_profile_get_column(self->profile, metric);

  if (column.length == 0 || sample > column.samples[column.length - 1]) {
    ember_profile_builder_charge(self, 2 * (sizeof sample + sizeof value));
    g_array_append_val(metric->sparse_samples, sample);
    g_array_append_val(metric->sparse_values, value);
  } else if (sample == column.samples[column.length - 1]) {
    column.values[column.length - 1] += value;
  } else {
    gint64 *values = make_dense(self, index);

    if (values)
      values[sample] += value;
  }
}

G_ALWAYS_INLINE static inline void
add_value(EmberProfileBuilder *self, EmberSampleId sample, guint metric, gint64 value)
{
  if (!admit(self, metric, value))
    return;
  if (G_LIKELY(self->profile->metrics[metric].values))
    self->profile->metrics[metric].values[sample] += value;
  else if (value != 0)
    add_sparse_value(self, sample, metric, value);
}

void
ember_profile_builder_add_value(EmberProfileBuilder *self, EmberSampleId sample, guint metric,
                                gint64 value)
{
  add_value(self, sample, metric, value);
}

/* Gives the metric more decimals, as far as its values so far allow. */
static void
refine(EmberProfileBuilder *self, guint index, guint decimals)
{
  EmberMetric *metric = &self->profile->metrics[index];
  EmberMetricState *state = get_state(self, index);
  EmberValues column = ember_profile_get_column(self->profile, metric);
  gint64 factor = 1;

  for (; metric->decimals < decimals && state->magnitude < EMBER_MAX_WEIGHT / 10;
       metric->decimals++) {
    factor *= 10;
    state->magnitude *= 10;
  }
  metric->total *= factor;
  for (guint32 i = 0; factor > 1 && i < column.length; i++)
    column.values[i] *= factor;
}

/* `value` in steps of 10^-`decimals`, rounded. FALSE if that is too large. */
static gboolean
rescale(EmberDecimal value, guint decimals, gint64 *scaled)
{
  if (value.decimals > decimals)
    return ember_decimal_scale((EmberDecimal){value.digits, value.decimals - decimals}, 1, scaled);
  for (*scaled = value.digits; value.decimals < decimals; value.decimals++)
    if (__builtin_mul_overflow(*scaled, 10, scaled))
      return FALSE;
  return TRUE;
}

static void
note_rounding(EmberProfileBuilder *self)
{
  ember_profile_builder_note(self, _("The weights range too widely to keep all their decimals, so "
                                     "the last ones are rounded off."));
}

/* Rounds the metric's values to fewer decimals. */
static void
coarsen(EmberProfileBuilder *self, guint index, guint decimals)
{
  EmberMetric *metric = &self->profile->metrics[index];
  EmberMetricState *state = get_state(self, index);
  EmberValues column = ember_profile_get_column(self->profile, metric);

  if (metric->decimals <= decimals)
    return;
  rescale((EmberDecimal){metric->total, metric->decimals}, decimals, &metric->total);
  state->magnitude = magnitude_of(metric->total);
  for (guint32 i = 0; i < column.length; i++) {
    rescale((EmberDecimal){column.values[i], metric->decimals}, decimals, &column.values[i]);
    state->magnitude += magnitude_of(column.values[i]);
  }
  metric->decimals = decimals;
  state->is_rounded = TRUE;
  note_rounding(self);
}

/* Whether the metric, with no more decimals than it has, could take `value` as well. */
static gboolean
has_room(EmberProfileBuilder *self, guint index, EmberDecimal value, guint decimals)
{
  EmberDecimal held = {(gint64)get_state(self, index)->magnitude,
                       self->profile->metrics[index].decimals};
  /* Each value may be rounded up. */
  guint64 slack = decimals < held.decimals ? self->profile->n_samples : 0;
  gint64 used, scaled;

  return rescale(held, decimals, &used) && rescale(value, decimals, &scaled) &&
         magnitude_of(scaled) + used + slack <= EMBER_MAX_WEIGHT;
}

/* `value` in the metric's scale, which is the finest that holds all. 0 if the builder fails. */
static gint64
fit_decimal(EmberProfileBuilder *self, guint index, EmberDecimal value)
{
  const EmberMetric *metric = &self->profile->metrics[index];
  EmberMetricState *state = get_state(self, index);
  gint64 scaled = 0;
  guint decimals;

  if (value.decimals == 0 && metric->decimals == 0)
    return value.digits;
  if (value.decimals > metric->decimals && !state->is_rounded)
    refine(self, index, MIN(value.decimals, EMBER_MAX_DECIMALS));
  for (decimals = metric->decimals; decimals > 0 && !has_room(self, index, value, decimals);)
    decimals--;
  coarsen(self, index, decimals);
  if (value.decimals > decimals && value.digits != 0 && !state->is_rounded) {
    state->is_rounded = TRUE;
    note_rounding(self);
  }
  if (!rescale(value, decimals, &scaled))
    ember_profile_builder_fail_overflow(self);
  return scaled;
}

void
ember_profile_builder_match_decimals(EmberProfileBuilder *self, guint a, guint b)
{
  const EmberMetric *metrics = self->profile->metrics;

  refine(self, a, metrics[b].decimals);
  refine(self, b, metrics[a].decimals);
  coarsen(self, a, metrics[b].decimals);
  coarsen(self, b, metrics[a].decimals);
}

void
ember_profile_builder_add_decimal(EmberProfileBuilder *self, EmberSampleId sample, guint metric,
                                  EmberDecimal value)
{
  if (!self->error)
    ember_profile_builder_add_value(self, sample, metric, fit_decimal(self, metric, value));
}

void
ember_profile_builder_set_total(EmberProfileBuilder *self, guint metric, EmberDecimal total)
{
  gint64 scaled = self->error ? 0 : fit_decimal(self, metric, total);

  if (admit(self, metric, scaled)) {
    self->profile->metrics[metric].total = scaled;
    get_state(self, metric)->has_stated_total = TRUE;
  }
}

void
ember_profile_builder_add_exact(EmberProfileBuilder *self, EmberFunctionId function, guint metric,
                                gint64 self_weight, gint64 total)
{
  EmberExactFigure figure = {function, metric, self_weight, total};

  if (ember_profile_builder_charge(self, 2 * sizeof figure))
    g_array_append_val(self->exact_figures, figure);
}

void
ember_profile_builder_add_exact_calls(EmberProfileBuilder *self, EmberFunctionId function,
                                      gint64 calls)
{
  ember_profile_builder_add_exact(self, function, EMBER_NONE, 0, calls);
}

gboolean
ember_profile_builder_admit_interval(EmberProfileBuilder *self, gint64 start, gint64 duration)
{
  if (G_UNLIKELY(start < -LATEST_TIME || start > LATEST_TIME || duration < 0 ||
                 duration > LATEST_TIME - start))
    ember_profile_builder_fail(self, g_error_new_literal(EMBER_ERROR, EMBER_ERROR_LIMIT,
                                                         _("A time or duration is out of range.")));
  return self->error == NULL;
}

void
ember_profile_builder_set_time(EmberProfileBuilder *self, EmberSampleId sample, gint64 time,
                               gint64 duration)
{
  EmberProfile *profile = self->profile;

  if (!ember_profile_builder_admit_interval(self, time, duration) ||
      !ensure_column(self, &profile->sample_time, EMBER_UNKNOWN))
    return;
  profile->sample_time[sample] = time;
  if (self->rare_durations && list_duration(self, sample, duration))
    return;
  if ((duration || profile->sample_duration) && ensure_column(self, &profile->sample_duration, 0))
    profile->sample_duration[sample] = duration;
}

void
ember_profile_builder_set_labels(EmberProfileBuilder *self, EmberSampleId sample,
                                 EmberLabelSetId labels)
{
  set_id(self, &self->profile->sample_labels, self->sample_capacity, sample, labels);
}

/* A column at a time, which keeps each loop's state in registers. */
static void
set_rows(EmberProfileBuilder *self, EmberSampleId first, const EmberSampleRow *rows, guint32 count)
{
  EmberProfile *profile = self->profile;

  for (guint32 i = 0; i < count; i++) {
    profile->sample_stack[first + i] = rows[i].stack;
    profile->sample_thread[first + i] = rows[i].thread;
  }
  for (guint32 i = 0; i < count; i++)
    if (profile->sample_time && rows[i].duration == 0 && magnitude_of(rows[i].time) <= LATEST_TIME)
      profile->sample_time[first + i] = rows[i].time;
    else
      ember_profile_builder_set_time(self, first + i, rows[i].time, rows[i].duration);
  for (guint32 i = 0; i < count; i++) {
    add_value(self, first + i, rows[i].metric, rows[i].weight);
    if (rows[i].sum_metric != EMBER_NONE)
      add_value(self, first + i, rows[i].sum_metric, rows[i].weight);
  }
  for (guint32 i = 0; i < count; i++)
    set_id(self, &profile->sample_labels, self->sample_capacity, first + i, rows[i].labels);
}

void
ember_profile_builder_add_rows(EmberProfileBuilder *self, const EmberSampleRow *rows, guint n_rows)
{
  while (n_rows > 0 && has_room_for_sample(self)) {
    guint32 count = MIN(n_rows, self->sample_capacity - self->profile->n_samples);

    set_rows(self, add_blank_samples(self, count), rows, count);
    rows += count;
    n_rows -= count;
  }
}

void
ember_profile_builder_set_owner(EmberProfileBuilder *self, EmberSampleId sample, guint32 owner)
{
  set_id(self, &self->profile->sample_owner, self->sample_capacity, sample, owner);
}

void
ember_profile_builder_set_held(EmberProfileBuilder *self, EmberSampleId sample, guint metric,
                               gint64 amount, gint64 time, gint64 duration)
{
  EmberHistory **history = &self->profile->metrics[metric].history;

  ember_profile_builder_set_time(self, sample, time, duration);
  if (duration == 0 || !ember_profile_builder_charge(self, 4 * sizeof amount))
    return;
  if (!*history)
    *history = ember_history_new();
  if (!ember_history_set_held(*history, sample, amount, EMBER_MAX_WEIGHT))
    ember_profile_builder_fail_overflow(self);
}

void
ember_profile_builder_replace_stacks(EmberProfileBuilder *self, const EmberStackId *image)
{
  EmberProfile *profile = self->profile;

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    profile->sample_stack[sample] = image[profile->sample_stack[sample]];
}

void
ember_profile_builder_set_calls(EmberProfileBuilder *self, EmberSampleId sample, gint64 calls)
{
  if (!self->error && ensure_column(self, &self->profile->sample_calls, EMBER_UNKNOWN))
    self->profile->sample_calls[sample] = calls < 0 ? EMBER_UNKNOWN : calls;
}

void
ember_profile_builder_set_stated_self(EmberProfileBuilder *self, EmberSampleId sample,
                                      gint64 weight)
{
  if (!self->error && ensure_column(self, &self->profile->sample_stated_self, EMBER_UNKNOWN))
    self->profile->sample_stated_self[sample] = weight < 0 ? EMBER_UNKNOWN : weight;
}

guint32
ember_profile_builder_span(EmberProfileBuilder *self, guint metric, EmberSpan span)
{
  EmberProfile *profile = self->profile;
  guint32 index = profile->n_spans, capacity = self->span_capacity;

  if (!ember_profile_builder_admit_interval(self, span.start, 0) ||
      !ember_profile_builder_reserve(self, (gpointer *)&profile->spans, sizeof(EmberSpan), index,
                                     &self->span_capacity))
    return 0;
  if (profile->span_labels && capacity != self->span_capacity)
    profile->span_labels = g_renew(EmberLabelSetId, profile->span_labels, self->span_capacity);
  ember_profile_builder_set_span_labels(self, index, 0);
  profile->span_metric = metric;
  profile->spans[profile->n_spans++] = span;
  ember_profile_builder_end_span(self, index, span.end);
  return index;
}

void
ember_profile_builder_end_span(EmberProfileBuilder *self, guint32 span, gint64 end)
{
  if (self->error)
    return;
  end = MAX(end, self->profile->spans[span].start);
  if (ember_profile_builder_admit_interval(self, end, 0))
    self->profile->spans[span].end = end;
}

void
ember_profile_builder_set_span_labels(EmberProfileBuilder *self, guint32 span,
                                      EmberLabelSetId labels)
{
  set_id(self, &self->profile->span_labels, self->span_capacity, span, labels);
}
