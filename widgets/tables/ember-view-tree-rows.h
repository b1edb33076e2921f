/* A view tree as the rows of a table: its lists of nodes, and what is expanded in them.
 *
 * Finding a row takes time in proportion to its depth, so there is a bounded number of
 * levels. To reach a deeper frame, the rows start again from one of its callers, the base. */
#pragma once

#include "model/tree/ember-folds.h"
#include "model/tree/ember-node.h"
#include "widgets/tables/list/ember-rows.h"

typedef struct _EmberViewTreeRows EmberViewTreeRows;

/* Shows its rows in `rows`, which it borrows. */
EmberViewTreeRows *ember_view_tree_rows_new(EmberRows *rows);
void ember_view_tree_rows_free(EmberViewTreeRows *self);

/* `view_tree` may be NULL. Frames that were expanded stay so wherever they are found again. */
void ember_view_tree_rows_set_view_tree(EmberViewTreeRows *self, EmberViewTree *view_tree,
                                        EmberSort sort);
EmberViewTree *ember_view_tree_rows_get_view_tree(EmberViewTreeRows *self);

/* The deepest frame that is left out above the rows; NULL if they start at the root. */
EmberBranch *ember_view_tree_rows_get_base(EmberViewTreeRows *self);
guint ember_view_tree_rows_get_count(EmberViewTreeRows *self);
/* NULL past the last row. */
EmberBranch *ember_view_tree_rows_get_branch(EmberViewTreeRows *self, guint position);

gboolean ember_view_tree_rows_is_expanded(EmberViewTreeRows *self, const EmberBranch *branch);
void ember_view_tree_rows_set_expanded(EmberViewTreeRows *self, EmberBranch *branch,
                                       gboolean expanded);
/* Starts over with only the way to `branch` expanded, and returns its position. Each closed fold on
 * the way is one row, which counts as collapsed; what its last frame calls comes next. */
guint ember_view_tree_rows_open_on(EmberViewTreeRows *self, EmberBranch *branch,
                                   const EmberFolds *folds);
/* Whether nothing has been expanded or collapsed since. */
gboolean ember_view_tree_rows_is_as_opened(EmberViewTreeRows *self);
/* How many frames the row of `branch` stands for; 0 unless it is a fold. */
guint32 ember_view_tree_rows_count_folded(EmberViewTreeRows *self, const EmberBranch *branch);
/* Its depth, less the frames that are folded away. */
guint32 ember_view_tree_rows_get_level(EmberViewTreeRows *self, const EmberBranch *branch);
/* Expands its ancestors, and returns its position. */
guint ember_view_tree_rows_reveal(EmberViewTreeRows *self, EmberBranch *branch);

/* Follows the heaviest child from `branch` to where a frame's self weight outweighs it. */
EmberBranch *ember_view_tree_follow_hot_path(EmberViewTree *view_tree, EmberBranch *branch);
