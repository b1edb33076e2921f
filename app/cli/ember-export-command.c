/* `emberscope export`. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-export-arguments.h"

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
        "  emberscope export profile.cpuprofile -o profile.pb.gz"),
      NULL, NULL);
  ember_command_add_export_options(command);
  if (!ember_command_parse(command, error) || !ember_command_settle_export(command, 0, error))
    return FALSE;

  g_autoptr(EmberProfile) profile = ember_command_load(command, 0, command->files->len, error);
  if (!profile)
    return FALSE;
  ember_say_notes(profile);
  if (profile->baseline_metric != EMBER_NONE)
    follow_flamegraph(command);
  g_autoptr(EmberCallTree) tree = ember_command_query(command, profile, NULL, error);
  return tree && ember_command_export(command, tree, error);
}
