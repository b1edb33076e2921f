/* Laying out a table in a terminal's cells. */
#include "app/cli/ember-text-table.h"

#include "model/profile/ember-units.h"

#define UNKNOWN_CELL "–"

struct _EmberTextTable {
  guint n_columns;
  gsize *widths;
  GPtrArray *cells; /* row by row, from the headings on */
};

static gsize
measure(const char *text)
{
  gsize width = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar letter = g_utf8_get_char(text);
    width += g_unichar_iswide(letter) ? 2 : !g_unichar_iszerowidth(letter);
  }
  return width;
}

EmberTextTable *
ember_text_table_new(const char *const *headings, guint n_columns)
{
  EmberTextTable *self = g_new(EmberTextTable, 1);
  *self =
      (EmberTextTable){n_columns, g_new0(gsize, n_columns), g_ptr_array_new_with_free_func(g_free)};
  for (guint i = 0; i < n_columns; i++)
    ember_text_table_take(self, g_strdup(headings[i]));
  return self;
}

void
ember_text_table_free(EmberTextTable *self)
{
  g_ptr_array_unref(self->cells);
  g_free(self->widths);
  g_free(self);
}

void
ember_text_table_take(EmberTextTable *self, char *cell)
{
  guint column = self->cells->len % self->n_columns;
  if (cell && column + 1 < self->n_columns) {
    gsize width = measure(cell);
    self->widths[column] = MAX(self->widths[column], width);
  }
  g_ptr_array_add(self->cells, cell);
}

void
ember_text_table_add_amount(EmberTextTable *self, const EmberMetric *metric, gint64 value)
{
  if (value == EMBER_UNKNOWN)
    ember_text_table_take(self, g_strdup(UNKNOWN_CELL));
  else
    ember_text_table_take(self, metric ? ember_format_amount(metric, value, EMBER_NUMBERS_LOCAL)
                                       : ember_format_number(value, 0, EMBER_NUMBERS_LOCAL));
}

void
ember_text_table_add_share(EmberTextTable *self, gint64 part, gint64 whole)
{
  ember_text_table_take(self, part == EMBER_UNKNOWN
                                  ? g_strdup(UNKNOWN_CELL)
                                  : ember_format_share(part, whole, EMBER_NUMBERS_LOCAL));
}

void
ember_text_table_add_function(EmberTextTable *self, const char *prefix,
                              const EmberFunction *function)
{
  GString *cell = g_string_new(prefix);
  g_string_append(cell, function->name);
  const char *origin = *function->module ? function->module : function->file;
  const char *slash = strrchr(origin, '/');
  if (*origin && !function->is_row) {
    g_string_append_printf(cell, "  (%s", slash && slash[1] ? slash + 1 : origin);
    if (function->is_ambiguous && function->line)
      g_string_append_printf(cell, ":%u", function->line);
    g_string_append_c(cell, ')');
  }
  ember_text_table_take(self, g_string_free(cell, FALSE));
}

static void
write_cells(EmberTextTable *self, guint first, EmberSink *sink)
{
  for (guint i = first; i < self->cells->len && ember_sink_is_open(sink); i++) {
    guint column = i % self->n_columns;
    const char *cell = self->cells->pdata[i];
    if (column + 1 == self->n_columns)
      ember_sink_printf(sink, "%s\n", cell);
    else if (self->cells->pdata[column])
      ember_sink_printf(sink, "%*s%s  ", (int)(self->widths[column] - measure(cell)), "", cell);
  }
}

void
ember_text_table_write(EmberTextTable *self, EmberSink *sink)
{
  ember_sink_put(sink, "\n");
  write_cells(self, 0, sink);
}

void
ember_text_table_flush(EmberTextTable *self, EmberSink *sink)
{
  if (sink)
    write_cells(self, self->n_columns, sink);
  g_ptr_array_set_size(self->cells, (int)self->n_columns);
}
