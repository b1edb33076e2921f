/* `emberscope report`. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-report.h"
#include "app/cli/ember-saved-arguments.h"
#include "app/options/ember-arguments.h"
#include "model/base/ember-error.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>

#define DEFAULT_LIMIT 20
#define DEFAULT_MIN_PERCENT 1

typedef struct {
  gboolean as_json;
  gboolean as_tree;
  guint limit;
  double min_percent;
  EmberTableKind table;
  char *key; /* to list by instead */
} ReportArguments;

static void
clear_arguments(ReportArguments *arguments)
{
  g_free(arguments->key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReportArguments, clear_arguments)

static gboolean
set_limit(const char *option, const char *value, gpointer data, GError **error)
{
  ReportArguments *arguments = data;
  return ember_argument_to_integer(option, value, 0, G_MAXUINT, &arguments->limit, error);
}

static gboolean
set_min_share(const char *option, const char *value, gpointer data, GError **error)
{
  ReportArguments *arguments = data;
  arguments->as_tree = TRUE;
  return ember_argument_to_percent(option, value, 100, &arguments->min_percent, error);
}

static gboolean
set_table(const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const words[] = {"function", "module", "package", NULL};
  ReportArguments *arguments = data;
  g_clear_pointer(&arguments->key, g_free);
  /* Completion learns the words from the refusal of "?". */
  if (g_strv_contains(words, value) || g_str_equal(value, "?"))
    return ember_argument_to_choice(option, value, words, &arguments->table, error);
  arguments->key = ember_argument_dup_text(value);
  return TRUE;
}

static gboolean
parse(EmberCommand *command, ReportArguments *arguments, GError **error)
{
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &arguments->as_json, N_("Print JSON, for programs")},
      EMBER_VALUE_OPTION("limit", set_limit, N_("List N functions (20; 0 for all)"), "N"),
      EMBER_VALUE_OPTION("by", set_table,
                         N_("List by: function, module, package, line or a label’s key"),
                         N_("WHAT")),
      {"tree", 0, 0, G_OPTION_ARG_NONE, &arguments->as_tree, N_("Print the call tree")},
      EMBER_VALUE_OPTION("min-share", set_min_share,
                         N_("Cut the tree below this share of the total (1)"), N_("PERCENT")),
      G_OPTION_ENTRY_NULL,
  };
  ember_command_describe(command, _("[FILE…]"),
                         _("Print a profile’s threads and heaviest functions, or its call tree.\n"
                           "Several files are merged; with none, standard input is read."),
                         _("Examples:\n"
                           "  perf script | emberscope report --search 'malloc|free'\n"
                           "  emberscope report --tree --min-share 5 --thread worker app.jfr"),
                         entries, arguments);
  ember_command_add_query_options(command);
  command->view->query->order = EMBER_ORDER_HEAVIEST;
  return ember_command_parse(command, error);
}

static int
compare_threads(gconstpointer a, gconstpointer b)
{
  const EmberThreadWeight *first = a;
  const EmberThreadWeight *second = b;
  return (first->weight < second->weight) - (first->weight > second->weight);
}

static GArray *
list_threads(const EmberCallTree *tree)
{
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(EmberThreadWeight));
  g_autofree gint64 *weights = ember_call_tree_weigh_threads(tree, NULL);
  for (EmberThreadId id = 0; id < tree->profile->n_threads; id++) {
    EmberThreadWeight entry = {&tree->profile->threads[id], weights[id]};
    if (entry.weight != 0 && tree->thread_is_kept[id] && ember_thread_is_real(entry.thread))
      g_array_append_val(threads, entry);
  }
  g_array_sort(threads, compare_threads);
  return threads;
}

const char *
ember_report_name_label(const EmberReport *report, const EmberLabel *label)
{
  return report->tree->profile->functions[label->head_row].name;
}

char *
ember_report_locate_line(const EmberReport *report, const EmberLineFigures *line, char **text)
{
  const EmberProfile *profile = report->tree->profile;
  const EmberFrame *frame = &profile->frames[line->frame];
  const char *stated = ember_profile_get_file(profile, frame);
  g_autoptr(EmberSourceFile) file =
      text || !*stated ? ember_source_finder_find_frame(report->sources, profile, frame, NULL, NULL)
                       : NULL;
  g_auto(EmberSourceName) name =
      ember_source_name_of(profile->functions[frame->function].name, stated);

  if (text)
    *text = file && !file->doubt ? ember_source_file_dup_line(file, line->line) : NULL;
  if (*stated)
    return g_strdup(stated);
  return file ? ember_text_sanitize(ember_text(file->path)) : g_steal_pointer(&name.path);
}

static GArray *
list_lines(const EmberCallTree *tree, GError **error)
{
  const EmberProfile *profile = tree->profile;
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    if (ember_profile_get_line(profile, frame) && ember_profile_has_stacks(profile))
      return ember_call_tree_weigh_lines(tree, NULL);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                      _("The profile does not say which lines were running."));
  return NULL;
}

EmberBranch *
ember_report_next_branch(const EmberReport *report, EmberBranch *branch)
{
  EmberBranch *root = ember_view_tree_get_root(report->view_tree);
  /* The margin keeps a branch that has exactly the share, which a double cannot hold. */
  double least = report->min_share * (double)root->width * (1 - 1e-12);
  branch = ember_view_tree_next_once(report->view_tree, branch, root, TRUE);
  while (branch && (double)branch->width < least)
    branch = ember_view_tree_next_once(report->view_tree, branch, root, FALSE);
  return branch;
}

static gboolean
print(const EmberReport *report, const char *remark, gboolean as_json, GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(NULL, NULL, error);
  ember_say_saved(remark, as_json ? NULL : sink);
  if (!as_json)
    ember_report_write_text(report, sink);
  else if (!ember_report_write_json(report, sink, error))
    return FALSE;
  return ember_sink_finish(sink, error);
}

gboolean
ember_run_report(EmberCommand *command, GError **error)
{
  g_auto(ReportArguments) arguments = {.limit = DEFAULT_LIMIT, .min_percent = DEFAULT_MIN_PERCENT};
  if (!parse(command, &arguments, error))
    return FALSE;
  g_autoptr(EmberProfile) profile = ember_command_load(command, 0, command->files->len, error);
  if (!profile)
    return FALSE;
  gboolean has_baseline =
      !command->loading.is_whole && ember_command_get_saved_baseline(command, profile);
  g_autofree char *remark = ember_command_take_saved_view(
      command, profile, EMBER_STATE_QUERY | (has_baseline ? 0 : EMBER_STATE_COMPARISON));
  if (has_baseline)
    ember_say_saved(_("The file also holds a baseline, which “diff” compares it with."), NULL);
  if (arguments.as_tree && !ember_profile_has_stacks(profile)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("This is a list of frames, which has no call tree."));
    return FALSE;
  }
  g_autoptr(EmberSearch) search = NULL;
  g_autoptr(EmberCallTree) tree = ember_command_query(command, profile, &search, error);
  if (!tree) {
    ember_say_saved(remark, NULL);
    return FALSE;
  }
  g_autoptr(GArray) lines = NULL;
  if (g_strcmp0(arguments.key, "line") == 0) {
    g_clear_pointer(&arguments.key, g_free);
    lines = list_lines(tree, error);
    if (!lines)
      return FALSE;
  }
  g_autoptr(EmberSourceFinder) sources =
      ember_source_finder_new(command->loading.load.source_folders, NULL, command->files->pdata[0]);
  ember_source_finder_use_saved(sources, profile);
  EmberLabelId key = arguments.key ? ember_profile_find_key(profile, arguments.key, error) : 0;
  if (arguments.key && !key)
    return FALSE;

  g_autoptr(GArray) rows = key ? ember_call_tree_weigh_labels(tree, key, NULL, FALSE) : NULL;
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, arguments.table);
  g_autoptr(EmberViewTree) view_tree = arguments.as_tree ? ember_view_tree_new(tree) : NULL;
  g_autoptr(GArray) threads = list_threads(tree);
  g_autoptr(EmberNoteMap) note_map = ember_note_map_new(command->view->notes, tree);
  EmberReport report = {
      .tree = tree,
      .table = table,
      .kind = arguments.table,
      .rows = rows,
      .lines = lines,
      .sources = sources,
      .search = search,
      .view_tree = view_tree,
      .threads = threads,
      .notes = command->view->notes,
      .note_map = note_map,
      .limit = arguments.limit ? arguments.limit : G_MAXUINT,
      .min_share = arguments.min_percent / 100,
  };
  return print(&report, remark, arguments.as_json, error);
}
