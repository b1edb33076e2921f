/* What the Threads panel shows of one tree, and the rows that show it. */
#pragma once

#include "model/session/ember-analysis.h"
#include "widgets/panels/ember-share-row.h"
#include "widgets/panels/ember-thread-groups.h"
#include "widgets/tables/list/ember-tree-cell.h"

/* Reference counted. */
typedef struct {
  EmberCallTree *tree;
  guint8 *marks; /* of the selected frame; NULL without one */

  /* Set by ember_thread_shares_weigh(). The weights are per group. */
  EmberThreadGroups *groups;
  gint64 *weights;
  gint64 *selected; /* the selected frame's; NULL without one */
  gint64 whole;
  EmberDifference *differences; /* these two are NULL outside comparisons */
  gint64 *ranks;
  double largest_points;
  EmberTimeData *sparklines; /* NULL without times */
} EmberThreadShares;

/* Cheap. The analysis must have a tree; the groups of `previous` (nullable) are used if they fit.
 */
EmberThreadShares *ember_thread_shares_new(EmberAnalysis *analysis,
                                           const EmberThreadShares *previous);
/* Does the work, once and on any thread. */
void ember_thread_shares_weigh(gpointer shares, GCancellable *cancellable);
EmberThreadShares *ember_thread_shares_ref(EmberThreadShares *self);
void ember_thread_shares_unref(EmberThreadShares *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberThreadShares, ember_thread_shares_unref)

/* `row` is from ember_share_row_new(). */
void ember_thread_row_fill(GtkWidget *row, const EmberThreadShares *shares, guint32 group,
                           guint32 n_chosen);
