/* Apple's Instruments: a call tree from "Deep Copy", or the samples that `xctrace export` writes.
 */
#include "parsers/adapters/ember-table-tree.h"
#include "parsers/ember-format.h"
#include "parsers/formats/instruments/ember-xctrace.h"
#include "parsers/syntax/ember-csv.h"
#include "parsers/syntax/ember-markup.h"

#include <glib/gi18n.h>

#define XCTRACE_MARK "<trace-query-result"
#define XCTRACE_HEAD (64 * 1024)

/* A weight is time, cycles or events, as its cells' unit says. */
static const EmberColumnRule COLUMNS[] = {
    {"Symbol Name", EMBER_COLUMN_NAME},
    {"Symbol Names", EMBER_COLUMN_NAME},
    {"Library", EMBER_COLUMN_MODULE},
    {"Source Path", EMBER_COLUMN_FILE},
    {"Weight", EMBER_COLUMN_TOTAL, "weight", "", EMBER_FIGURES_MOSTLY_WHOLE},
    {"Self Weight", EMBER_COLUMN_OWN, "weight", "", EMBER_FIGURES_MOSTLY_WHOLE},
    {"Running Time", EMBER_COLUMN_TOTAL, "time", "ms", .measure = EMBER_MEASURE_CPU},
    {"Self", EMBER_COLUMN_OWN, "time", "ms", .measure = EMBER_MEASURE_CPU},
    {"Cycles", EMBER_COLUMN_TOTAL, "cycles", "cycles", .measure = EMBER_MEASURE_CPU},
    {"Self Cycles", EMBER_COLUMN_OWN, "cycles", "cycles", .measure = EMBER_MEASURE_CPU},
    {"Bytes Used", EMBER_COLUMN_TOTAL, "bytes", "bytes", .measure = EMBER_MEASURE_ALLOCATED},
    {"Self Bytes", EMBER_COLUMN_OWN, "bytes", "bytes", .measure = EMBER_MEASURE_ALLOCATED},
    {"Count", EMBER_COLUMN_TOTAL, "count", "", EMBER_FIGURES_WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"Self Count", EMBER_COLUMN_OWN, "count", "", EMBER_FIGURES_WHOLE,
     .measure = EMBER_MEASURE_ALLOCATED},
    {"# Samples", EMBER_COLUMN_TOTAL, "samples", "samples", EMBER_FIGURES_WHOLE},
    {"# Self", EMBER_COLUMN_OWN, "samples", "samples", EMBER_FIGURES_WHOLE},
    {NULL},
};

static const EmberCsvHeader HEADER = {
    (const char *const[]){"symbol name", NULL},
    (const char *const[]){"weight", "running time", "bytes used", "cycles", "# samples", NULL},
};

/* The process whose threads are being read. */
typedef struct {
  GString *name;
  gint64 pid;
} Process;

static void
read_row(EmberTableRow *row)
{
  Process *process = row->user_data;
  EmberText text = row->function.symbol;
  EmberText name;
  gint64 id;
  if (!row->is_outermost)
    return;

  if (ember_xctrace_split_thread(text, &name, &id)) {
    row->row.role = EMBER_ROW_THREAD;
    row->row.thread = ember_profile_builder_thread(row->builder, name, process->pid, id);
    if (process->name->len > 0)
      ember_profile_builder_name_process(row->builder, row->row.thread,
                                         ember_text(process->name->str));
  } else if (ember_xctrace_split_process(text, &name, &process->pid)) {
    g_string_append_len(g_string_truncate(process->name, 0), name.data, name.length);
    /* Where the tree is not separated by thread, the process stands in for its threads. */
    row->row.role = EMBER_ROW_PROCESS;
    row->row.thread = ember_profile_builder_thread(row->builder, name, process->pid, EMBER_UNKNOWN);
  }
}

static EmberConfidence
sniff(EmberText head)
{
  return ember_markup_sniff(head, XCTRACE_MARK) || ember_csv_sniff(head, &HEADER)
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  static const EmberTableDialect DIALECT = {COLUMNS, read_row, ' ', .prefers_own = TRUE};
  if (ember_markup_sniff(ember_input_peek(input, XCTRACE_HEAD), XCTRACE_MARK))
    return ember_xctrace_parse(input, builder, error);

  g_autoptr(EmberTable) table = ember_csv_read(input, &HEADER, builder, error);
  g_autoptr(GString) name = g_string_new(NULL);
  Process process = {name, EMBER_UNKNOWN};
  return table && ember_table_build_tree(table, &DIALECT, &process, builder, error);
}

const EmberFormat ember_format_instruments = {
    .id = "instruments",
    .name = N_("Instruments deep copy or xctrace export"),
    .sniff = sniff,
    .parse = parse,
};
