#include "model/tree/ember-event-figures.h"

#include "model/profile/ember-label-names.h"
#include "model/profile/ember-lock-holders.h"
#include "model/symbols/ember-origin.h"

/* In nanoseconds. It only serves to choose between a metric of samples and one of time. */
#define USUAL_INTERVAL 1e7

static gboolean
is_counted(const EmberCallTree *tree, const guint8 *marks, EmberSampleId sample)
{
  EmberNodeId node = ember_call_tree_find_end(tree, sample);

  return node != EMBER_NONE && marks[node] && ember_call_tree_weigh_sample(tree, sample) != 0;
}

static EmberRange
get_time(const EmberProfile *profile, EmberSampleId sample)
{
  gint64 time = profile->sample_time[sample];

  return (EmberRange){TRUE, time, time + profile->sample_duration[sample]};
}

static gboolean
has_durations(const EmberCallTree *tree)
{
  return tree->metric->is_spread && tree->metric->unit == EMBER_UNIT_NANOSECONDS &&
         tree->metric->timing == EMBER_TIMING_TIMES && tree->profile->sample_duration;
}

static void
add_event(EmberEventFigures *self, EmberRange time, EmberThreadId thread)
{
  self->count++;
  if (time.to - time.from > self->longest.to - self->longest.from) {
    self->longest = time;
    self->thread = thread;
  }
}

static EmberEventFigures
sum_calls(const EmberCallTree *tree, const guint8 *marks, EmberFunctionId function)
{
  const EmberProfile *profile = tree->profile;
  EmberEventFigures figures = {.are_calls = TRUE};

  for (guint32 i = 0, item = profile->n_samples; i < profile->n_spans; i++, item++) {
    const EmberSpan *span = &profile->spans[i];
    EmberNodeId node = ember_call_tree_find_end(tree, item);
    gint64 duration = span->end - span->start;

    if (node != EMBER_NONE && marks[node] && tree->shape->function[node] == function &&
        !(tree->shape->is_folded && tree->shape->is_folded[item]) &&
        ember_windows_clip(tree->windows, ember_profile_get_owner(profile, item),
                           tree->query->range, span->start, duration, duration) > 0)
      add_event(&figures, (EmberRange){TRUE, span->start, span->end}, span->thread);
  }
  return figures;
}

EmberEventFigures
ember_call_tree_sum_events(const EmberCallTree *tree, const guint8 *marks, EmberFunctionId function)
{
  const EmberProfile *profile = tree->profile;
  EmberEventFigures figures = {0};

  if (!has_durations(tree))
    return figures;
  if (profile->n_spans && tree->metric == &profile->metrics[profile->span_metric])
    return sum_calls(tree, marks, function);

  /* A wait tells its thread's state. A profiler that watches the clock also gives its samples a
   * duration, but that is only the time to the next. */
  EmberLabelId key = ember_profile_find_key(profile, EMBER_KEY_STATE, NULL);
  gboolean are_locks = g_str_equal(tree->metric->measure, EMBER_MEASURE_LOCKS);
  if ((!key && !are_locks) || g_str_equal(tree->metric->measure, EMBER_MEASURE_CPU) ||
      g_str_equal(tree->metric->measure, EMBER_MEASURE_WALL))
    return figures;
  g_autofree EmberLabelId *states = ember_profile_pick_labels(profile, key);
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    if (!is_counted(tree, marks, i))
      continue;
    if (tree->metric->values[i] != profile->sample_duration[i] ||
        (!are_locks && !states[ember_profile_get_labels(profile, i)]))
      return (EmberEventFigures){0};
    add_event(&figures, get_time(profile, i), profile->sample_thread[i]);
    figures.sum += profile->sample_duration[i];
  }
  return figures;
}

static guint32
find_heaviest(const gint64 *weights, guint32 count)
{
  guint32 heaviest = 0;

  for (guint32 i = 1; i < count; i++)
    heaviest = weights[i] > weights[heaviest] ? i : heaviest;
  return heaviest;
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
  const EmberRange *x = a, *y = b;

  return (x->from > y->from) - (x->from < y->from);
}

/* Several threads wait at once, and the holder's work then counts once. */
static void
join_overlaps(GArray *waits)
{
  EmberRange *ranges = (gpointer)waits->data;
  guint count = 0;

  g_array_sort(waits, compare_starts);
  for (guint i = 0; i < waits->len; i++)
    if (count > 0 && ranges[i].from <= ranges[count - 1].to)
      ranges[count - 1].to = MAX(ranges[count - 1].to, ranges[i].to);
    else
      ranges[count++] = ranges[i];
  g_array_set_size(waits, count);
}

/* The first that ends after `time`. */
static guint
find_wait(const GArray *waits, gint64 time)
{
  guint low = 0, high = waits->len;

  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (g_array_index(waits, EmberRange, middle).to <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The innermost own function of a stack, or else its last. */
static EmberFunctionId
find_own_function(const EmberCallTree *tree, EmberStackId leaf)
{
  const EmberProfile *profile = tree->profile;
  const guint8 *origins = ember_call_tree_get_origins(tree);
  EmberStackId stack = leaf;

  while (stack &&
         origins[profile->frames[profile->stack_frame[stack]].function] != EMBER_ORIGIN_OWN)
    stack = profile->stack_parent[stack];
  return profile->frames[profile->stack_frame[stack ? stack : leaf]].function;
}

/* Sets what the holder did, as `metric` has it, and returns the weight of that. */
static gint64
weigh_work(EmberLockHolder *self, const EmberCallTree *tree, const EmberMetric *metric,
           const guint8 *is_holder, const GArray *waits)
{
  const EmberProfile *profile = tree->profile;
  EmberValues column = ember_profile_get_column(profile, metric);
  g_autofree gint64 *by_function = g_new0(gint64, profile->n_functions);
  g_autofree gint64 *by_thread = g_new0(gint64, profile->n_threads);
  g_autofree gint64 *by_wait = g_new0(gint64, waits->len);
  gint64 total = 0;

  for (guint32 i = 0; i < column.length; i++) {
    EmberSampleId sample = column.samples ? column.samples[i] : i;
    EmberThreadId thread = profile->sample_thread[sample];
    gint64 weight = 0;

    if (!is_holder[thread] || column.values[i] <= 0)
      continue;
    gint64 time = profile->sample_time[sample];
    gint64 duration = metric->is_spread ? profile->sample_duration[sample] : 0;
    for (guint k = find_wait(waits, time);
         k < waits->len && g_array_index(waits, EmberRange, k).from <= time + duration; k++) {
      gint64 part =
          ember_range_clip(g_array_index(waits, EmberRange, k), time, duration, column.values[i]);

      by_wait[k] += part;
      weight += part;
    }
    if (weight > 0)
      by_function[find_own_function(tree, profile->sample_stack[sample])] += weight;
    by_thread[thread] += weight;
    total += weight;
  }

  self->metric = metric;
  self->busiest = g_array_index(waits, EmberRange, find_heaviest(by_wait, waits->len));
  self->thread = find_heaviest(by_thread, profile->n_threads);
  for (self->n_functions = 0; self->n_functions < EMBER_N_HOLDER_FUNCTIONS; self->n_functions++) {
    EmberFunctionId function = find_heaviest(by_function, profile->n_functions);

    if (by_function[function] == 0)
      break;
    self->functions[self->n_functions].function = function;
    self->functions[self->n_functions].share = (double)by_function[function] / (double)total;
    by_function[function] = 0;
  }
  return total;
}

static void
find_work(EmberLockHolder *self, const EmberCallTree *tree, const char *source, const GArray *waits)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint8 *is_holder = g_new(guint8, profile->n_threads);
  double most = 0;

  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    is_holder[id] = g_str_equal(profile->threads[id].name, self->name) &&
                    g_str_equal(profile->threads[id].source, source);
  for (const EmberMetric *at = profile->metrics; at < profile->metrics + profile->n_metrics; at++) {
    EmberLockHolder trial = *self;
    double time = at->timing == EMBER_TIMING_TIMES
                      ? (double)weigh_work(&trial, tree, at, is_holder, waits)
                      : 0;

    /* Bytes and counts say nothing of time, so they come last. */
    if (ember_metric_counts_samples(at))
      time *= USUAL_INTERVAL;
    else if (at->unit != EMBER_UNIT_NANOSECONDS)
      time = MIN(time, 0.5);
    if (time > most) {
      most = time;
      *self = trial;
    }
  }
}

EmberLockHolder
ember_call_tree_find_holder(const EmberCallTree *tree, const guint8 *marks)
{
  const EmberProfile *profile = tree->profile;
  g_autofree EmberLabelId *owners =
      has_durations(tree) ? ember_profile_find_lock_holders(profile, tree->metric) : NULL;
  gint64 total = 0;

  if (!owners)
    return (EmberLockHolder){0};
  g_autofree gint64 *weights = g_new0(gint64, profile->n_labels);
  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    if (is_counted(tree, marks, i)) {
      weights[owners[i]] += ember_call_tree_weigh_sample(tree, i);
      total += ember_call_tree_weigh_sample(tree, i);
    }
  weights[0] = 0;
  EmberLabelId owner = find_heaviest(weights, profile->n_labels);
  if (!owner)
    return (EmberLockHolder){0};

  EmberLockHolder holder = {profile->labels[owner].value, (double)weights[owner] / (double)total};
  g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(EmberRange));
  EmberRange range = tree->query->range;
  const char *source = NULL;
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    const char *file = profile->threads[profile->sample_thread[i]].source;

    /* Merged files share a clock but no locks, so the first with such a wait stands for all. */
    if (!is_counted(tree, marks, i) || owners[i] != owner || (source && !g_str_equal(source, file)))
      continue;
    EmberRange wait = get_time(profile, i);
    if (range.is_set)
      wait = (EmberRange){TRUE, MAX(wait.from, range.from), MIN(wait.to, range.to)};
    g_array_append_val(waits, wait);
    source = file;
  }
  join_overlaps(waits);
  if (source)
    find_work(&holder, tree, source, waits);
  return holder;
}
