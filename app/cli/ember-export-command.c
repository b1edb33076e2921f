/* `emberscope export`. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-export-arguments.h"
#include "app/cli/ember-saved-arguments.h"

#include <glib/gi18n.h>

/* flamegraph.pl colours stacks with two counts by the plain change in self. */
static void
follow_flamegraph(EmberCommand *command)
{
  if (command->view->query->scaling == EMBER_SCALING_AUTOMATIC)
    command->view->query->scaling = EMBER_SCALING_ABSOLUTE;
  command->view->style.colors_noise = TRUE;
  if (!ember_arguments_has(&command->arguments, "color-by"))
    command->view->style.diff_by_self = TRUE;
}

/* The profile, or the comparison that it was saved as. */
static EmberProfile *
take_saved(EmberCommand *command, EmberProfile *profile, GError **error)
{
  const EmberExportOptions *options = command->export;
  gboolean has_one_side =
      options->format == EMBER_EXPORT_PPROF || options->format == EMBER_EXPORT_SPEEDSCOPE;
  guint left_out = has_one_side || command->loading.is_whole ? EMBER_STATE_BASELINE : 0;
  g_autofree char *remark = ember_command_take_saved_export(
      command, profile, EMBER_FIELD_ALL & ~left_out & ~(has_one_side ? EMBER_STATE_COMPARISON : 0));
  EmberProfile *baseline =
      command->loading.is_whole ? NULL : ember_command_get_saved_baseline(command, profile);

  ember_say_saved(remark, NULL);
  if (baseline || (has_one_side && ember_command_finds_saved_parts(command, profile)))
    ember_say_saved(has_one_side ? _("This format has no place for the saved baseline.")
                                 : _("The saved baseline applies (--whole leaves it out)."),
                    NULL);
  return baseline && !has_one_side ? ember_command_compare(command, baseline, profile, NULL, error)
                                   : g_object_ref(profile);
}

gboolean
ember_run_export(EmberCommand *command, GError **error)
{
  ember_command_describe(
      command, _("[FILE…]"),
      _("Write a flame graph as SVG, PNG or PDF, or convert a profile to another format.\n"
        "Several files are merged; with none, standard input is read. Without -o, an SVG\n"
        "goes to standard output. Every option of flamegraph.pl is taken."),
      _("Examples:\n"
        "  perf script | emberscope export > graph.svg\n"
        "  emberscope export app.jfr --thread worker --search 'HashMap' -o graph.png --scale 2\n"
        "  emberscope export profile.cpuprofile -o profile.pb.gz\n"
        "  emberscope export app.jfr --range 12:14 -o stall.ember"),
      NULL, NULL);
  ember_command_add_export_options(command);
  if (!ember_command_parse(command, error) || !ember_command_settle_export(command, 0, error))
    return FALSE;

  g_autoptr(EmberProfile) profile = ember_command_load(command, 0, command->files->len, error);
  if (!profile)
    return FALSE;
  ember_say_notes(profile);
  g_autoptr(EmberProfile) shown = take_saved(command, profile, error);
  if (!shown)
    return FALSE;
  if (profile->baseline_metric != EMBER_NONE && !command->export->saves)
    follow_flamegraph(command);
  g_autoptr(EmberCallTree) tree = ember_command_query(command, shown, NULL, error);
  return tree && ember_command_export(command, tree, error);
}
