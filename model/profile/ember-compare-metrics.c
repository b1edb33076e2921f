/* Which metric of each profile a comparison weighs. */
#include "model/profile/ember-combine.h"
#include "model/profile/ember-compare-private.h"
#include "model/profile/ember-error.h"

#include <glib/gi18n.h>
#include <math.h>

/* Starts from a metric of `lead` and finds the other side's. Folded stacks do not say what they
 * count, so as a last resort their numbers go with any default count. */
static gboolean
pair_metrics(EmberSide *lead, guint metric, EmberSide *other)
{
  const EmberMetric *fallback = &other->profile->metrics[other->profile->default_metric];

  if (metric == EMBER_NONE)
    return FALSE;
  lead->metric = metric;
  other->metric = ember_profile_find_counterpart(other->profile, &lead->profile->metrics[metric]);
  if (other->metric == EMBER_NONE && g_str_equal(other->profile->format, "folded") &&
      fallback->unit == EMBER_UNIT_SAMPLES &&
      lead->profile->metrics[metric].unit == EMBER_UNIT_COUNT &&
      metric == lead->profile->default_metric)
    other->metric = other->profile->default_metric;
  return other->metric != EMBER_NONE;
}

/* Folded stacks, and pictures made from them, call their numbers samples whatever they are. */
static gboolean
may_be_mislabeled(const EmberProfile *profile)
{
  return profile->metrics[profile->default_metric].unit == EMBER_UNIT_SAMPLES &&
         (g_str_equal(profile->format, "folded") ||
          g_str_has_prefix(profile->format, "flamegraph"));
}

/* How many powers of ten lie between two totals. */
static double
measure_gap(const EmberMetric *a, const EmberMetric *b)
{
  if (a->total <= 0 || b->total <= 0)
    return INFINITY;
  return fabs(log10((double)a->total / b->total) - a->decimals + b->decimals);
}

/* The metric of `stated` that the numbers of `bare` evidently are, if not its samples: one with the
 * very same total, or one of their size where the samples are nowhere near it. That is how
 * stackcollapse-perf.pl's sums of periods find their event. */
static guint
recognize_metric(const EmberProfile *bare, const EmberProfile *stated)
{
  const EmberMetric *numbers = &bare->metrics[bare->default_metric];
  guint samples = ember_profile_find_counterpart(stated, numbers);
  double gap = samples == EMBER_NONE ? 0 : measure_gap(numbers, &stated->metrics[samples]);
  double nearest = gap > 2 ? 1 : 0;
  guint found = EMBER_NONE;

  if (!may_be_mislabeled(bare) || may_be_mislabeled(stated) || (samples != EMBER_NONE && gap == 0))
    return EMBER_NONE;
  for (guint i = 0; i < stated->n_metrics; i++) {
    gap = measure_gap(numbers, &stated->metrics[i]);
    if (gap < nearest || (gap == 0 && found == EMBER_NONE)) {
      nearest = gap;
      found = i;
    }
  }
  return found;
}

static gboolean
pair_by_totals(EmberSide *bare, EmberSide *stated, const char *name)
{
  bare->metric = bare->profile->default_metric;
  stated->metric = recognize_metric(bare->profile, stated->profile);
  bare->borrows_unit = stated->metric != EMBER_NONE &&
                       (!name || g_str_equal(name, stated->profile->metrics[stated->metric].name));
  return bare->borrows_unit;
}

gboolean
ember_sides_choose_metrics(EmberSide sides[2], const char *name, GError **error)
{
  guint leads[2];

  for (guint i = 0; i < 2; i++)
    leads[i] =
        name ? ember_profile_find_metric(sides[i].profile, name) : sides[i].profile->default_metric;
  if (pair_by_totals(&sides[EMBER_BEFORE], &sides[EMBER_AFTER], name) ||
      pair_by_totals(&sides[EMBER_AFTER], &sides[EMBER_BEFORE], name) ||
      pair_metrics(&sides[EMBER_AFTER], leads[EMBER_AFTER], &sides[EMBER_BEFORE]) ||
      pair_metrics(&sides[EMBER_BEFORE], leads[EMBER_BEFORE], &sides[EMBER_AFTER]))
    return TRUE;

  if (leads[EMBER_BEFORE] == EMBER_NONE && leads[EMBER_AFTER] == EMBER_NONE) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY, _("Neither profile has a metric “%s”."),
                name);
    return FALSE;
  }
  const EmberMetric *metrics[2];
  for (guint i = 0; i < 2; i++)
    metrics[i] =
        &sides[i].profile->metrics[leads[i] == EMBER_NONE ? sides[i].profile->default_metric
                                                          : leads[i]];
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
      /* Translators: each pair of %s is the name and the unit of what a profile measures. */
      _("The profiles cannot be compared because their units differ: the baseline measures "
        "%s (%s), and the other %s (%s)."),
      metrics[EMBER_BEFORE]->name, ember_unit_to_string(metrics[EMBER_BEFORE]->unit),
      metrics[EMBER_AFTER]->name, ember_unit_to_string(metrics[EMBER_AFTER]->unit));
  return FALSE;
}
