/* From a finished tree, with a total on each row, to samples.
 *
 * A row's self weight is its total less its children's. Totals were rounded one by one, so children
 * may outweigh their parent: that is repaired, with a warning. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberTreeRows EmberTreeRows;

typedef enum {
  EMBER_ROW_FUNCTION,
  EMBER_ROW_THREAD,  /* starts the stacks of `thread` */
  EMBER_ROW_SUM,     /* adds up the rows below it, as `all` does, and is no frame */
  EMBER_ROW_PROCESS, /* a sum whose samples belong to `thread`, except under a thread of their own
                      */
} EmberRowRole;

typedef struct {
  EmberRowRole role;
  EmberFrameId frame;
  EmberThreadId thread;
  guint32 caller_line; /* where its parent calls it; 0 if unknown */
  guint64 line;        /* in the file, for warnings */
} EmberTreeRow;

/* What a row weighs in one metric. Either figure may be EMBER_UNKNOWN; a row with no total weighs
 * its children and its own weight. */
typedef struct {
  gint64 total;
  gint64 own;  /* the self weight that the file states */
  gint64 step; /* the total was rounded to a multiple of this; 0 if it is exact */
} EmberRowWeight;

EmberTreeRows *ember_tree_rows_new(EmberProfileBuilder *builder);
void ember_tree_rows_free(EmberTreeRows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTreeRows, ember_tree_rows_free)

/* Adds one of the builder's metrics, before any row; the first is the default. Its weights stand
 * for weight / 10^`decimals`. Returns its index among the tree's metrics. */
guint ember_tree_rows_add_metric(EmberTreeRows *self, guint metric, guint decimals);

/* The file's own weights are finer than its totals, so they decide where the two agree. */
void ember_tree_rows_prefer_own(EmberTreeRows *self);
/* The totals are exact, so a row that is lighter than its children has a negative self weight. */
void ember_tree_rows_trust_totals(EmberTreeRows *self);
/* Each level is indented by this much. Otherwise the rows themselves tell. */
void ember_tree_rows_set_indent_step(EmberTreeRows *self, guint step);
/* The tree runs from leaves to callers. Its stacks are turned round, and a note says so. */
void ember_tree_rows_set_reversed(EmberTreeRows *self);

/* Adds a row that has no figures yet under `parent`, or at the top for EMBER_NONE. */
guint ember_tree_rows_add(EmberTreeRows *self, guint parent, const EmberTreeRow *row);

/* For rows in preorder, with `depth` in any measure that grows with nesting: the parent of a row at
 * that depth, which is the latest row that is less deep, or EMBER_NONE. Deeper rows are closed. */
guint ember_tree_rows_find_parent(EmberTreeRows *self, gint64 depth);
guint ember_tree_rows_add_at_depth(EmberTreeRows *self, gint64 depth, const EmberTreeRow *row);
/* The same where the depth is counted in blanks, of which a stray one gets a warning. */
guint ember_tree_rows_add_at_indent(EmberTreeRows *self, gint64 indent, const EmberTreeRow *row);

EmberRowRole ember_tree_rows_get_role(EmberTreeRows *self, guint row);
/* To fill in; it holds until the next row is added. */
EmberRowWeight *ember_tree_rows_get_weight(EmberTreeRows *self, guint row, guint metric);
void ember_tree_rows_set_calls(EmberTreeRows *self, guint row, gint64 calls);

/* Adds the samples to the builder. */
gboolean ember_tree_rows_finish(EmberTreeRows *self, GError **error);

/* The note for a tree that was exported with rows collapsed. */
void ember_tree_rows_note_collapsed(EmberProfileBuilder *builder);
/* The error for weights that overflow at `line`. Returns FALSE. */
gboolean ember_refuse_weights(guint64 line, GError **error);
