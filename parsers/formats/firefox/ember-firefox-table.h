/* The Firefox Profiler's tables of numbers, which a Gecko profile gives as a schema and rows, and a
 * processed profile as columns. Either reads into the same columns. */
#pragma once

#include "parsers/syntax/ember-json.h"

/* Those that are read; a table has a few of them. */
typedef enum {
  EMBER_COLUMN_STACK,
  EMBER_COLUMN_TIME,
  EMBER_COLUMN_TIME_DELTAS,
  EMBER_COLUMN_WEIGHT,
  EMBER_COLUMN_CPU_DELTA,
  EMBER_COLUMN_PREFIX,
  EMBER_COLUMN_PREFIX_OFFSET,
  EMBER_COLUMN_FRAME,
  EMBER_COLUMN_LOCATION,
  EMBER_COLUMN_LINE,
  EMBER_COLUMN_FUNC,
  EMBER_COLUMN_INLINE_DEPTH,
  EMBER_COLUMN_LIB,
  EMBER_COLUMN_NAME,
  EMBER_COLUMN_IS_JS,
  EMBER_COLUMN_RESOURCE,
  EMBER_COLUMN_FILE_NAME,
  EMBER_COLUMN_SOURCE,
  EMBER_COLUMN_LINE_NUMBER,
  EMBER_COLUMN_COLUMN_NUMBER,
  EMBER_COLUMN_SOURCE_FILE_NAME,
  EMBER_COLUMN_ADDRESS,
  EMBER_COLUMN_CATEGORY,
  EMBER_COLUMN_START_TIME,
  EMBER_COLUMN_END_TIME,
  EMBER_COLUMN_PHASE,
  EMBER_COLUMN_COUNT,
  EMBER_N_COLUMNS,
} EmberColumn;

typedef enum {
  EMBER_WEIGHT_SAMPLES,
  EMBER_WEIGHT_MILLISECONDS,
  EMBER_WEIGHT_BYTES,
  EMBER_WEIGHT_OTHER,
} EmberWeightType;

/* Cells are doubles, as they are to the profiler itself. Null is NaN, true is 1, and a word is
 * minus infinity, which no caller accepts. */
typedef struct {
  GArray *columns[EMBER_N_COLUMNS];
  EmberWeightType weight_type;
  gboolean has_rows; /* the file gave it row by row */
  gboolean is_cut_short;
  guint64 line;
} EmberFirefoxTable;

/* Replaces `*table`. */
void ember_firefox_table_read(EmberFirefoxTable **table, EmberJson *json,
                              EmberProfileBuilder *builder);
/* The same, but `read_payload` reads each object among the "data". */
typedef void (*EmberPayloadFunc)(EmberJson *json, guint32 row, gpointer data);
void ember_firefox_table_read_with_payloads(EmberFirefoxTable **table, EmberJson *json,
                                            EmberProfileBuilder *builder,
                                            EmberPayloadFunc read_payload, gpointer data);
/* Makes `*table` if it is NULL. */
void ember_firefox_table_append(EmberFirefoxTable **table, EmberColumn column, double value);
void ember_firefox_table_free(EmberFirefoxTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxTable, ember_firefox_table_free)

/* In these, `self` may be NULL and `row` out of range. */
guint32 ember_firefox_table_length(const EmberFirefoxTable *self, EmberColumn column);
double ember_firefox_table_get(const EmberFirefoxTable *self, EmberColumn column, guint32 row);
/* EMBER_NONE for null or a negative number. */
guint32 ember_firefox_table_get_index(const EmberFirefoxTable *self, EmberColumn column,
                                      guint32 row);

/* Reads any value as a cell. */
double ember_firefox_read_cell(EmberJson *json);
