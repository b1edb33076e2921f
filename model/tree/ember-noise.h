/* How far two recordings of one program differ by chance, and the scale between them. */
#pragma once

#include "model/profile/ember-recording.h"

typedef enum {
  EMBER_NOISE_UNKNOWN,   /* there are no samples to count, so every difference stands */
  EMBER_NOISE_COUNTED,   /* the files say how many samples they hold */
  EMBER_NOISE_ESTIMATED, /* that is inferred from their numbers */
  EMBER_NOISE_RUNS,      /* each side has several runs, which show how they vary */
} EmberNoiseBasis;

typedef struct {
  EmberNoiseBasis basis;
  double period[2]; /* per side, the weight of a usual sample */
  double variation; /* the standard deviation of a function's log ratio, beyond sampling's */
} EmberNoise;

/* A weight on each side: EMBER_BEFORE, EMBER_AFTER. */
typedef struct {
  double weight[2];
  /* The sum of its samples' squares, each in periods; 0 for samples that all weigh one period. A
   * few heavy samples tell less than many light ones. */
  double squares;
} EmberPair;

static inline void
ember_pair_add(EmberPair *self, const EmberPair *other)
{
  self->weight[EMBER_BEFORE] += other->weight[EMBER_BEFORE];
  self->weight[EMBER_AFTER] += other->weight[EMBER_AFTER];
  self->squares += other->squares;
}

/* How many samples of equal weight would tell as much as the pair. */
double ember_noise_count(const EmberNoise *self, const EmberPair *pair);
/* How many standard deviations AFTER lies above `scale` times BEFORE. */
double ember_noise_score(const EmberNoise *self, const EmberPair *pair, double scale);
/* The score that chance exceeds, either way, in any of `n_tests` once in a hundred comparisons. */
double ember_noise_get_threshold(guint n_tests);

/* The threshold for one test that was chosen beforehand. */
#define EMBER_NOISE_SINGLE_TEST 3.0
/* What a standard deviation estimated from so few runs is multiplied by, as Student's t has it. */
double ember_noise_widen_for_runs(guint n_runs);

/* Reorders `values`, of double. The lower of the middle two; 0 of none. */
double ember_median(GArray *values);

typedef enum {
  EMBER_SCALE_ABSOLUTE,  /* asked for */
  EMBER_SCALE_TOTALS,    /* asked for */
  EMBER_SCALE_EQUAL,     /* 1 */
  EMBER_SCALE_RATES,     /* the ratio of the sampling rates */
  EMBER_SCALE_RUNS,      /* of the numbers of runs */
  EMBER_SCALE_RANGES,    /* of the ranges' lengths */
  EMBER_SCALE_MARKERS,   /* of the numbers of markers */
  EMBER_SCALE_DURATIONS, /* of the recordings' lengths */
  EMBER_SCALE_UNCHANGED, /* the ratio that most of the profile has */
} EmberScaleBasis;

typedef struct {
  double factor; /* what AFTER is divided by */
  EmberScaleBasis basis;
  double error; /* the standard deviation of its logarithm */
} EmberScale;

/* The scale at which most of `parts`, disjoint EmberPair in an order that owes nothing to their
 * weights, are unchanged. `preferred` are taken where they fit as well, the first also where
 * nothing fits. Raises the noise's variation to what the parts show. */
EmberScale ember_scale_find(EmberNoise *noise, const GArray *parts, const EmberScale *preferred,
                            guint n_preferred);
