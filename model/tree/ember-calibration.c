#include "model/tree/ember-calibration.h"

#include "model/symbols/ember-symbol.h"
#include "model/tree/ember-call-tree-passes.h"

#include <math.h>

/* One run on each side cannot show how runs vary. These are the least that is assumed: standard
 * deviations of the log ratio of one function, and of the whole, which a busier machine moves. */
#define LEAST_VARIATION 0.025
#define LEAST_DRIFT 0.03
#define LEAST_VARIATION_OF_RUNS 0.005
/* Weights that are not sampled are taken to have this many. */
#define COUNTLESS 1e12
/* Fewer stacks say too little about what their numbers count. */
#define ENOUGH_STACKS 20
/* A profile of more is not one of samples: that would be three hours at 1 kHz. */
#define MOST_SAMPLES 1e7

static gint64
weigh(const EmberProfile *profile, const EmberComparedSide *side, EmberSampleId sample)
{
  return ember_weigh_sample(profile, side->metric, side->range, side->windows, sample);
}

EmberPair
ember_calibration_weigh(const EmberCalibration *self, const EmberProfile *profile,
                        EmberSampleId sample)
{
  EmberPair pair = {0};

  for (guint i = 0; i < 2; i++) {
    pair.weight[i] = fabs((double)weigh(profile, &self->sides[i], sample));
    double periods = pair.weight[i] / self->noise.period[i];

    pair.squares += self->sides[i].recording.lists_samples ? periods * periods : periods;
  }
  return pair;
}

double
ember_calibration_weigh_run(const EmberCalibration *self, const EmberProfile *profile, guint side,
                            guint run)
{
  double total = 0;

  run += self->sides[side].recording.first_run;
  for (EmberSampleId i = profile->run_starts[run]; i < ember_profile_get_run_end(profile, run); i++)
    total += fabs((double)weigh(profile, &self->sides[side], i));
  return total;
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer profile)
{
  const EmberFunction *functions = ((const EmberProfile *)profile)->functions;

  return strcmp(functions[*(const guint32 *)a].name, functions[*(const guint32 *)b].name);
}

/* A picture states the whole self weight of each function that it draws. FALSE for any other. */
static gboolean
restore_omitted(const EmberCalibration *self, const EmberProfile *profile, EmberFunctionId function,
                EmberPair *pair)
{
  for (guint i = 0; i < 2; i++) {
    const EmberMetric *metric = self->sides[i].metric;

    if (self->sides[i].omitted == 0 || !metric->exact_self)
      continue;
    if (metric->exact_total[function] == 0 ||
        g_str_equal(profile->functions[function].name, EMBER_OMITTED_FRAMES))
      return FALSE;
    pair->weight[i] = fabs((double)metric->exact_self[function]);
  }
  return TRUE;
}

static double
weigh_omitted(const EmberProfile *profile, const EmberComparedSide *side)
{
  double weight = 0;

  for (EmberSampleId i = 0; profile->timing == EMBER_TIMING_NONE && i < profile->n_samples; i++) {
    EmberFunctionId leaf = profile->frames[profile->stack_frame[profile->sample_stack[i]]].function;

    if (g_str_equal(profile->functions[leaf].name, EMBER_OMITTED_FRAMES))
      weight += fabs((double)weigh(profile, side, i));
  }
  return weight;
}

/* The self weights of the functions, by name, or else of the stacks. */
static GArray *
list_parts(const EmberCalibration *self, const EmberProfile *profile, gboolean by_stack)
{
  guint32 n_ids = by_stack ? profile->n_stacks : profile->n_functions;
  g_autofree EmberPair *sums = g_new0(EmberPair, n_ids);
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    EmberStackId stack = profile->sample_stack[sample];
    EmberPair pair = ember_calibration_weigh(self, profile, sample);

    ember_pair_add(&sums[by_stack ? stack : profile->frames[profile->stack_frame[stack]].function],
                   &pair);
  }
  for (guint32 id = 0; id < n_ids; id++)
    if (sums[id].squares > 0 && (by_stack || restore_omitted(self, profile, id, &sums[id])))
      g_array_append_val(ids, id);
  if (!by_stack)
    g_array_sort_with_data(ids, compare_names, (gpointer)profile);

  GArray *parts = g_array_sized_new(FALSE, FALSE, sizeof(EmberPair), ids->len);
  for (guint i = 0; i < ids->len; i++)
    g_array_append_val(parts, sums[g_array_index(ids, guint32, i)]);
  return parts;
}

static int
compare_weights(gconstpointer a, gconstpointer b)
{
  const double *x = ((const EmberPair *)a)->weight, *y = ((const EmberPair *)b)->weight;

  return (x[0] + x[1] < y[0] + y[1]) - (x[0] + x[1] > y[0] + y[1]);
}

/* A sum of samples varies by its size times the weight of one, so the scatter of the heaviest
 * functions about their usual ratio gives that weight. `margin` covers the estimate's error. */
static double
measure_scatter(const EmberCalibration *self, const EmberProfile *profile, double *margin)
{
  g_autoptr(GArray) parts = list_parts(self, profile, FALSE);
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));

  g_array_sort(parts, compare_weights);
  g_array_set_size(values, MIN(parts->len, 200));
  for (guint i = 0; i < values->len; i++) {
    const double *weight = g_array_index(parts, EmberPair, i).weight;

    g_array_index(values, double, i) = weight[EMBER_AFTER] / (weight[0] + weight[1]);
  }
  double share = ember_median(values);
  for (guint i = 0; i < values->len; i++) {
    const double *weight = g_array_index(parts, EmberPair, i).weight;
    double sum = weight[0] + weight[1];

    g_array_index(values, double, i) =
        pow(weight[EMBER_AFTER] - share * sum, 2) / MAX(sum * share * (1 - share), 1e-9);
  }
  *margin = pow(1 + 2.4 / sqrt(MAX(values->len, 1)), 2);
  return ember_median(values) / 0.455;
}

static gint64
find_divisor(gint64 a, gint64 b)
{
  while (b != 0) {
    gint64 rest = a % b;

    a = b;
    b = rest;
  }
  return a;
}

/* What one sample weighs, or 0 if there is no telling. Sets `is_estimate` if the file does not say.
 */
static double
find_period(const EmberCalibration *self, const EmberProfile *profile,
            const EmberComparedSide *side, gboolean *is_estimate)
{
  const EmberMetric *metric = side->metric;
  g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(double));
  gint64 divisor = 0;
  double margin, total = (double)metric->total;

  if (side->recording.is_instrumented || metric->has_negatives)
    return 0;
  if (side->recording.period > 0 && !side->recording.lists_samples)
    return side->recording.period;
  for (EmberSampleId i = 0; i < profile->n_samples; i += profile->n_samples / 100000 + 1) {
    double weight = (double)metric->values[i];

    if (weight > 0)
      g_array_append_val(weights, weight);
    divisor = find_divisor(metric->values[i], divisor);
  }
  double usual = ember_median(weights);
  if (side->recording.lists_samples || weights->len == 0)
    return MAX(usual, 1);

  gboolean is_count = ember_metric_counts_samples(metric) && metric->decimals == 0;
  gboolean is_telling = weights->len >= ENOUGH_STACKS && (divisor > 1 || usual >= 100);
  if (is_count && !is_telling && total < MOST_SAMPLES)
    return 1;
  double scatter = measure_scatter(self, profile, &margin);
  if (is_count && scatter < 4 && total < MOST_SAMPLES)
    return 1;

  /* Equal periods leave their mark on every sum, but so do round numbers that someone typed. */
  *is_estimate = TRUE;
  if (divisor > 1 && scatter < 8.0 * (double)divisor &&
      (scatter * 1000 > (double)divisor || (divisor >= 100000 && total >= 200.0 * (double)divisor)))
    return (double)divisor;
  return is_count || weights->len >= ENOUGH_STACKS ? CLAMP(scatter * margin, 1, usual) : 0;
}

static void
estimate_noise(EmberCalibration *self, const EmberProfile *profile)
{
  gboolean is_estimate = FALSE;
  double periods[2];

  self->noise = (EmberNoise){EMBER_NOISE_COUNTED, {1, 1}, LEAST_VARIATION};
  for (guint i = 0; i < 2; i++)
    periods[i] = find_period(self, profile, &self->sides[i], &is_estimate);
  if (periods[EMBER_BEFORE] == 0 || periods[EMBER_AFTER] == 0) {
    self->noise.basis = EMBER_NOISE_UNKNOWN;
    periods[0] = periods[1] = MAX(fabs((double)self->sides[0].metric->total), 1) / COUNTLESS;
  } else if (is_estimate) {
    self->noise.basis = EMBER_NOISE_ESTIMATED;
  }
  memcpy(self->noise.period, periods, sizeof periods);
  if (self->sides[0].recording.n_runs > 1 && self->sides[1].recording.n_runs > 1) {
    self->noise.basis = EMBER_NOISE_RUNS;
    self->noise.variation = LEAST_VARIATION_OF_RUNS;
  }
}

static double
measure_range(const EmberComparedSide *side, const EmberComparedSide *other)
{
  gint64 end = side->recording.duration;

  if (side->windows && side->windows != other->windows)
    return ember_windows_measure(side->windows, side->range, other->windows != NULL);
  if (!side->range.is_set)
    return (double)end;
  return (double)CLAMP(side->range.to, 0, end) - (double)CLAMP(side->range.from, 0, end);
}

/* What AFTER would be of BEFORE if the program had not changed. */
static EmberScale
expect_scale(const EmberComparedSide *before, const EmberComparedSide *after)
{
  EmberScale scale = {1, EMBER_SCALE_EQUAL};
  double rates = before->recording.interval / after->recording.interval;
  double lengths = measure_range(after, before) / measure_range(before, after);
  double asked = (double)after->recording.asked_duration / (double)before->recording.asked_duration;

  if (isnormal(rates) && fabs(log(rates)) > 0.05)
    scale = (EmberScale){rates, EMBER_SCALE_RATES};
  if (before->recording.n_runs != after->recording.n_runs)
    scale = (EmberScale){scale.factor * after->recording.n_runs / before->recording.n_runs,
                         EMBER_SCALE_RUNS};
  if (isnormal(lengths) && lengths != 1 &&
      (!ember_range_equal(before->range, after->range) || before->windows != after->windows))
    scale = (EmberScale){scale.factor * lengths, EMBER_SCALE_RANGES};
  else if (isnormal(asked) && asked != 1 && !after->range.is_set && !after->windows)
    scale = (EmberScale){scale.factor * asked, EMBER_SCALE_RANGES};
  return scale;
}

/* The standard deviation of the log ratio of the totals, as the runs show it. */
static double
measure_drift(const EmberCalibration *self, const EmberProfile *profile)
{
  double variance = 0;

  for (guint side = 0; side < 2; side++) {
    double n_runs = self->sides[side].recording.n_runs, sum = 0, squares = 0;

    for (guint run = 0; run < n_runs; run++) {
      double total = ember_calibration_weigh_run(self, profile, side, run);

      sum += total;
      squares += total * total;
    }
    variance += MAX(squares * n_runs / MAX(sum * sum, 1) - 1, 0) / (n_runs - 1);
  }
  return sqrt(variance) * ember_noise_widen_for_runs(self->sides[0].recording.n_runs +
                                                     self->sides[1].recording.n_runs);
}

/* On a busy processor, what one function gives up the others gain. So the whole has grown only as
 * far as both the scale and the total have. */
static double
find_even_change(const EmberCalibration *self, const EmberProfile *profile, EmberPair all,
                 double expected)
{
  EmberNoise noise = self->noise;
  double ratios[] = {self->scale.factor / expected,
                     all.weight[EMBER_AFTER] / all.weight[EMBER_BEFORE] / expected};
  double change = ratios[fabs(log(ratios[1])) < fabs(log(ratios[0]))];
  if (!isnormal(ratios[1]) || (ratios[0] - 1) * (ratios[1] - 1) <= 0)
    return 1;
  if (noise.basis == EMBER_NOISE_UNKNOWN)
    return change;

  noise.variation = noise.basis == EMBER_NOISE_RUNS
                        ? MAX(measure_drift(self, profile), LEAST_VARIATION_OF_RUNS)
                        : MAX(noise.variation, LEAST_DRIFT);
  all.weight[EMBER_AFTER] = all.weight[EMBER_BEFORE] * expected * change;
  return fabs(ember_noise_score(&noise, &all, expected)) > EMBER_NOISE_SINGLE_TEST ? change : 1;
}

void
ember_calibration_run(EmberCalibration *self, const EmberProfile *profile)
{
  EmberComparedSide *before = &self->sides[EMBER_BEFORE], *after = &self->sides[EMBER_AFTER];

  for (EmberComparedSide *side = self->sides; side < self->sides + 2; side++) {
    side->recording = ember_profile_describe_recording(profile, side->metric - profile->metrics);
    side->omitted = weigh_omitted(profile, side);
  }
  estimate_noise(self, profile);

  g_autoptr(GArray) parts = list_parts(self, profile, FALSE);
  /* Off-CPU stacks all end in the scheduler, and a heap's in the allocator. */
  if (parts->len == 1) {
    g_array_unref(parts);
    parts = list_parts(self, profile, TRUE);
  }
  EmberScale expected = expect_scale(before, after);
  double lengths = measure_range(after, before) / measure_range(before, after);
  EmberScale preferred[] = {
      expected,
      {1, EMBER_SCALE_EQUAL},
      {expected.factor * lengths, EMBER_SCALE_DURATIONS},
  };
  self->scale = ember_scale_find(&self->noise, parts, preferred,
                                 isnormal(lengths) && expected.basis != EMBER_SCALE_RANGES ? 3 : 2);

  EmberPair all = {0};
  for (guint i = 0; i < parts->len; i++)
    ember_pair_add(&all, &g_array_index(parts, EmberPair, i));
  self->lacks_side = ((before->range.is_set || before->windows) && all.weight[EMBER_BEFORE] == 0) ||
                     ((after->range.is_set || after->windows) && all.weight[EMBER_AFTER] == 0);
  self->even_change = find_even_change(self, profile, all, expected.factor);

  /* Slow requests against fast ones: what does each of them do more of? */
  if (before->windows && after->windows && before->windows != after->windows && !profile->sides) {
    double markers =
        (double)ember_windows_count(after->windows, before->windows, profile, after->range) /
        ember_windows_count(before->windows, after->windows, profile, before->range);

    if (isnormal(markers)) {
      self->scale = (EmberScale){markers, EMBER_SCALE_MARKERS};
      self->even_change = 1;
    }
  }
}
