/* `report --json`. */
#include "app/cli/ember-json-output.h"
#include "app/cli/ember-report.h"

/* What the query leaves of `metric`. */
static gboolean
weigh_metric(EmberCallTree *tree, const EmberMetric *metric, gint64 *total, GError **error)
{
  const EmberQuery *query = tree->query;
  if (metric == tree->metric) {
    *total = ember_call_tree_get_total(tree);
    return TRUE;
  }
  if (!ember_query_filters_threads(query) && !query->range.is_set && query->transforms->len == 0) {
    *total = metric->total;
    return TRUE;
  }

  g_autoptr(EmberQuery) other_query = ember_query_copy(query);
  g_free(other_query->metric);
  other_query->metric = g_strdup(metric->name);
  g_autoptr(EmberCallTree) other =
      ember_call_tree_new(tree->profile, other_query, tree, NULL, error);
  if (other)
    *total = ember_call_tree_get_total(other);
  return other != NULL;
}

static void
add_metrics(EmberJsonOutput *json, const EmberProfile *profile, const gint64 *totals)
{
  ember_json_output_begin_list(json, "metrics");
  for (guint i = 0; i < profile->n_metrics; i++) {
    const EmberMetric *metric = &profile->metrics[i];
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "name", metric->name);
    json_object_set_string_member(record, "unit", ember_unit_to_string(metric->unit));
    json_object_set_member(record, "total", ember_json_weight(metric, totals[i]));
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
  g_autofree gint64 *totals = g_new0(gint64, tree->profile->n_metrics);
  for (guint i = 0; i < tree->profile->n_metrics; i++)
    if (!weigh_metric(tree, &tree->profile->metrics[i], &totals[i], error))
      return FALSE;

  EmberJsonOutput *json = ember_json_output_begin(sink, tree);
  ember_json_output_add(json, "total",
                        ember_json_weight(tree->metric, ember_call_tree_get_total(tree)));
  ember_json_output_add(json, "unfiltered_total",
                        ember_json_weight(tree->metric, tree->weights->whole));
  add_metrics(json, tree->profile, totals);
  add_threads(json, report);
  add_functions(json, report);
  if (report->view_tree)
    add_tree(json, report);
  ember_json_output_end(json, report->search);
  return TRUE;
}
