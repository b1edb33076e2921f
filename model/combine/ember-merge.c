/* Several profiles as one. */
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "model/combine/ember-function-match.h"
#include "model/combine/ember-metric-match.h"
#include "model/combine/ember-profile-copy.h"
#include "model/profile/ember-recording.h"

#include <glib/gi18n.h>
#include <math.h>

/* The first that says what it measures, for the others to be held against. */
static const EmberProfile *
choose_lead(EmberProfile *const *parts, guint n_parts)
{
  for (guint i = 0; i < n_parts; i++)
    if (*parts[i]->metrics[parts[i]->default_metric].measure)
      return parts[i];
  return parts[0];
}

static guint
find_counterpart(const EmberProfile *lead, guint metric, const EmberProfile *part)
{
  guint recognized = ember_metric_recognize(part, lead);

  if (recognized != EMBER_NONE)
    return recognized == metric ? part->default_metric : EMBER_NONE;
  return part == lead ? metric : ember_metric_find_counterpart(lead, metric, part);
}

/* Per part, its counterpart of the lead's metric; NULL if one has none that is still free. */
static guint *
join_metric(EmberProfile *const *parts, const GPtrArray *maps, const EmberProfile *lead,
            guint metric)
{
  g_autofree guint *joined = g_new(guint, maps->len);

  for (guint i = 0; i < maps->len; i++) {
    joined[i] = find_counterpart(lead, metric, parts[i]);
    if (joined[i] == EMBER_NONE || ((guint *)maps->pdata[i])[joined[i]] != EMBER_NONE)
      return NULL;
  }
  return g_steal_pointer(&joined);
}

/* Samples that were taken at different rates stand for different times. */
static gboolean
rates_differ(EmberProfile *const *parts, guint n_parts, const guint *metrics)
{
  double least = INFINITY, most = 0;

  for (guint i = 0; i < n_parts; i++) {
    double interval = ember_profile_describe_recording(parts[i], metrics[i]).interval;

    least = interval > 0 ? MIN(least, interval) : least;
    most = MAX(most, interval);
  }
  return most > least * 1.1;
}

/* The first metric that joins becomes the default: the lead's own, or else its measure in another
 * unit. */
static guint
rank_metric(const EmberProfile *lead, guint metric)
{
  if (metric == lead->default_metric)
    return 0;
  return g_str_equal(lead->metrics[metric].measure, lead->metrics[lead->default_metric].measure)
             ? 1
             : 2;
}

/* Per part, the map from its metrics to the builder's. */
static GPtrArray *
join_metrics(EmberProfileBuilder *builder, EmberProfile *const *parts, guint n_parts)
{
  const EmberProfile *lead = choose_lead(parts, n_parts);
  GPtrArray *maps = g_ptr_array_new_with_free_func(g_free);
  gboolean wants_time = FALSE;

  for (guint i = 0; i < n_parts; i++)
    g_ptr_array_add(
        maps, memset(g_new(guint, parts[i]->n_metrics), 0xFF, parts[i]->n_metrics * sizeof(guint)));

  for (guint rank = 0; rank < 3; rank++)
    for (guint index = 0; index < lead->n_metrics; index++) {
      const EmberMetric *metric = &lead->metrics[index];
      g_autofree guint *joined =
          rank_metric(lead, index) == rank ? join_metric(parts, maps, lead, index) : NULL;

      if (!joined)
        continue;
      guint copy = ember_copy_metric(builder, metric, metric->name);
      for (guint i = 0; i < n_parts; i++)
        ((guint *)maps->pdata[i])[joined[i]] = copy;
      if (copy == 0)
        wants_time = rates_differ(parts, n_parts, joined);
      else if (wants_time && rank == 1 && metric->unit == EMBER_UNIT_NANOSECONDS)
        ember_profile_builder_set_default_metric(builder, copy);
    }
  return maps;
}

static gint64
average_asked_duration(EmberProfile *const *parts, guint n_parts)
{
  gint64 average = 0;

  for (guint i = 0; i < n_parts; i++) {
    if (parts[i]->asked_duration == 0)
      return 0;
    average += (parts[i]->asked_duration - average) / (i + 1);
  }
  return average;
}

static gboolean
check_parts(EmberProfile *const *parts, const char *const *names, guint n_parts, GError **error)
{
  for (guint i = 0; i < n_parts; i++)
    if (!ember_profile_has_stacks(parts[i])) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
                  _("“%s” is a list of frames without stacks, so it cannot be merged."), names[i]);
      return FALSE;
    }
  return TRUE;
}

static void
refuse_measures(EmberProfile *const *parts, const char *const *names, guint n_parts, GError **error)
{
  const EmberProfile *lead = choose_lead(parts, n_parts);
  guint first = 0, odd = 0;

  while (parts[first] != lead)
    first++;
  while (odd + 1 < n_parts &&
         find_counterpart(lead, lead->default_metric, parts[odd]) != EMBER_NONE)
    odd++;
  g_autofree char *usual = ember_metric_dup_description(&lead->metrics[lead->default_metric]);
  g_autofree char *other =
      ember_metric_dup_description(&parts[odd]->metrics[parts[odd]->default_metric]);
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
      /* Translators: each file's name is followed by a metric, what it measures and its unit. */
      _("The files cannot be merged because they measure different things: “%s” has %s, and "
        "“%s” has %s."),
      names[first], usual, names[odd], other);
}

/* A file given twice is still two groups. */
static char *
dup_unused_name(GHashTable *used, const char *name)
{
  guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(used, name)) + 1;

  g_hash_table_insert(used, (gpointer)name, GUINT_TO_POINTER(uses));
  return uses == 1 ? g_strdup(name) : g_strdup_printf("%s (%u)", name, uses);
}

static void
describe_merged(EmberProfileBuilder *builder, EmberProfile *const *parts, guint n_parts,
                const guint *first_metrics)
{
  const EmberProfile *first = parts[0];
  gboolean has_baselines = TRUE, is_ordered = TRUE;

  ember_profile_builder_set_format(builder, first->format);
  ember_copy_time_unit(builder, parts, n_parts);
  ember_profile_builder_set_grouping(builder, first->default_grouping);
  for (guint i = 0; i < n_parts; i++) {
    if (parts[i]->structure == EMBER_STRUCTURE_ESTIMATED)
      ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);
    has_baselines &= parts[i]->baseline_metric != EMBER_NONE;
    is_ordered &= parts[i]->metrics[parts[i]->default_metric].timing != EMBER_TIMING_NONE;
  }
  if (is_ordered)
    ember_profile_builder_set_ordered(builder);
  if (has_baselines && first_metrics[first->baseline_metric] != EMBER_NONE)
    ember_profile_builder_set_baseline_metric(builder, first_metrics[first->baseline_metric]);
}

static void
warn_of_lost_metrics(EmberProfileBuilder *builder, const EmberProfile *part, const char *name,
                     const guint *metrics)
{
  for (guint i = 0; i < part->n_metrics; i++)
    if (metrics[i] == EMBER_NONE)
      ember_profile_builder_warn(builder, 0,
                                 _("%s: the metric “%s” is left out, since not every file has it."),
                                 name, part->metrics[i].name);
}

/* Exact figures would cover only some of the files, unless those are worked out for the others. */
static void
drop_partial_exact_figures(EmberProfileBuilder *builder, EmberProfile *const *parts, guint n_parts)
{
  for (guint i = 0; i < n_parts; i++)
    if (!parts[i]->metrics[parts[i]->default_metric].exact_total)
      g_array_set_size(builder->exact_figures, 0);
}

EmberProfile *
ember_profile_merge(EmberProfile *const *parts, const char *const *names, guint n_parts,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_copy_builder_new();
  g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) metrics = NULL;

  g_return_val_if_fail(n_parts > 0, NULL);

  if (!check_parts(parts, names, n_parts, error))
    return NULL;
  metrics = join_metrics(builder, parts, n_parts);
  if (builder->profile->n_metrics == 0) {
    refuse_measures(parts, names, n_parts, error);
    return NULL;
  }
  describe_merged(builder, parts, n_parts, metrics->pdata[0]);
  builder->profile->asked_duration = average_asked_duration(parts, n_parts);

  for (guint i = 0; i < n_parts; i++) {
    g_autofree char *name = dup_unused_name(used, names[i]);
    g_autofree EmberThreadId *threads = ember_copy_threads(builder, parts[i], name);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    g_autofree EmberFunctionId *functions = ember_functions_join(builder, parts[i]);
    ember_copy_begin_run(builder);
    ember_copy_contents(&(EmberCopy){builder, parts[i], functions, threads, metrics->pdata[i]});
    ember_copy_remarks(builder, parts[i], name);
    ember_copy_note_unused_view(builder, parts[i], name);
    warn_of_lost_metrics(builder, parts[i], name, metrics->pdata[i]);
  }
  drop_partial_exact_figures(builder, parts, n_parts);
  return ember_profile_builder_finish(builder, error);
}
