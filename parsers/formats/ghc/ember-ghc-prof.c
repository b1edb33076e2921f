/* GHC's time and allocation profile: `+RTS -p`, `-P` or `-pj`. The text report has a flat table and
 * then the indented one that is read here. Its figures are taken from the end of each row, since
 * the source position before them may hold spaces. */
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/ember-format.h"
#include "parsers/formats/ghc/ember-ghc-json.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>

#define TITLE "Time and Allocation Profiling Report"
#define JSON_HEAD (64 * 1024)
#define SHARE_DECIMALS 1
#define SHARE_SCALE 10

enum {
  FIGURE_NUMBER,
  FIGURE_ENTRIES,
  FIGURE_OWN_TIME,
  FIGURE_OWN_ALLOC,
  FIGURE_TOTAL_TIME,
  FIGURE_TOTAL_ALLOC,
  FIGURE_TICKS, /* these two only with -P */
  FIGURE_BYTES,
  N_FIGURES,
};

typedef struct {
  EmberProfileBuilder *builder;
  EmberTreeRows *tree;
  gboolean has_ticks;
  gint64 stated_ticks; /* in the heading */
  gint64 ticks;        /* in the rows so far */
} Reader;

static gboolean
is_json(EmberText head)
{
  static const char *const MARKS[] = {"cost_centres", "profile/entries", NULL};
  return ember_json_sniff_any(head, MARKS);
}

static EmberConfidence
sniff(EmberText head)
{
  return is_json(head) || ember_text_find(head, TITLE) ? EMBER_CONFIDENCE_CERTAIN
                                                       : EMBER_CONFIDENCE_NONE;
}

static EmberText
take_first_word(EmberText *text)
{
  EmberText word = {text->data, 0};
  while (word.length < text->length && !g_ascii_isspace(text->data[word.length]))
    word.length++;
  *text = ember_text_trim(ember_text_after(*text, word.length));
  return word;
}

static EmberText
take_last_word(EmberText *text)
{
  gsize start = text->length;
  while (start > 0 && !g_ascii_isspace(text->data[start - 1]))
    start--;
  EmberText word = ember_text_after(*text, start);
  *text = ember_text_trim((EmberText){text->data, start});
  return word;
}

/* Reads up to the header of the indented table. The first line after the title is the command. */
static gboolean
read_heading(Reader *reader, EmberInput *input)
{
  gboolean follows_title = FALSE;
  for (EmberText line; ember_input_next_line(input, &line);) {
    line = ember_text_trim(line);
    if (ember_text_has_prefix(line, "COST CENTRE") && ember_text_find(line, " entries ")) {
      reader->has_ticks = ember_text_find(line, " ticks") != NULL;
      return TRUE;
    }
    if (follows_title && line.length > 0)
      ember_ghc_set_title(reader->builder, line);
    if (line.length > 0)
      follows_title = ember_text_find(line, TITLE) != NULL;

    const char *open =
        ember_text_has_prefix(line, "total time") ? ember_text_find(line, "(") : NULL;
    if (open) {
      line = ember_text_after(line, open + 1 - line.data);
      ember_text_to_int64(take_first_word(&line), &reader->stated_ticks);
    }
  }
  return FALSE;
}

static void
add_metric(const Reader *reader, const char *name, const char *measure, EmberUnit unit,
           const char *label)
{
  guint metric = ember_profile_builder_metric(reader->builder, name, unit, label);

  ember_profile_builder_set_measure(reader->builder, metric, measure);
  ember_tree_rows_add_metric(reader->tree, metric, label ? SHARE_DECIMALS : 0);
}

static void
add_metrics(const Reader *reader)
{
  if (reader->has_ticks) {
    add_metric(reader, "ticks", EMBER_MEASURE_CPU, EMBER_UNIT_SAMPLES, NULL);
    add_metric(reader, "alloc", EMBER_MEASURE_ALLOCATED, EMBER_UNIT_BYTES, NULL);
    return;
  }
  add_metric(reader, "time share", EMBER_MEASURE_CPU, EMBER_UNIT_COUNT, "% of time");
  add_metric(reader, "alloc share", EMBER_MEASURE_ALLOCATED, EMBER_UNIT_COUNT, "% of allocation");
  ember_profile_builder_note(reader->builder,
                             _("The report gives only rounded percentages. Run the program with "
                               "“+RTS -P” for exact ticks and bytes."));
}

static gboolean
take_figures(const Reader *reader, EmberText *text, gint64 figures[N_FIGURES])
{
  for (guint i = reader->has_ticks ? N_FIGURES : FIGURE_TICKS; i-- > 0;) {
    gboolean is_share = i >= FIGURE_OWN_TIME && i <= FIGURE_TOTAL_ALLOC;
    EmberText word = take_last_word(text);
    EmberDecimal value;
    if (is_share != (ember_text_find(word, ".") != NULL) || !ember_text_to_decimal(word, &value) ||
        !ember_decimal_scale(value, is_share ? SHARE_SCALE : 1, &figures[i]) || figures[i] < 0)
      return FALSE;
  }
  return text->length > 0;
}

static gboolean
read_row(Reader *reader, EmberText line, guint64 number)
{
  EmberText text = ember_text_trim(line);
  gsize depth = text.data - line.data;
  gint64 figures[N_FIGURES] = {0};
  if (!take_figures(reader, &text, figures))
    return FALSE;

  EmberText label = take_first_word(&text);
  EmberText module = take_first_word(&text);
  EmberTreeRow row = {.frame = ember_ghc_cost_centre(reader->builder, label, module, text),
                      .line = number};
  guint added = ember_tree_rows_add_at_indent(reader->tree, depth, &row);
  ember_tree_rows_set_calls(reader->tree, added, figures[FIGURE_ENTRIES]);

  /* Rounded totals lose less than a sum of rounded self weights would. */
  for (guint metric = 0; metric < 2; metric++) {
    *ember_tree_rows_get_weight(reader->tree, added, metric) =
        reader->has_ticks ? (EmberRowWeight){EMBER_UNKNOWN, figures[FIGURE_TICKS + metric], 0}
                          : (EmberRowWeight){figures[FIGURE_TOTAL_TIME + metric], EMBER_UNKNOWN, 1};
  }
  reader->ticks =
      MIN(reader->ticks + MIN(figures[FIGURE_TICKS], EMBER_MAX_WEIGHT), EMBER_MAX_WEIGHT);
  return TRUE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  if (ember_text_has_prefix(ember_text_trim(ember_input_peek(input, JSON_HEAD)), "{"))
    return ember_ghc_json_parse(input, builder, error);

  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(builder);
  Reader reader = {builder, tree};
  if (!read_heading(&reader, input)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The report ends before its tree of cost centres."));
    return FALSE;
  }

  add_metrics(&reader);
  ember_tree_rows_set_indent_step(tree, 1);
  for (EmberText line; ember_input_next_line(input, &line);) {
    guint64 number = ember_input_get_line_number(input);
    if (line.length > 0 && !read_row(&reader, line, number))
      ember_profile_builder_warn(builder, number, _("Skipped a line that is no part of the tree."));
  }
  if (reader.has_ticks && reader.ticks < reader.stated_ticks)
    ember_profile_builder_warn(builder, 0,
                               _("The tree holds only %lld of the report’s total of ticks, %lld."),
                               (long long)reader.ticks, (long long)reader.stated_ticks);
  return ember_tree_rows_finish(tree, error);
}

const EmberFormat ember_format_ghc_prof = {
    .id = "ghc-prof",
    .name = N_("GHC profiling report"),
    .sniff = sniff,
    .parse = parse,
};
