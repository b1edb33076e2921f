/* Rows of text under column titles. */
#include "parsers/syntax/ember-table.h"

/* Named cells are found by a linear search, and a row holds every column before its last. */
#define MOST_NAMED_COLUMNS 64

typedef struct {
  guint64 line;
  guint depth;
  guint first_cell;
  guint n_cells;
} Row;

struct _EmberTable {
  EmberProfileBuilder *builder;
  GStringChunk *strings;
  GPtrArray *titles;
  GArray *rows;
  GArray *cells; /* of EmberText */
};

EmberTable *
ember_table_new(EmberProfileBuilder *builder)
{
  EmberTable *self = g_new0(EmberTable, 1);
  self->builder = builder;
  self->strings = g_string_chunk_new(64 * 1024);
  self->titles = g_ptr_array_new();
  self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
  self->cells = g_array_new(FALSE, TRUE, sizeof(EmberText));
  return self;
}

void
ember_table_free(EmberTable *self)
{
  g_string_chunk_free(self->strings);
  g_ptr_array_unref(self->titles);
  g_array_unref(self->rows);
  g_array_unref(self->cells);
  g_free(self);
}

/* Text copied from a web page has no-break spaces, which become plain ones. */
static EmberText
keep(EmberTable *self, EmberText text)
{
  ember_profile_builder_charge(self->builder, text.length + 1);
  char *copy = g_string_chunk_insert_len(self->strings, text.length ? text.data : "", text.length);
  gsize length = 0;
  for (gsize i = 0; i < text.length; i++) {
    gboolean is_no_break = ember_text_has_prefix(ember_text_after(text, i), "\u00a0");
    copy[length++] = is_no_break ? ' ' : text.data[i];
    i += is_no_break;
  }
  copy[length] = '\0';
  return (EmberText){copy, length};
}

guint
ember_table_add_column(EmberTable *self, EmberText title)
{
  g_ptr_array_add(self->titles, (gpointer)keep(self, ember_text_trim(title)).data);
  return self->titles->len - 1;
}

void
ember_table_add_row(EmberTable *self, guint64 line, guint depth)
{
  Row row = {line, depth, self->cells->len, 0};
  ember_profile_builder_charge(self->builder, sizeof row);
  g_array_append_val(self->rows, row);
}

void
ember_table_set_cell(EmberTable *self, guint column, EmberText text)
{
  if (self->rows->len == 0 || column >= self->titles->len || text.length == 0)
    return;

  Row *row = &g_array_index(self->rows, Row, self->rows->len - 1);
  if (column >= row->n_cells) {
    ember_profile_builder_charge(self->builder, (column + 1 - row->n_cells) * sizeof text);
    row->n_cells = column + 1;
    g_array_set_size(self->cells, row->first_cell + row->n_cells);
  }
  g_array_index(self->cells, EmberText, row->first_cell + column) = keep(self, text);
}

static guint
find_column(const EmberTable *self, EmberText title)
{
  for (guint i = 0; i < self->titles->len && title.length > 0; i++) {
    const char *known = ember_table_get_title(self, i);
    if (strnlen(known, title.length + 1) == title.length &&
        g_ascii_strncasecmp(known, title.data, title.length) == 0)
      return i;
  }
  return EMBER_NONE;
}

void
ember_table_set_named_cell(EmberTable *self, EmberText title, EmberText text)
{
  guint column = find_column(self, ember_text_trim(title));
  if (column == EMBER_NONE && self->titles->len < MOST_NAMED_COLUMNS)
    column = ember_table_add_column(self, title);
  ember_table_set_cell(self, column, text);
}

guint
ember_table_get_n_columns(const EmberTable *self)
{
  return self->titles->len;
}

guint
ember_table_get_n_rows(const EmberTable *self)
{
  return self->rows->len;
}

const char *
ember_table_get_title(const EmberTable *self, guint column)
{
  return g_ptr_array_index(self->titles, column);
}

EmberText
ember_table_get_cell(const EmberTable *self, guint row, guint column)
{
  const Row *found = &g_array_index(self->rows, Row, row);
  if (column >= found->n_cells)
    return ember_text(NULL);
  return g_array_index(self->cells, EmberText, found->first_cell + column);
}

EmberText
ember_table_get_named_cell(const EmberTable *self, guint row, const char *title)
{
  return ember_table_get_cell(self, row, find_column(self, ember_text(title)));
}

guint64
ember_table_get_line(const EmberTable *self, guint row)
{
  return g_array_index(self->rows, Row, row).line;
}

guint
ember_table_get_depth(const EmberTable *self, guint row)
{
  return g_array_index(self->rows, Row, row).depth;
}
