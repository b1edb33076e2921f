/* What the Threads panel shows of one label key. */
#pragma once

#include "model/session/ember-analysis.h"
#include "model/tree/ember-label-figures.h"
#include "widgets/panels/ember-share-row.h"

/* Reference counted. */
typedef struct {
  EmberCallTree *tree;
  char *key;
  char *filter;  /* only values that contain it, in any case, are listed */
  guint8 *marks; /* of the selected frame; NULL without one */

  /* Set by ember_label_shares_weigh(). */
  EmberCallTree *open;          /* the tree without its conditions on the key */
  GArray *values;               /* of EmberLabelFigures in `open`, heaviest first */
  GArray *listed;               /* of guint32: indices of values, by rank */
  guint8 *chosen;               /* per value; none is while the key has no conditions */
  EmberDifference *differences; /* per value; NULL outside comparisons */
  double largest_points;
  EmberTimeData *sparklines; /* a series for each of the first values; NULL without times */
} EmberLabelShares;

/* Cheap. The analysis must have a tree, and `previous` (nullable) lends what still holds. */
EmberLabelShares *ember_label_shares_new(EmberAnalysis *analysis, const char *key,
                                         const char *filter, const EmberLabelShares *previous);
/* Does the work, once and on any thread. */
void ember_label_shares_weigh(gpointer shares, GCancellable *cancellable);
void ember_label_shares_unref(gpointer shares);

static inline const EmberLabelFigures *
ember_label_shares_get(const EmberLabelShares *self, guint32 index)
{
  return &g_array_index(self->values, EmberLabelFigures, index);
}

/* The keys worth a breakdown, by name: not `thread`, and none that all threads agree on. */
GStrv ember_profile_dup_breakdown_keys(const EmberProfile *profile);
/* Returns whether there were any. */
gboolean ember_query_remove_conditions(EmberQuery *query, const char *key);
