/* What a table's columns hold, and how their numbers are to be read. */
#pragma once

#include "parsers/adapters/ember-table-tree.h"
#include "parsers/syntax/ember-numerals.h"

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
