/* Judges each function of a comparison. A change is real if it stands out among all the functions.
 * A caller's may drown in the noise of its other work, so it is also judged by just those of its
 * samples that lie in a function that changed. */
#include "model/tree/ember-changes.h"

#include "model/symbols/ember-symbol.h"
#include "model/tree/ember-call-tree-passes.h"

#include <math.h>

/* Smaller changes, in points, are the rounding of the scale. */
#define LEAST_POINTS 1e-9
/* With fewer samples, no result would pass the threshold, so the test costs nothing. */
#define LEAST_TESTABLE 8

enum {
  TOTAL,
  SELF
};

typedef struct _EmberFinding {
  EmberPair sums[2]; /* TOTAL and SELF */
  double spread[2];  /* the standard deviation of each one's change, as the runs show it */
  gint8 verdicts[2]; /* EmberVerdict */
  gboolean is_cause;
  double slowdown; /* of its total, as far as functions that changed account for it */
} Finding;

static double
get_amount(const EmberComparison *self, const EmberPair *pair)
{
  return pair->weight[EMBER_AFTER] / self->scale.factor - pair->weight[EMBER_BEFORE];
}

static double
get_points(const EmberCallTree *tree, double amount)
{
  double whole = (double)tree->baseline->magnitude[EMBER_ROOT];

  if (whole == 0)
    whole = (double)MAX(tree->weights->magnitude[EMBER_ROOT], 1) / tree->baseline_scale;
  return fabs(100 * amount / whole) > LEAST_POINTS ? 100 * amount / whole : 0;
}

static EmberVerdict
get_direction(double amount)
{
  return (amount > 0) - (amount < 0);
}

static EmberVerdict
judge(const EmberComparison *self, const EmberPair *pair, double spread, double threshold)
{
  double amount = get_amount(self, pair);

  if (fabs(amount) <= MAX(threshold * spread, 1e-11 * fabs(pair->weight[EMBER_BEFORE])))
    return EMBER_SAME;
  if (self->noise.basis == EMBER_NOISE_UNKNOWN || pair->weight[0] < 0 || pair->weight[1] < 0 ||
      fabs(ember_noise_score(&self->noise, pair, self->scale.factor)) > threshold)
    return get_direction(amount);
  return EMBER_SAME;
}

/* Whether what one side lacks could lie in the frames that its picture left out. `is_whole` says
 * that the pair has the figures that the picture states for the functions it draws. */
static gboolean
may_be_omitted(const EmberComparison *self, const EmberProfile *profile, EmberFunctionId function,
               const EmberPair *pair, gboolean is_whole)
{
  double amount = get_amount(self, pair);
  guint lesser = amount > 0 ? EMBER_BEFORE : EMBER_AFTER;
  const gint64 *stated = self->calibration.sides[lesser].metric->exact_total;
  double omitted = self->calibration.sides[lesser].omitted;

  return g_str_equal(profile->functions[function].name, EMBER_OMITTED_FRAMES) ||
         ((!is_whole || !stated || stated[function] == 0) && omitted > 0 &&
          fabs(amount) <= (lesser == EMBER_AFTER ? omitted / self->scale.factor : omitted));
}

/* Per node, the weight of the samples from `first` to `end` that end there. */
static EmberPair *
weigh_nodes(const EmberComparison *self, const EmberCallTree *tree, EmberSampleId first,
            EmberSampleId end)
{
  EmberPair *nodes = g_new0(EmberPair, tree->shape->n_nodes);

  for (EmberSampleId sample = first; sample < end; sample++) {
    EmberNodeId node = ember_call_tree_find_end(tree, sample);
    EmberPair pair = ember_calibration_weigh(&self->calibration, tree->profile, sample);

    if (node != EMBER_NONE)
      ember_pair_add(&nodes[node], &pair);
  }
  return nodes;
}

/* Turns the nodes' self weights into totals, and gives TOTAL and SELF for each function. */
static EmberPair *
add_up(const EmberCallTree *tree, EmberPair *nodes)
{
  const EmberShape *shape = tree->shape;
  EmberPair *sums = g_new0(EmberPair, 2 * (gsize)tree->profile->n_functions);
  g_autofree EmberNodeId *counted_until = g_new0(EmberNodeId, tree->profile->n_functions);

  for (EmberNodeId node = 0; node < shape->n_nodes; node++)
    ember_pair_add(&sums[2 * (gsize)shape->function[node] + SELF], &nodes[node]);
  for (EmberNodeId node = shape->n_nodes - 1; node > 0; node--)
    ember_pair_add(&nodes[shape->parent[node]], &nodes[node]);
  for (EmberNodeId node = 0; node < shape->n_nodes; node++)
    if (node >= counted_until[shape->function[node]]) {
      ember_pair_add(&sums[2 * (gsize)shape->function[node] + TOTAL], &nodes[node]);
      counted_until[shape->function[node]] = shape->end[node];
    }
  return sums;
}

/* The part of a side that one run is, going by its usual function rather than by its total, which
 * an unsteady one moves. */
static double
find_share_of_run(const EmberComparison *self, const EmberPair *sums, guint32 n_functions,
                  guint side, double of_total)
{
  g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(double));

  for (EmberFunctionId id = 0; id < n_functions; id++) {
    double whole = self->findings[id].sums[SELF].weight[side];

    if (whole * of_total >= 50 * self->noise.period[side]) {
      double share = sums[2 * (gsize)id + SELF].weight[side] / whole;

      g_array_append_val(shares, share);
    }
  }
  return shares->len >= 3 ? ember_median(shares) : of_total;
}

/* Each run is held against the side's average at its own size, so that a longer one is no noise. */
static void
add_variance_of_runs(EmberComparison *self, const EmberCallTree *tree, guint side)
{
  const EmberProfile *profile = tree->profile;
  const EmberRecording *recording = &self->calibration.sides[side].recording;
  double unit = side == EMBER_AFTER ? self->scale.factor : 1;
  double all = 0;

  for (guint i = 0; i < recording->n_runs; i++)
    all += ember_calibration_weigh_run(&self->calibration, profile, side, i);
  for (guint i = 0, run = recording->first_run; all > 0 && i < recording->n_runs; i++, run++) {
    double share = ember_calibration_weigh_run(&self->calibration, profile, side, i) / all;
    g_autofree EmberPair *nodes =
        weigh_nodes(self, tree, profile->run_starts[run], ember_profile_get_run_end(profile, run));
    g_autofree EmberPair *sums = add_up(tree, nodes);

    share = find_share_of_run(self, sums, profile->n_functions, side, share);
    for (gsize k = 0; k < 2 * (gsize)profile->n_functions; k++) {
      Finding *finding = &self->findings[k / 2];
      double gap = sums[k].weight[side] - finding->sums[k % 2].weight[side] * share;

      finding->spread[k % 2] += pow(gap / unit, 2) * recording->n_runs / (recording->n_runs - 1);
    }
  }
}

/* A few runs may agree on one function by luck, so none is taken to vary less than most do. */
static void
measure_runs(EmberComparison *self, const EmberCallTree *tree)
{
  const EmberComparedSide *sides = self->calibration.sides;
  double widening =
      ember_noise_widen_for_runs(sides[0].recording.n_runs + sides[1].recording.n_runs);
  g_autoptr(GArray) variations = g_array_new(FALSE, FALSE, sizeof(double));

  add_variance_of_runs(self, tree, EMBER_BEFORE);
  add_variance_of_runs(self, tree, EMBER_AFTER);
  for (Finding *at = self->findings; at < self->findings + tree->profile->n_functions; at++) {
    double count = ember_noise_count(&self->noise, &at->sums[SELF]);
    double before = at->sums[SELF].weight[EMBER_BEFORE];

    if (count >= 400 && before > 0) {
      double variation = sqrt(MAX(at->spread[SELF] / (before * before) - 4 / count, 0));

      g_array_append_val(variations, variation);
    }
    for (guint i = 0; i < 2; i++)
      at->spread[i] =
          sqrt(at->spread[i]) * MAX(widening * EMBER_NOISE_SINGLE_TEST / self->threshold, 1);
  }
  double usual = ember_median(variations);
  self->noise.variation = MAX(self->noise.variation, usual);
}

static void
weigh_functions(EmberComparison *self, EmberCallTree *tree)
{
  g_autofree EmberPair *nodes = weigh_nodes(self, tree, 0, tree->profile->n_samples);
  g_autofree EmberPair *sums = add_up(tree, nodes);
  g_autoptr(EmberFunctionTable) table =
      ember_function_table_new_unlisted(tree, EMBER_TABLE_FUNCTIONS);
  guint n_tests = 0, n_frames = 0;

  /* The table has signs, and a call graph's exact figures. */
  for (EmberFunctionId id = 0; id < tree->profile->n_functions; id++) {
    const EmberFigures *figures = &table->figures[id];
    EmberPair *own = self->findings[id].sums;

    own[TOTAL] = (EmberPair){{(double)figures->baseline_total, (double)figures->total},
                             sums[2 * (gsize)id + TOTAL].squares};
    own[SELF] = (EmberPair){{(double)figures->baseline_self, (double)figures->self},
                            sums[2 * (gsize)id + SELF].squares};
    for (guint i = 0; i < 2; i++)
      n_tests += ember_noise_count(&self->noise, &own[i]) >= LEAST_TESTABLE;
  }
  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
    n_frames += ember_noise_count(&self->noise, &nodes[node]) >= LEAST_TESTABLE;
  self->threshold = MAX(ember_noise_get_threshold(n_tests), EMBER_NOISE_SINGLE_TEST);
  self->frame_threshold =
      MAX(ember_noise_get_threshold(10 * MIN(n_frames, 1U << 24)), self->threshold);
}

/* Per node, the innermost function on its stack that has a verdict; EMBER_ROOT for none. */
static EmberFunctionId *
find_innermost_changes(const EmberComparison *self, const EmberShape *shape)
{
  EmberFunctionId *owners = g_new0(EmberFunctionId, shape->n_nodes);

  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    const gint8 *verdicts = self->findings[shape->function[node]].verdicts;

    owners[node] =
        verdicts[TOTAL] || verdicts[SELF] ? shape->function[node] : owners[shape->parent[node]];
  }
  return owners;
}

/* Per function, whether the work that it owns changed, though none of its callees stands out. That
 * work may also have moved there, as when a function is renamed: then its callees are as before. */
static guint8 *
find_changes_within(const EmberComparison *self, const EmberCallTree *tree, const EmberPair *nodes,
                    const EmberFunctionId *owners)
{
  guint32 n_functions = tree->profile->n_functions;
  g_autofree EmberPair *owned = g_new0(EmberPair, n_functions);
  g_autofree double *unmoved = g_new0(double, n_functions);
  guint8 *has_changed = g_new0(guint8, n_functions);

  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++) {
    double here = fabs(get_amount(self, &nodes[node]));
    double anywhere = get_amount(self, &self->findings[tree->shape->function[node]].sums[SELF]);

    ember_pair_add(&owned[owners[node]], &nodes[node]);
    unmoved[owners[node]] += CLAMP(anywhere, -here, here);
  }
  for (EmberFunctionId id = 0; id < n_functions; id++) {
    EmberVerdict verdict = judge(self, &owned[id], 0, EMBER_NOISE_SINGLE_TEST);

    has_changed[id] = verdict != EMBER_SAME && verdict == self->findings[id].verdicts[TOTAL] &&
                      unmoved[id] / get_amount(self, &owned[id]) >= 0.25 &&
                      tree->profile->structure == EMBER_STRUCTURE_EXACT;
  }
  return has_changed;
}

static void
find_causes(EmberComparison *self, const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  g_autofree EmberPair *nodes = weigh_nodes(self, tree, 0, tree->profile->n_samples);
  g_autofree EmberFunctionId *owners = find_innermost_changes(self, shape);
  g_autofree guint8 *changed_within = find_changes_within(self, tree, nodes, owners);
  g_autofree double *amounts = g_new0(double, tree->profile->n_functions);
  double growth = 0;

  for (EmberNodeId node = 0; node < shape->n_nodes; node++)
    if (changed_within[owners[node]] || self->findings[shape->function[node]].verdicts[SELF])
      amounts[owners[node]] += get_amount(self, &nodes[node]);
    else
      nodes[node] = (EmberPair){0};
  for (EmberFunctionId id = 0; id < tree->profile->n_functions; id++)
    growth += MAX(amounts[id], 0);

  g_autofree EmberPair *in_causes = add_up(tree, nodes);
  for (EmberFunctionId id = 0; id < tree->profile->n_functions; id++) {
    Finding *finding = &self->findings[id];
    const EmberPair *part = &in_causes[2 * (gsize)id + TOTAL];
    double amount = get_amount(self, &finding->sums[TOTAL]);

    finding->is_cause = finding->verdicts[SELF] || changed_within[id];
    if (!finding->verdicts[TOTAL] &&
        judge(self, part, 0, EMBER_NOISE_SINGLE_TEST) == get_direction(amount))
      finding->verdicts[TOTAL] = (gint8)get_direction(amount);
    if (finding->verdicts[TOTAL] == EMBER_SLOWER)
      finding->slowdown =
          MIN(finding->is_cause ? amount : MIN(amount, get_amount(self, part)), growth);
    if (finding->verdicts[SELF] == EMBER_SLOWER)
      finding->slowdown =
          MAX(finding->slowdown, MIN(amount, get_amount(self, &finding->sums[SELF])));
  }
}

static EmberDifference
describe(const EmberCallTree *tree, EmberFunctionId function, guint which, gint64 before,
         gint64 after)
{
  const EmberComparison *self = tree->comparison;
  const Finding *finding = &self->findings[function];
  const EmberPair *whole = &finding->sums[which];
  EmberPair pair = {{(double)before, (double)after}};
  double amount = get_amount(self, &pair), sum = whole->weight[0] + whole->weight[1];
  EmberDifference difference = {(double)before, amount, get_points(tree, amount)};
  EmberVerdict verdict = (int)finding->verdicts[which];

  if (difference.points == 0)
    return (EmberDifference){(double)before};
  if (pair.weight[0] == whole->weight[0] && pair.weight[1] == whole->weight[1]) {
    difference.verdict = verdict;
    return difference;
  }
  if (may_be_omitted(self, tree->profile, function, &pair, FALSE))
    return difference;
  /* Some of its frames. Those of a function that changed need less proof. */
  pair.squares = sum > 0 ? whole->squares * (pair.weight[0] + pair.weight[1]) / sum : 0;
  if (verdict != get_direction(amount))
    difference.verdict = judge(self, &pair, finding->spread[which], self->frame_threshold);
  else if (2 * fabs(amount) >= fabs(get_amount(self, whole)))
    difference.verdict = verdict;
  else
    difference.verdict = judge(self, &pair, 0, 2.5);
  return difference;
}

const EmberDifference *
ember_change_get_main(const EmberChange *change)
{
  return change->total.verdict != EMBER_SAME && change->total.verdict * change->self.verdict >= 0
             ? &change->total
             : &change->self;
}

static int
compare_causes(gconstpointer a, gconstpointer b)
{
  const EmberDifference *x = ember_change_get_main(a), *y = ember_change_get_main(b);

  if (x->verdict != y->verdict)
    return y->verdict - x->verdict;
  return (fabs(x->points) < fabs(y->points)) - (fabs(x->points) > fabs(y->points));
}

static void
list_causes(EmberComparison *self, const EmberCallTree *tree)
{
  self->causes = g_array_new(FALSE, FALSE, sizeof(EmberChange));
  for (EmberFunctionId id = 1; id < tree->profile->n_functions; id++) {
    const Finding *finding = &self->findings[id];
    EmberChange change = {id};

    self->has_slower |=
        finding->verdicts[TOTAL] == EMBER_SLOWER && !tree->profile->functions[id].is_row;
    for (guint i = 0; finding->is_cause && i < 2; i++) {
      double amount = get_amount(self, &finding->sums[i]);

      *(i == TOTAL ? &change.total : &change.self) =
          (EmberDifference){finding->sums[i].weight[EMBER_BEFORE], amount, get_points(tree, amount),
                            (int)finding->verdicts[i]};
    }
    double points = fabs(ember_change_get_main(&change)->points);
    self->largest_points = MAX(self->largest_points, points);
    if (points > 0)
      g_array_append_val(self->causes, change);
  }
  g_array_sort(self->causes, compare_causes);
}

static EmberScale
choose_scale(const EmberComparison *self, const EmberCallTree *tree)
{
  double before = (double)tree->baseline->magnitude[EMBER_ROOT];
  double after = (double)tree->weights->magnitude[EMBER_ROOT];

  if (tree->query->scaling == EMBER_SCALING_ABSOLUTE)
    return (EmberScale){1, EMBER_SCALE_ABSOLUTE};
  if (tree->query->scaling == EMBER_SCALING_SHARES)
    return (EmberScale){before > 0 && after > 0 ? after / before : 1, EMBER_SCALE_TOTALS};
  return self->calibration.scale;
}

static gboolean
has_sides(const EmberCallTree *tree, const EmberComparedSide sides[2])
{
  const EmberComparedSide *own =
      tree && tree->comparison ? tree->comparison->calibration.sides : NULL;

  return own && own[0].metric == sides[0].metric && own[1].metric == sides[1].metric &&
         own[0].windows == sides[0].windows && own[1].windows == sides[1].windows &&
         ember_range_equal(own[0].range, sides[0].range) &&
         ember_range_equal(own[1].range, sides[1].range);
}

EmberComparison *
ember_comparison_new(EmberCallTree *tree, const EmberComparedSide sides[2],
                     const EmberCallTree *previous)
{
  EmberComparison *self = g_new0(EmberComparison, 1);

  memcpy(self->calibration.sides, sides, sizeof self->calibration.sides);
  if (has_sides(previous, sides))
    self->calibration = previous->comparison->calibration;
  else
    ember_calibration_run(&self->calibration, tree->profile);
  self->scale = choose_scale(self, tree);
  tree->baseline_scale = self->scale.factor;
  self->noise = self->calibration.noise;
  self->findings = g_new0(Finding, tree->profile->n_functions);

  weigh_functions(self, tree);
  if (self->noise.basis == EMBER_NOISE_RUNS)
    measure_runs(self, tree);
  self->noise.variation = hypot(self->noise.variation, self->scale.error);
  for (EmberFunctionId id = 0; id < tree->profile->n_functions; id++) {
    Finding *at = &self->findings[id];

    if (may_be_omitted(self, tree->profile, id, &at->sums[TOTAL],
                       !ember_query_has_filters(tree->query)))
      continue;
    for (guint i = 0; i < 2; i++)
      at->verdicts[i] = (gint8)judge(self, &at->sums[i], at->spread[i], self->threshold);
  }
  find_causes(self, tree);
  list_causes(self, tree);
  return self;
}

void
ember_comparison_free(const EmberComparison *self)
{
  g_array_unref(self->causes);
  g_free(self->findings);
  g_free((gpointer)self);
}

gboolean
ember_comparison_is_empty(const EmberCallTree *tree)
{
  return tree->comparison->calibration.lacks_side ||
         (tree->weights->magnitude[EMBER_ROOT] == 0 && tree->baseline->magnitude[EMBER_ROOT] == 0);
}

EmberChange
ember_change_measure(const EmberCallTree *tree, EmberFunctionId function,
                     const EmberFigures *figures)
{
  return (EmberChange){
      function,
      describe(tree, function, TOTAL, figures->baseline_total, figures->total),
      describe(tree, function, SELF, figures->baseline_self, figures->self),
  };
}

EmberChange
ember_change_of_branch(const EmberCallTree *tree, const EmberBranch *branch)
{
  return ember_change_measure(tree, branch->function,
                              &(EmberFigures){.self = branch->self,
                                              .total = branch->total,
                                              .baseline_self = branch->baseline_self,
                                              .baseline_total = branch->baseline_total});
}

EmberDifference *
ember_differences_measure(const EmberCallTree *tree, const EmberPair *pairs, guint count)
{
  const EmberComparison *self = tree->comparison;
  EmberDifference *differences = g_new(EmberDifference, count + 1);
  guint n_tests = 0;

  for (guint i = 0; i < count; i++)
    n_tests += ember_noise_count(&self->noise, &pairs[i]) >= LEAST_TESTABLE;
  double threshold = MAX(ember_noise_get_threshold(n_tests), EMBER_NOISE_SINGLE_TEST);
  for (guint i = 0; i < count; i++) {
    double amount = get_amount(self, &pairs[i]), points = get_points(tree, amount);

    differences[i] =
        (EmberDifference){pairs[i].weight[EMBER_BEFORE], amount, points,
                          points == 0 ? EMBER_SAME : judge(self, &pairs[i], 0, threshold)};
  }
  return differences;
}

double
ember_change_get_slowdown(const EmberCallTree *tree, EmberFunctionId function)
{
  return get_points(tree, tree->comparison->findings[function].slowdown);
}

static int
compare_changes(gconstpointer a, gconstpointer b, gpointer by_self)
{
  const EmberChange *x = a, *y = b;
  int self = (x->self.points < y->self.points) - (x->self.points > y->self.points);
  int total = (x->total.points < y->total.points) - (x->total.points > y->total.points);

  if (by_self)
    return self ? self : total;
  return total ? total : self;
}

GArray *
ember_changes_rank(const EmberFunctionTable *table, gboolean by_self)
{
  GArray *changes = g_array_sized_new(FALSE, FALSE, sizeof(EmberChange), table->n_listed);

  for (guint32 i = 0; i < table->n_listed; i++) {
    EmberFunctionId id = table->listed[i];
    EmberChange change = ember_change_measure(table->tree, id, &table->figures[id]);

    g_array_append_val(changes, change);
  }
  g_array_sort_with_data(changes, compare_changes, GINT_TO_POINTER(by_self));
  return changes;
}
