#include "model/time/ember-states.h"

#include "model/profile/ember-label-names.h"
#include "model/time/ember-sampling.h"

#define NO_STATE EMBER_N_THREAD_STATES

/* Per thread, of EmberStretch. */
typedef struct {
  GArray *waits;
  GArray *others;
} Layers;

static guint8
parse_state(const char *value)
{
  static const char *const names[] = {
      EMBER_STATE_RUNNING, "runnable",          EMBER_STATE_BLOCKED,  EMBER_STATE_IO,
      EMBER_STATE_PARKED,  EMBER_STATE_WAITING, EMBER_STATE_SLEEPING,
  };
  guint8 state = 0;
  while (state < G_N_ELEMENTS(names) && g_ascii_strcasecmp(value, names[state]) != 0)
    state++;
  return state;
}

/* Per label set; NULL unless some thread is known to have waited. An application's own label of
 * that name may mean anything. */
static guint8 *
list_states(const EmberProfile *profile)
{
  EmberLabelId key = ember_profile_find_key(profile, EMBER_KEY_STATE, NULL);
  if (key == 0)
    return NULL;
  g_autofree EmberLabelId *labels = ember_profile_pick_labels(profile, key);
  g_autofree guint8 *states = g_new0(guint8, profile->n_label_sets);
  gboolean has_waits = FALSE;
  for (EmberLabelSetId set = 0; set < profile->n_label_sets; set++) {
    states[set] = labels[set] ? parse_state(profile->labels[labels[set]].value) : NO_STATE;
    has_waits |= states[set] != EMBER_THREAD_RUNNING && states[set] < EMBER_THREAD_OTHER;
  }
  return has_waits ? g_steal_pointer(&states) : NULL;
}

static void
collect(const EmberCallTree *tree, const guint8 *states, Layers *layers, GCancellable *cancellable)
{
  const EmberProfile *profile = tree->profile;
  g_autofree EmberThreadId *lanes = ember_sampling_list_lanes(profile);
  g_autofree guint8 *is_taken = g_new0(guint8, (gsize)profile->n_samples + 1);
  for (guint m = 0; m < profile->n_metrics; m++) {
    const EmberMetric *metric = &profile->metrics[m];
    EmberValues column = ember_profile_get_column(profile, metric);
    gint64 interval = -1;
    for (guint32 i = 0; metric->timing == EMBER_TIMING_TIMES && i < column.length; i++) {
      if (ember_sampling_is_cancelled(i, cancellable))
        return;
      EmberSampleId sample = column.samples ? column.samples[i] : i;
      EmberThreadId thread = profile->sample_thread[sample];
      guint8 state = states[ember_profile_get_labels(profile, sample)];
      if (!column.values[i] || state == NO_STATE || is_taken[sample] ||
          !tree->thread_is_kept[thread])
        continue;
      is_taken[sample] = TRUE;

      gint64 start = profile->sample_time[sample];
      gint64 length = profile->sample_duration ? profile->sample_duration[sample] : 0;
      Layers *own = &layers[lanes[thread]];
      GArray **layer = length > 0 && state != EMBER_THREAD_RUNNING ? &own->waits : &own->others;
      if (length == 0 && interval < 0)
        interval = MAX(ember_sampling_get_metric_interval(profile, metric), 1);
      if (!*layer)
        *layer = g_array_new(FALSE, FALSE, sizeof(EmberStretch));
      EmberStretch stretch = {start, start + (length ? length : interval), sample, state};
      g_array_append_val(*layer, stretch);
    }
  }
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
  const EmberStretch *first = a, *second = b;
  return (first->start > second->start) - (first->start < second->start);
}

static gboolean
is_instant(const EmberProfile *profile, const EmberStretch *stretch)
{
  return !profile->sample_duration || profile->sample_duration[stretch->item] == 0;
}

/* Sorts a layer, and ends each stretch where the next begins. As in a track, a sample that is a
 * little late leaves no gap. */
static void
tidy(const EmberProfile *profile, GArray *layer)
{
  g_array_sort(layer, compare_starts);
  for (guint i = 0; i + 1 < layer->len; i++) {
    EmberStretch *stretch = &g_array_index(layer, EmberStretch, i);
    gint64 slack = is_instant(profile, stretch) ? (stretch->end - stretch->start) / 4 * 3 : 0;
    if (stretch[1].start <= stretch->end + slack)
      stretch->end = stretch[1].start;
  }
}

/* Samples of one state that follow each other are one stretch, if their labels agree too. */
static void
append(const EmberProfile *profile, GArray *row, EmberStretch stretch, gboolean may_join)
{
  EmberStretch *last = row->len ? &g_array_index(row, EmberStretch, row->len - 1) : NULL;
  if (stretch.end <= stretch.start)
    return;
  if (may_join && last && last->end == stretch.start &&
      is_instant(profile, last) == is_instant(profile, &stretch) &&
      ember_profile_get_labels(profile, last->item) ==
          ember_profile_get_labels(profile, stretch.item))
    last->end = stretch.end;
  else
    g_array_append_val(row, stretch);
}

static GArray *
flatten(const EmberProfile *profile, Layers layers)
{
  GArray *row = g_array_new(FALSE, FALSE, sizeof(EmberStretch));
  guint n_waits = layers.waits ? layers.waits->len : 0, next = 0;
  gint64 now = G_MININT64;
  if (layers.waits)
    tidy(profile, layers.waits);
  if (layers.others)
    tidy(profile, layers.others);

  for (guint i = 0; layers.others && i < layers.others->len; i++) {
    EmberStretch other = g_array_index(layers.others, EmberStretch, i);
    /* A sample that was taken during a wait says nothing of the time after it. */
    gboolean is_spent = is_instant(profile, &other) && other.start < now;
    for (; next < n_waits; next++) {
      EmberStretch wait = g_array_index(layers.waits, EmberStretch, next);
      if (wait.start >= other.end)
        break;
      if (!is_spent)
        append(profile, row,
               (EmberStretch){MAX(other.start, now), wait.start, other.item, other.kind}, TRUE);
      append(profile, row, wait, FALSE);
      now = wait.end;
      is_spent |= is_instant(profile, &other) && other.start < now;
    }
    other.start = MAX(other.start, now);
    if (!is_spent)
      append(profile, row, other, TRUE);
  }
  for (; next < n_waits; next++)
    append(profile, row, g_array_index(layers.waits, EmberStretch, next), FALSE);
  return row;
}

EmberStretches **
ember_states_list(const EmberCallTree *tree, guint *seen, GCancellable *cancellable)
{
  const EmberProfile *profile = tree->profile;
  EmberStretches **rows = g_new0(EmberStretches *, profile->n_threads + 1);
  g_autofree guint8 *states = list_states(profile);
  g_autofree Layers *layers = g_new0(Layers, profile->n_threads + 1);
  if (!states)
    return rows;

  collect(tree, states, layers, cancellable);
  for (EmberThreadId thread = 0; thread < profile->n_threads; thread++) {
    if (!g_cancellable_is_cancelled(cancellable))
      rows[thread] = ember_stretches_new(flatten(profile, layers[thread]));
    for (guint32 i = 0; rows[thread] && i < rows[thread]->length; i++)
      *seen |= 1u << rows[thread]->items[i].kind;
    g_clear_pointer(&layers[thread].waits, g_array_unref);
    g_clear_pointer(&layers[thread].others, g_array_unref);
  }
  return rows;
}
