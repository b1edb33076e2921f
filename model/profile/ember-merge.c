/* Several profiles as one. */
#include "model/profile/ember-combine.h"
#include "model/profile/ember-error.h"
#include "model/profile/ember-profile-copy.h"

#include <glib/gi18n.h>

guint
ember_profile_find_counterpart(const EmberProfile *profile, const EmberMetric *metric)
{
  guint found = EMBER_NONE;

  for (guint i = 0; i < profile->n_metrics; i++) {
    const EmberMetric *candidate = &profile->metrics[i];
    gboolean is_namesake = g_str_equal(candidate->name, metric->name);

    if (ember_metric_counts_samples(metric) ? !ember_metric_counts_samples(candidate)
                                            : candidate->unit != metric->unit)
      continue;
    if (is_namesake)
      return i;
    /* Counts of different things have nothing in common. */
    if ((metric->unit != EMBER_UNIT_COUNT || ember_metric_counts_samples(metric)) &&
        (found == EMBER_NONE || i == profile->default_metric))
      found = i;
  }
  return found;
}

/* Per part, its counterpart of the first part's metric; NULL if one has none. Only the default may
 * join under another name, which keeps two metrics from claiming the same counterpart. */
static guint *
join_metric(EmberProfile *const *parts, guint n_parts, guint index, gboolean may_rename)
{
  const EmberMetric *metric = &parts[0]->metrics[index];
  g_autofree guint *joined = g_new(guint, n_parts);

  for (guint i = 0; i < n_parts; i++) {
    joined[i] = ember_profile_find_counterpart(parts[i], metric);
    if (joined[i] == EMBER_NONE ||
        (!may_rename && !g_str_equal(parts[i]->metrics[joined[i]].name, metric->name)))
      return NULL;
  }
  return g_steal_pointer(&joined);
}

/* Per part, the map from its metrics to the builder's. */
static GPtrArray *
join_metrics(EmberProfileBuilder *builder, EmberProfile *const *parts, guint n_parts)
{
  const EmberProfile *first = parts[0];
  GPtrArray *maps = g_ptr_array_new_with_free_func(g_free);

  for (guint i = 0; i < n_parts; i++)
    g_ptr_array_add(
        maps, memset(g_new(guint, parts[i]->n_metrics), 0xFF, parts[i]->n_metrics * sizeof(guint)));

  for (guint step = 0; step < first->n_metrics; step++) {
    guint index = (first->default_metric + step) % first->n_metrics;
    g_autofree guint *joined = join_metric(parts, n_parts, index, step == 0);
    gboolean is_free = joined != NULL;

    for (guint i = 0; is_free && i < n_parts; i++)
      is_free = ((guint *)maps->pdata[i])[joined[i]] == EMBER_NONE;
    for (guint i = 0; is_free && i < n_parts; i++)
      ((guint *)maps->pdata[i])[joined[i]] =
          ember_copy_metric(builder, &first->metrics[index], first->metrics[index].name);
  }
  return maps;
}

static gboolean
check_parts(EmberProfile *const *parts, const char *const *names, guint n_parts, GError **error)
{
  for (guint i = 0; i < n_parts; i++)
    if (parts[i]->structure == EMBER_STRUCTURE_NONE) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
                  _("“%s” is a list of frames without stacks, so it cannot be merged."), names[i]);
      return FALSE;
    }
  return TRUE;
}

static void
refuse_units(EmberProfile *const *parts, const char *const *names, guint n_parts, GError **error)
{
  const EmberMetric *metric = &parts[0]->metrics[parts[0]->default_metric];
  guint odd = 1;

  while (odd + 1 < n_parts && ember_profile_find_counterpart(parts[odd], metric) != EMBER_NONE)
    odd++;
  const EmberMetric *other = &parts[odd]->metrics[parts[odd]->default_metric];
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
      /* Translators: each file's name is followed by the name and the unit of what it measures. */
      _("The files cannot be merged because their units differ: “%s” measures %s (%s), and "
        "“%s” measures %s (%s)."),
      names[0], metric->name, ember_unit_to_string(metric->unit), names[odd], other->name,
      ember_unit_to_string(other->unit));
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
  ember_profile_builder_set_grouping(builder, first->default_grouping);
  for (guint i = 0; i < n_parts; i++) {
    if (parts[i]->structure == EMBER_STRUCTURE_ESTIMATED)
      ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);
    has_baselines &= parts[i]->baseline_metric != EMBER_NONE;
    is_ordered &= parts[i]->timing != EMBER_TIMING_NONE;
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
    refuse_units(parts, names, n_parts, error);
    return NULL;
  }
  describe_merged(builder, parts, n_parts, metrics->pdata[0]);

  for (guint i = 0; i < n_parts; i++) {
    g_autofree char *name = dup_unused_name(used, names[i]);
    g_autofree EmberThreadId *threads = ember_copy_threads(builder, parts[i], name);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    ember_copy_contents(builder, parts[i], threads, metrics->pdata[i]);
    ember_copy_remarks(builder, parts[i], name);
    warn_of_lost_metrics(builder, parts[i], name, metrics->pdata[i]);
  }
  drop_partial_exact_figures(builder, parts, n_parts);
  return ember_profile_builder_finish(builder, error);
}
