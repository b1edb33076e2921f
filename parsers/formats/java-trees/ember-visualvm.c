/* VisualVM's forward calls as CSV, HTML or XML, and the CSV of its version 1. */
#include "parsers/formats/java-trees/ember-tree-dialect.h"
#include "parsers/syntax/ember-csv.h"
#include "parsers/syntax/ember-markup.h"

/* `Hits` is left out: it counts how often the sampler saw a method entered, which is not calls. */
static const EmberColumnRule COLUMNS[] = {
    {"Name", EMBER_COLUMN_NAME},
    {"Call Tree - Method", EMBER_COLUMN_NAME},
    {"Total Time", EMBER_COLUMN_TOTAL, "time", .measure = EMBER_MEASURE_WALL},
    {"Time", EMBER_COLUMN_TOTAL, "time", .measure = EMBER_MEASURE_WALL},
    {"Total Time (CPU)", EMBER_COLUMN_TOTAL, "cpu", .measure = EMBER_MEASURE_CPU},
    {"Time (CPU)", EMBER_COLUMN_TOTAL, "cpu", .measure = EMBER_MEASURE_CPU},
    {"Self Time", EMBER_COLUMN_OWN, "time", .measure = EMBER_MEASURE_WALL},
    {"Self Time (CPU)", EMBER_COLUMN_OWN, "cpu", .measure = EMBER_MEASURE_CPU},
    {"Total Time [%]", EMBER_COLUMN_SHARE, "time share", "% of time",
     EMBER_FIGURES_MOSTLY_FRACTIONS, .measure = EMBER_MEASURE_WALL},
    {"Invocations", EMBER_COLUMN_CALLS},
    {NULL},
};

static const EmberCsvHeader HEADER = {
    (const char *const[]){"name", "call tree - method", NULL},
    (const char *const[]){"total time", "time [%]", NULL},
};

static void
read_row(EmberTableRow *row)
{
  EmberText name = row->function.symbol;
  if (ember_text_is(name, "Self time")) {
    row->is_own_weight = TRUE;
  } else if (row->is_outermost && ember_text_is(name, "All threads")) {
    row->row.role = EMBER_ROW_SUM;
  } else if (row->is_outermost && !ember_names_java_method(name)) {
    row->row.role = EMBER_ROW_THREAD;
    row->row.thread =
        ember_profile_builder_thread(row->builder, name, EMBER_UNKNOWN, EMBER_UNKNOWN);
  } else {
    const char *gap = ember_text_find(name, " (");
    row->function.kind = EMBER_KIND_JAVA;
    if (gap) {
      g_string_append_len(row->scratch, name.data, name.length);
      g_string_erase(row->scratch, gap - name.data, 1);
      row->function.name = (EmberText){row->scratch->str, row->scratch->len};
    }
  }
}

static const EmberTableDialect SPACED = {COLUMNS, read_row, ' ', .may_be_flat = TRUE};
static const EmberTableDialect DOTTED = {COLUMNS, read_row, '.', .may_be_flat = TRUE};

static gboolean
sniff_csv(EmberText head)
{
  return ember_csv_sniff(head, &HEADER);
}

static EmberTable *
read_csv(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  return ember_csv_read(input, &HEADER, builder, error);
}

static gboolean
sniff_html(EmberText head)
{
  return ember_markup_sniff(head, "<th>Name</th>") && ember_text_find(head, "<th>Total Time");
}

static gboolean
sniff_xml(EmberText head)
{
  return ember_markup_sniff(head, "<dataview") && ember_text_find(head, "<tree");
}

const EmberTreeDialect ember_visualvm_dialects[] = {
    {sniff_html, ember_table_read_html, &DOTTED},
    {sniff_xml, ember_table_read_nodes, &SPACED},
    {sniff_csv, read_csv, &SPACED},
    {NULL},
};
