/* The man page and the shells' completions, held against the program's own help. */
#include "tests/cli/ember-test-shell.h"

#define MAN_PAGE "\"$G_TEST_SRCDIR/../data/emberscope.1\""
#define WITHOUT_HELP " | grep -v -e ^--help -e ^--version | sort -u"

static const char *const shells[] = {"bash", "zsh"};

/* The first is "", which stands for the window. */
static GStrv
list_commands(void)
{
  g_autofree char *names = g_strdup(ember_test_run(
      0, "echo; emberscope --help | awk '/^Commands:/, /^$/' | awk '/^  /{print $1}'"));
  GStrv commands = g_strsplit(g_strchomp(names), "\n", -1);
  g_assert_cmpuint(g_strv_length(commands), >=, 6);
  return commands;
}

static char *
list_options(const char *command)
{
  g_autofree char *line = g_strdup_printf(
      "emberscope %s --help-all | grep -oP '^  (-., )?\\K--[a-z-]+'" WITHOUT_HELP, command);
  char *options = g_strdup(ember_test_run(0, line));
  ember_test_assert_holds(options, "--format\n");
  return options;
}

/* A command's options are those under its own heading, and under each heading that lists it. */
static void
test_man_page(void)
{
  g_auto(GStrv) commands = list_commands();
  ember_test_expect("groff -man -ww -z " MAN_PAGE " 2>&1", "");
  for (char **command = commands; *command; command++) {
    g_autofree char *expected = list_options(*command);
    g_autofree char *line = g_strdup_printf(
        "awk -v name='%s' '"
        "/^\\.S[SH]/ { applies = /every command/ || ($2 == \"emberscope\" && $3 == name) ||"
        "                        $0 ~ \":.* \" (name == \"\" ? \"window\" : name) }"
        "applies && previous == \".TP\" { print } { previous = $0 }' " MAN_PAGE
        " | sed 's/\\\\-/-/g' | grep -oE -e '--[a-z-]+'" WITHOUT_HELP,
        *command);
    ember_test_expect(line, expected);
  }
}

static const char *
complete(const char *shell, const char *words, const char *filter)
{
  g_autofree char *line =
      g_strdup_printf("\"$G_TEST_SRCDIR/desktop/complete.%s\" %s %s", shell, words, filter);
  g_test_message("%s", line);
  return ember_test_run(0, line);
}

static void
test_completes_options(void)
{
  g_auto(GStrv) commands = list_commands();
  for (char **command = commands; *command; command++) {
    g_autofree char *expected = list_options(*command);
    g_autofree char *words = g_strconcat(*command, " --", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(shells); i++)
      g_assert_cmpstr(complete(shells[i], words, WITHOUT_HELP), ==, expected);
  }
}

static void
test_completes_commands_and_files(void)
{
  g_auto(GStrv) commands = list_commands();
  for (gsize i = 0; i < G_N_ELEMENTS(shells); i++) {
    const char *offers = complete(shells[i], "''", "");
    for (char **command = commands + 1; *command; command++)
      ember_test_assert_holds(offers, *command);
    ember_test_assert_holds(offers, "a.folded\n");
  }
}

static void
test_completes_values(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(shells); i++) {
    g_assert_cmpstr(complete(shells[i], "export --to p", "| sort -u"), ==, "pdf\npng\npprof\n");
    g_assert_cmpstr(complete(shells[i], "report --by=m", "| sort -u"), ==, "module\n");
    ember_test_assert_holds(complete(shells[i], "--format=", ""), "perf-script\n");
    g_assert_cmpstr(complete(shells[i], "export --title ''", "| tr -d '\\n'"), ==, "");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/help/man-page", test_man_page);
  ember_test_add_shell("/help/completion/options", test_completes_options);
  ember_test_add_shell("/help/completion/commands-and-files", test_completes_commands_and_files);
  ember_test_add_shell("/help/completion/values", test_completes_values);
  return g_test_run();
}
