/* The test for one change. */
#include "model/tree/ember-noise.h"

#include <math.h>

#define FALSE_ALARMS 0.01

static double
count_periods(const EmberNoise *self, const EmberPair *pair)
{
  return pair->weight[EMBER_BEFORE] / self->period[EMBER_BEFORE] +
         pair->weight[EMBER_AFTER] / self->period[EMBER_AFTER];
}

double
ember_noise_count(const EmberNoise *self, const EmberPair *pair)
{
  double periods = count_periods(self, pair);

  return pair->squares > periods ? periods * periods / pair->squares : periods;
}

static double
get_deviance(double count, double expected)
{
  return count > 0 ? 2 * count * log(count / expected) : 0;
}

/* Given their sum, two Poisson counts are binomial. The root of the deviance stays near normal far
 * into the tails, where thousands of functions put the threshold. */
double
ember_noise_score(const EmberNoise *self, const EmberPair *pair, double scale)
{
  double count = ember_noise_count(self, pair);
  double odds = scale * self->period[EMBER_BEFORE] / self->period[EMBER_AFTER];
  double share = odds / (1 + odds), rest = 1 / (1 + odds);

  if (!(count > 0) || pair->weight[EMBER_BEFORE] < 0 || pair->weight[EMBER_AFTER] < 0)
    return 0;
  double after = pair->weight[EMBER_AFTER] / self->period[EMBER_AFTER] / count_periods(self, pair);
  double excess = count * (after - share);
  /* Counts are whole, so half a sample is no evidence. */
  excess = copysign(MAX(fabs(excess) - 0.5, 0), excess);
  double deviance = get_deviance(count * share + excess, count * share) +
                    get_deviance(count * rest - excess, count * rest);
  double dispersion = 1 + self->variation * self->variation * count * share * rest;

  return copysign(sqrt(MAX(deviance, 0) / dispersion), excess);
}

double
ember_noise_get_threshold(guint n_tests)
{
  double low = 0, high = 10;

  while (high - low > 1e-3) {
    double middle = (low + high) / 2;

    *(erfc(middle / G_SQRT2) * MAX(n_tests, 1) > FALSE_ALARMS ? &low : &high) = middle;
  }
  return high;
}

double
ember_noise_widen_for_runs(guint n_runs)
{
  double freedom = n_runs - 2;

  return 1 + 1.9 / freedom + 4.5 / (freedom * freedom);
}

static int
compare_doubles(gconstpointer a, gconstpointer b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double
ember_median(GArray *values)
{
  g_array_sort(values, compare_doubles);
  return values->len ? g_array_index(values, double, (values->len - 1) / 2) : 0;
}
