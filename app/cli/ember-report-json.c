/* `report --json`. */
#include "app/cli/ember-json-output.h"
#include "app/cli/ember-report.h"

#include <math.h>

static void
add_metrics(EmberJsonOutput *json, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  ember_json_output_begin_list(json, "metrics");
  for (guint i = 0; i < profile->n_metrics; i++) {
    const EmberMetric *metric = &profile->metrics[i];
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "name", metric->name);
    json_object_set_string_member(record, "unit", ember_unit_to_string(metric->unit));
    json_object_set_member(record, "total",
                           ember_json_weight(metric, ember_call_tree_weigh_metric(tree, metric)));
    ember_json_output_append(json, record);
  }
}

static void
add_threads(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "threads");
  for (guint i = 0; i < report->threads->len; i++) {
    const EmberThreadWeight *entry = &g_array_index(report->threads, EmberThreadWeight, i);
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "name", entry->thread->name);
    json_object_set_string_member(record, "label", entry->thread->label);
    json_object_set_member(record, "pid", ember_json_weight(NULL, entry->thread->pid));
    json_object_set_member(record, "tid", ember_json_weight(NULL, entry->thread->tid));
    if (*entry->thread->source)
      json_object_set_string_member(record, "source", entry->thread->source);
    json_object_set_member(record, "total", ember_json_weight(report->tree->metric, entry->weight));
    ember_json_output_append(json, record);
  }
}

static void
add_labels(EmberJsonOutput *json, const EmberCallTree *tree)
{
  g_autoptr(GArray) labels = ember_call_tree_weigh_labels(tree, 0, NULL, FALSE);
  const EmberLabelFigures *all = (const EmberLabelFigures *)labels->data;
  ember_json_output_begin_list(json, "labels");
  for (guint i = 0; i < labels->len;) {
    const EmberLabel *first = all[i].label;
    JsonObject *record = json_object_new();
    JsonArray *values = json_array_new();
    for (; i < labels->len && all[i].label->key == first->key; i++) {
      JsonObject *value = json_object_new();
      json_object_set_string_member(value, "value", all[i].label->value);
      json_object_set_member(value, "total", ember_json_weight(tree->metric, all[i].total));
      json_array_add_object_element(values, value);
    }
    json_object_set_string_member(record, "key", first->name);
    json_object_set_array_member(record, "values", values);
    ember_json_output_append(json, record);
  }
}

static void
add_markers(EmberJsonOutput *json, const EmberCallTree *tree)
{
  g_autoptr(GArray) markers = ember_call_tree_sum_markers(tree);
  ember_json_output_begin_list(json, "markers");
  for (guint i = 0; i < markers->len; i++) {
    const EmberMarkerFigures *figures = &g_array_index(markers, EmberMarkerFigures, i);
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "name", figures->name);
    json_object_set_int_member(record, "count", figures->count);
    json_object_set_int_member(record, "duration", figures->duration);
    ember_json_output_append(json, record);
  }
}

static void
set_number(JsonObject *record, const char *name, double value)
{
  if (value == floor(value) && fabs(value) < 1e18)
    json_object_set_int_member(record, name, (gint64)value);
  else
    json_object_set_double_member(record, name, value);
}

static void
add_counters(EmberJsonOutput *json, const EmberCallTree *tree)
{
  g_autoptr(GArray) counters = ember_call_tree_sum_counters(tree);
  ember_json_output_begin_list(json, "counters");
  for (guint i = 0; i < counters->len; i++) {
    const EmberCounterFigures *figures = &g_array_index(counters, EmberCounterFigures, i);
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "name", figures->name);
    json_object_set_string_member(record, "unit", figures->unit);
    set_number(record, "min", figures->min);
    set_number(record, "max", figures->max);
    ember_json_output_append(json, record);
  }
}

static JsonObject *
new_record(const EmberCallTree *tree, EmberFunctionId function, gint64 self, gint64 total,
           gint64 calls)
{
  JsonObject *record = ember_json_function(&tree->profile->functions[function]);
  json_object_set_member(record, "self", ember_json_weight(tree->metric, self));
  json_object_set_member(record, "total", ember_json_weight(tree->metric, total));
  json_object_set_member(record, "calls", ember_json_weight(NULL, calls));
  return record;
}

static void
add_functions(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "functions");
  for (guint i = 0; i < MIN(report->limit, report->table->n_listed); i++) {
    EmberFunctionId function = report->table->listed[i];
    const EmberFigures *figures = &report->table->figures[function];
    JsonObject *record =
        new_record(report->tree, function, figures->self, figures->total, figures->calls);
    if (figures->is_lower_bound)
      json_object_set_boolean_member(record, "total_is_lower_bound", TRUE);
    ember_json_output_append(json, record);
  }
}

static void
add_hotspots(EmberJsonOutput *json, const EmberReport *report)
{
  const EmberCallTree *tree = report->tree;
  g_autoptr(EmberHotspots) hotspots = ember_hotspots_new(tree);
  g_autoptr(GArray) findings = ember_findings_new(tree, hotspots);
  ember_json_output_begin_list(json, "hotspots");
  for (guint i = 0; i < MIN(report->limit, hotspots->n_hotspots); i++) {
    const EmberHotspot *hotspot = &hotspots->hotspots[i];
    JsonObject *record = ember_json_function(&tree->profile->functions[hotspot->function]);
    json_object_set_member(record, "total", ember_json_weight(tree->metric, hotspot->total));
    json_object_set_string_member(
        record, "mostly",
        hotspot->mostly == EMBER_NONE ? NULL : tree->profile->functions[hotspot->mostly].name);
    ember_json_output_append(json, record);
  }
  ember_json_output_begin_list(json, "findings");
  for (guint i = 0; i < findings->len; i++) {
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "id", g_array_index(findings, EmberFinding, i).id);
    json_object_set_string_member(record, "text", g_array_index(findings, EmberFinding, i).text);
    ember_json_output_append(json, record);
  }
}

static void
add_rows(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "functions");
  for (guint i = 0; i < MIN(report->limit, report->rows->len); i++) {
    const EmberLabelFigures *row = &g_array_index(report->rows, EmberLabelFigures, i);
    EmberFunctionId function = row->label->leaf_row ? row->label->leaf_row : row->label->head_row;
    ember_json_output_append(
        json, new_record(report->tree, function, row->total, row->total, EMBER_UNKNOWN));
  }
}

static void
add_lines(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "functions");
  for (guint i = 0; i < MIN(report->limit, report->lines->len); i++) {
    const EmberLineFigures *line = &g_array_index(report->lines, EmberLineFigures, i);
    const EmberFrame *frame = &report->tree->profile->frames[line->frame];
    g_autofree char *file = ember_report_locate_line(report, line, NULL);
    JsonObject *record =
        new_record(report->tree, line->function, line->self, line->total, EMBER_UNKNOWN);
    json_object_set_string_member(record, "file", file);
    json_object_set_int_member(record, "line", line->line);
    if (!frame->line)
      json_object_set_boolean_member(record, "line_is_definition", TRUE);
    if (line->is_lower_bound) {
      json_object_set_boolean_member(record, "self_is_lower_bound", TRUE);
      json_object_set_boolean_member(record, "total_is_lower_bound", TRUE);
    }
    ember_json_output_append(json, record);
  }
}

static void
add_frame_notes(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "frame_notes");
  for (guint i = 0; i < report->notes->len; i++) {
    const EmberNote *note = report->notes->pdata[i];
    JsonObject *record = json_object_new();
    JsonArray *path = json_array_new();
    for (GStrv key = note->path; *key; key++)
      json_array_add_string_element(path, *key);
    json_object_set_array_member(record, "path", path);
    json_object_set_string_member(record, "text", note->text);
    json_object_set_member(
        record, "total",
        ember_json_weight(report->tree->metric, ember_note_map_get_total(report->note_map, i)));
    ember_json_output_append(json, record);
  }
}

/* Flat, in preorder: JSON readers cannot nest as deep as stacks go. */
static void
add_tree(EmberJsonOutput *json, const EmberReport *report)
{
  ember_json_output_begin_list(json, "tree");
  for (EmberBranch *branch = ember_view_tree_get_root(report->view_tree); branch;
       branch = ember_report_next_branch(report, branch)) {
    JsonObject *record =
        new_record(report->tree, branch->function, branch->self, branch->total, branch->calls);
    json_object_set_int_member(record, "depth", branch->depth);
    ember_json_output_append(json, record);
  }
}

gboolean
ember_report_write_json(const EmberReport *report, EmberSink *sink, GError **error)
{
  EmberCallTree *tree = report->tree;
  EmberJsonOutput *json = ember_json_output_begin(sink, tree);
  ember_json_output_add(json, "total",
                        ember_json_weight(tree->metric, ember_call_tree_get_total(tree)));
  ember_json_output_add(json, "unfiltered_total",
                        ember_json_weight(tree->metric, tree->weights->whole));
  add_metrics(json, tree);
  add_hotspots(json, report);
  add_threads(json, report);
  add_labels(json, tree);
  add_markers(json, tree);
  add_counters(json, tree);
  add_frame_notes(json, report);
  if (report->lines)
    add_lines(json, report);
  else if (report->rows)
    add_rows(json, report);
  else
    add_functions(json, report);
  if (report->view_tree)
    add_tree(json, report);
  ember_json_output_end(json, report->search);
  return TRUE;
}
