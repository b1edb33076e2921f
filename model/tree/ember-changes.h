/* What changed between the two sides of a comparison, and what only seems to. */
#pragma once

#include "model/tree/ember-calibration.h"
#include "model/tree/ember-function-table.h"
#include "model/tree/ember-view-tree.h"

typedef enum {
  EMBER_FASTER = -1, /* weighs less, whatever the metric */
  EMBER_SAME,
  EMBER_SLOWER,
} EmberVerdict;

typedef struct {
  double before;
  double amount; /* AFTER divided by the scale, minus BEFORE, in the metric's values */
  double points; /* that in percent of BEFORE's total */
  EmberVerdict verdict;
} EmberDifference;

static inline gboolean
ember_difference_is_noise(const EmberDifference *self)
{
  return self->points != 0 && self->verdict == EMBER_SAME;
}

typedef struct {
  EmberFunctionId function;
  EmberDifference total;
  EmberDifference self;
} EmberChange;

struct _EmberComparison {
  EmberCalibration calibration;
  EmberScale scale; /* the calibration's, unless the query fixes it */
  /* Of EmberChange: the functions that changed, rather than only called one that did. The slower
   * come first, and among each the largest. */
  GArray *causes;
  gboolean has_slower;   /* any function, if only because work moved to it */
  double largest_points; /* of any cause, either way */

  /*< private >*/
  EmberNoise noise;
  double threshold;
  double frame_threshold;
  struct _EmberFinding *findings;
};

/* For a tree that has weights and a baseline. `sides` say where those came from. */
EmberComparison *ember_comparison_new(EmberCallTree *tree, const EmberComparedSide sides[2],
                                      const EmberCallTree *previous);
void ember_comparison_free(const EmberComparison *self);

/* Whether the filters leave nothing on either side, or a range nothing on its own. */
gboolean ember_comparison_is_empty(const EmberCallTree *tree);

/* These need a tree with a baseline. `figures` are those of `function`, or of some of its frames.
 */
EmberChange ember_change_measure(const EmberCallTree *tree, EmberFunctionId function,
                                 const EmberFigures *figures);
EmberChange ember_change_of_branch(const EmberCallTree *tree, const EmberBranch *branch);
/* The total's, unless callees hide or turn round what changed in self. */
const EmberDifference *ember_change_get_main(const EmberChange *change);
/* Judges other parts of the profile than functions, such as threads, as `count` tests at once. */
EmberDifference *ember_differences_measure(const EmberCallTree *tree, const EmberPair *pairs,
                                           guint count);
/* The points by which the function's total grew, without noise and work that only moved there. */
double ember_change_get_slowdown(const EmberCallTree *tree, EmberFunctionId function);

/* Of EmberChange, one per listed function, from the worst regression to the best improvement: by
 * self or by total, with the other breaking ties. */
GArray *ember_changes_rank(const EmberFunctionTable *table, gboolean by_self);
