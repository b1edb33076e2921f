/* What changed between the two sides of a comparison. */
#pragma once

#include "model/tree/ember-function-table.h"

typedef struct {
  EmberFunctionId function;
  /* After minus before, in the metric's values, with before scaled unless the query is absolute. */
  double total_change;
  double self_change;
  /* The same in percentage points: of each side's own total, or of before's if absolute. */
  double total_points;
  double self_points;
  /* For sample counts: the change is no more than chance would give. Otherwise FALSE. */
  gboolean total_is_noise;
  gboolean self_is_noise;
} EmberChange;

/* The change of one set of figures; `tree` must have a baseline. */
EmberChange ember_change_measure(const EmberCallTree *tree, gint64 before_self, gint64 before_total,
                                 gint64 after_self, gint64 after_total);

/* Of EmberChange, one per listed function, from the worst regression to the best improvement: by
 * self or by total, with the other breaking ties. */
GArray *ember_changes_rank(const EmberFunctionTable *table, gboolean by_self);
