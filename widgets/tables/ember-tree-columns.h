/* The columns of the Call Tree, and its rows as plain text. */
#pragma once

#include "widgets/tables/ember-view-tree-rows.h"

/* In the order of the template. */
typedef enum {
  EMBER_TREE_COLUMN_NAME,
  EMBER_TREE_COLUMN_TOTAL,
  EMBER_TREE_COLUMN_SHARE,
  EMBER_TREE_COLUMN_SELF,
  EMBER_TREE_COLUMN_CALLS,
  EMBER_TREE_COLUMN_AVERAGE,
  EMBER_TREE_COLUMN_CHANGE,
  EMBER_N_TREE_COLUMNS,
} EmberTreeColumn;

/* A bit for each column that the view tree has figures for. */
guint ember_tree_columns_find(EmberViewTree *view_tree);
EmberSortKey ember_tree_column_get_sort_key(EmberTreeColumn column);
char *ember_tree_column_format(EmberTreeColumn column, EmberViewTree *view_tree,
                               const EmberBranch *branch, gboolean raw_names);
/* The same, but a fold has its own name and no figures of a single frame. */
char *ember_tree_columns_format_row(EmberTreeColumn column, EmberViewTreeRows *rows,
                                    EmberBranch *branch, gboolean raw_names);

/* The row at `first` with those expanded beneath it, or all rows if `first` is G_MAXUINT, as
 * aligned lines under the view's titles. */
char *ember_tree_columns_print(GtkColumnView *view, EmberViewTreeRows *rows, guint first,
                               gboolean raw_names);
