/* `emberscope diff`. */
#include "app/cli/ember-arguments.h"
#include "app/cli/ember-commands.h"
#include "app/cli/ember-diff-report.h"
#include "app/cli/ember-export-arguments.h"
#include "model/profile/ember-combine.h"
#include "model/profile/ember-numbers.h"

#include <glib/gi18n.h>

#define DEFAULT_LIMIT 15
/* So that a growth of exactly the threshold passes, which a double may overstate. */
#define THRESHOLD_MARGIN 1e-9

typedef struct {
  gboolean as_json;
  gboolean has_limit;
  guint limit;
  gboolean by_self;
  double threshold; /* negative for none */
  GPtrArray *baselines;
} DiffArguments;

static gboolean
set_limit(const char *option, const char *value, gpointer data, GError **error)
{
  DiffArguments *arguments = data;
  arguments->has_limit = TRUE;
  return ember_argument_to_integer(option, value, 0, G_MAXUINT, &arguments->limit, error);
}

static gboolean
set_ranking(const char *option, const char *value, gpointer data, GError **error)
{
  DiffArguments *arguments = data;
  return ember_argument_to_self_or_total(option, value, &arguments->by_self, error);
}

static gboolean
set_threshold(const char *option, const char *value, gpointer data, GError **error)
{
  DiffArguments *arguments = data;
  return ember_argument_to_percent(option, value, 1e6, &arguments->threshold, error);
}

static gboolean
add_baseline(const char *option, const char *value, gpointer data, GError **error)
{
  DiffArguments *arguments = data;
  g_ptr_array_add(arguments->baselines, g_strdup(value));
  return TRUE;
}

static gboolean
parse(EmberCommand *command, DiffArguments *arguments, EmberExportArguments *picture,
      GError **error)
{
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &arguments->as_json, N_("Print JSON, for programs")},
      EMBER_VALUE_OPTION("limit", set_limit,
                         N_("List N regressions and N improvements (15; 0 or --json: all)"), "N"),
      EMBER_VALUE_OPTION("rank", set_ranking, N_("Rank by the change in: total or self"),
                         N_("WHAT")),
      EMBER_VALUE_OPTION("fail-above", set_threshold,
                         N_("Exit with 3 if a function’s total grows by more percentage points"),
                         N_("PERCENT")),
      EMBER_VALUE_OPTION("baseline", add_baseline,
                         N_("Merge this file into BEFORE; all other files are then AFTER"),
                         N_("FILE")),
      G_OPTION_ENTRY_NULL,
  };
  ember_command_describe(
      command, _("BEFORE AFTER"),
      _("Compare two profiles, in any formats whose units agree, and rank what changed.\n"
        "One file will do if it has two counts to a stack, or with --baseline-range."),
      _("Examples:\n"
        "  emberscope diff last-year.svg today.perf -o changes.svg\n"
        "  emberscope diff --fail-above 5 main.pb.gz branch.pb.gz\n"
        "  emberscope diff --baseline-range 0:10 --range 12:14 app.jfr"),
      entries, arguments);
  ember_export_arguments_init(picture, command);
  if (!ember_command_parse(command, error))
    return FALSE;
  if (arguments->baselines->len == 0 && command->files->len > 2)
    return ember_usage_error(error, "%s",
                             _("Name two profiles, or use --baseline for each one before."));
  for (guint i = 0; i < arguments->baselines->len; i++) {
    g_ptr_array_insert(command->operands, (int)i, arguments->baselines->pdata[i]);
    g_ptr_array_insert(command->files, (int)i,
                       ember_file_for_argument(arguments->baselines->pdata[i]));
  }
  if (command->files->len > 1 && command->view.query->baseline_range.is_set)
    return ember_usage_error(error, "%s", _("--baseline-range compares parts of one profile."));
  return ember_export_arguments_settle(picture, command, error);
}

static EmberProfile *
load_comparison(EmberCommand *command, guint n_before, GError **error)
{
  EmberQuery *query = command->view.query;
  g_autoptr(EmberProfile) before = ember_command_load(command, 0, n_before, error);
  if (!before || n_before == command->files->len)
    return g_steal_pointer(&before);
  g_autoptr(EmberProfile) after =
      ember_command_load(command, n_before, command->files->len - n_before, error);
  g_autofree char *metric = g_steal_pointer(&query->metric);
  return after ? ember_profile_compare(before, after, metric, query->grouping, NULL, error) : NULL;
}

static gboolean
print(const EmberDiffReport *report, gboolean as_json, GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(NULL, NULL, error);
  if (as_json)
    ember_diff_report_write_json(report, sink);
  else
    ember_diff_report_write_text(report, sink);
  return ember_sink_finish(sink, error);
}

static EmberExit
judge(const EmberDiffReport *report, double threshold)
{
  const EmberChange *worst = NULL;
  for (guint i = 0; i < report->changes->len; i++) {
    const EmberChange *change = &g_array_index(report->changes, EmberChange, i);
    if (!worst || change->total_points > worst->total_points)
      worst = change;
  }
  if (threshold < 0 || !worst || worst->total_points <= threshold + THRESHOLD_MARGIN)
    return EMBER_EXIT_DONE;

  g_autofree char *points = ember_format_fixed(worst->total_points, 2, FALSE, EMBER_NUMBERS_LOCAL);
  /* Translators: a function's name, then a number. */
  ember_say(_("%s grew by %s percentage points, which is more than --fail-above allows."),
            report->table->tree->profile->functions[worst->function].name, points);
  return EMBER_EXIT_EXCEEDED;
}

static guint
get_limit(const DiffArguments *arguments)
{
  if (arguments->has_limit)
    return arguments->limit ? arguments->limit : G_MAXUINT;
  return arguments->as_json ? G_MAXUINT : DEFAULT_LIMIT;
}

gboolean
ember_run_diff(EmberCommand *command, GError **error)
{
  g_autoptr(GPtrArray) baselines = g_ptr_array_new_with_free_func(g_free);
  DiffArguments arguments = {.threshold = -1, .baselines = baselines};
  g_auto(EmberExportArguments) picture = {0};
  if (!parse(command, &arguments, &picture, error))
    return FALSE;
  gboolean has_picture = picture.output || picture.has_format;
  gboolean has_table = !has_picture || picture.output_file;
  if (arguments.as_json && !has_table)
    return ember_usage_error(error, "%s", _("With --json, name the picture’s file with -o."));

  g_autoptr(EmberProfile) profile = load_comparison(command, MAX(baselines->len, 1), error);
  g_autoptr(EmberSearch) search = NULL;
  g_autoptr(EmberCallTree) tree =
      profile ? ember_command_query(command, profile, &search, error) : NULL;
  if (!tree)
    return FALSE;
  if (!tree->baseline)
    return ember_usage_error(error, "%s", _("There is nothing to compare this profile with."));
  ember_export_arguments_name_files(&picture, command, MAX(baselines->len, 1));
  if (has_picture && !ember_export_arguments_write(&picture, tree, error))
    return FALSE;

  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(GArray) changes = ember_changes_rank(table, arguments.by_self);
  EmberDiffReport report = {table, search, changes, arguments.by_self, get_limit(&arguments)};
  if (has_table && !print(&report, arguments.as_json, error))
    return FALSE;
  command->status = judge(&report, arguments.threshold);
  return TRUE;
}
