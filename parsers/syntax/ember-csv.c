/* Tables from text separated by commas, semicolons or tabs. */
#include "parsers/syntax/ember-csv.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>

#define MOST_TITLE_ROWS 200
#define LONGEST_HEADER (64 * 1024)

typedef struct {
  EmberText rest;
  char separator;
  gboolean is_cut; /* the line ended inside quotes */
  GString *cell;
} Splitter;

/* Appends the quoted text from `at` on, and returns what follows its closing quote. */
static const char *
unquote(Splitter *splitter, const char *at, const char *end)
{
  for (; at < end; at++) {
    if (*at == '"' && (++at == end || *at != '"'))
      return at;
    g_string_append_c(splitter->cell, *at);
  }
  splitter->is_cut = TRUE;
  return end;
}

/* Appends the next cell to the splitter's. */
static void
append_cell(Splitter *splitter)
{
  const char *at = splitter->rest.data;
  const char *end = at + splitter->rest.length;
  for (; at < end && *at == ' '; at++)
    g_string_append_c(splitter->cell, ' ');
  if (at < end && *at == '"')
    at = unquote(splitter, at + 1, end);

  const char *stop = memchr(at, splitter->separator, end - at);
  g_string_append_len(splitter->cell, at, (stop ? stop : end) - at);
  splitter->rest = ember_text_between(stop ? stop + 1 : end, end);
}

/* A spreadsheet does not see a quote that follows indentation. It splits such a name at its commas
 * and saves the pieces, quotes and all. */
static void
rejoin_cell(Splitter *splitter)
{
  GString *cell = splitter->cell;
  gsize indent = strspn(cell->str, " ");
  if (indent == 0 || cell->str[indent] != '"' || strchr(cell->str + indent + 1, '"'))
    return;

  g_string_erase(cell, indent, 1);
  while (splitter->rest.length > 0 && cell->str[cell->len - 1] != '"') {
    g_string_append_c(cell, ',');
    append_cell(splitter);
  }
  if (cell->str[cell->len - 1] == '"')
    g_string_truncate(cell, cell->len - 1);
  else
    splitter->is_cut = TRUE;
}

static gboolean
next_cell(Splitter *splitter, EmberText *cell)
{
  if (splitter->rest.length == 0)
    return FALSE;
  g_string_truncate(splitter->cell, 0);
  append_cell(splitter);
  rejoin_cell(splitter);
  *cell = (EmberText){splitter->cell->str, splitter->cell->len};
  return TRUE;
}

static gboolean
starts_with_any(EmberText title, const char *const *starts)
{
  for (; *starts; starts++) {
    gsize length = strlen(*starts);
    if (title.length >= length && g_ascii_strncasecmp(title.data, *starts, length) == 0)
      return TRUE;
  }
  return FALSE;
}

/* The separator that makes `line` the header, or 0. */
static char
match_header(EmberText line, const EmberCsvHeader *header, GString *buffer)
{
  for (const char *separator = "\t,;"; *separator && line.length <= LONGEST_HEADER; separator++) {
    Splitter splitter = {line, *separator, .cell = buffer};
    gboolean has_name = FALSE;
    gboolean has_weight = FALSE;
    for (EmberText title; next_cell(&splitter, &title);) {
      title = ember_text_trim(title);
      if (starts_with_any(title, header->names))
        has_name = TRUE;
      else if (starts_with_any(title, header->weights))
        has_weight = TRUE;
    }
    if (has_name && has_weight)
      return *separator;
  }
  return 0;
}

/* Whether `line` could be folded stacks, whose frames are separated by semicolons too. */
static gboolean
ends_in_count(EmberText line)
{
  return line.length > 0 && g_ascii_isdigit(line.data[line.length - 1]);
}

gboolean
ember_csv_sniff(EmberText head, const EmberCsvHeader *header)
{
  g_autoptr(GString) buffer = g_string_new(NULL);
  EmberText line;
  for (guint i = 0; i < MOST_TITLE_ROWS && ember_text_next_line(&head, &line); i++) {
    if (!ends_in_count(line) && match_header(line, header, buffer))
      return TRUE;
  }
  return FALSE;
}

static void
add_row(EmberTable *table, Splitter splitter, guint64 line, EmberProfileBuilder *builder)
{
  Splitter trial = splitter;
  EmberText cell;
  guint n_filled = 0;
  for (guint column = 0; next_cell(&trial, &cell); column++) {
    if (ember_text_trim(cell).length > 0)
      n_filled = column + 1;
  }

  if (trial.is_cut) {
    ember_profile_builder_warn(builder, line, _("Skipped a row that ends inside quotes."));
  } else if (n_filled > ember_table_get_n_columns(table)) {
    ember_profile_builder_warn(builder, line, _("Skipped a row with more cells than the header."));
  } else if (n_filled > 0) {
    ember_table_add_row(table, line, 0);
    for (guint column = 0; next_cell(&splitter, &cell); column++)
      ember_table_set_cell(table, column, cell);
  }
}

/* Line breaks inside quotes */

typedef struct {
  EmberTable *table;
  EmberProfileBuilder *builder;
  Splitter blank; /* with no text */
  GString *held;  /* the lines of a row whose quotes are still open */
  guint64 first_held_line;
} Rows;

static Splitter
split(const Rows *rows, EmberText text)
{
  Splitter splitter = rows->blank;
  splitter.rest = text;
  return splitter;
}

static gboolean
ends_inside_quotes(const Rows *rows, EmberText text)
{
  Splitter splitter = split(rows, text);
  EmberText cell;
  while (next_cell(&splitter, &cell))
    continue;
  return splitter.is_cut;
}

/* The quote was a stray one, so it spoils only its own line. */
static void
add_held_lines_singly(Rows *rows)
{
  EmberText rest = {rows->held->str, rows->held->len};
  for (EmberText line; ember_text_next_line(&rest, &line);)
    add_row(rows->table, split(rows, line), rows->first_held_line++, rows->builder);
  g_string_truncate(rows->held, 0);
}

static void
hold_line(Rows *rows, EmberText line)
{
  ember_profile_builder_charge(rows->builder, line.length + 1);
  g_string_append_len(rows->held, line.data, (gssize)line.length);
  g_string_append_c(rows->held, '\n');
}

/* FALSE if `line` cannot be more of the held row: its first lone quote does not end a cell. */
static gboolean
continue_row(Rows *rows, EmberText line)
{
  Splitter inside = split(rows, line);
  const char *end = line.data + line.length;
  g_string_truncate(inside.cell, 0);
  const char *after = unquote(&inside, line.data, end);
  if (after < end && *after != inside.separator)
    return FALSE;

  hold_line(rows, line);
  if (inside.is_cut || ends_inside_quotes(rows, ember_text_between(after, end)))
    return TRUE;
  EmberText row = {g_strdelimit(rows->held->str, "\n", ' '), rows->held->len - 1};
  add_row(rows->table, split(rows, row), rows->first_held_line, rows->builder);
  g_string_truncate(rows->held, 0);
  return TRUE;
}

static void
add_line(Rows *rows, EmberText line, guint64 number)
{
  if (rows->held->len > 0 && continue_row(rows, line))
    return;
  add_held_lines_singly(rows);
  rows->first_held_line = number;
  if (ends_inside_quotes(rows, line))
    hold_line(rows, line);
  else
    add_row(rows->table, split(rows, line), number, rows->builder);
}

EmberTable *
ember_csv_read(EmberInput *input, const EmberCsvHeader *header, EmberProfileBuilder *builder,
               GError **error)
{
  g_autoptr(GString) buffer = g_string_new(NULL);
  EmberText line = {0};
  char separator = 0;
  while (!separator && ember_input_next_line(input, &line))
    separator = ends_in_count(line) ? 0 : match_header(line, header, buffer);
  if (!separator) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The table has no header that names its functions and their weights."));
    return NULL;
  }

  EmberTable *table = ember_table_new(builder);
  g_autofree char *titles = g_strndup(line.data, line.length);
  Splitter splitter = {line, separator, .cell = buffer};
  for (EmberText title; next_cell(&splitter, &title);)
    ember_table_add_column(table, title);

  EmberText header_line = ember_text(titles);
  g_autoptr(GString) held = g_string_new(NULL);
  Rows rows = {table, builder, {.separator = separator, .cell = buffer}, held};
  while (ember_input_next_line(input, &line)) {
    if (ember_text_equal(line, header_line))
      add_held_lines_singly(&rows);
    else
      add_line(&rows, line, ember_input_get_line_number(input));
  }
  add_held_lines_singly(&rows);
  return table;
}
