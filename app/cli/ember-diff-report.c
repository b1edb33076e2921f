/* The tables of regressions and improvements, and the same as JSON. */
#include "app/cli/ember-diff-report.h"

#include "app/cli/ember-json-output.h"
#include "app/cli/ember-report.h"
#include "app/cli/ember-text-table.h"
#include "model/base/ember-numbers.h"
#include "model/tree/ember-verdict.h"

#include <glib/gi18n.h>

#define N_CAUSES 5
#define NOISE_MARK "~"

static void
add_points(EmberTextTable *table, const EmberDifference *difference)
{
  g_autofree char *number =
      ember_format_fixed(difference->points, 2, difference->points != 0, EMBER_NUMBERS_LOCAL);
  ember_text_table_take(
      table, g_strconcat(number, ember_difference_is_noise(difference) ? NOISE_MARK : " ", NULL));
}

static void
add_change(const EmberDiffReport *report, EmberTextTable *table, const EmberChange *change)
{
  const EmberCallTree *tree = report->table->tree;
  const EmberFigures *figures = &report->table->figures[change->function];
  ember_text_table_add_amount(table, tree->metric, figures->baseline_total);
  ember_text_table_add_amount(table, tree->metric, figures->total);
  add_points(table, &change->total);
  ember_text_table_add_amount(table, tree->metric, figures->baseline_self);
  ember_text_table_add_amount(table, tree->metric, figures->self);
  add_points(table, &change->self);
  ember_text_table_add_function(table, "", &tree->profile->functions[change->function]);
}

/* Returns how many changes there are in that direction. */
static guint
write_changes(const EmberDiffReport *report, EmberVerdict direction, EmberSink *sink)
{
  const char *headings[] = {_("Total before"),
                            _("after"),
                            _("change"),
                            _("Self before"),
                            _("after"),
                            _("change"),
                            direction > 0 ? _("Regressions") : _("Improvements")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  guint count = 0;
  for (guint i = 0; i < report->changes->len; i++) {
    const EmberChange *change = &g_array_index(report->changes, EmberChange,
                                               direction > 0 ? i : report->changes->len - 1 - i);
    if ((report->by_self ? change->self : change->total).verdict == direction &&
        (!report->search || report->search->functions[change->function]) && count++ < report->limit)
      add_change(report, table, change);
  }
  if (count > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(count, report->limit, sink);
  return count;
}

static void
write_causes(const EmberCallTree *tree, EmberVerdict direction, EmberSink *sink)
{
  const GArray *causes = tree->comparison->causes;
  for (guint i = 0, count = 0; i < causes->len && count < N_CAUSES; i++) {
    const EmberChange *change = &g_array_index(causes, EmberChange, i);
    if (ember_change_get_main(change)->verdict != direction)
      continue;
    g_autofree char *figures = ember_verdict_dup_change(tree, change);
    ember_sink_printf(sink, "  %s: %s\n", tree->profile->functions[change->function].name, figures);
    count++;
  }
}

void
ember_diff_report_write_text(const EmberDiffReport *report, EmberSink *sink)
{
  const EmberCallTree *tree = report->table->tree;
  g_autofree char *totals = ember_verdict_dup_totals(tree, tree->metric->name, EMBER_NUMBERS_LOCAL);
  g_autofree char *summary = ember_verdict_dup_summary(tree, "\n");
  g_autofree char *method = ember_verdict_dup_method(tree);
  ember_sink_printf(sink, "%s. %s\n", totals, summary);
  write_causes(tree, EMBER_SLOWER, sink);
  write_causes(tree, EMBER_FASTER, sink);
  ember_sink_printf(sink, "%s\n", method);
  ember_report_write_remarks(tree, report->search, sink);

  guint count = write_changes(report, EMBER_SLOWER, sink);
  count += write_changes(report, EMBER_FASTER, sink);
  if (count > 0)
    ember_sink_printf(sink,
                      _("\nChanges are in percent of the total before; %s marks one that is "
                        "within noise.\n"),
                      NOISE_MARK);
}

static JsonObject *
new_side(const EmberMetric *metric, gint64 self, gint64 total)
{
  JsonObject *side = json_object_new();
  json_object_set_member(side, "self", ember_json_weight(metric, self));
  json_object_set_member(side, "total", ember_json_weight(metric, total));
  return side;
}

static JsonObject *
new_record(const EmberDiffReport *report, const EmberChange *change)
{
  const EmberCallTree *tree = report->table->tree;
  const EmberFigures *figures = &report->table->figures[change->function];
  JsonObject *record = ember_json_function(&tree->profile->functions[change->function]);
  json_object_set_object_member(
      record, "before", new_side(tree->metric, figures->baseline_self, figures->baseline_total));
  json_object_set_object_member(record, "after",
                                new_side(tree->metric, figures->self, figures->total));

  JsonObject *points = json_object_new();
  json_object_set_double_member(points, "self", change->self.points);
  json_object_set_double_member(points, "total", change->total.points);
  json_object_set_object_member(record, "points", points);
  JsonObject *noise = json_object_new();
  json_object_set_boolean_member(noise, "self", change->self.verdict == EMBER_SAME);
  json_object_set_boolean_member(noise, "total", change->total.verdict == EMBER_SAME);
  json_object_set_object_member(record, "noise", noise);
  json_object_set_double_member(record, "change", change->total.points);
  json_object_set_string_member(
      record, "verdict",
      (const char *[]){"faster", "same", "slower"}[change->total.verdict - EMBER_FASTER]);
  return record;
}

static void
add_verdict(EmberJsonOutput *json, const EmberCallTree *tree)
{
  static const char *const tests[] = {"none", "samples", "estimated", "runs"};
  const EmberComparison *comparison = tree->comparison;
  g_autofree char *summary = ember_verdict_dup_summary(tree, " ");
  g_autoptr(JsonObject) scale = json_object_new();
  json_object_set_double_member(scale, "factor", comparison->scale.factor);
  json_object_set_string_member(scale, "basis",
                                ember_scale_basis_describe(comparison->scale.basis));
  ember_json_output_add(json, "scale", json_node_init_object(json_node_alloc(), scale));
  ember_json_output_add(json, "summary", json_node_init_string(json_node_alloc(), summary));
  ember_json_output_add(
      json, "noise_test",
      json_node_init_string(json_node_alloc(), tests[comparison->calibration.noise.basis]));
}

void
ember_diff_report_write_json(const EmberDiffReport *report, EmberSink *sink)
{
  const EmberCallTree *tree = report->table->tree;
  g_autoptr(JsonObject) total = json_object_new();
  json_object_set_member(total, "before",
                         ember_json_weight(tree->metric, tree->baseline->total[EMBER_ROOT]));
  json_object_set_member(total, "after",
                         ember_json_weight(tree->metric, ember_call_tree_get_total(tree)));

  EmberJsonOutput *json = ember_json_output_begin(sink, tree);
  ember_json_output_add(
      json, "absolute",
      json_node_init_boolean(json_node_alloc(), tree->query->scaling == EMBER_SCALING_ABSOLUTE));
  ember_json_output_add(json, "total", json_node_init_object(json_node_alloc(), total));
  add_verdict(json, tree);
  ember_json_output_begin_list(json, "functions");
  guint count = report->changes->len;
  for (guint i = 0; i < count; i++)
    if (i < report->limit || count - i <= report->limit)
      ember_json_output_append(json,
                               new_record(report, &g_array_index(report->changes, EmberChange, i)));
  ember_json_output_end(json, report->search);
}
