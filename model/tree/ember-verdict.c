#include "model/tree/ember-verdict.h"

#include "model/profile/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

char *
ember_format_change(double percent, EmberNumberStyle style)
{
  guint places = percent == 0 || fabs(percent) >= 9.95 ? 0 : fabs(percent) >= 0.995 ? 1 : 2;
  g_autofree char *number = ember_format_fixed(fabs(percent), places, FALSE, style);

  return g_strconcat(percent > 0 ? "+" : percent < 0 ? "−" : "", number, "%", NULL);
}

static char *
dup_factor(double factor)
{
  return ember_format_fixed(factor, factor < 0.1 ? 4 : 2, FALSE, EMBER_NUMBERS_LOCAL);
}

static double
get_total_per_run(const EmberCallTree *tree, guint side)
{
  const EmberWeights *weights = side == EMBER_BEFORE ? tree->baseline : tree->weights;

  return (double)weights->total[EMBER_ROOT] /
         tree->comparison->calibration.sides[side].recording.n_runs;
}

char *
ember_verdict_dup_totals(const EmberCallTree *tree, const char *metric_name, EmberNumberStyle style)
{
  const EmberComparedSide *sides = tree->comparison->calibration.sides;
  double before = get_total_per_run(tree, EMBER_BEFORE);
  double after = get_total_per_run(tree, EMBER_AFTER);
  g_autofree char *from = ember_format_mean(tree->metric, before, style);
  g_autofree char *to = ember_format_mean(tree->metric, after, style);
  GString *text = g_string_new(NULL);

  g_string_printf(text, "%s: %s → %s", metric_name, from, to);
  if (before > 0) {
    g_autofree char *change = ember_format_change(100 * (after - before) / before, style);

    g_string_append_printf(text, ", %s", change);
  }
  if (sides[EMBER_BEFORE].recording.n_runs > 1 || sides[EMBER_AFTER].recording.n_runs > 1) {
    g_string_append_c(text, ' ');
    /* Translators: how many recordings there are of the program before and after a change. */
    g_string_append_printf(text, _("(averages of runs: %u before, %u after)"),
                           sides[EMBER_BEFORE].recording.n_runs,
                           sides[EMBER_AFTER].recording.n_runs);
  }
  return g_string_free(text, FALSE);
}

char *
ember_verdict_dup_even_change(const EmberCallTree *tree)
{
  const EmberComparison *comparison = tree->comparison;
  double change = comparison->calibration.even_change;
  g_autofree char *factor = dup_factor(change);

  if (tree->query->scaling != EMBER_SCALING_AUTOMATIC || fabs(change - 1) < 0.005)
    return NULL;
  if (comparison->causes->len == 0)
    return g_strdup_printf(
        change > 1 ? _("Everything is %s times as much: a longer recording, or an even slowdown.")
                   : _("Everything is %s times as much: a shorter recording, or an even speed-up."),
        factor);
  return g_strdup_printf(
      change > 1 ? _("Most of it is %s times as much: a longer recording, or an even slowdown.")
                 : _("Most of it is %s times as much: a shorter recording, or an even speed-up."),
      factor);
}

static char *
dup_counts(const EmberCallTree *tree, gboolean even_change)
{
  const GArray *causes = tree->comparison->causes;
  guint n_slower = 0;

  if (ember_comparison_is_empty(tree))
    return g_strdup(_("The filters leave nothing to compare."));
  if (causes->len == 0 && tree->comparison->has_slower)
    return g_strdup(_("Work moved between callers, but did not grow."));
  if (causes->len == 0)
    return g_strdup(even_change ? _("No function changed against the others.")
                                : _("Nothing is slower or faster."));
  for (guint i = 0; i < causes->len; i++)
    n_slower += ember_change_get_main(&g_array_index(causes, EmberChange, i))->verdict > 0;

  guint n_faster = causes->len - n_slower;
  g_autofree char *slower =
      n_slower
          ? g_strdup_printf(
                ngettext("%u function is slower.", "%u functions are slower.", n_slower), n_slower)
          : g_strdup(tree->comparison->has_slower
                         ? _("Work moved between callers, but did not grow.")
                     : even_change ? ""
                                   : _("Nothing is slower."));
  g_autofree char *faster = g_strdup_printf(
      ngettext("%u function is faster.", "%u functions are faster.", n_faster), n_faster);
  return g_strstrip(g_strjoin(" ", slower, n_faster ? faster : NULL, NULL));
}

char *
ember_verdict_dup_summary(const EmberCallTree *tree, const char *separator)
{
  g_autofree char *even_change = ember_verdict_dup_even_change(tree);
  g_autofree char *counts = dup_counts(tree, even_change != NULL);

  return even_change ? g_strconcat(even_change, separator, counts, NULL) : g_strdup(counts);
}

static char *
describe_difference(const EmberCallTree *tree, const EmberDifference *shown, gboolean is_self)
{
  double n_runs = tree->comparison->calibration.sides[EMBER_BEFORE].recording.n_runs;
  double before = shown->before;
  double after = (before + shown->amount) / n_runs;
  g_autofree char *from = ember_format_mean(tree->metric, before / n_runs, EMBER_NUMBERS_LOCAL);
  g_autofree char *to = ember_format_mean(tree->metric, after, EMBER_NUMBERS_LOCAL);
  g_autofree char *own =
      before != 0 ? ember_format_change(100 * shown->amount / fabs(before), EMBER_NUMBERS_LOCAL)
                  : g_strdup(C_("a function absent before", "new"));
  g_autofree char *points = ember_format_change(shown->points, EMBER_NUMBERS_LOCAL);

  /* Translators: as in "120 ms → 240 ms, +100% (+24% of the whole)". */
  return g_strdup_printf(is_self ? _("self %s → %s, %s (%s of the whole)")
                                 : _("%s → %s, %s (%s of the whole)"),
                         from, to, own, points);
}

char *
ember_verdict_dup_change(const EmberCallTree *tree, const EmberChange *change)
{
  const EmberDifference *shown = ember_change_get_main(change);

  return describe_difference(tree, shown, shown == &change->self);
}

char *
ember_verdict_dup_difference(const EmberCallTree *tree, const EmberDifference *difference)
{
  return describe_difference(tree, difference, FALSE);
}

const char *
ember_scale_basis_describe(EmberScaleBasis basis)
{
  /* Translators: these end the sentence "Weights after are divided by 1.50, …". */
  static const char *const words[] = {
      [EMBER_SCALE_ABSOLUTE] = N_("weights as they are"),
      [EMBER_SCALE_TOTALS] = N_("the ratio of the totals"),
      [EMBER_SCALE_EQUAL] = N_("no other scale fits better"),
      [EMBER_SCALE_RATES] = N_("the ratio of the sampling rates"),
      [EMBER_SCALE_RUNS] = N_("the ratio of the numbers of runs"),
      [EMBER_SCALE_RANGES] = N_("the ratio of the ranges’ lengths"),
      [EMBER_SCALE_MARKERS] = N_("the ratio of the numbers of markers"),
      [EMBER_SCALE_DURATIONS] = N_("the ratio of the recordings’ lengths"),
      [EMBER_SCALE_UNCHANGED] = N_("the ratio that most of the profile has"),
  };
  return words[basis];
}

char *
ember_verdict_dup_method(const EmberCallTree *tree)
{
  static const char *const tests[] = {
      [EMBER_NOISE_UNKNOWN] = N_("Noise cannot be told from change, as the files have no samples "
                                 "to count. Several runs on each side would show it."),
      [EMBER_NOISE_COUNTED] = N_("Noise is judged by the number of samples."),
      [EMBER_NOISE_ESTIMATED] =
          N_("Noise is judged by the number of samples, as estimated from the weights."),
      [EMBER_NOISE_RUNS] = N_("Noise is judged by the variation between the runs."),
  };
  const EmberComparison *comparison = tree->comparison;
  g_autofree char *factor = dup_factor(comparison->scale.factor);
  g_autofree char *scale =
      comparison->scale.basis == EMBER_SCALE_ABSOLUTE ||
              comparison->scale.basis == EMBER_SCALE_EQUAL
          ? g_strdup(_("Weights are compared as they are."))
          /* Translators: a number, then what it is, such as "the ratio of the totals". */
          : g_strdup_printf(_("Weights after are divided by %s, %s."), factor,
                            _(ember_scale_basis_describe(comparison->scale.basis)));

  return g_strjoin(" ", scale, _(tests[comparison->calibration.noise.basis]), NULL);
}
