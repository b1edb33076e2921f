/* Intel VTune's top-down report as CSV: `vtune -report top-down -format csv`. */
#include "parsers/adapters/ember-table-tree.h"
#include "parsers/ember-format.h"
#include "parsers/syntax/ember-csv.h"

#include <glib/gi18n.h>

#define FILTER_BANNER "war:Column filter is ON."
#define OWN_SUFFIX ":self"
#define TOTAL_SUFFIX ":total"

static const EmberColumnRule NAME_COLUMNS[] = {
    {"Function Stack", EMBER_COLUMN_NAME},
    {"Source Function Stack", EMBER_COLUMN_NAME},
    {"Module", EMBER_COLUMN_MODULE},
    {"Source File", EMBER_COLUMN_FILE},
};

static const EmberCsvHeader HEADER = {
    (const char *const[]){"function stack", "source function stack", NULL},
    (const char *const[]){"", NULL},
};

static EmberConfidence
sniff(EmberText head)
{
  if (ember_csv_sniff(head, &HEADER))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_text_has_prefix(head, FILTER_BANNER) ? EMBER_CONFIDENCE_LIKELY
                                                    : EMBER_CONFIDENCE_NONE;
}

/* "s" for a time, "" for a count, and NULL for a rate or a ratio, which does not add up. */
static const char *
get_unit(const char *metric)
{
  if (strstr(metric, "%") || strstr(metric, "rate") || strstr(metric, "average"))
    return NULL;
  if (strstr(metric, "time"))
    return "s";
  return strstr(metric, "count") || strstr(metric, "clockticks") || strstr(metric, "instructions")
             ? ""
             : NULL;
}

/* Spin time, wait time and the like are parts or events of their own, and go by their names. */
static const char *
get_measure(const char *metric)
{
  if (g_ascii_strcasecmp(metric, "CPU Time") == 0 || g_ascii_strcasecmp(metric, "Clockticks") == 0)
    return EMBER_MEASURE_CPU;
  return metric;
}

/* Totals are percentages unless `-show-as values` was given, and bear no sign of it. Only the first
 * row tells. */
static gboolean
holds_percentages(const EmberTable *table, guint column)
{
  EmberText cell = ember_text_trim(ember_table_get_cell(table, 0, column));
  return ember_text_has_suffix(cell, "%") || ember_text_is(cell, "100") ||
         ember_text_is(cell, "100.0") || ember_text_is(cell, "100,0");
}

/* Which columns there are depends on the analysis, so the rules are made from the titles. Self
 * weights are exact, and totals are used only in their absence. */
static void
add_metric_rules(const EmberTable *table, const char *suffix, GArray *rules, GStringChunk *names)
{
  guint n_times = 0;
  for (guint i = 0; i < ember_table_get_n_columns(table); i++) {
    const char *title = ember_table_get_title(table, i);
    g_autofree char *lower = g_ascii_strdown(title, -1);
    if (!g_str_has_suffix(lower, suffix))
      continue;

    const char *metric = g_string_chunk_insert_len(names, title, strlen(title) - strlen(suffix));
    EmberColumnRule rule = {title, EMBER_COLUMN_OWN, metric, get_unit(lower)};
    if (!rule.unit)
      continue;
    rule.measure = get_measure(metric);
    rule.style = *rule.unit ? EMBER_FIGURES_MOSTLY_FRACTIONS : EMBER_FIGURES_MOSTLY_WHOLE;
    if (g_str_equal(suffix, TOTAL_SUFFIX))
      rule.role = holds_percentages(table, i) ? EMBER_COLUMN_SHARE : EMBER_COLUMN_TOTAL;
    if (rule.role == EMBER_COLUMN_SHARE)
      rule.unit = "% of the total";
    /* The first rule gives the default metric, which is a time if there is one. */
    g_array_insert_val(rules, strstr(lower, "time") ? n_times++ : rules->len, rule);
  }
}

static void
read_row(EmberTableRow *row)
{
  if (row->is_outermost && ember_text_is(row->function.symbol, "Total"))
    row->row.role = EMBER_ROW_SUM;
  if (ember_text_is(row->function.module, "[Unknown]"))
    row->function.module = ember_text(NULL);
  if (ember_text_is(row->function.file, "[Unknown]"))
    row->function.file = ember_text(NULL);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberTable) table = ember_csv_read(input, &HEADER, builder, error);
  if (!table)
    return FALSE;

  g_autoptr(GStringChunk) names = g_string_chunk_new(256);
  g_autoptr(GArray) rules = g_array_new(TRUE, FALSE, sizeof(EmberColumnRule));
  g_array_append_vals(rules, NAME_COLUMNS, G_N_ELEMENTS(NAME_COLUMNS));
  add_metric_rules(table, OWN_SUFFIX, rules, names);
  if (rules->len == G_N_ELEMENTS(NAME_COLUMNS) && ember_table_get_n_rows(table) > 0)
    add_metric_rules(table, TOTAL_SUFFIX, rules, names);

  EmberTableDialect dialect = {(const EmberColumnRule *)rules->data, read_row, ' '};
  return ember_table_build_tree(table, &dialect, NULL, builder, error);
}

const EmberFormat ember_format_vtune = {
    .id = "vtune",
    .name = N_("VTune top-down report"),
    .sniff = sniff,
    .parse = parse,
};
