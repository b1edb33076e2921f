/* `emberscope collapse`. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-saved-arguments.h"
#include "app/export/ember-export.h"
#include "app/export/ember-perf-collapse.h"
#include "app/options/ember-arguments.h"
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "parsers/formats/perf/ember-perf-profile.h"

#include <glib/gi18n.h>

static gboolean
set_event(const char *option, const char *value, gpointer data, GError **error)
{
  EmberQuery *query = data;
  g_free(query->metric);
  query->metric = *value ? ember_argument_dup_text(value) : NULL;
  return TRUE;
}

static gboolean
parse(EmberCommand *command, EmberPerfCollapseOptions *folding, GError **error)
{
  gboolean marks_all = FALSE;
  const GOptionEntry entries[] = {
      {"pid", 0, 0, G_OPTION_ARG_NONE, &folding->with_pid, N_("Add the process id to its name")},
      {"tid", 0, 0, G_OPTION_ARG_NONE, &folding->with_tid, N_("Add the process and thread ids")},
      {"kernel", 0, 0, G_OPTION_ARG_NONE, &folding->marks_kernel,
       N_("Mark kernel functions with _[k]")},
      {"jit", 0, 0, G_OPTION_ARG_NONE, &folding->marks_jit,
       N_("Mark functions compiled at run time with _[j]")},
      {"all", 0, 0, G_OPTION_ARG_NONE, &marks_all, N_("The same as --kernel --jit")},
      {"addrs", 0, 0, G_OPTION_ARG_NONE, &command->loading.load.keep_addresses,
       N_("Add the address to frames that have no symbol")},
      EMBER_VALUE_OPTION("event-filter", set_event,
                         N_("Fold this event or metric instead of the first"), N_("EVENT")),
      G_OPTION_ENTRY_NULL,
  };
  ember_command_describe(command, _("[FILE]"),
                         _("Print a profile as folded stacks, a line for each. For perf, the "
                           "output is that of\nstackcollapse-perf.pl, with the samples and frames "
                           "that it loses."),
                         _("Example:\n"
                           "  perf script | emberscope collapse --all | grep -v idle | "
                           "emberscope export > graph.svg"),
                         entries, command->view->query);
  if (!ember_command_parse(command, error))
    return FALSE;
  folding->marks_kernel |= marks_all;
  folding->marks_jit |= marks_all;
  folding->event = command->view->query->metric;
  return TRUE;
}

static gboolean
fold_perf(GPtrArray *profiles, const EmberPerfCollapseOptions *folding, GError **error)
{
  const EmberProfile *profile = profiles->pdata[0];
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(NULL, NULL, error);
  for (guint i = 1; i < profile->n_metrics && !folding->event; i++) {
    if (g_str_has_prefix(profile->metrics[i].name, EMBER_PERF_SAMPLES_PREFIX)) {
      ember_say(_("note: %s"), _("Only the first event is folded; --event-filter picks another."));
      break;
    }
  }
  return ember_perf_collapse((EmberProfile **)profiles->pdata, profiles->len, folding, sink,
                             error) &&
         ember_sink_finish(sink, error);
}

/* An archive's perf profiles are folded one by one, as files are. */
static void
collect(const char *path, EmberProfile *profile, gpointer profiles)
{
  g_ptr_array_add(profiles, g_object_ref(profile));
}

static EmberProfile *
merge(EmberCommand *command, GPtrArray *profiles, GError **error)
{
  if (profiles->len == 1)
    return g_object_ref(profiles->pdata[0]);
  g_auto(GStrv) names = ember_load_dup_short_names((GFile **)command->files->pdata, profiles->len);
  return ember_profile_merge((EmberProfile **)profiles->pdata, (const char *const *)names,
                             profiles->len, NULL, error);
}

static gboolean
fold_other(EmberCommand *command, GPtrArray *profiles, const EmberPerfCollapseOptions *folding,
           GError **error)
{
  g_autoptr(EmberProfile) profile = merge(command, profiles, error);
  if (!profile)
    return FALSE;
  if (folding->with_pid || folding->with_tid)
    command->view->query->grouping = folding->with_tid ? EMBER_GROUP_THREAD : EMBER_GROUP_PROCESS;
  g_autoptr(EmberCallTree) tree = ember_command_query(command, profile, NULL, error);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->format = EMBER_EXPORT_FOLDED;
  ember_say_notes(profile);
  return tree && ember_export_to_file(tree, options, NULL, NULL, NULL, error);
}

gboolean
ember_run_collapse(EmberCommand *command, GError **error)
{
  EmberPerfCollapseOptions folding = {0};
  if (!parse(command, &folding, error))
    return FALSE;

  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_object_unref);
  command->loading.load.offer = collect;
  command->loading.load.offer_data = parts;
  for (guint i = 0; i < command->files->len; i++) {
    guint n_before = parts->len;
    EmberProfile *profile = ember_command_load(command, i, 1, error);
    if (!profile)
      return FALSE;
    g_ptr_array_add(profiles, profile);
    if (command->files->len == 1 && ember_command_finds_saved_query(command, profile))
      ember_say_saved(_("This is the whole profile. “export --to folded” applies the saved view."),
                      NULL);
    if (parts->len == n_before)
      collect(NULL, profile, parts);
  }
  guint n_perf = 0;
  for (guint i = 0; i < parts->len; i++)
    n_perf += ((EmberProfile *)parts->pdata[i])->has_perf_events;
  if (n_perf == parts->len)
    return fold_perf(parts, &folding, error);
  if (n_perf == 0)
    return fold_other(command, profiles, &folding, error);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                      _("perf’s stacks are folded with their periods as weights, which cannot be "
                        "added to the counts of another format. Collapse each file by itself."));
  return FALSE;
}
