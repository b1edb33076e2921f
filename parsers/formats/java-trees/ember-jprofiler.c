/* JProfiler's call tree as HTML or XML. */
#include "parsers/formats/java-trees/ember-tree-dialect.h"
#include "parsers/syntax/ember-markup.h"
#include "parsers/syntax/ember-numerals.h"

#include <glib/gi18n.h>

/* The names of the XML's attributes, which the HTML's parts are given too. */
static const EmberColumnRule COLUMNS[] = {
    {"name", EMBER_COLUMN_NAME},
    {"class", EMBER_COLUMN_NAME},
    {"time", EMBER_COLUMN_TOTAL, "time"},
    {"selfTime", EMBER_COLUMN_OWN, "time"},
    {"inherentTime", EMBER_COLUMN_OWN, "time"},
    {"size", EMBER_COLUMN_TOTAL, "size", "bytes", .measure = EMBER_MEASURE_ALLOCATED},
    {"percent", EMBER_COLUMN_SHARE, "share", "% of the total", EMBER_FIGURES_MOSTLY_FRACTIONS},
    {"count", EMBER_COLUMN_CALLS},
    {NULL},
};

static void
append_cell(EmberTableRow *row, const char *separator, const char *title)
{
  EmberText cell = ember_table_get_named_cell(row->table, row->index, title);
  if (cell.length > 0 && row->scratch->len > 0)
    g_string_append(row->scratch, separator);
  g_string_append_len(row->scratch, cell.data, cell.length);
}

static void
read_row(EmberTableRow *row)
{
  append_cell(row, "", "class");
  append_cell(row, ".", "methodName");
  gsize name_length = row->scratch->len;
  if (name_length == 0) {
    append_cell(row, "", "name");
    row->function.symbol = (EmberText){row->scratch->str, row->scratch->len};
    return;
  }

  append_cell(row, "", "methodSignature");
  row->function.symbol = (EmberText){row->scratch->str, row->scratch->len};
  row->function.name = (EmberText){row->scratch->str, name_length};
  row->function.kind = EMBER_KIND_JAVA;

  gint64 line;
  if (ember_text_to_int64(ember_table_get_named_cell(row->table, row->index, "lineNumber"),
                          &line) &&
      line > 0 && line <= G_MAXUINT32)
    row->row.caller_line = line;
}

static const EmberTableDialect DIALECT = {COLUMNS, read_row, ' '};

static gboolean
sniff_xml(EmberText head)
{
  return ember_markup_sniff(head, "<node") && ember_text_find(head, " methodName=\"") &&
         ember_text_find(head, " leaf=\"");
}

static gboolean
sniff_html(EmberText head)
{
  return ember_markup_sniff(head, "jprofiler_images/tree/");
}

/* A row of HTML reads "92.0% - 48,526 ms - 12 ms - 2 inv. name". Any part may be switched off and
 * the labels are translated, so parts are told apart by their units. */

typedef struct {
  gboolean has_time;
  gboolean has_size;
} Parts;

/* Takes the label off a count, as in "2 inv.". Returns whether it counts calls. */
static gboolean
take_count_label(EmberText *text, const Parts *parts)
{
  EmberText label = ember_text_skip_blanks(*text);
  const char *end = ember_text_find(label, " ");
  *text = ember_text_after(label, end ? (gsize)(end - label.data) : 0);
  return !parts->has_size && !ember_text_has_prefix(label, "evt") &&
         !ember_text_has_prefix(label, "alloc");
}

static gboolean
take_part(EmberTable *table, EmberText *text, Parts *parts)
{
  EmberText rest = *text;
  EmberNumeral numeral;
  if (!ember_numeral_scan(&rest, &numeral))
    return FALSE;

  const EmberUnitWord *unit = ember_unit_word_scan(&rest);
  EmberText cell = {text->data, text->length - rest.length};
  const char *title = NULL;
  if (unit && unit->unit == EMBER_UNIT_BYTES) {
    title = parts->has_size ? NULL : "size";
    parts->has_size = TRUE;
  } else if (unit) {
    title = parts->has_time ? "selfTime" : "time";
    parts->has_time = TRUE;
  } else if (ember_text_has_prefix(ember_text_skip_blanks(rest), "%")) {
    title = "percent";
    rest = ember_text_after(ember_text_skip_blanks(rest), 1);
  } else if (take_count_label(&rest, parts)) {
    title = "count";
  }
  if (title)
    ember_table_set_named_cell(table, ember_text(title), cell);

  /* An average may follow in brackets. */
  *text = ember_text_skip_blanks(rest);
  const char *bracket = ember_text_has_prefix(*text, "[") ? ember_text_find(*text, "]") : NULL;
  if (bracket && g_ascii_isdigit(text->data[1]))
    *text = ember_text_skip_blanks(ember_text_after(*text, bracket + 1 - text->data));
  return TRUE;
}

/* FALSE if a part that is no figure stands before another. */
static gboolean
split_row(EmberTable *table, EmberText text)
{
  Parts parts = {0};
  text = ember_text_skip_blanks(text);
  gboolean is_figure;
  while ((is_figure = take_part(table, &text, &parts)) && ember_text_has_prefix(text, "- "))
    text = ember_text_after(text, strlen("- "));
  ember_table_set_named_cell(table, ember_text("name"), ember_text_trim(text));
  return is_figure || !ember_text_find(text, " - ");
}

/* Returns whether the image is one of those that draw the tree, one to a level. */
static gboolean
read_image(EmberMarkup *markup, EmberProfileBuilder *builder)
{
  EmberText source = ember_markup_get_attribute(markup, "src");
  if (!ember_text_find(source, "jprofiler_images/tree/"))
    return FALSE;
  if (ember_text_find(source, "_plus_"))
    ember_tree_rows_note_collapsed(builder);
  return TRUE;
}

static EmberTable *
read_html(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  EmberTable *table = ember_table_new(builder);
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  guint depth = 0;

  while (ember_markup_next(markup)) {
    EmberText piece = ember_markup_get_text(markup);
    g_string_append_len(text, piece.data, piece.length);

    if (ember_markup_opens(markup, "img")) {
      depth += read_image(markup, builder);
    } else if (ember_markup_opens(markup, "h2")) {
      ember_profile_builder_set_title(builder, ember_text_trim(ember_markup_read_content(markup)));
    } else if (ember_markup_opens(markup, "tr") || ember_markup_closes(markup, "tr")) {
      if (depth > 0) {
        ember_table_add_row(table, ember_markup_get_line(markup), depth);
        if (!split_row(table, (EmberText){text->str, text->len}))
          ember_profile_builder_warn(builder, ember_markup_get_line(markup),
                                     _("A row has a figure that is too large or not a number."));
      }
      g_string_truncate(text, 0);
      depth = 0;
    }
  }
  ember_markup_warn_if_cut(markup, builder);
  return table;
}

const EmberTreeDialect ember_jprofiler_dialects[] = {
    {sniff_html, read_html, &DIALECT},
    {sniff_xml, ember_table_read_nodes, &DIALECT},
    {NULL},
};
