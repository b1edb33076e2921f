/* From a table whose rows form a call tree to samples. */
#include "parsers/adapters/ember-table-tree.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>

typedef struct {
  const char *name;
  EmberColumn *total; /* either may be NULL */
  EmberColumn *own;
  guint id;
  guint decimals;
} Metric;

typedef struct {
  const EmberTable *table;
  const EmberTableDialect *dialect;
  gpointer user_data;
  EmberProfileBuilder *builder;
  EmberColumn *first[EMBER_N_COLUMN_ROLES]; /* the first column in each role, or NULL */
  GArray *metrics;
  GString *scratch;
} Reading;

/* Metrics */

static void
join_metric(Reading *reading, EmberColumn *column)
{
  guint i = 0;
  while (i < reading->metrics->len &&
         !g_str_equal(g_array_index(reading->metrics, Metric, i).name, column->rule->metric))
    i++;
  if (i == reading->metrics->len)
    g_array_set_size(reading->metrics, i + 1);

  Metric *metric = &g_array_index(reading->metrics, Metric, i);
  EmberColumn **place = column->rule->role == EMBER_COLUMN_OWN ? &metric->own : &metric->total;
  metric->name = column->rule->metric;
  if (!*place)
    *place = column;
}

static void
declare_metric(Reading *reading, Metric *metric)
{
  const EmberColumn *column = metric->total ? metric->total : metric->own;
  const EmberUnitWord *unit = column->unit;
  const char *label = column->rule->unit;

  if (unit) {
    label = column->has_mixed_units && unit->unit != EMBER_UNIT_COUNT ? "" : unit->label;
    if (metric->own && !metric->own->unit)
      metric->own->unit = unit;
  } else {
    metric->decimals = column->places;
  }
  if (!label) {
    label = "time units";
    ember_profile_builder_note(reading->builder,
                               _("The file does not state the unit of its times, so they are shown "
                                 "as the bare numbers that it holds."));
  }
  metric->id = ember_profile_builder_metric(reading->builder, metric->name,
                                            unit ? unit->unit : EMBER_UNIT_COUNT, label);
  ember_profile_builder_set_measure(reading->builder, metric->id,
                                    column->rule->measure ? column->rule->measure
                                                          : EMBER_MEASURE_UNSTATED);
}

static void
find_metrics(Reading *reading, GArray *columns)
{
  for (guint i = 0; i < columns->len; i++) {
    EmberColumn *column = &g_array_index(columns, EmberColumn, i);
    EmberColumnRole role = column->rule->role;
    if (!reading->first[role])
      reading->first[role] = column;
    if (column->has_numbers && (role == EMBER_COLUMN_TOTAL || role == EMBER_COLUMN_OWN))
      join_metric(reading, column);
  }

  gboolean needs_shares = reading->metrics->len == 0;
  for (guint i = 0; i < columns->len && needs_shares; i++) {
    EmberColumn *column = &g_array_index(columns, EmberColumn, i);
    if (column->has_numbers && column->rule->role == EMBER_COLUMN_SHARE) {
      join_metric(reading, column);
      ember_profile_builder_note(
          reading->builder,
          _("The file gives only rounded percentages, so those are the weights shown."));
    }
  }

  for (guint i = 0; i < reading->metrics->len; i++)
    declare_metric(reading, &g_array_index(reading->metrics, Metric, i));
}

/* Rows */

static EmberText
get_cell(const Reading *reading, guint row, EmberColumnRole role)
{
  const EmberColumn *column = reading->first[role];
  return ember_table_get_cell(reading->table, row, column ? column->index : EMBER_NONE);
}

static gint64
read_number(const Reading *reading, guint row, EmberColumn *column, guint decimals)
{
  gint64 step;
  return column ? ember_column_read(column, reading->table, row, decimals, reading->builder, &step)
                : EMBER_UNKNOWN;
}

static gsize
measure_indent(const Reading *reading, guint row)
{
  EmberText name = get_cell(reading, row, EMBER_COLUMN_NAME);
  gsize indent = 0;
  while (indent < name.length && name.data[indent] == reading->dialect->indent)
    indent++;
  return indent;
}

static gint64
read_depth(const Reading *reading, guint row)
{
  if (reading->first[EMBER_COLUMN_LEVEL])
    return read_number(reading, row, reading->first[EMBER_COLUMN_LEVEL], 0);
  guint nesting = ember_table_get_depth(reading->table, row);
  return nesting > 0 ? nesting : measure_indent(reading, row);
}

static EmberTableRow
read_row(const Reading *reading, guint index, gboolean is_outermost)
{
  EmberText name = get_cell(reading, index, EMBER_COLUMN_NAME);
  EmberTableRow row = {
      reading->builder,
      reading->table,
      index,
      is_outermost,
      reading->user_data,
      .function.symbol = ember_text_trim(ember_text_after(name, measure_indent(reading, index))),
      .function.module = ember_text_trim(get_cell(reading, index, EMBER_COLUMN_MODULE)),
      .function.file = ember_text_trim(get_cell(reading, index, EMBER_COLUMN_FILE)),
      .row.line = ember_table_get_line(reading->table, index),
      .scratch = g_string_truncate(reading->scratch, 0),
  };
  reading->dialect->read_row(&row);

  if (row.row.role == EMBER_ROW_FUNCTION && !row.is_own_weight) {
    if (row.function.symbol.length == 0)
      ember_profile_builder_warn(reading->builder, row.row.line, _("A row has no name."));
    EmberFunctionId function = ember_profile_builder_function(reading->builder, &row.function);
    row.row.frame = ember_profile_builder_frame(reading->builder, function, 0, EMBER_KIND_UNKNOWN);
  }
  return row;
}

static gboolean
has_figures(const Reading *reading, guint row)
{
  for (guint i = 0; i < reading->metrics->len; i++) {
    const Metric *metric = &g_array_index(reading->metrics, Metric, i);
    const EmberColumn *column = metric->total ? metric->total : metric->own;
    if (ember_text_trim(ember_table_get_cell(reading->table, row, column->index)).length > 0)
      return TRUE;
  }
  return FALSE;
}

static void
add_own_weight(const Reading *reading, EmberTreeRows *tree, guint row, guint parent)
{
  for (guint i = 0; i < reading->metrics->len && parent != EMBER_NONE; i++) {
    const Metric *metric = &g_array_index(reading->metrics, Metric, i);
    gint64 *own = &ember_tree_rows_get_weight(tree, parent, i)->own;
    gint64 value =
        metric->own ? EMBER_UNKNOWN : read_number(reading, row, metric->total, metric->decimals);
    if (value != EMBER_UNKNOWN &&
        __builtin_add_overflow(*own == EMBER_UNKNOWN ? 0 : *own, value, own))
      *own = G_MAXINT64;
  }
}

static void
add_call(const Reading *reading, EmberTreeRows *tree, const EmberTableRow *row, gint64 depth)
{
  gboolean is_indented =
      !reading->first[EMBER_COLUMN_LEVEL] && ember_table_get_depth(reading->table, row->index) == 0;
  guint added = is_indented ? ember_tree_rows_add_at_indent(tree, depth, &row->row)
                            : ember_tree_rows_add_at_depth(tree, depth, &row->row);
  for (guint i = 0; i < reading->metrics->len; i++) {
    const Metric *metric = &g_array_index(reading->metrics, Metric, i);
    EmberRowWeight *weight = ember_tree_rows_get_weight(tree, added, i);
    weight->own = read_number(reading, row->index, metric->own, metric->decimals);
    if (metric->total)
      weight->total = ember_column_read(metric->total, reading->table, row->index, metric->decimals,
                                        reading->builder, &weight->step);
    /* Some tools leave a heading's figures at zero. */
    if (row->row.role != EMBER_ROW_FUNCTION && weight->total == 0)
      weight->total = EMBER_UNKNOWN;
  }

  gint64 calls = read_number(reading, row->index, reading->first[EMBER_COLUMN_CALLS], 0);
  if (calls >= 0 && row->function.kind != EMBER_KIND_GROUP)
    ember_tree_rows_set_calls(tree, added, calls);
}

/* People add such a row in a spreadsheet. Its sum of totals means nothing. */
static gboolean
is_footer(const Reading *reading, guint row)
{
  EmberText first = ember_table_get_cell(reading->table, row, 0);
  if (row == 0 || row + 1 < ember_table_get_n_rows(reading->table))
    return FALSE;
  return ember_text_is(first, "Total") || ember_text_is(first, "TOTAL") ||
         ember_text_is(first, "Grand Total") || ember_text_is(first, "Sum");
}

/* EMBER_UNKNOWN, with a warning, for a row to skip. A row with no figures is kept for the sake of
 * its children. */
static gint64
check_row(const Reading *reading, guint row)
{
  guint64 line = ember_table_get_line(reading->table, row);
  if (is_footer(reading, row)) {
    ember_profile_builder_warn(reading->builder, line, _("Skipped a row that sums up the table."));
    return EMBER_UNKNOWN;
  }

  gint64 depth = read_depth(reading, row);
  gboolean is_last = row + 1 == ember_table_get_n_rows(reading->table);
  if (depth >= 0 &&
      (has_figures(reading, row) || (!is_last && read_depth(reading, row + 1) > depth)))
    return depth;
  ember_profile_builder_warn(reading->builder, line,
                             _("Skipped a row that lacks its weight or its level."));
  return EMBER_UNKNOWN;
}

static gboolean
build_tree(const Reading *reading, GError **error)
{
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(reading->builder);
  if (reading->dialect->prefers_own)
    ember_tree_rows_prefer_own(tree);
  for (guint i = 0; i < reading->metrics->len; i++) {
    const Metric *metric = &g_array_index(reading->metrics, Metric, i);
    ember_tree_rows_add_metric(tree, metric->id, metric->decimals);
  }

  guint n_rows = ember_table_get_n_rows(reading->table);
  gint64 previous = G_MAXINT64;
  for (guint i = 0; i < n_rows && ember_profile_builder_check(reading->builder, NULL); i++) {
    guint64 line = ember_table_get_line(reading->table, i);
    gint64 depth = check_row(reading, i);
    if (depth == EMBER_UNKNOWN)
      continue;
    if (reading->first[EMBER_COLUMN_LEVEL] && depth - 1 > previous)
      ember_profile_builder_warn(reading->builder, line,
                                 _("A row skips a level, so one of its callers is missing."));
    previous = depth;

    guint parent = ember_tree_rows_find_parent(tree, depth);
    EmberRowRole above =
        parent == EMBER_NONE ? EMBER_ROW_SUM : ember_tree_rows_get_role(tree, parent);
    EmberTableRow row = read_row(reading, i, above == EMBER_ROW_SUM || above == EMBER_ROW_PROCESS);
    if (row.is_own_weight)
      add_own_weight(reading, tree, i, parent);
    else
      add_call(reading, tree, &row, depth);
  }
  return ember_tree_rows_finish(tree, error);
}

/* Flat lists */

static gboolean
is_flat(const Reading *reading)
{
  if (!reading->dialect->may_be_flat || reading->first[EMBER_COLUMN_LEVEL])
    return FALSE;
  for (guint i = 1; i < ember_table_get_n_rows(reading->table); i++) {
    if (read_depth(reading, i) != read_depth(reading, 0))
      return FALSE;
  }
  return TRUE;
}

/* The functions' totals overlap, so the whole is the sum of their own weights, and no less than
 * the heaviest of them. */
static void
build_list(const Reading *reading)
{
  const Metric *metric = &g_array_index(reading->metrics, Metric, 0);
  gint64 heaviest = 0;
  gint64 sum = 0;

  for (guint i = 0; i < ember_table_get_n_rows(reading->table); i++) {
    if (check_row(reading, i) == EMBER_UNKNOWN)
      continue;
    EmberTableRow row = read_row(reading, i, TRUE);
    gint64 own = read_number(reading, i, metric->own, metric->decimals);
    gint64 total = metric->total ? read_number(reading, i, metric->total, metric->decimals) : own;
    heaviest = MAX(heaviest, total);
    if (row.row.role != EMBER_ROW_FUNCTION || row.is_own_weight || total == EMBER_UNKNOWN)
      continue;
    if (own > 0 && __builtin_add_overflow(sum, own, &sum))
      sum = G_MAXINT64;

    EmberStackId stack = ember_profile_builder_stack(reading->builder, EMBER_ROOT, row.row.frame);
    EmberSampleId sample = ember_profile_builder_sample(reading->builder, stack, EMBER_NONE);
    ember_profile_builder_add_decimal(reading->builder, sample, metric->id,
                                      (EmberDecimal){total, metric->decimals});
    gint64 calls = read_number(reading, i, reading->first[EMBER_COLUMN_CALLS], 0);
    if (calls >= 0)
      ember_profile_builder_set_calls(reading->builder, sample, calls);
  }

  ember_profile_builder_set_structure(reading->builder, EMBER_STRUCTURE_NONE);
  ember_profile_builder_set_total(reading->builder, metric->id,
                                  (EmberDecimal){MAX(sum, heaviest), metric->decimals});
  ember_profile_builder_note(reading->builder,
                             _("This export lists methods without their callers, and its total is "
                               "a lower bound. An export of the call tree would give the full "
                               "graph."));
}

gboolean
ember_table_build_tree(const EmberTable *table, const EmberTableDialect *dialect,
                       gpointer user_data, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) columns = ember_table_survey(table, dialect->columns);
  g_autoptr(GArray) metrics = g_array_new(FALSE, TRUE, sizeof(Metric));
  g_autoptr(GString) scratch = g_string_new(NULL);
  Reading reading = {table, dialect, user_data, builder, .metrics = metrics, .scratch = scratch};

  if (ember_table_get_n_rows(table) == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, _("The call tree has no rows."));
    return FALSE;
  }
  find_metrics(&reading, columns);
  if (!reading.first[EMBER_COLUMN_NAME] || metrics->len == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The call tree needs a column of names and one of times, samples or "
                          "sizes. Export it again with those columns shown."));
    return FALSE;
  }

  if (!is_flat(&reading))
    return build_tree(&reading, error);
  build_list(&reading);
  return TRUE;
}
