/* The passes that make a call tree. Shapes and weights are reference counted, so that trees which
 * differ only in a later pass share the earlier ones. */
#pragma once

#include "model/base/ember-trie.h"
#include "model/tree/ember-call-tree.h"

/* A shape being drawn up: nodes keyed by function, in the order they were found. */
typedef struct {
  EmberTrie trie;
  GByteArray *kinds;
  double *kind_weights; /* see EmberShape.kind_weight */
} EmberDraft;

void ember_draft_init(EmberDraft *self, guint32 expected);
/* Adds a node that ember_draft_child() will not find. */
EmberNodeId ember_draft_append(EmberDraft *self, EmberNodeId parent, EmberFunctionId function,
                               EmberKind kind);
/* Finds or adds the node, which if new is of this kind. */
EmberNodeId ember_draft_child(EmberDraft *self, EmberNodeId parent, EmberFunctionId function,
                              EmberKind kind);
/* Gives each node the heaviest kind among the nodes of `from` that `image` maps to it. */
void ember_draft_elect_kinds(EmberDraft *self, const EmberShape *from, const EmberNodeId *image);
/* Clears the draft. `ends`, which it takes, holds the draft's node for each sample, then span. */
EmberShape *ember_draft_finish(EmberDraft *self, const EmberProfile *profile, EmberNodeId *ends);

typedef struct {
  guint8 *threads; /* see EmberCallTree.thread_is_kept */
  guint8 *items;   /* and item_is_kept */
} EmberFilter;

/* Passes over the conditions on `ignored_key` (nullable). Free both arrays, even if it fails. */
gboolean ember_filter_init(EmberFilter *self, const EmberProfile *profile, const EmberQuery *query,
                           const char *ignored_key, GError **error);

/* The profile's stacks keyed by function, under the rows of `head_key` or, if that is 0, of
 * `grouping`. They end in the rows of `leaf_key`, unless that is 0. */
EmberShape *ember_shape_new(const EmberProfile *profile, EmberGrouping grouping,
                            EmberLabelId head_key, EmberLabelId leaf_key);
/* The same, with each inlined frame folded into the function that holds it. */
EmberShape *ember_shape_new_without_inlined(const EmberProfile *profile, EmberGrouping grouping,
                                            EmberLabelId head_key, EmberLabelId leaf_key);
/* With `keep_rows`, focusing leaves the rows that head threads in place. */
EmberShape *ember_shape_transform(const EmberShape *shape, const EmberProfile *profile,
                                  const EmberTransform *transform, gboolean keep_rows,
                                  GCancellable *cancellable, GError **error);
/* See EMBER_ORDER_FILE. */
EmberShape *ember_shape_unmerge(const EmberShape *shape, const EmberProfile *profile,
                                GError **error);
void ember_shape_unref(const EmberShape *self);

/* `windows` is nullable. */
gint64 ember_weigh_sample(const EmberProfile *profile, const EmberMetric *metric, EmberRange range,
                          const EmberWindows *windows, EmberSampleId sample);

/* Sets the tree's `origins`, if its query has anything to say of them. */
gboolean ember_origins_correct(EmberCallTree *tree, GError **error);

/* These read the tree's profile, query, thread filter and shape. */
EmberWeights *ember_weights_new(const EmberCallTree *tree, const EmberMetric *metric,
                                EmberRange range, const EmberWindows *windows);
void ember_weights_unref(const EmberWeights *self);
gint64 *ember_weights_count_calls(const EmberCallTree *tree);
gint64 *ember_weights_add_stated_self(const EmberCallTree *tree);
