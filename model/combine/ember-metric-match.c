#include "model/combine/ember-metric-match.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
have_same_unit(const EmberMetric *a, const EmberMetric *b)
{
  if (ember_metric_counts_samples(a) || ember_metric_counts_samples(b))
    return ember_metric_counts_samples(a) && ember_metric_counts_samples(b);
  /* Cycles and instructions both count the processor's work. */
  return a->unit == b->unit && (a->unit != EMBER_UNIT_COUNT || g_str_equal(a->name, b->name) ||
                                (*a->label && g_str_equal(a->label, b->label)));
}

/* Bare numbers are taken for what the other profile is mainly about. */
static gboolean
have_same_measure(const EmberProfile *profile, const EmberMetric *metric, const EmberProfile *other,
                  const EmberMetric *candidate)
{
  if (g_str_equal(metric->measure, candidate->measure))
    return TRUE;
  if (!*metric->measure)
    return g_str_equal(candidate->measure, other->metrics[other->default_metric].measure);
  return !*candidate->measure &&
         g_str_equal(metric->measure, profile->metrics[profile->default_metric].measure);
}

guint
ember_metric_find_counterpart(const EmberProfile *profile, guint index, const EmberProfile *other)
{
  const EmberMetric *metric = &profile->metrics[index];
  guint found = EMBER_NONE;

  for (guint i = 0; i < other->n_metrics; i++) {
    const EmberMetric *candidate = &other->metrics[i];

    if (!have_same_unit(metric, candidate) || !have_same_measure(profile, metric, other, candidate))
      continue;
    if (g_str_equal(candidate->name, metric->name))
      return i;
    if (found == EMBER_NONE || i == other->default_metric)
      found = i;
  }
  return found;
}

static gboolean
is_bare(const EmberProfile *profile)
{
  const EmberMetric *metric = &profile->metrics[profile->default_metric];

  return !*metric->measure && ember_metric_counts_samples(metric);
}

/* How many powers of ten lie between two totals. */
static double
measure_gap(const EmberMetric *a, const EmberMetric *b)
{
  if (a->total <= 0 || b->total <= 0)
    return INFINITY;
  return fabs(log10((double)a->total / (double)b->total) - a->decimals + b->decimals);
}

/* One with the very same total, or one of their size where the samples are nowhere near it. That is
 * how stackcollapse-perf.pl's sums of periods find their event. */
guint
ember_metric_recognize(const EmberProfile *bare, const EmberProfile *stated)
{
  const EmberMetric *numbers = &bare->metrics[bare->default_metric];
  const EmberMetric *usual = &stated->metrics[stated->default_metric];
  guint samples = ember_metric_find_counterpart(bare, bare->default_metric, stated);
  double gap = samples == EMBER_NONE ? 0 : measure_gap(numbers, &stated->metrics[samples]);
  double nearest = gap > 2 ? 2 : 0;
  guint found = EMBER_NONE;

  if (!is_bare(bare) || is_bare(stated) || (samples != EMBER_NONE && gap == 0))
    return EMBER_NONE;
  for (guint i = 0; i < stated->n_metrics; i++) {
    gap = measure_gap(numbers, &stated->metrics[i]);
    if (gap == 0)
      return i;
    if (gap < nearest && g_str_equal(stated->metrics[i].measure, usual->measure)) {
      nearest = gap;
      found = i;
    }
  }
  if (found == EMBER_NONE && samples == EMBER_NONE && usual->unit == EMBER_UNIT_COUNT)
    return stated->default_metric;
  return found;
}

char *
ember_metric_dup_description(const EmberMetric *metric)
{
  gboolean tells_more = *metric->measure && !g_str_equal(metric->measure, metric->name);

  return g_strdup_printf("%s (%s%s%s)", metric->name, tells_more ? metric->measure : "",
                         tells_more ? ", " : "", ember_unit_to_string(metric->unit));
}

static gboolean
pair_from(EmberProfile *const profiles[2], guint lead, guint metric, guint metrics[2])
{
  metrics[lead] = metric;
  metrics[!lead] = metric == EMBER_NONE
                       ? EMBER_NONE
                       : ember_metric_find_counterpart(profiles[lead], metric, profiles[!lead]);
  return metrics[!lead] != EMBER_NONE;
}

static gboolean
pair_by_totals(EmberProfile *const profiles[2], guint bare, const char *name, guint metrics[2])
{
  metrics[bare] = profiles[bare]->default_metric;
  metrics[!bare] = ember_metric_recognize(profiles[bare], profiles[!bare]);
  return metrics[!bare] != EMBER_NONE &&
         (!name || g_str_equal(name, profiles[!bare]->metrics[metrics[!bare]].name));
}

/* perf's cycles and Go's nanoseconds do not pair, but the samples behind them do. */
static gboolean
pair_in_other_unit(EmberProfile *const profiles[2], guint metrics[2])
{
  const EmberProfile *after = profiles[EMBER_AFTER];

  for (guint i = 0; i < after->n_metrics; i++)
    if (g_str_equal(after->metrics[i].measure, after->metrics[after->default_metric].measure) &&
        pair_from(profiles, EMBER_AFTER, i, metrics))
      return TRUE;
  return FALSE;
}

static gboolean
refuse(EmberProfile *const profiles[2], const guint leads[2], GError **error)
{
  g_auto(GStrv) words = g_new0(char *, 3);

  for (guint i = 0; i < 2; i++)
    words[i] = ember_metric_dup_description(
        &profiles[i]->metrics[leads[i] == EMBER_NONE ? profiles[i]->default_metric : leads[i]]);
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
              /* Translators: each %s names a metric, what it measures and its unit. */
              _("The profiles measure different things: the baseline has %s, and the other %s. To "
                "compare two metrics of one unit regardless, name them with --baseline-metric and "
                "--metric."),
              words[EMBER_BEFORE], words[EMBER_AFTER]);
  return FALSE;
}

gboolean
ember_metrics_pair(EmberProfile *const profiles[2], const char *const names[2], guint metrics[2],
                   GError **error)
{
  const char *name = names[EMBER_AFTER];
  guint leads[2];

  for (guint i = 0; i < 2; i++) {
    const char *own = names[i] ? names[i] : name;

    metrics[i] = leads[i] =
        own ? ember_profile_find_metric(profiles[i], own) : profiles[i]->default_metric;
    if (leads[i] == EMBER_NONE && (names[EMBER_BEFORE] || (i > 0 && leads[0] == EMBER_NONE))) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY, _("There is no metric “%s” to compare."),
                  own);
      return FALSE;
    }
  }
  if (names[EMBER_BEFORE]) {
    const EmberMetric *before = &profiles[EMBER_BEFORE]->metrics[leads[EMBER_BEFORE]];
    const EmberMetric *after = &profiles[EMBER_AFTER]->metrics[leads[EMBER_AFTER]];

    return before->unit == after->unit || have_same_unit(before, after) ||
           is_bare(profiles[EMBER_BEFORE]) || is_bare(profiles[EMBER_AFTER]) ||
           refuse(profiles, leads, error);
  }
  return pair_by_totals(profiles, EMBER_BEFORE, name, metrics) ||
         pair_by_totals(profiles, EMBER_AFTER, name, metrics) ||
         pair_from(profiles, EMBER_AFTER, leads[EMBER_AFTER], metrics) ||
         pair_from(profiles, EMBER_BEFORE, leads[EMBER_BEFORE], metrics) ||
         (!name && pair_in_other_unit(profiles, metrics)) || refuse(profiles, leads, error);
}
