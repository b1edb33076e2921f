/* YourKit's call tree as CSV or XML, or as the text left of its HTML table. */
#include "parsers/formats/java-trees/ember-tree-dialect.h"
#include "parsers/syntax/ember-csv.h"
#include "parsers/syntax/ember-markup.h"
#include "parsers/syntax/ember-numerals.h"

#include <glib/gi18n.h>

#define LINES_TO_SNIFF 40

static const EmberColumnRule COLUMNS[] = {
    {"Call Tree", EMBER_COLUMN_NAME},
    {"Name", EMBER_COLUMN_NAME},
    {"Method", EMBER_COLUMN_NAME},
    {"Level", EMBER_COLUMN_LEVEL},
    {"Time", EMBER_COLUMN_TOTAL, "time", "ms", EMBER_FIGURES_WHOLE},
    {"Own Time", EMBER_COLUMN_OWN, "time", "ms", EMBER_FIGURES_WHOLE},
    {"Samples", EMBER_COLUMN_TOTAL, "samples", "samples", EMBER_FIGURES_WHOLE},
    {"Size", EMBER_COLUMN_TOTAL, "size", "bytes", EMBER_FIGURES_WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Recorded Objects", EMBER_COLUMN_TOTAL, "objects", "objects", EMBER_FIGURES_WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Objects", EMBER_COLUMN_TOTAL, "objects", "objects", EMBER_FIGURES_WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Count", EMBER_COLUMN_CALLS},
    {"Invocation Count", EMBER_COLUMN_CALLS},
    {NULL},
};

static const EmberCsvHeader TREE_HEADER = {
    (const char *const[]){"call tree", NULL},
    (const char *const[]){"time", "own time", "samples", "size", "recorded objects", "level", NULL},
};

/* Other tables have names too, so the weights must be YourKit's own. */
static const EmberCsvHeader LIST_HEADER = {
    (const char *const[]){"name", "method", NULL},
    (const char *const[]){"time (ms)", "own time (ms)", "recorded objects", NULL},
};

/* Names */

static gboolean
take_prefix(EmberText *text, const char *prefix)
{
  if (!ember_text_has_prefix(*text, prefix))
    return FALSE;
  *text = ember_text_trim(ember_text_after(*text, strlen(prefix)));
  return TRUE;
}

/* Takes `File.java:64` or `File.java (native)` off the start of `name`. */
static gboolean
take_call_site(EmberText *name, guint32 *line)
{
  const char *space = ember_text_find(*name, " ");
  EmberText site = space ? ember_text_between(name->data, space) : *name;
  EmberText rest = ember_text_trim(ember_text_after(*name, site.length));
  if (!ember_text_find(site, ".") || ember_text_find(site, "("))
    return FALSE;

  const char *colon = memrchr(site.data, ':', site.length);
  gint64 number;
  if (colon && ember_text_to_int64(ember_text_after(site, colon + 1 - site.data), &number))
    *line = number > 0 && number <= G_MAXUINT32 ? number : 0;
  else if (!take_prefix(&rest, "(native)") && !ember_text_has_suffix(site, ".java"))
    return FALSE;
  *name = rest;
  return TRUE;
}

/* "main Group: 'main' Native ID: 7", with the details in any case and order. */
static gboolean
read_thread(EmberTableRow *row)
{
  EmberText name = row->function.symbol;
  g_autofree char *lower = g_ascii_strdown(name.length ? name.data : "", name.length);
  const char *group = strstr(lower, " group: ");
  const char *id = strstr(lower, " native id: ");
  if (!group && !id && (strpbrk(lower, ".(<") || name.length == 0))
    return FALSE;

  gint64 tid = EMBER_UNKNOWN;
  if (id) {
    const char *digits = id + strlen(" native id: ");
    tid = g_ascii_strtoll(digits, NULL, g_str_has_prefix(digits, "0x") ? 16 : 10);
    name.length = id - lower;
  }
  if (group)
    name.length = MIN(name.length, (gsize)(group - lower));
  row->row.role = EMBER_ROW_THREAD;
  row->row.thread = ember_profile_builder_thread(row->builder, ember_text_trim(name), EMBER_UNKNOWN,
                                                 tid > 0 ? tid : EMBER_UNKNOWN);
  return TRUE;
}

static void
read_row(EmberTableRow *row)
{
  EmberText *name = &row->function.symbol;
  if (row->is_outermost && ember_text_is(*name, "<All threads>")) {
    row->row.role = EMBER_ROW_SUM;
    return;
  }
  if (row->is_outermost && read_thread(row))
    return;

  gboolean has_call_site = take_call_site(name, &row->row.caller_line);
  while (!ember_text_is(*name, "<...>") &&
         (take_prefix(name, "[Wall Time]") || take_prefix(name, "<...>")))
    continue;
  row->is_own_weight = has_call_site && name->length == 0;
  if (ember_names_java_method(*name))
    row->function.kind = EMBER_KIND_JAVA;
}

static const EmberTableDialect DIALECT = {COLUMNS, read_row, ' ', .may_be_flat = TRUE};

/* CSV and XML */

static gboolean
sniff_tree_csv(EmberText head)
{
  return ember_csv_sniff(head, &TREE_HEADER);
}

static EmberTable *
read_tree_csv(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  return ember_csv_read(input, &TREE_HEADER, builder, error);
}

static gboolean
sniff_list_csv(EmberText head)
{
  return ember_csv_sniff(head, &LIST_HEADER);
}

static EmberTable *
read_list_csv(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  return ember_csv_read(input, &LIST_HEADER, builder, error);
}

static gboolean
sniff_xml(EmberText head)
{
  return ember_markup_sniff(head, "<view") &&
         (ember_text_find(head, "description=\"Call tree") || ember_text_find(head, " call_tree="));
}

/* The text table has no header, and two lines to a row:
 *
 *    |  |  | name |
 *   | time | share | average | | own time | | count | |
 */

enum {
  CELL_TIME,
  CELL_SHARE,
  CELL_OWN = 4,
  CELL_COUNT = 6,
  N_CELLS = 8
};

/* The name on a row's first line, and its depth. */
static gboolean
split_name_line(EmberText line, EmberText *name, guint *depth)
{
  line = ember_text_skip_blanks(ember_text_trim(line));
  for (*depth = 0; take_prefix(&line, "|"); ++*depth)
    line = ember_text_skip_blanks(line);
  if (!ember_text_has_suffix(line, "|"))
    return FALSE;
  *name = ember_text_trim((EmberText){line.data, line.length - 1});
  return *depth > 0 && !ember_text_find(*name, " | ");
}

/* The cells of a row's second line. Returns how many there are, or 0 if it is no such line. */
static guint
split_figures_line(EmberText line, EmberText cells[N_CELLS])
{
  guint n_cells = 0;
  line = ember_text_trim(line);
  if (!take_prefix(&line, "|"))
    return 0;
  for (const char *bar; (bar = ember_text_find(line, "|")); n_cells++) {
    if (n_cells < N_CELLS)
      cells[n_cells] = ember_text_skip_blanks(ember_text_trim(ember_text_between(line.data, bar)));
    line = ember_text_after(line, bar + 1 - line.data);
  }
  return n_cells > CELL_SHARE && ember_text_has_suffix(cells[CELL_SHARE], "%") ? n_cells : 0;
}

static gboolean
sniff_text(EmberText head)
{
  gboolean follows_name = FALSE;
  EmberText line;
  for (guint i = 0; i < LINES_TO_SNIFF && ember_text_next_line(&head, &line); i++) {
    EmberText cells[N_CELLS];
    EmberText name;
    guint depth;
    if (follows_name && split_figures_line(line, cells))
      return TRUE;
    if (line.length > 0)
      follows_name = split_name_line(line, &name, &depth);
  }
  return FALSE;
}

static EmberTable *
read_text(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  EmberTable *table = ember_table_new(builder);
  gboolean follows_name = FALSE;

  for (EmberText line; ember_input_next_line(input, &line);) {
    guint64 number = ember_input_get_line_number(input);
    EmberText cells[N_CELLS];
    EmberText name;
    guint depth;
    guint n_cells = follows_name ? split_figures_line(line, cells) : 0;

    if (n_cells > 0) {
      ember_table_set_named_cell(table, ember_text("Time"), cells[CELL_TIME]);
      /* With other columns shown, nothing tells which figure is which. */
      if (n_cells == N_CELLS) {
        ember_table_set_named_cell(table, ember_text("Own Time"), cells[CELL_OWN]);
        ember_table_set_named_cell(table, ember_text("Count"), cells[CELL_COUNT]);
      }
      follows_name = FALSE;
    } else if (split_name_line(line, &name, &depth)) {
      ember_table_add_row(table, number, depth);
      ember_table_set_named_cell(table, ember_text("Name"), name);
      follows_name = TRUE;
    } else if (line.length > 0 && ember_table_get_n_rows(table) > 0) {
      ember_profile_builder_warn(builder, number, _("Skipped a line that is no part of the tree."));
    }
  }
  return table;
}

const EmberTreeDialect ember_yourkit_dialects[] = {
    {sniff_xml, ember_table_read_nodes, &DIALECT},
    {sniff_tree_csv, read_tree_csv, &DIALECT},
    {sniff_list_csv, read_list_csv, &DIALECT},
    {sniff_text, read_text, &DIALECT},
    {NULL},
};
