/* `emberscope diff`. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-diff-report.h"
#include "app/cli/ember-export-arguments.h"
#include "app/cli/ember-saved-arguments.h"
#include "app/options/ember-arguments.h"
#include "model/base/ember-error.h"
#include "model/base/ember-numbers.h"
#include "model/tree/ember-verdict.h"

#include <glib/gi18n.h>

#define DEFAULT_LIMIT 15
#define MOST_NAMED 5
/* So that a growth of exactly the threshold passes, which a double may overstate. */
#define THRESHOLD_MARGIN 1e-9

typedef struct {
  gboolean as_json;
  gboolean has_after;
  guint limit;
  gboolean by_self;
  double threshold; /* negative for none */
  char *baseline_metric;
  guint n_before; /* how many of the files */
} DiffArguments;

static gboolean
read_percent(const EmberField *field, const char *option, const char *text, gpointer value,
             GError **error)
{
  return ember_argument_to_percent(option, text, 1e6, value, error);
}

#define AT(member) offsetof(DiffArguments, member), NULL

static const EmberField fields[] = {
    {"json", EMBER_FIELD_ALL, &ember_field_switch, AT(as_json), NULL,
     N_("Print JSON, for programs")},
    {"limit", EMBER_FIELD_ALL, &ember_field_integer, AT(limit), "N",
     N_("List N regressions and N improvements (15; 0 or --json: all)"), .most = G_MAXUINT},
    {"rank", EMBER_FIELD_ALL, &ember_field_choice, AT(by_self), N_("WHAT"),
     N_("Rank by the change in: total or self"),
     .words = (const char *const[]){"total", "self", NULL}},
    {"fail-above", EMBER_FIELD_ALL, &(const EmberFieldType){read_percent}, AT(threshold),
     N_("PERCENT"), N_("Exit with 3 if a real slowdown is more than this of BEFORE’s total")},
    {"after", EMBER_FIELD_ALL, &ember_field_switch, AT(has_after), NULL,
     N_("The files from here on are runs of AFTER, and those so far of BEFORE")},
    {"baseline-metric", EMBER_FIELD_ALL, &ember_field_name, AT(baseline_metric), N_("NAME"),
     N_("Hold this metric of BEFORE against --metric, whatever they measure")},
    {NULL},
};

static void
clear_arguments(DiffArguments *arguments)
{
  g_free(arguments->baseline_metric);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiffArguments, clear_arguments)

static gboolean
parse(EmberCommand *command, DiffArguments *arguments, GError **error)
{
  const GPtrArray *baselines = command->view->baseline;
  ember_command_describe(
      command, _("BEFORE AFTER"),
      _("Compare two profiles, in any formats that measure the same, and say what changed.\n"
        "One file will do if it has two counts to a stack or a saved baseline, or with\n"
        "--baseline-range."),
      _("Examples:\n"
        "  emberscope diff last-year.svg today.perf -o changes.svg\n"
        "  emberscope diff --fail-above 5 main.pb.gz branch.pb.gz\n"
        "  emberscope diff old-*.data --after new-*.data\n"
        "  emberscope diff --baseline-range 0:10 --range 12:14 app.jfr"),
      NULL, NULL);
  ember_arguments_add_fields(&command->arguments, NULL, NULL, fields, EMBER_FIELD_ALL, arguments);
  ember_arguments_add_fields(&command->arguments, "baseline", _("Baseline Options:"),
                             ember_view_state_fields, EMBER_STATE_BASELINE, command->view);
  ember_command_add_export_options(command);
  if (!ember_command_parse(command, error))
    return FALSE;
  guint n_named = arguments->has_after ? ember_arguments_count_operands(&command->arguments,
                                                                        command->words, "--after")
                                       : 0;
  arguments->n_before = baselines->len + n_named;
  if (arguments->has_after ? arguments->n_before == 0 || n_named == command->arguments.operands->len
                           : arguments->n_before == 0 && command->files->len > 2)
    return ember_usage_error(
        error, "%s",
        _("Name two profiles, or put --after between the runs before and those after."));
  arguments->n_before = MAX(arguments->n_before, 1);
  for (guint i = 0; i < baselines->len; i++) {
    g_ptr_array_insert(command->arguments.operands, (int)i, baselines->pdata[i]);
    g_ptr_array_insert(command->files, (int)i, ember_file_for_argument(baselines->pdata[i]));
  }
  if (command->files->len > 1 && ember_query_has_baseline(command->view->query))
    return ember_usage_error(error, "%s",
                             _("--baseline-range compares parts of one profile, as do "
                               "--baseline-during and --baseline-lasting."));
  return ember_command_settle_export(
      command, arguments->n_before < command->files->len ? arguments->n_before : 0, error);
}

static gboolean
has_picture(const EmberCommand *command)
{
  return command->export->output || ember_arguments_has(&command->arguments, "to");
}

/* A side is a profile, whatever view it was saved with. */
static EmberProfile *
load_side(EmberCommand *command, guint first, guint count, GError **error)
{
  EmberProfile *profile = ember_command_load(command, first, count, error);
  g_autofree char *name = ember_file_dup_public_name(command->files->pdata[first]);
  g_autofree char *remark =
      profile && !command->loading.is_whole ? ember_profile_dup_unused_remark(profile, name) : NULL;
  ember_say_saved(remark, NULL);
  return profile;
}

/* One file holds both sides. `remark` says which saved view applies. */
static EmberProfile *
load_lone(EmberCommand *command, const DiffArguments *arguments, char **remark, GError **error)
{
  g_autoptr(EmberProfile) profile = ember_command_load(command, 0, 1, error);
  if (!profile)
    return NULL;
  guint left_out = has_picture(command) ? 0 : EMBER_STATE_VIEW;
  *remark = ember_command_take_saved_export(command, profile, EMBER_FIELD_ALL & ~left_out);
  EmberProfile *baseline = ember_command_get_saved_baseline(command, profile);
  return baseline
             ? ember_command_compare(command, baseline, profile, arguments->baseline_metric, error)
             : g_steal_pointer(&profile);
}

static EmberProfile *
load_comparison(EmberCommand *command, const DiffArguments *arguments, char **remark,
                GError **error)
{
  guint n_before = arguments->n_before;
  if (command->files->len == 1)
    return load_lone(command, arguments, remark, error);
  g_autoptr(EmberProfile) before = load_side(command, 0, n_before, error);
  if (!before || n_before == command->files->len)
    return g_steal_pointer(&before);
  g_autoptr(EmberProfile) after =
      load_side(command, n_before, command->files->len - n_before, error);
  return after ? ember_command_compare(command, before, after, arguments->baseline_metric, error)
               : NULL;
}

static gboolean
print(const EmberDiffReport *report, const char *remark, gboolean as_json, GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(NULL, NULL, error);
  if (as_json) {
    ember_diff_report_write_json(report, sink);
  } else {
    ember_say_saved(remark, sink);
    ember_diff_report_write_text(report, sink);
  }
  return ember_sink_finish(sink, error);
}

/* A caller may exceed the threshold where none of the causes does alone. */
static gboolean
say_slowdowns(const EmberDiffReport *report, double threshold)
{
  const EmberCallTree *tree = report->table->tree;
  const GArray *causes = tree->comparison->causes;
  const EmberChange *worst = NULL;
  double most = threshold;
  guint n_named = 0;
  for (guint i = 0; i < report->changes->len; i++) {
    const EmberChange *change = &g_array_index(report->changes, EmberChange, i);
    double points = ember_change_get_slowdown(tree, change->function);
    if (points > most) {
      most = points;
      worst = change;
    }
  }

  for (guint i = 0; worst && i < MIN(causes->len, MOST_NAMED); i++) {
    const EmberChange *cause = &g_array_index(causes, EmberChange, i);
    double points = ember_change_get_main(cause)->points;
    if (points <= 0 || (points <= threshold && n_named > 0))
      break;
    n_named += points > threshold;
    g_autofree char *figures = ember_verdict_dup_change(tree, cause);
    /* Translators: a function's name, then its figures. */
    ember_say(_("%s is slower: %s."), tree->profile->functions[cause->function].name, figures);
  }
  if (worst && n_named == 0) {
    g_autofree char *points = ember_format_change(most, EMBER_NUMBERS_LOCAL);
    /* Translators: %s is a percentage. */
    ember_say(_("Together, the slowdowns come to %s of the whole."), points);
  }
  return worst != NULL;
}

static EmberExit
judge(const EmberDiffReport *report, double threshold)
{
  const EmberCallTree *tree = report->table->tree;
  g_autofree char *even_change = ember_verdict_dup_even_change(tree);
  if (threshold < 0)
    return EMBER_EXIT_DONE;
  threshold += THRESHOLD_MARGIN;
  if (say_slowdowns(report, threshold))
    ember_say("%s", _("That is more than --fail-above allows."));
  else if (even_change && 100 * (tree->comparison->calibration.even_change - 1) > threshold)
    /* Translators: %s is the sentence "Everything is 1.50 times as much: …". */
    ember_say(_("%s That is more than --fail-above allows. For recordings of different lengths, "
                "--normalize compares shares."),
              even_change);
  else
    return EMBER_EXIT_DONE;
  return EMBER_EXIT_EXCEEDED;
}

gboolean
ember_run_diff(EmberCommand *command, GError **error)
{
  g_auto(DiffArguments) arguments = {.limit = DEFAULT_LIMIT, .threshold = -1};
  if (!parse(command, &arguments, error))
    return FALSE;
  if (arguments.limit == 0 ||
      (arguments.as_json && !ember_arguments_has(&command->arguments, "limit")))
    arguments.limit = G_MAXUINT;
  gboolean has_table = !has_picture(command) || !ember_command_prints_export(command);
  if (arguments.as_json && !has_table)
    return ember_usage_error(error, "%s", _("With --json, name the picture’s file with -o."));

  g_autofree char *remark = NULL;
  g_autoptr(EmberProfile) profile = load_comparison(command, &arguments, &remark, error);
  g_autoptr(EmberSearch) search = NULL;
  g_autoptr(EmberCallTree) tree =
      profile ? ember_command_query(command, profile, &search, error) : NULL;
  if (!tree || !has_table || arguments.as_json)
    ember_say_saved(remark, NULL);
  if (!tree)
    return FALSE;
  if (!tree->baseline)
    return ember_usage_error(error, "%s", _("There is nothing to compare this profile with."));
  /* A gate must not pass because a pattern is misspelt. */
  if (ember_comparison_is_empty(tree)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("The filters leave nothing to compare."));
    return FALSE;
  }
  if (has_picture(command) && !ember_command_export(command, tree, error))
    return FALSE;

  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(GArray) changes = ember_changes_rank(table, arguments.by_self);
  EmberDiffReport report = {table, search, changes, arguments.by_self, arguments.limit};
  if (has_table && !print(&report, remark, arguments.as_json, error))
    return FALSE;
  command->status = judge(&report, arguments.threshold);
  return TRUE;
}
