/* Finds the command and turns its outcome into a message and an exit status. */
#include "app/cli/ember-cli.h"

#include "app/cli/ember-commands.h"
#include "app/remote/ember-url.h"
#include "ember-config.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <stdio.h>

typedef struct {
  const char *name;
  gboolean (*run)(EmberCommand *command, GError **error);
  const char *summary;
} CommandInfo;

static const CommandInfo commands[] = {
    {"report", ember_run_report, N_("Print the heaviest functions, or the call tree")},
    {"export", ember_run_export, N_("Write a flame graph, or convert a profile")},
    {"diff", ember_run_diff, N_("Show what got slower or faster between two profiles")},
    {"collapse", ember_run_collapse, N_("Print folded stacks, as stackcollapse-perf.pl does")},
    {"record", ember_run_record, N_("Record a command or a running process")},
    {"thumbnail", ember_run_thumbnail, N_("Draw a small picture for a file manager")},
};

static const CommandInfo *
find_command(const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(name, commands[i].name))
      return &commands[i];
  return NULL;
}

static gboolean
asks_for_help(const char *argument)
{
  return g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argument);
}

gboolean
ember_cli_handles(int argc, char **argv)
{
  return argc > 1 &&
         (find_command(argv[1]) || asks_for_help(argv[1]) || g_str_equal(argv[1], "--version"));
}

static void
print_help(void)
{
  g_print("%s\n\n%s\n",
          _("Usage:\n"
            "  emberscope [OPTION…] [FILE…]\n"
            "  emberscope COMMAND [OPTION…] [FILE…]"),
          _("Without a command, each profile opens in a tab of the window. The format is\n"
            "recognised by content, and “-” is standard input."));
  g_print("\n%s\n", _("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
    g_print("  %-11s %s\n", commands[i].name, _(commands[i].summary));
  g_print("\n%s\n", _("“emberscope COMMAND --help” lists a command’s options, and\n"
                      "“emberscope --help-all” those of the window.\n\n"
                      "Exit status: 0 done, 1 the input or output failed, 2 wrong usage,\n"
                      "3 --fail-above was exceeded."));
}

static int
run_command(const CommandInfo *info, char **arguments)
{
  g_autoptr(EmberCommand) command = ember_command_new(info->name, arguments);
  g_autoptr(GError) error = NULL;
  if (info->run(command, &error))
    return command->status;

  g_autofree char *message = ember_url_redact_within(error->message);
  /* A reader that has seen enough, such as head, needs no message. */
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    ember_say("%s", message);
  if (error->domain != G_OPTION_ERROR)
    return EMBER_EXIT_FAILED;
  ember_say(_("See “emberscope %s --help”."), info->name);
  return EMBER_EXIT_USAGE;
}

int
ember_cli_run(int argc, char **argv)
{
  /* A closed pipe or a file size limit is then an error like any other, which is cleaned up. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);

  const CommandInfo *info = find_command(argv[1]);
  if (info)
    return run_command(info, argv + 2);
  if (!asks_for_help(argv[1]))
    g_print("emberscope %s\n", EMBER_VERSION);
  else if (argc > 2 && (info = find_command(argv[2])))
    return run_command(info, (char *[]){"--help", NULL});
  else
    print_help();
  return EMBER_EXIT_DONE;
}

int
ember_cli_refuse_window(void)
{
  ember_say("%s", _("This build has no window. “emberscope export FILE -o graph.svg” writes a "
                    "flame graph that opens in a browser."));
  return EMBER_EXIT_FAILED;
}
