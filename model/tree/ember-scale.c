/* Finds the scale at which most of a profile is unchanged. Parts vote with their squared scores,
 * capped so that one heavy function that changed counts no more than a light one. */
#include "model/tree/ember-noise.h"

#include <math.h>

#define MOST_COST 12.0
/* A preferred scale wins a tie, and may lose one vote. */
#define HANDICAP (MOST_COST + 0.5)
#define N_TRIALS 64
#define N_HEAVIEST 15
/* With fewer samples, chance hides any variation that we would allow. */
#define LEAST_TELLING 400
/* Past this, the program has changed. */
#define MOST_VARIATION 0.08
/* Of the square of a normal score. */
#define MEDIAN_SQUARE 0.455

#define EACH_PAIR(voter, voters)                                                                   \
  for (const EmberPair *(voter) = (const EmberPair *)(gpointer)(voters)->data,                     \
                       *end = (voter) ? (voter) + (voters)->len : NULL;                            \
       (voter) != end; (voter)++)

static double
get_ratio(const EmberPair *pair)
{
  return pair->weight[EMBER_AFTER] / pair->weight[EMBER_BEFORE];
}

static gboolean
is_on_both_sides(const EmberPair *pair)
{
  return pair->weight[EMBER_BEFORE] > 0 && pair->weight[EMBER_AFTER] > 0;
}

static int
compare_counts(gconstpointer a, gconstpointer b, gpointer noise)
{
  double x = ember_noise_count(noise, a), y = ember_noise_count(noise, b);

  return (x < y) - (x > y);
}

/* Parts too light to tell one scale from another vote together. Heaviest first. */
static GArray *
pool_voters(EmberNoise *noise, const GArray *parts)
{
  GArray *voters = g_array_new(FALSE, FALSE, sizeof(EmberPair));
  EmberPair pool = {0};
  double all = 0;

  EACH_PAIR (part, parts)
    all += ember_noise_count(noise, part);
  double full = MAX(all / 128, 16);
  EACH_PAIR (part, parts) {
    if (ember_noise_count(noise, part) >= MIN(full, MAX(400, all / 1e4)) ||
        (parts->len <= N_TRIALS && ember_noise_count(noise, part) >= 400)) {
      g_array_append_val(voters, *part);
      continue;
    }
    ember_pair_add(&pool, part);
    if (ember_noise_count(noise, &pool) >= full) {
      g_array_append_val(voters, pool);
      pool = (EmberPair){0};
    }
  }
  if (ember_noise_count(noise, &pool) > 0)
    g_array_append_val(voters, pool);
  g_array_sort_with_data(voters, compare_counts, noise);
  return voters;
}

static double
get_cost(const EmberNoise *noise, const EmberPair *voter, double factor)
{
  return MIN(pow(ember_noise_score(noise, voter, factor), 2), MOST_COST);
}

static double
add_costs(const EmberNoise *noise, const GArray *voters, double factor)
{
  double cost = 0;

  EACH_PAIR (voter, voters)
    cost += get_cost(noise, voter, factor);
  return cost;
}

/* The ratio of the voters that agree with `factor`, each weighed by what it tells. */
static EmberScale
refine(const EmberNoise *noise, const GArray *voters, double factor)
{
  double odds = factor * noise->period[EMBER_BEFORE] / noise->period[EMBER_AFTER];
  double sums[2] = {0}, precision = 0;

  EACH_PAIR (voter, voters) {
    double information = ember_noise_count(noise, voter) * odds / pow(1 + odds, 2);
    double weight = 1 / (1 / information + pow(noise->variation, 2));
    double size = voter->weight[EMBER_BEFORE] * factor + voter->weight[EMBER_AFTER] * odds;

    if (get_cost(noise, voter, factor) >= MOST_COST)
      continue;
    precision += weight;
    for (guint side = 0; side < 2; side++)
      sums[side] += weight * voter->weight[side] / size;
  }
  if (!(sums[EMBER_BEFORE] > 0 && sums[EMBER_AFTER] > 0))
    return (EmberScale){factor, EMBER_SCALE_UNCHANGED};
  return (EmberScale){sums[EMBER_AFTER] / sums[EMBER_BEFORE], EMBER_SCALE_UNCHANGED,
                      1 / sqrt(precision)};
}

static EmberScale
find_best(const EmberNoise *noise, const GArray *voters, double start)
{
  double least = add_costs(noise, voters, start);
  EmberScale best = {start};

  for (guint i = 0; i < voters->len; i += voters->len / N_TRIALS + 1) {
    const EmberPair *voter = &g_array_index(voters, EmberPair, i);
    double cost = is_on_both_sides(voter) ? add_costs(noise, voters, get_ratio(voter)) : INFINITY;

    if (cost < least) {
      least = cost;
      best.factor = get_ratio(voter);
    }
  }
  for (guint i = 0; i < 3; i++)
    best = refine(noise, voters, best.factor);
  return best;
}

static double
find_median_square(const EmberNoise *noise, const GArray *heaviest, double factor)
{
  g_autoptr(GArray) squares = g_array_new(FALSE, FALSE, sizeof(double));

  EACH_PAIR (voter, heaviest) {
    double square = pow(ember_noise_score(noise, voter, factor), 2);

    g_array_append_val(squares, square);
  }
  return ember_median(squares);
}

/* Caches and neighbours make real runs differ by more than sampling does. The heaviest functions
 * show by how much, as sampling moves them least. */
static void
widen_variation(EmberNoise *noise, const GArray *voters)
{
  g_autoptr(GArray) heaviest = g_array_new(FALSE, FALSE, sizeof(EmberPair));
  g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));

  EACH_PAIR (voter, voters)
    if (is_on_both_sides(voter) && heaviest->len < N_HEAVIEST &&
        ember_noise_count(noise, voter) >= LEAST_TELLING) {
      double ratio = get_ratio(voter);

      g_array_append_val(heaviest, *voter);
      g_array_append_val(ratios, ratio);
    }
  double factor = ember_median(ratios);
  /* The median of a few often lies well above its mean by chance. */
  if (heaviest->len < 4 ||
      find_median_square(noise, heaviest, factor) < MEDIAN_SQUARE * (1 + 16.0 / heaviest->len))
    return;
  while (noise->variation < MOST_VARIATION &&
         find_median_square(noise, heaviest, factor) > MEDIAN_SQUARE)
    noise->variation *= 1.1;
  /* So few may agree better than they usually would. */
  noise->variation *= 1 + 1 / sqrt(heaviest->len);
}

/* How many agree with `factor`, and not with `rival` unless that is 0. */
static guint
count_support(const EmberNoise *noise, const GArray *voters, double factor, double rival)
{
  guint count = 0;

  EACH_PAIR (voter, voters)
    count += rival > 0
                 ? get_cost(noise, voter, factor) < 4 && get_cost(noise, voter, rival) >= MOST_COST
                 : get_cost(noise, voter, factor) < MOST_COST;
  return count;
}

static guint
count_shared(const GArray *pairs)
{
  guint count = 0;

  EACH_PAIR (pair, pairs)
    count += is_on_both_sides(pair);
  return count;
}

EmberScale
ember_scale_find(EmberNoise *noise, const GArray *parts, const EmberScale *preferred,
                 guint n_preferred)
{
  g_autoptr(GArray) voters = pool_voters(noise, parts);

  if (count_shared(parts) == 0)
    return preferred[0];
  widen_variation(noise, voters);
  EmberScale best = find_best(noise, voters, preferred[0].factor);
  double least = add_costs(noise, voters, best.factor);

  for (guint i = 0; i < n_preferred; i++) {
    EmberScale scale = preferred[i];
    double gap = fabs(log(best.factor / scale.factor));
    /* A run that keeps a processor busy lasts as long as its total, which a change moves. */
    double handicap = scale.basis == EMBER_SCALE_DURATIONS ? 1 : HANDICAP;

    /* That a quarter of a profile should meet this very scale by accident is less likely than
     * that all the rest changed together. */
    if (add_costs(noise, voters, scale.factor) <= least + handicap ||
        (gap > 0.2 &&
         count_support(noise, voters, scale.factor, best.factor) >= MAX(voters->len / 4, 2))) {
      scale.error = gap < 4 * best.error ? gap : 0;
      return scale;
    }
  }
  return 2 * count_support(noise, voters, best.factor, 0) >= count_shared(voters) ? best
                                                                                  : preferred[0];
}
