/* The Firefox Profiler's tables of numbers. */
#include "parsers/formats/firefox/ember-firefox-table.h"

#include <math.h>

/* No schema is half as wide. */
#define MAX_ROW_WIDTH 24

static const char *const column_keys[EMBER_N_COLUMNS] = {
    [EMBER_COLUMN_STACK] = "stack",
    [EMBER_COLUMN_TIME] = "time",
    [EMBER_COLUMN_TIME_DELTAS] = "timeDeltas",
    [EMBER_COLUMN_WEIGHT] = "weight",
    [EMBER_COLUMN_CPU_DELTA] = "threadCPUDelta",
    [EMBER_COLUMN_PREFIX] = "prefix",
    [EMBER_COLUMN_PREFIX_OFFSET] = "prefixOffset",
    [EMBER_COLUMN_FRAME] = "frame",
    [EMBER_COLUMN_LOCATION] = "location",
    [EMBER_COLUMN_LINE] = "line",
    [EMBER_COLUMN_FUNC] = "func",
    [EMBER_COLUMN_INLINE_DEPTH] = "inlineDepth",
    [EMBER_COLUMN_LIB] = "lib",
    [EMBER_COLUMN_NAME] = "name",
    [EMBER_COLUMN_IS_JS] = "isJS",
    [EMBER_COLUMN_RESOURCE] = "resource",
    [EMBER_COLUMN_FILE_NAME] = "fileName",
    [EMBER_COLUMN_SOURCE] = "source",
    [EMBER_COLUMN_LINE_NUMBER] = "lineNumber",
    [EMBER_COLUMN_COLUMN_NUMBER] = "columnNumber",
    [EMBER_COLUMN_SOURCE_FILE_NAME] = "filename",
    [EMBER_COLUMN_ADDRESS] = "address",
    [EMBER_COLUMN_CATEGORY] = "category",
    [EMBER_COLUMN_START_TIME] = "startTime",
    [EMBER_COLUMN_END_TIME] = "endTime",
    [EMBER_COLUMN_PHASE] = "phase",
    [EMBER_COLUMN_COUNT] = "count",
};

/* The schema may follow the rows, so cells are first kept by their position in the row. */
typedef struct {
  GArray *cells[MAX_ROW_WIDTH];
  guint32 n_rows;
  gint64 position[EMBER_N_COLUMNS];
  EmberPayloadFunc read_payload; /* may be NULL */
  gpointer data;
} Rows;

static EmberColumn
find_column(EmberText key)
{
  EmberColumn column = 0;

  while (column < EMBER_N_COLUMNS && !ember_text_is(key, column_keys[column]))
    column++;
  return column;
}

double
ember_firefox_read_cell(EmberJson *json)
{
  EmberNumber number;
  gboolean truth;

  if (ember_json_peek(json) == EMBER_JSON_BOOLEAN)
    return ember_json_read_boolean(json, &truth) ? (double)truth : NAN;

  gboolean is_string = ember_json_peek(json) == EMBER_JSON_STRING;
  if (ember_json_read_number(json, &number))
    return ember_number_to_double(number);
  return is_string ? -INFINITY : NAN;
}

/* Extends `*cells` to `length` with nulls, and gives the bytes that this took. */
static gsize
pad(GArray **cells, guint32 length)
{
  if (!*cells)
    *cells = g_array_new(FALSE, FALSE, sizeof(double));

  guint32 before = (*cells)->len;
  g_array_set_size(*cells, MAX(before, length));
  for (guint32 i = before; i < length; i++)
    g_array_index(*cells, double, i) = NAN;
  return ((*cells)->len - before) * sizeof(double);
}

static void
read_column(GArray **cells, EmberJson *json, EmberProfileBuilder *builder)
{
  g_clear_pointer(cells, g_array_unref);
  if (!ember_json_enter_array(json))
    return;
  pad(cells, 0);
  while (ember_json_next_element(json)) {
    double cell = ember_firefox_read_cell(json);
    if (!ember_json_has_stopped(json) && ember_profile_builder_charge(builder, sizeof cell))
      g_array_append_val(*cells, cell);
  }
}

static gboolean
take_payload(Rows *rows, EmberJson *json)
{
  if (!rows->read_payload || ember_json_peek(json) != EMBER_JSON_OBJECT)
    return FALSE;
  rows->read_payload(json, rows->n_rows, rows->data);
  return TRUE;
}

static void
read_rows(Rows *rows, EmberJson *json, EmberProfileBuilder *builder)
{
  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    gboolean is_array = !take_payload(rows, json) && ember_json_enter_array(json);
    gsize added = sizeof(double);

    for (guint64 i = 0; is_array && ember_json_next_element(json); i++) {
      double cell = take_payload(rows, json) ? NAN : ember_firefox_read_cell(json);
      if (i < MAX_ROW_WIDTH && !isnan(cell)) {
        added += pad(&rows->cells[i], rows->n_rows + 1);
        g_array_index(rows->cells[i], double, rows->n_rows) = cell;
      }
    }
    if (!ember_json_has_stopped(json) && ember_profile_builder_charge(builder, added))
      rows->n_rows++;
  }
}

static void
read_schema(Rows *rows, EmberJson *json)
{
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    EmberColumn column = find_column(key);
    if (column < EMBER_N_COLUMNS)
      ember_json_read_int(json, &rows->position[column]);
    else
      ember_json_skip(json);
  }
}

static void
take_rows(EmberFirefoxTable *self, Rows *rows, EmberProfileBuilder *builder)
{
  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++) {
    gint64 position = rows->position[column];
    if (position < 0 || position >= MAX_ROW_WIDTH || self->columns[column])
      continue;
    self->columns[column] = g_steal_pointer(&rows->cells[position]);
    if (ember_profile_builder_charge(builder, pad(&self->columns[column], rows->n_rows)))
      g_array_set_size(self->columns[column], rows->n_rows);
  }
  for (guint i = 0; i < MAX_ROW_WIDTH; i++)
    g_clear_pointer(&rows->cells[i], g_array_unref);
}

static EmberWeightType
read_weight_type(EmberJson *json)
{
  EmberText text;

  if (!ember_json_read_string(json, &text) || ember_text_is(text, "samples"))
    return EMBER_WEIGHT_SAMPLES;
  if (ember_text_is(text, "tracing-ms"))
    return EMBER_WEIGHT_MILLISECONDS;
  return ember_text_is(text, "bytes") ? EMBER_WEIGHT_BYTES : EMBER_WEIGHT_OTHER;
}

void
ember_firefox_table_read(EmberFirefoxTable **table, EmberJson *json, EmberProfileBuilder *builder)
{
  ember_firefox_table_read_with_payloads(table, json, builder, NULL, NULL);
}

void
ember_firefox_table_read_with_payloads(EmberFirefoxTable **table, EmberJson *json,
                                       EmberProfileBuilder *builder, EmberPayloadFunc read_payload,
                                       gpointer data)
{
  Rows rows = {.read_payload = read_payload, .data = data};
  EmberText key;

  g_clear_pointer(table, ember_firefox_table_free);
  if (!ember_json_enter_object(json))
    return;

  EmberFirefoxTable *self = *table = g_new0(EmberFirefoxTable, 1);
  self->line = ember_json_get_line(json);
  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    rows.position[column] = -1;

  while (ember_json_next_key(json, &key)) {
    EmberColumn column = find_column(key);
    if (column < EMBER_N_COLUMNS)
      read_column(&self->columns[column], json, builder);
    else if (ember_text_is(key, "schema"))
      read_schema(&rows, json);
    else if (ember_text_is(key, "data"))
      read_rows(&rows, json, builder);
    else if (ember_text_is(key, "weightType"))
      self->weight_type = read_weight_type(json);
    else
      ember_json_skip(json);
  }
  take_rows(self, &rows, builder);
  self->has_rows = rows.n_rows > 0;
  self->is_cut_short = ember_json_has_stopped(json);
}

void
ember_firefox_table_append(EmberFirefoxTable **table, EmberColumn column, double value)
{
  if (!*table)
    *table = g_new0(EmberFirefoxTable, 1);
  pad(&(*table)->columns[column], 0);
  g_array_append_val((*table)->columns[column], value);
}

void
ember_firefox_table_free(EmberFirefoxTable *self)
{
  for (EmberColumn column = 0; column < EMBER_N_COLUMNS; column++)
    g_clear_pointer(&self->columns[column], g_array_unref);
  g_free(self);
}

guint32
ember_firefox_table_length(const EmberFirefoxTable *self, EmberColumn column)
{
  return self && self->columns[column] ? self->columns[column]->len : 0;
}

double
ember_firefox_table_get(const EmberFirefoxTable *self, EmberColumn column, guint32 row)
{
  if (row >= ember_firefox_table_length(self, column))
    return NAN;
  return g_array_index(self->columns[column], double, row);
}

guint32
ember_firefox_table_get_index(const EmberFirefoxTable *self, EmberColumn column, guint32 row)
{
  double cell = ember_firefox_table_get(self, column, row);

  return cell >= 0 ? (guint32)MIN(cell, EMBER_NONE - 1) : EMBER_NONE;
}
