#include "parsers/formats/ember/ember-invariants.h"

#include "model/base/ember-error.h"
#include "model/base/ember-trie.h"
#include "model/profile/ember-recording.h"

#include <glib/gi18n.h>

/* What a filter by markers keeps for each owner. */
#define OWNER_BYTES 16

static gboolean
is_weight(gint64 value)
{
  return value >= -EMBER_MAX_WEIGHT && value <= EMBER_MAX_WEIGHT;
}

static gboolean
is_time(gint64 value)
{
  return value >= -EMBER_MAX_TIME && value <= EMBER_MAX_TIME;
}

static gboolean
are_weights(const gint64 *values, guint32 count)
{
  for (guint32 i = 0; values && i < count; i++)
    if (!is_weight(values[i]))
      return FALSE;
  return TRUE;
}

/* Each is unknown or not negative, and their sum is a weight. */
static gboolean
are_counts(const gint64 *values, guint32 count)
{
  gint64 sum = 0;

  for (guint32 i = 0; values && i < count; i++) {
    if (values[i] == EMBER_UNKNOWN)
      continue;
    if (values[i] < 0 || values[i] > EMBER_MAX_WEIGHT - sum)
      return FALSE;
    sum += values[i];
  }
  return TRUE;
}

/* The depth of a trie's deepest node. EMBER_NONE if a node comes before its parent, has no key or,
 * with `is_strict`, has a twin. */
static guint32
measure_trie(const guint32 *parents, const guint32 *keys, guint32 count, gboolean is_strict)
{
  g_autofree guint32 *depths = g_new0(guint32, count);
  g_auto(EmberTrie) trie = {0};
  guint32 deepest = 0;

  if (count == 0 || parents[0] != 0 || keys[0] != 0)
    return EMBER_NONE;
  ember_trie_init(&trie, is_strict ? count + 1 : 0);
  for (guint32 node = 1; node < count; node++) {
    if (parents[node] >= node || keys[node] == 0 ||
        (is_strict && ember_trie_child(&trie, parents[node], keys[node]) != node))
      return EMBER_NONE;
    depths[node] = depths[parents[node]] + 1;
    deepest = MAX(deepest, depths[node]);
  }
  return deepest;
}

static gboolean
are_functions_sound(const EmberProfile *p)
{
  const EmberFunction *all = p->functions;

  if (p->n_functions == 0 || !ember_function_heads_thread(&all[EMBER_ROOT]))
    return FALSE;
  for (EmberFunctionId id = 0; id < p->n_functions; id++) {
    EmberFunctionId module = all[id].module_row, package = all[id].package_row;

    if (all[id].is_row ? module != id || package != id
                       : !module || !package || !all[module].is_row || !all[package].is_row)
      return FALSE;
  }
  return are_weights(p->exact_calls, p->n_functions);
}

static gboolean
are_frames_sound(const EmberProfile *p)
{
  if (p->n_frames == 0 || p->frames[EMBER_ROOT].function != EMBER_ROOT)
    return FALSE;
  /* Only a comparison has the rows of its threads in its stacks. */
  for (EmberFrameId id = 1; id < p->n_frames; id++)
    if (p->frames[id].function == EMBER_ROOT ||
        (p->functions[p->frames[id].function].is_row && !p->sides))
      return FALSE;
  return TRUE;
}

static gboolean
are_labels_sound(const EmberProfile *p)
{
  if (p->n_labels == 0 || p->labels[0].key || p->labels[0].head_row || p->labels[0].leaf_row)
    return FALSE;
  for (EmberLabelId id = 1; id < p->n_labels; id++) {
    const EmberLabel *label = &p->labels[id], *key = &p->labels[label->key];

    if (label->key == 0 || label->key > id || key->key != label->key || !*label->name ||
        key->name != label->name || (label == key) != !*label->value ||
        (label == key) != !label->leaf_row || !label->head_row ||
        !p->functions[label->head_row].is_row || !p->functions[label->leaf_row].is_row)
      return FALSE;
  }
  for (EmberLabelSetId set = 1; set < p->n_label_sets; set++)
    if (!*p->labels[p->label_set_label[set]].value)
      return FALSE;
  return TRUE;
}

static gboolean
are_threads_sound(const EmberProfile *p)
{
  for (const EmberThread *thread = p->threads; thread < p->threads + p->n_threads; thread++) {
    if (p->threads[thread->latest].latest != thread->latest)
      return FALSE;
    for (EmberGrouping grouping = 0; grouping < EMBER_N_GROUPINGS; grouping++)
      if (!p->functions[thread->row[grouping]].is_row)
        return FALSE;
  }
  return TRUE;
}

static gboolean
are_samples_sound(const EmberProfile *p)
{
  if (p->sample_time ? p->timing != EMBER_TIMING_TIMES
                     : p->timing == EMBER_TIMING_TIMES || p->sample_duration || p->duration)
    return FALSE;
  return p->n_samples > 0 && (p->sides || !p->sample_owner) &&
         are_counts(p->sample_calls, p->n_samples) &&
         are_counts(p->sample_stated_self, p->n_samples);
}

static gboolean
are_runs_sound(const EmberProfile *p)
{
  for (guint run = 0; run < p->n_runs; run++)
    if (run == 0 ? p->run_starts[0] != 0 : p->run_starts[run] < p->run_starts[run - 1])
      return FALSE;
  return !p->sides || (p->baseline_metric != EMBER_NONE && p->sides[EMBER_BEFORE].first_run == 0 &&
                       p->sides[EMBER_BEFORE].n_runs > 0 &&
                       p->sides[EMBER_AFTER].first_run == p->sides[EMBER_BEFORE].n_runs &&
                       p->sides[EMBER_AFTER].first_run + p->sides[EMBER_AFTER].n_runs == p->n_runs);
}

/* The sum of the magnitudes of its values, or EMBER_UNKNOWN if it is not sound. */
static gint64
weigh_metric(const EmberProfile *p, const EmberMetric *metric)
{
  EmberValues column = ember_profile_get_column(p, metric);
  gboolean has_negatives = FALSE;
  gint64 magnitude = 0;

  for (guint32 i = 0; i < column.length; i++) {
    if (!is_weight(column.values[i]) || ABS(column.values[i]) > EMBER_MAX_WEIGHT - magnitude ||
        (column.samples && i > 0 && column.samples[i] <= column.samples[i - 1]))
      return EMBER_UNKNOWN;
    magnitude += ABS(column.values[i]);
    has_negatives |= column.values[i] < 0;
  }
  return has_negatives == metric->has_negatives && is_weight(metric->total) &&
                 (metric->timing != EMBER_TIMING_TIMES || p->sample_time) &&
                 (!metric->history || p->sample_duration) &&
                 are_weights(metric->exact_self, p->n_functions) &&
                 are_weights(metric->exact_total, p->n_functions)
             ? magnitude
             : EMBER_UNKNOWN;
}

static gboolean
are_metrics_sound(const EmberProfile *p)
{
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  gboolean has_weight = FALSE;

  for (guint i = 0; i < p->n_metrics; i++) {
    gint64 magnitude = weigh_metric(p, &p->metrics[i]);

    if (magnitude == EMBER_UNKNOWN || !g_hash_table_add(names, (gpointer)p->metrics[i].name))
      return FALSE;
    has_weight |= magnitude > 0 && (i == p->default_metric || i == p->baseline_metric);
  }
  return has_weight &&
         (p->baseline_metric == EMBER_NONE ||
          (ember_profile_has_stacks(p) && p->baseline_metric != p->default_metric &&
           p->metrics[p->baseline_metric].decimals == p->metrics[p->default_metric].decimals));
}

static gboolean
are_spans_sound(const EmberProfile *p)
{
  return p->n_spans == 0 || (p->sample_time && p->span_metric != EMBER_NONE);
}

static gboolean
are_markers_sound(const EmberProfile *p)
{
  for (guint32 i = 0; i < p->n_markers; i++) {
    const EmberMarker *marker = &p->markers[i];

    if (!is_time(marker->start) || !is_time(marker->end) ||
        (i > 0 && marker->start < marker[-1].start) ||
        (marker->thread == EMBER_NONE) != (marker->owner == EMBER_NONE) ||
        (!p->sides && marker->owner != EMBER_NONE && marker->owner >= p->n_threads))
      return FALSE;
  }
  return TRUE;
}

static gboolean
are_points_sound(const EmberProfile *p)
{
  for (guint32 i = 0; i < p->n_counters; i++) {
    const EmberCounterPoint *points = (EmberCounterPoint *)p->counters[i].points->data;

    for (guint k = 0; k < p->counters[i].points->len; k++)
      if (!is_time(points[k].time) || (k > 0 && points[k].time < points[k - 1].time))
        return FALSE;
  }
  return TRUE;
}

static gboolean
refuse(const char *table, GError **error)
{
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
              /* Translators: %s is the English name of a table, such as "frames". */
              _("Its table “%s” is damaged."), table);
  return FALSE;
}

static gboolean
check_depths(const EmberProfile *p, const EmberLimits *limits, GError **error)
{
  guint32 stacks = measure_trie(p->stack_parent, p->stack_frame, p->n_stacks, TRUE);
  guint32 sets = measure_trie(p->label_set_parent, p->label_set_label, p->n_label_sets, FALSE);

  if (stacks == EMBER_NONE || (stacks > 1 && !ember_profile_has_stacks(p)))
    return refuse("stacks", error);
  if (sets == EMBER_NONE || sets >= p->n_labels * (guint64)2)
    return refuse("label sets", error);
  return !limits || MAX(stacks, sets) <= limits->most[EMBER_LIMIT_DEPTH] ||
         ember_limits_refuse(limits, EMBER_LIMIT_DEPTH, error);
}

static gboolean
charge_owners(const EmberProfile *p, EmberProfileBuilder *budget, GError **error)
{
  guint32 last = 0;

  for (EmberSampleId i = 0; p->sample_owner && i < p->n_samples; i++)
    last = MAX(last, p->sample_owner[i]);
  for (guint32 i = 0; i < p->n_markers; i++)
    last = MAX(last, p->markers[i].owner == EMBER_NONE ? 0 : p->markers[i].owner);
  if (last > G_MAXINT32)
    return refuse("samples", error);
  ember_profile_builder_charge(budget, (guint64)last * OWNER_BYTES);
  return ember_profile_builder_check(budget, error);
}

gboolean
ember_invariants_check(const EmberProfile *profile, EmberProfileBuilder *budget, GError **error)
{
  static const struct {
    const char *name;
    gboolean (*is_sound)(const EmberProfile *p);
  } tables[] = {
      {"functions", are_functions_sound}, {"frames", are_frames_sound},
      {"labels", are_labels_sound},       {"threads", are_threads_sound},
      {"samples", are_samples_sound},     {"runs", are_runs_sound},
      {"metrics", are_metrics_sound},     {"spans", are_spans_sound},
      {"markers", are_markers_sound},     {"points", are_points_sound},
  };
  g_autoptr(GError) cause = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    if (!tables[i].is_sound(profile))
      return refuse(tables[i].name, error);
  if (!check_depths(profile, budget ? ember_profile_builder_get_limits(budget) : NULL, error) ||
      (budget && !charge_owners(profile, budget, error)))
    return FALSE;
  if (ember_profile_check(profile, &cause))
    return TRUE;
  /* Translators: %s is in English, such as "a span lies outside the profile's duration". */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, _("It is damaged: %s."), cause->message);
  return FALSE;
}
