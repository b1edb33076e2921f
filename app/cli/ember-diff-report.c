/* The tables of regressions and improvements, and the same as JSON. */
#include "app/cli/ember-diff-report.h"

#include "app/cli/ember-json-report.h"
#include "app/cli/ember-report.h"
#include "app/cli/ember-text-table.h"
#include "model/profile/ember-numbers.h"

#include <glib/gi18n.h>
#include <math.h>

/* Smaller changes, in percentage points, are the rounding of the scaled baseline. */
#define LEAST_CHANGE 1e-9
#define NOISE_MARK "~"

/* 1 for a regression, -1 for an improvement, 0 for neither. */
static int
get_direction(const EmberDiffReport *report, const EmberChange *change)
{
  double points = report->by_self ? change->self_points : change->total_points;
  return (points > LEAST_CHANGE) - (points < -LEAST_CHANGE);
}

static void
add_points(EmberTextTable *table, double points, gboolean is_noise)
{
  gboolean is_change = fabs(points) > LEAST_CHANGE;
  g_autofree char *number =
      ember_format_fixed(is_change ? points : 0, 2, is_change, EMBER_NUMBERS_LOCAL);
  ember_text_table_take(table, g_strconcat(number, is_noise && is_change ? NOISE_MARK : " ", NULL));
}

static void
add_change(const EmberDiffReport *report, EmberTextTable *table, const EmberChange *change)
{
  const EmberCallTree *tree = report->table->tree;
  const EmberFigures *figures = &report->table->figures[change->function];
  ember_text_table_add_amount(table, tree->metric, figures->baseline_total);
  ember_text_table_add_amount(table, tree->metric, figures->total);
  add_points(table, change->total_points, change->total_is_noise);
  ember_text_table_add_amount(table, tree->metric, figures->baseline_self);
  ember_text_table_add_amount(table, tree->metric, figures->self);
  add_points(table, change->self_points, change->self_is_noise);
  ember_text_table_add_function(table, "", &tree->profile->functions[change->function]);
}

/* Returns how many changes there are in that direction. */
static guint
write_changes(const EmberDiffReport *report, int direction, EmberSink *sink)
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
    if (get_direction(report, change) == direction &&
        (!report->search || report->search->functions[change->function]) && count++ < report->limit)
      add_change(report, table, change);
  }
  if (count > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(count, report->limit, sink);
  return count;
}

void
ember_diff_report_write_text(const EmberDiffReport *report, EmberSink *sink)
{
  const EmberCallTree *tree = report->table->tree;
  g_autofree char *before =
      ember_format_weight(tree->metric, tree->baseline->total[EMBER_ROOT], EMBER_NUMBERS_LOCAL);
  g_autofree char *after =
      ember_format_weight(tree->metric, ember_call_tree_get_total(tree), EMBER_NUMBERS_LOCAL);
  ember_sink_printf(sink, _("Before: %s\nAfter: %s\n"), before, after);
  ember_report_write_remarks(tree, report->search, sink);

  guint count = write_changes(report, 1, sink);
  count += write_changes(report, -1, sink);
  if (count == 0)
    ember_sink_printf(sink, "\n%s\n", _("No function changed."));
  else if (tree->query->absolute)
    ember_sink_printf(sink, "\n%s\n", _("Changes are in percent of the total before."));
  else
    ember_sink_printf(sink, "\n%s\n",
                      _("Changes are in percentage points of each profile’s own total."));
  if (count > 0 && tree->metric->unit == EMBER_UNIT_SAMPLES)
    ember_sink_printf(sink, _("%s marks a change that is within sampling noise.\n"), NOISE_MARK);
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
  json_object_set_double_member(points, "self", change->self_points);
  json_object_set_double_member(points, "total", change->total_points);
  json_object_set_object_member(record, "points", points);
  JsonObject *noise = json_object_new();
  json_object_set_boolean_member(noise, "self", change->self_is_noise);
  json_object_set_boolean_member(noise, "total", change->total_is_noise);
  json_object_set_object_member(record, "noise", noise);
  return record;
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

  EmberJsonReport *json = ember_json_report_begin(sink, tree);
  ember_json_report_add(json, "absolute",
                        json_node_init_boolean(json_node_alloc(), tree->query->absolute));
  ember_json_report_add(json, "total", json_node_init_object(json_node_alloc(), total));
  ember_json_report_begin_list(json, "functions");
  guint count = report->changes->len;
  for (guint i = 0; i < count; i++)
    if (i < report->limit || count - i <= report->limit)
      ember_json_report_append(json,
                               new_record(report, &g_array_index(report->changes, EmberChange, i)));
  ember_json_report_end(json, report->search);
}
