/* What a table's columns hold, and how their numbers are to be read. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/syntax/ember-numerals.h"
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

typedef struct {
  guint index; /* in the table */
  const EmberColumnRule *rule;
  const EmberUnitWord *unit; /* of a bare number; NULL if it is a plain count */
  gboolean has_mixed_units;
  gboolean has_numbers;
  guint places;     /* the most decimals in any cell */
  EmberMarks marks; /* the evidence of its own cells, or else of the whole table */
  gboolean has_warned;
} EmberColumn;

/* The columns that `rules` know, in the order of the rules and with all their numbers surveyed. Of
 * EmberColumn. */
GArray *ember_table_survey(const EmberTable *table, const EmberColumnRule *rules);

/* A cell in nanoseconds, bytes or ones, times 10^`decimals`, and the step that it was rounded to.
 * EMBER_UNKNOWN if it is empty or, with a warning, unreadable. */
gint64 ember_column_read(EmberColumn *column, const EmberTable *table, guint row, guint decimals,
                         EmberProfileBuilder *builder, gint64 *step);
