/* A profile under a query, as flat arrays in preorder. Immutable, and safe to share between
 * threads. It always runs from callers to callees; EmberViewTree orders and inverts it. */
#pragma once

#include "model/symbols/ember-origin.h"
#include "model/tree/ember-windows.h"

typedef guint32 EmberNodeId;

/* The nodes, which depend on grouping and transforms but not on weights. Node 0 is the root. The
 * subtree of n is [n, end[n]); its first child is n + 1, and the sibling after c is end[c]. */
typedef struct {
  guint32 n_nodes;
  EmberFunctionId *function;
  EmberNodeId *parent;
  EmberNodeId *end;
  guint8 *kind;        /* EmberKind that its frames state, by weight; else EMBER_KIND_UNKNOWN */
  double *kind_weight; /* of the frames of that kind; NULL if no function has two kinds */
  EmberNodeId *sample_node; /* where each sample ends; EMBER_NONE if a transform removed it */
  EmberNodeId *span_node;   /* the same for each span */
  /* Per sample, then per span: whether a transform folded its last frame into another function.
   * NULL if none did. Its weight then stays, but its calls and line say nothing of the node. */
  guint8 *is_folded;
} EmberShape;

/* Per node. A node that weighs nothing under the query is in the shape but in no view. */
typedef struct {
  gint64 *self;
  gint64 *total;
  gint64 *magnitude; /* `total` with every self taken as positive; the same array if all are */
  gint64 whole;      /* the metric's total before any filter or transform */
} EmberWeights;

typedef struct _EmberComparison EmberComparison;

#define EMBER_TYPE_CALL_TREE (ember_call_tree_get_type())
G_DECLARE_FINAL_TYPE(EmberCallTree, ember_call_tree, EMBER, CALL_TREE, GObject)

/* Read the fields freely; never write them.
 *
 * For EMBER_STRUCTURE_NONE the root has a child per function, weighing as much as its widest
 * frame. They do not add up to the root, and `self` means nothing. */
struct _EmberCallTree {
  GObject parent_instance;

  EmberProfile *profile;
  EmberQuery *query;
  const EmberMetric *metric;
  EmberGrouping grouping;       /* never EMBER_GROUP_DEFAULT */
  const guint8 *thread_is_kept; /* by the choice of threads, and by the labels that threads have */
  const guint8 *item_is_kept;   /* per sample, then span, by their own labels; NULL if all are */
  const EmberWindows *windows;  /* of the query's `during`, or NULL */

  const EmberShape *shape;
  const EmberWeights *weights;
  const EmberWeights *baseline;      /* the "before" of a comparison, unscaled; or NULL */
  double baseline_scale;             /* what makes `baseline` comparable */
  const EmberComparison *comparison; /* see ember-changes.h; NULL without a baseline */
  const gint64 *calls;               /* per node, EMBER_UNKNOWN where absent; NULL if all are */
  const gint64 *stated_self;         /* likewise: see EmberProfile.sample_stated_self */

  /*< private >*/
  const EmberWindows *baseline_windows;
  const EmberShape *untransformed;
  guint8 *origins;   /* NULL unless the query corrects the profile's */
  guint8 *is_called; /* per node: it or a descendant has calls; NULL if `calls` is */
};

/* Passes that `previous` (nullable) has in common with the new tree are shared, not recomputed.
 * Fails with EMBER_ERROR_QUERY or EMBER_ERROR_PATTERN. A query that leaves nothing is no error. */
EmberCallTree *ember_call_tree_new(EmberProfile *profile, const EmberQuery *query,
                                   EmberCallTree *previous, GCancellable *cancellable,
                                   GError **error);

/* What is left after the query. */
gint64 ember_call_tree_get_total(const EmberCallTree *self);
/* What shares are taken of: the total, or the sum of magnitudes if some weights are negative. */
gint64 ember_call_tree_get_whole(const EmberCallTree *self);
/* An EmberOrigin per function. The first call may take a while. */
const guint8 *ember_call_tree_get_origins(const EmberCallTree *self);
/* Whether the node weighs anything, on either side of a comparison, or was called. */
static inline gboolean
ember_call_tree_has_node(const EmberCallTree *self, EmberNodeId node)
{
  return self->weights->magnitude[node] != 0 ||
         (self->baseline && self->baseline->magnitude[node] != 0) ||
         (self->is_called && self->is_called[node]);
}

/* The sample's weight in the query's metric, range and windows; 0 if its own labels leave it out.
 * Threads and transforms are left to the caller: see `thread_is_kept` and `sample_node`. */
gint64 ember_call_tree_weigh_sample(const EmberCallTree *self, EmberSampleId sample);
/* The same in another metric, which must have times if the query chooses any. */
gint64 ember_call_tree_weigh_sample_in(const EmberCallTree *self, const EmberMetric *metric,
                                       EmberSampleId sample);
/* What the query leaves of a metric; EMBER_UNKNOWN if it chooses times and the metric has none. */
gint64 ember_call_tree_weigh_metric(const EmberCallTree *self, const EmberMetric *metric);

/* Where a sample or span ends, or EMBER_NONE if its thread, its labels or a transform remove it. */
static inline EmberNodeId
ember_call_tree_find_end(const EmberCallTree *self, guint32 item)
{
  return self->thread_is_kept[ember_profile_get_thread(self->profile, item)] &&
                 (!self->item_is_kept || self->item_is_kept[item])
             ? self->shape->sample_node[item]
             : EMBER_NONE;
}

/* Marks are a byte per node that says whether the samples ending there are of interest. */

/* Marks the stacks that contain a function for which `functions`, a byte each, is set. */
guint8 *ember_call_tree_mark_functions(const EmberCallTree *self, const guint8 *functions);
guint8 *ember_call_tree_mark_function(const EmberCallTree *self, EmberFunctionId function);

/* Weight per thread, of the marked samples or of all if `marks` is NULL. Ignores the thread filter,
 * so that a list can still show the threads that are not chosen. */
gint64 *ember_call_tree_weigh_threads(const EmberCallTree *self, const guint8 *marks);

/* The nodes of `function`, or of all in `functions`, heaviest first. Of EmberNodeId. */
GArray *ember_call_tree_find_function(const EmberCallTree *self, EmberFunctionId function);
GArray *ember_call_tree_find_functions(const EmberCallTree *self, const guint8 *functions);
