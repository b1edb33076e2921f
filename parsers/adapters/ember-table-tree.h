/* From a table whose rows form a call tree to samples. A dialect says what its columns and its
 * names mean; the locale, the units and the nesting are worked out here. */
#pragma once

#include "parsers/adapters/ember-table-columns.h"
#include "parsers/adapters/ember-tree-rows.h"

/* A row on its way into the tree. */
typedef struct {
  EmberProfileBuilder *builder;
  const EmberTable *table;
  guint index;
  gboolean is_outermost; /* it is under no function or thread */
  gpointer user_data;

  /* For the dialect to change. `function.symbol` starts as the name without its indentation. */
  EmberFunctionInfo function;
  EmberTreeRow row;
  gboolean is_own_weight; /* it is no call, but states its parent's self weight */
  GString *scratch;
} EmberTableRow;

typedef struct {
  const EmberColumnRule *columns;
  void (*read_row)(EmberTableRow *row);
  char indent;          /* what names are indented with, where no column gives the level */
  gboolean prefers_own; /* see ember_tree_rows_prefer_own() */
  gboolean may_be_flat; /* with no nesting at all, the table is a list of functions */
} EmberTableDialect;

gboolean ember_table_build_tree(const EmberTable *table, const EmberTableDialect *dialect,
                                gpointer user_data, EmberProfileBuilder *builder, GError **error);
