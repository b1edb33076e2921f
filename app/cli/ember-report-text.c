/* `report` for people. */
#include "app/cli/ember-report.h"
#include "app/cli/ember-text-table.h"
#include "model/profile/ember-history.h"
#include "model/profile/ember-units.h"
#include "parsers/ember-format.h"

#include <glib/gi18n.h>

#define MAX_THREADS 10
/* Of keys, of the values of each, of markers and of counters. */
#define MAX_SUMMARY 5
/* Deeper frames state their depth instead, or the output would grow with its square. */
#define MAX_INDENT 60

static void
put_line(EmberSink *sink, char *line)
{
  ember_sink_printf(sink, "%s\n", line);
  g_free(line);
}

static void
write_other_metrics(const EmberCallTree *tree, EmberSink *sink)
{
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < tree->profile->n_metrics; i++) {
    const EmberMetric *metric = &tree->profile->metrics[i];
    if (metric != tree->metric)
      g_string_append_printf(list, "%s%s", list->len ? ", " : "", metric->name);
  }
  if (list->len)
    put_line(sink, g_strdup_printf(_("Other metrics: %s"), list->str));
}

/* The moment of a state that the range chose, in the profile's own unit. */
static void
write_moment(const EmberCallTree *tree, EmberSink *sink)
{
  const EmberRange *range = &tree->query->range;
  gint64 moment = ember_history_find_moment(tree->metric->history, range->from, range->to);
  if (moment == EMBER_UNKNOWN)
    return;
  g_autofree char *time =
      ember_format_elapsed(moment, tree->profile->time_unit, EMBER_NUMBERS_LOCAL);
  put_line(sink, g_strdup_printf(_("Moment: %s"), time));
}

static void
write_heading(const EmberCallTree *tree, EmberSink *sink)
{
  const EmberProfile *profile = tree->profile;
  const EmberFormat *format = ember_registry_find(profile->format);
  g_autofree char *total =
      ember_format_weight(tree->metric, ember_call_tree_get_total(tree), EMBER_NUMBERS_LOCAL);
  if (*profile->title)
    put_line(sink, g_strdup_printf(_("Title: %s"), profile->title));
  put_line(sink, g_strdup_printf(_("Format: %s"), format ? _(format->name) : profile->format));
  put_line(sink, g_strdup_printf(_("Metric: %s"), tree->metric->name));
  write_other_metrics(tree, sink);
  if (ember_metric_has_times(tree->metric)) {
    g_autofree char *duration =
        ember_format_elapsed(profile->duration, profile->time_unit, EMBER_NUMBERS_LOCAL);
    put_line(sink, g_strdup_printf(_("Duration: %s"), duration));
  }
  if (tree->metric->history && tree->query->range.is_set)
    write_moment(tree, sink);
  put_line(sink, g_strdup_printf(_("Total: %s"), total));
}

void
ember_report_write_remarks(const EmberCallTree *tree, const EmberSearch *search, EmberSink *sink)
{
  gint64 whole = tree->weights->whole;
  gint64 hidden = whole - ember_call_tree_get_total(tree);
  if (hidden != 0) {
    g_autofree char *part = ember_format_amount(tree->metric, hidden, EMBER_NUMBERS_LOCAL);
    g_autofree char *all = ember_format_weight(tree->metric, whole, EMBER_NUMBERS_LOCAL);
    g_autofree char *share = ember_format_share(hidden, whole, EMBER_NUMBERS_LOCAL);
    /* Translators: as in "Filtered out: 86 of 286 samples (30.07%)". */
    put_line(sink, g_strdup_printf(_("Filtered out: %s of %s (%s)"), part, all, share));
  }
  if (search) {
    g_autofree char *weight =
        ember_format_weight(tree->metric, search->matched, EMBER_NUMBERS_LOCAL);
    g_autofree char *share =
        ember_format_share(search->matched, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
    /* Translators: a weight such as "31 samples", then a percentage. */
    put_line(sink, g_strdup_printf(search->is_lower_bound ? _("Matched: at least %s (%s)")
                                                          : _("Matched: %s (%s)"),
                                   weight, share));
  }
  for (guint i = 0; i < tree->profile->notes->len; i++)
    put_line(sink, g_strdup_printf(_("Note: %s"), (const char *)tree->profile->notes->pdata[i]));
}

static void
write_threads(const EmberReport *report, EmberSink *sink)
{
  guint n_shown =
      report->limit == G_MAXUINT ? report->threads->len : MIN(report->threads->len, MAX_THREADS);
  if (n_shown == 0)
    return;
  const char *headings[] = {_("Total"), "%", _("Thread")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  for (guint i = 0; i < n_shown; i++) {
    const EmberThreadWeight *entry = &g_array_index(report->threads, EmberThreadWeight, i);
    ember_text_table_add_amount(table, report->tree->metric, entry->weight);
    ember_text_table_add_share(table, entry->weight, ember_call_tree_get_whole(report->tree));
    ember_text_table_take(table, g_strdup(entry->thread->label));
  }
  ember_text_table_write(table, sink);

  guint more = report->threads->len - n_shown;
  if (more > 0)
    put_line(sink, g_strdup_printf(ngettext("… and %u more thread", "… and %u more threads", more),
                                   more));
}

void
ember_report_write_remainder(guint count, guint limit, EmberSink *sink)
{
  if (count > limit)
    put_line(sink, g_strdup_printf(ngettext("… and %u more; --limit 0 lists all",
                                            "… and %u more; --limit 0 lists all", count - limit),
                                   count - limit));
}

static void
write_values(const EmberReport *report, const EmberLabelFigures *values, guint count, guint limit,
             EmberSink *sink)
{
  if (count == 0)
    return;
  const char *headings[] = {_("Total"), "%", values->label->name};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  for (guint i = 0; i < MIN(count, limit); i++) {
    ember_text_table_add_amount(table, report->tree->metric, values[i].total);
    ember_text_table_add_share(table, values[i].total, ember_call_tree_get_whole(report->tree));
    ember_text_table_take(table, g_strdup(ember_report_name_label(report, values[i].label)));
  }
  ember_text_table_write(table, sink);
  ember_report_write_remainder(count, limit, sink);
}

/* Threads have a table of their own, which also tells their processes and files. */
static void
write_labels(const EmberReport *report, guint limit, EmberSink *sink)
{
  const EmberProfile *profile = report->tree->profile;
  if (!profile->sample_labels)
    return;
  g_autoptr(GArray) labels = ember_call_tree_weigh_labels(report->tree, 0, NULL, FALSE);
  const EmberLabelFigures *all = (const EmberLabelFigures *)labels->data;
  guint n_keys = 0;
  for (guint first = 0, end = 0; first < labels->len; first = end) {
    while (end < labels->len && all[end].label->key == all[first].label->key)
      end++;
    if (!profile->labels[all[first].label->key].is_of_threads && n_keys++ < limit)
      write_values(report, all + first, end - first, limit, sink);
  }
  if (n_keys > limit)
    put_line(sink, g_strdup_printf(
                       ngettext("… and %u more label", "… and %u more labels", n_keys - limit),
                       n_keys - limit));
}

static void
write_markers(const EmberCallTree *tree, guint limit, EmberSink *sink)
{
  const EmberTimeUnit unit = tree->profile->time_unit;
  g_autoptr(GArray) markers = ember_call_tree_sum_markers(tree);
  const char *headings[] = {_("Count"), _("Duration"), _("Longest"), _("Marker")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  for (guint i = 0; i < MIN(markers->len, limit); i++) {
    const EmberMarkerFigures *figures = &g_array_index(markers, EmberMarkerFigures, i);
    ember_text_table_add_amount(table, NULL, figures->count);
    ember_text_table_take(table,
                          ember_format_elapsed(figures->duration, unit, EMBER_NUMBERS_LOCAL));
    ember_text_table_take(table, ember_format_elapsed(figures->longest, unit, EMBER_NUMBERS_LOCAL));
    ember_text_table_take(table, g_strdup(figures->name));
  }
  if (markers->len > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(markers->len, limit, sink);
}

static void
write_counters(const EmberCallTree *tree, guint limit, EmberSink *sink)
{
  g_autoptr(GArray) counters = ember_call_tree_sum_counters(tree);
  const char *headings[] = {_("Least"), _("Most"), _("Counter")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  for (guint i = 0; i < MIN(counters->len, limit); i++) {
    const EmberCounterFigures *figures = &g_array_index(counters, EmberCounterFigures, i);
    ember_text_table_take(table, g_strdup_printf("%'.12g", figures->min));
    ember_text_table_take(table, g_strdup_printf("%'.12g", figures->max));
    ember_text_table_take(
        table, g_strconcat(figures->name, *figures->unit ? " (" : NULL, figures->unit, ")", NULL));
  }
  if (counters->len > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(counters->len, limit, sink);
}

/* With a search, only its hits are of interest. */
static gboolean
is_listed(const EmberReport *report, EmberFunctionId function)
{
  return !report->search || report->kind != EMBER_TABLE_FUNCTIONS ||
         report->search->functions[function];
}

static void
add_function(const EmberReport *report, EmberTextTable *table, EmberFunctionId function)
{
  const EmberCallTree *tree = report->tree;
  const EmberFigures *figures = &report->table->figures[function];
  g_autofree char *total = ember_format_amount(tree->metric, figures->total, EMBER_NUMBERS_LOCAL);
  ember_text_table_add_amount(table, tree->metric, figures->self);
  ember_text_table_add_share(table, figures->self, ember_call_tree_get_whole(tree));
  ember_text_table_take(table, g_strconcat(figures->is_lower_bound ? "≥ " : "", total, NULL));
  ember_text_table_add_share(table, figures->total, ember_call_tree_get_whole(tree));
  ember_text_table_add_amount(table, NULL, figures->calls);
  ember_text_table_add_function(table, "", &tree->profile->functions[function]);
}

static void
write_functions(const EmberReport *report, EmberSink *sink)
{
  const EmberFunctionTable *functions = report->table;
  gboolean has_self = ember_profile_has_stacks(report->tree->profile);
  gboolean has_calls = FALSE;
  for (guint i = 0; i < functions->n_listed; i++)
    has_calls |= functions->figures[functions->listed[i]].calls != EMBER_UNKNOWN;

  const char *subjects[] = {report->search ? _("Matching function") : _("Function"), _("Module"),
                            _("Package")};
  const char *headings[] = {has_self ? _("Self") : NULL,   has_self ? "%" : NULL, _("Total"), "%",
                            has_calls ? _("Calls") : NULL, subjects[report->kind]};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  guint n_listed = 0;
  for (guint i = 0; i < functions->n_listed; i++)
    if (is_listed(report, functions->listed[i]) && n_listed++ < report->limit)
      add_function(report, table, functions->listed[i]);
  if (n_listed > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(n_listed, report->limit, sink);
}

static void
add_line(const EmberReport *report, EmberTextTable *table, const EmberLineFigures *line)
{
  const EmberCallTree *tree = report->tree;
  const EmberFrame *frame = &tree->profile->frames[line->frame];
  g_autofree char *text = NULL;
  g_autofree char *file = ember_report_locate_line(report, line, &text);
  const gint64 weights[] = {line->self, line->total};
  for (gsize i = 0; i < G_N_ELEMENTS(weights); i++) {
    g_autofree char *amount = ember_format_amount(tree->metric, weights[i], EMBER_NUMBERS_LOCAL);
    ember_text_table_take(table, g_strconcat(line->is_lower_bound ? "≥ " : "", amount, NULL));
    ember_text_table_add_share(table, weights[i], ember_call_tree_get_whole(tree));
  }
  ember_text_table_take(
      table, g_strdup_printf(
                 "%s:%u%s  %s%s%s", file ? ember_text_get_base_name(ember_text(file)).data : "?",
                 line->line, frame->line ? "" : "*", tree->profile->functions[line->function].name,
                 text ? "  │ " : "", text ? text : ""));
}

static void
write_lines(const EmberReport *report, EmberSink *sink)
{
  const EmberCallTree *tree = report->tree;
  const char *headings[] = {_("Self"), "%", _("Total"), "%", _("Line")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  gint64 unplaced = ember_call_tree_get_total(tree);
  gboolean has_definitions = FALSE;
  guint n_listed = 0;
  for (guint i = 0; i < report->lines->len; i++) {
    const EmberLineFigures *line = &g_array_index(report->lines, EmberLineFigures, i);
    const EmberFrame *frame = &tree->profile->frames[line->frame];
    unplaced -= line->self;
    if (!is_listed(report, line->function) || n_listed++ >= report->limit)
      continue;
    add_line(report, table, line);
    has_definitions |= !frame->line;
  }
  if (n_listed > 0)
    ember_text_table_write(table, sink);
  ember_report_write_remainder(n_listed, report->limit, sink);
  if (has_definitions)
    put_line(sink, g_strdup(_("* Where the function is defined: the profile does not say which of "
                              "its lines ran.")));
  if (unplaced != 0) {
    g_autofree char *weight = ember_format_weight(tree->metric, unplaced, EMBER_NUMBERS_LOCAL);
    /* Translators: %s is a weight such as "31 samples". */
    put_line(sink, g_strdup_printf(_("Self weight without a line: %s"), weight));
  }
}

static void
write_hotspots(const EmberReport *report, guint limit, EmberSink *sink)
{
  const EmberCallTree *tree = report->tree;
  const EmberFunction *functions = tree->profile->functions;
  g_autoptr(EmberHotspots) hotspots = ember_hotspots_new(tree);
  g_autoptr(GArray) findings = ember_findings_new(tree, hotspots);
  const char *headings[] = {_("Total"), "%", _("Hotspot")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  guint n_listed = 0;
  for (guint i = 0; i < findings->len; i++)
    put_line(sink,
             g_strdup_printf(_("Finding: %s"), g_array_index(findings, EmberFinding, i).text));
  for (guint i = 0; i < hotspots->n_hotspots && n_listed < MIN(limit, report->limit); i++) {
    const EmberHotspot *hotspot = &hotspots->hotspots[i];
    const char *name = functions[hotspot->function].name;
    if (report->kind != EMBER_TABLE_FUNCTIONS || !is_listed(report, hotspot->function))
      continue;
    n_listed++;
    ember_text_table_add_amount(table, tree->metric, hotspot->total);
    ember_text_table_add_share(table, hotspot->total, ember_call_tree_get_whole(tree));
    ember_text_table_take(
        table, hotspot->mostly == EMBER_NONE
                   ? g_strdup(name)
                   /* Translators: the names of two functions. */
                   : g_strdup_printf(_("%s, mostly in %s"), name, functions[hotspot->mostly].name));
  }
  if (n_listed > 0)
    ember_text_table_write(table, sink);
}

static char *
dup_indent(const EmberReport *report, const EmberBranch *branch)
{
  const char *mark = report->search && report->search->functions[branch->function] ? "* " : "";
  if (branch->depth <= MAX_INDENT)
    return g_strdup_printf("%*s%s", (int)branch->depth * 2, "", mark);
  return g_strdup_printf("%*s[%u] %s", MAX_INDENT * 2, "", branch->depth, mark);
}

static void
pass_rows(const EmberReport *report, EmberTextTable *table, EmberSink *sink)
{
  const EmberCallTree *tree = report->tree;
  for (EmberBranch *branch = ember_view_tree_get_root(report->view_tree);
       branch && (!sink || ember_sink_is_open(sink));
       branch = ember_report_next_branch(report, branch)) {
    g_autofree char *indent = dup_indent(report, branch);
    ember_text_table_add_amount(table, tree->metric, branch->total);
    ember_text_table_add_share(table, branch->total, ember_call_tree_get_whole(tree));
    ember_text_table_add_amount(table, tree->metric, branch->self);
    ember_text_table_add_amount(table, NULL, branch->calls);
    ember_text_table_add_function(table, indent, &tree->profile->functions[branch->function]);
    ember_text_table_flush(table, sink);
  }
}

static void
write_tree(const EmberReport *report, EmberSink *sink)
{
  const EmberCallTree *tree = report->tree;
  gboolean inverted = ember_view_tree_is_inverted(report->view_tree);
  const char *headings[] = {_("Total"), "%", _("Self"),
                            tree->calls && !inverted ? _("Calls") : NULL,
                            inverted ? _("Function, above its callers") : _("Function")};
  g_autoptr(EmberTextTable) table = ember_text_table_new(headings, G_N_ELEMENTS(headings));
  /* There can be more rows than memory holds, so one pass measures them and another prints. */
  g_autoptr(EmberViewTree) measured = ember_view_tree_new(report->tree);
  EmberReport trial = *report;
  trial.view_tree = measured;
  pass_rows(&trial, table, NULL);
  ember_text_table_write(table, sink);
  pass_rows(report, table, sink);

  if (report->min_share > 0) {
    g_autofree char *share =
        ember_format_number((gint64)(report->min_share * 1e8 + 0.5), 6, EMBER_NUMBERS_LOCAL);
    /* Translators: the placeholder is a number, and %% is the percent sign. */
    put_line(sink, g_strdup_printf(_("Frames below %s%% are left out; see --min-share."), share));
  }
}

static void
write_frame_notes(const EmberReport *report, EmberSink *sink)
{
  for (guint i = 0; i < report->notes->len; i++) {
    const EmberNote *note = report->notes->pdata[i];
    gint64 total = ember_note_map_get_total(report->note_map, i);
    g_autofree char *name = ember_note_dup_name(note);
    g_autofree char *share =
        total == EMBER_UNKNOWN ? g_strdup(_("not in this view"))
                               : ember_format_share(total, ember_call_tree_get_whole(report->tree),
                                                    EMBER_NUMBERS_LOCAL);
    /* Set in, so that no line of it passes for one of the report's. */
    g_autoptr(GString) text = g_string_new(note->text);
    g_string_replace(text, "\n", "\n  │ ", 0);
    ember_sink_put(sink, i == 0 ? "\n" : "");
    /* Translators: a function's name, and a percentage. */
    put_line(sink, g_strdup_printf(_("Note on %s (%s):"), name, share));
    ember_sink_printf(sink, "  │ %s\n", text->str);
  }
}

void
ember_report_write_text(const EmberReport *report, EmberSink *sink)
{
  write_heading(report->tree, sink);
  ember_report_write_remarks(report->tree, report->search, sink);
  write_frame_notes(report, sink);
  if (report->view_tree) {
    write_tree(report, sink);
    return;
  }
  if (report->lines) {
    write_lines(report, sink);
    return;
  }
  if (report->rows) {
    write_values(report, (const EmberLabelFigures *)report->rows->data, report->rows->len,
                 report->limit, sink);
    return;
  }
  guint limit = report->limit == G_MAXUINT ? G_MAXUINT : MAX_SUMMARY;
  write_hotspots(report, limit, sink);
  write_threads(report, sink);
  write_labels(report, limit, sink);
  write_markers(report->tree, limit, sink);
  write_counters(report->tree, limit, sink);
  write_functions(report, sink);
}
