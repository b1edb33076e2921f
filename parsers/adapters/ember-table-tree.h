/* From a table whose rows form a call tree to samples. A dialect says what its columns and its
 * names mean; the locale, the units and the nesting are worked out here. */
#pragma once

#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/syntax/ember-table.h"

typedef enum {
  EMBER_COLUMN_IGNORED,
  EMBER_COLUMN_NAME,
  EMBER_COLUMN_LEVEL,
  EMBER_COLUMN_MODULE,
  EMBER_COLUMN_FILE,
  EMBER_COLUMN_CALLS,
  EMBER_COLUMN_TOTAL,
  EMBER_COLUMN_OWN,
  EMBER_COLUMN_SHARE, /* a total in percent: a metric only where the table has no other */
  EMBER_N_COLUMN_ROLES,
} EmberColumnRole;

/* How a tool writes a column's numbers, which decides `1,234` when nothing else does. */
typedef enum {
  EMBER_FIGURES_MOSTLY_WHOLE,
  EMBER_FIGURES_MOSTLY_FRACTIONS,
  EMBER_FIGURES_WHOLE,
} EmberFigureStyle;

typedef struct {
  /* In any case, with `_` for a space, and without a unit at its end: "time" stands for `Time (ms)`
   * and `time_ms`. NULL ends a list. */
  const char *title;
  EmberColumnRole role;
  const char *metric; /* joins a total to its own weight */
  /* The unit where neither title nor cells give one: a unit's word, or else what is counted. NULL
   * is for time in an unknown unit. */
  const char *unit;
  EmberFigureStyle style;
  const char *measure; /* see EmberMetric; NULL where the column does not say */
} EmberColumnRule;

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
