/* The call tree that Visual Studio's profiler exports as CSV, from sampling, instrumentation or
 * allocation tracking. Calls are kept as calls: they are not a weight. */
#include "parsers/adapters/ember-table-tree.h"
#include "parsers/ember-format.h"
#include "parsers/syntax/ember-csv.h"

#include <glib/gi18n.h>

#define FRACTIONS EMBER_FIGURES_MOSTLY_FRACTIONS
#define WHOLE EMBER_FIGURES_WHOLE

static const EmberColumnRule COLUMNS[] = {
    {"Level", EMBER_COLUMN_LEVEL},
    {"Function Name", EMBER_COLUMN_NAME},
    {"Module Name", EMBER_COLUMN_MODULE},
    {"Source File", EMBER_COLUMN_FILE},
    {"Source File Name", EMBER_COLUMN_FILE},
    {"Number of Calls", EMBER_COLUMN_CALLS},
    {"Inclusive Samples", EMBER_COLUMN_TOTAL, "samples", "samples", WHOLE,
     .measure = EMBER_MEASURE_CPU},
    {"Exclusive Samples", EMBER_COLUMN_OWN, "samples", "samples", WHOLE,
     .measure = EMBER_MEASURE_CPU},
    {"Elapsed Inclusive Time", EMBER_COLUMN_TOTAL, "elapsed time", "ms", FRACTIONS,
     .measure = EMBER_MEASURE_WALL},
    {"Elapsed Exclusive Time", EMBER_COLUMN_OWN, "elapsed time", "ms", FRACTIONS,
     .measure = EMBER_MEASURE_WALL},
    {"Application Inclusive Time", EMBER_COLUMN_TOTAL, "application time", "ms", FRACTIONS,
     .measure = EMBER_MEASURE_CPU},
    {"Application Exclusive Time", EMBER_COLUMN_OWN, "application time", "ms", FRACTIONS,
     .measure = EMBER_MEASURE_CPU},
    {"Inclusive Bytes", EMBER_COLUMN_TOTAL, "bytes", "bytes", WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Exclusive Bytes", EMBER_COLUMN_OWN, "bytes", "bytes", WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Inclusive Allocations", EMBER_COLUMN_TOTAL, "allocations", "allocations", WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Exclusive Allocations", EMBER_COLUMN_OWN, "allocations", "allocations", WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Inclusive Samples %", EMBER_COLUMN_SHARE, "sample share", "% of samples", FRACTIONS,
     .measure = EMBER_MEASURE_CPU},
    {"Elapsed Inclusive Time %", EMBER_COLUMN_SHARE, "elapsed time share", "% of elapsed time",
     FRACTIONS, .measure = EMBER_MEASURE_WALL},
    {"Application Inclusive Time %", EMBER_COLUMN_SHARE, "application time share",
     "% of application time", FRACTIONS, .measure = EMBER_MEASURE_CPU},
    {NULL},
};

static const EmberCsvHeader HEADER = {
    (const char *const[]){"function name", NULL},
    (const char *const[]){"level", NULL},
};

static EmberConfidence
sniff(EmberText head)
{
  return ember_csv_sniff(head, &HEADER) ? EMBER_CONFIDENCE_CERTAIN : EMBER_CONFIDENCE_NONE;
}

/* Level 0 is the process. */
static void
read_row(EmberTableRow *row)
{
  EmberText level = ember_table_get_named_cell(row->table, row->index, "Level");
  if (ember_text_is(ember_text_trim(level), "0"))
    row->function.kind = EMBER_KIND_GROUP;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  static const EmberTableDialect DIALECT = {COLUMNS, read_row, ' '};
  g_autoptr(EmberTable) table = ember_csv_read(input, &HEADER, builder, error);
  return table && ember_table_build_tree(table, &DIALECT, NULL, builder, error);
}

const EmberFormat ember_format_vsprof = {
    .id = "vsprof",
    .name = N_("Visual Studio call tree"),
    .sniff = sniff,
    .parse = parse,
};
