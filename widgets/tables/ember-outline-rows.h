/* An outline as the rows of a table: its lists of nodes, and what is expanded in them.
 *
 * Finding a row takes time in proportion to its depth, so there is a bounded number of
 * levels. To reach a deeper frame, the rows start again from one of its callers, the base. */
#pragma once

#include "model/tree/ember-node.h"
#include "widgets/tables/parts/ember-rows.h"

typedef struct _EmberOutlineRows EmberOutlineRows;

/* Shows its rows in `rows`, which it borrows. */
EmberOutlineRows *ember_outline_rows_new(EmberRows *rows);
void ember_outline_rows_free(EmberOutlineRows *self);

/* `outline` may be NULL. Frames that were expanded stay so wherever they are found again. */
void ember_outline_rows_set_outline(EmberOutlineRows *self, EmberOutline *outline, EmberSort sort);
EmberOutline *ember_outline_rows_get_outline(EmberOutlineRows *self);

/* The deepest frame that is left out above the rows; NULL if they start at the root. */
EmberBranch *ember_outline_rows_get_base(EmberOutlineRows *self);
guint ember_outline_rows_get_count(EmberOutlineRows *self);
/* NULL past the last row. */
EmberBranch *ember_outline_rows_get_branch(EmberOutlineRows *self, guint position);

gboolean ember_outline_rows_is_expanded(EmberOutlineRows *self, const EmberBranch *branch);
void ember_outline_rows_set_expanded(EmberOutlineRows *self, EmberBranch *branch,
                                     gboolean expanded);
/* Expands its ancestors, and returns its position. */
guint ember_outline_rows_reveal(EmberOutlineRows *self, EmberBranch *branch);

/* Follows the heaviest child from `branch` to where a frame's self weight outweighs it. */
EmberBranch *ember_outline_follow_hot_path(EmberOutline *outline, EmberBranch *branch);
