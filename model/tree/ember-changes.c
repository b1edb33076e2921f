#include "model/tree/ember-changes.h"

#include <math.h>

/* Two-sided, at 99%: a table holds many functions, and at 95% one in twenty would stand out. */
#define CRITICAL_Z 2.576

typedef struct {
  double change;
  double points;
  gboolean is_noise;
} Difference;

static gboolean
can_test_for_noise(const EmberMetric *metric)
{
  return ember_metric_counts_samples(metric) && metric->decimals == 0 && !metric->has_negatives;
}

static Difference
measure(const EmberCallTree *tree, double before, double after)
{
  double all_before = tree->baseline->magnitude[EMBER_ROOT];
  double all_after = tree->weights->magnitude[EMBER_ROOT];
  double difference, variance;
  Difference result;

  if (tree->query->absolute || all_before == 0 || all_after == 0) {
    /* Each count is taken as Poisson. */
    difference = after - before;
    variance = after + before;
    result.change = difference;
    result.points = 100 * difference / (all_before > 0 ? all_before : MAX(all_after, 1));
  } else {
    /* The pooled test for two proportions. */
    double pooled = (before + after) / (all_before + all_after);

    difference = after / all_after - before / all_before;
    variance = pooled * (1 - pooled) * (1 / all_before + 1 / all_after);
    result.change = difference * all_after;
    result.points = 100 * difference;
  }
  result.is_noise =
      can_test_for_noise(tree->metric) && fabs(difference) <= CRITICAL_Z * sqrt(MAX(variance, 0));
  return result;
}

EmberChange
ember_change_measure(const EmberCallTree *tree, gint64 before_self, gint64 before_total,
                     gint64 after_self, gint64 after_total)
{
  Difference total = measure(tree, before_total, after_total);
  Difference self = measure(tree, before_self, after_self);

  return (EmberChange){
      .function = EMBER_NONE,
      .total_change = total.change,
      .self_change = self.change,
      .total_points = total.points,
      .self_points = self.points,
      .total_is_noise = total.is_noise,
      .self_is_noise = self.is_noise,
  };
}

static int
compare_changes(gconstpointer a, gconstpointer b, gpointer by_self)
{
  const EmberChange *x = a, *y = b;
  int self = (x->self_points < y->self_points) - (x->self_points > y->self_points);
  int total = (x->total_points < y->total_points) - (x->total_points > y->total_points);

  if (by_self)
    return self ? self : total;
  return total ? total : self;
}

GArray *
ember_changes_rank(const EmberFunctionTable *table, gboolean by_self)
{
  GArray *changes = g_array_sized_new(FALSE, FALSE, sizeof(EmberChange), table->n_listed);

  for (guint32 i = 0; i < table->n_listed; i++) {
    const EmberFigures *figures = &table->figures[table->listed[i]];
    EmberChange change =
        ember_change_measure(table->tree, figures->baseline_self, figures->baseline_total,
                             figures->self, figures->total);

    change.function = table->listed[i];
    g_array_append_val(changes, change);
  }
  g_array_sort_with_data(changes, compare_changes, GINT_TO_POINTER(by_self));
  return changes;
}
