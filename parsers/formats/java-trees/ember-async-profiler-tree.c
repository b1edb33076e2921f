/* async-profiler's tree page: nested lists whose items hold a `<div>` of figures and a `<span>`
 * with the name. */
#include "parsers/formats/flamegraph/ember-picture.h"
#include "parsers/formats/java-trees/ember-tree-dialect.h"
#include "parsers/syntax/ember-markup.h"
#include "parsers/syntax/ember-numerals.h"

typedef struct {
  EmberProfileBuilder *builder;
  EmberMarkup *markup;
  EmberTreeRows *tree;
  gboolean is_in_tree;
  gboolean counts_samples;
  gint64 total;
  EmberRowWeight weight; /* of the item being read */
} Reader;

static gboolean
sniff(EmberText head)
{
  return ember_markup_sniff(head, "<ul class=\"tree\"") ||
                 ember_markup_sniff(head, "<ul class='tree'")
             ? ember_text_find(head, "total samples:") || ember_text_find(head, "total counter:")
             : FALSE;
}

/* The whole number after the next `mark`, bare or in brackets; or EMBER_UNKNOWN. */
static gint64
take_count_after(EmberText *text, const char *mark)
{
  const char *found = ember_text_find(*text, mark);
  if (!found)
    return EMBER_UNKNOWN;
  *text = ember_text_skip_blanks(ember_text_after(*text, found - text->data + strlen(mark)));
  *text = ember_text_after(*text, ember_text_has_prefix(*text, "["));

  EmberNumeral count;
  if (!ember_numeral_scan(text, &count))
    return EMBER_UNKNOWN;
  ember_numeral_settle(&count, EMBER_MARK_NONE);
  return count.value.decimals == 0 ? count.value.digits : EMBER_UNKNOWN;
}

static void
read_heading(Reader *reader, EmberText text)
{
  if (ember_text_find(text, "Backtrace view"))
    ember_tree_rows_set_reversed(reader->tree);
  if (ember_text_find(text, "total samples:") || ember_text_find(text, "total counter:")) {
    reader->counts_samples = ember_text_find(text, "total samples:") != NULL;
    reader->total = take_count_after(&text, ":");
  }
}

static void
start_tree(Reader *reader)
{
  /* A counter may be time, bytes or events: the page does not say. */
  guint metric =
      reader->counts_samples
          ? ember_profile_builder_metric(reader->builder, "samples", EMBER_UNIT_SAMPLES, NULL)
          : ember_profile_builder_metric(reader->builder, "counter", EMBER_UNIT_COUNT, NULL);
  ember_profile_builder_set_measure(reader->builder, metric, EMBER_MEASURE_UNSTATED);
  ember_tree_rows_add_metric(reader->tree, metric, 0);

  EmberTreeRow root = {EMBER_ROW_SUM, .line = ember_markup_get_line(reader->markup)};
  guint added = ember_tree_rows_add_at_depth(reader->tree, 0, &root);
  ember_tree_rows_get_weight(reader->tree, added, 0)->total = reader->total;
  reader->is_in_tree = TRUE;
}

static EmberKind
read_kind(EmberText style)
{
  static const char *const COLOURS[] = {"", "green", "aqua", "red", "yellow", "brown"};
  if (style.length == 2 && style.data[0] == 't')
    return ember_picture_kind_of_type(g_ascii_digit_value(style.data[1]));
  for (guint type = 1; type < G_N_ELEMENTS(COLOURS); type++) {
    if (ember_text_is(style, COLOURS[type]))
      return ember_picture_kind_of_type(type);
  }
  return EMBER_KIND_UNKNOWN;
}

static void
add_item(Reader *reader)
{
  EmberMarkup *markup = reader->markup;
  EmberKind kind = read_kind(ember_markup_get_attribute(markup, "class"));
  EmberText name = ember_text_trim(ember_markup_read_content(markup));
  EmberTreeRow row = {.line = ember_markup_get_line(markup)};
  if (name.length == 0)
    return;
  if (reader->weight.total == EMBER_UNKNOWN)
    ember_picture_warn_of_missing_count(reader->builder, row.line);

  row.frame = ember_picture_restate_kind(
      reader->builder, ember_profile_builder_named_frame(reader->builder, name), kind);
  guint added =
      ember_tree_rows_add_at_depth(reader->tree, ember_markup_get_tree_depth(markup), &row);
  *ember_tree_rows_get_weight(reader->tree, added, 0) = reader->weight;
}

static void
read_tree_token(Reader *reader)
{
  if (ember_markup_opens(reader->markup, "li")) {
    reader->weight = (EmberRowWeight){EMBER_UNKNOWN, EMBER_UNKNOWN, 0};
  } else if (ember_markup_opens(reader->markup, "div")) {
    EmberText figures = ember_markup_read_content(reader->markup);
    reader->weight.total = take_count_after(&figures, "%");
    reader->weight.own = take_count_after(&figures, "%");
  } else if (ember_markup_opens(reader->markup, "span")) {
    add_item(reader);
  }
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, "ul");
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(builder);
  Reader reader = {builder, markup, tree, .total = EMBER_UNKNOWN};

  while (ember_markup_next(markup)) {
    if (reader.is_in_tree) {
      if (ember_markup_get_tree_depth(markup) > 0)
        read_tree_token(&reader);
    } else if (ember_markup_opens(markup, "ul") &&
               ember_text_is(ember_markup_get_attribute(markup, "class"), "tree")) {
      start_tree(&reader);
    } else {
      read_heading(&reader, ember_markup_get_text(markup));
    }
  }
  ember_markup_warn_if_cut(markup, builder);
  return ember_tree_rows_finish(tree, error);
}

const EmberTreeDialect ember_async_profiler_dialects[] = {{sniff, .parse = parse}, {NULL}};
