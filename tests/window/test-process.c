/* The program as a process of its own: how it starts and ends, and what a screen reader finds. */
#include "tests/cli/ember-test-shell.h"

/* The shell's commands have no display unless they are given it. */
#define WITH_DISPLAY "export DISPLAY=\"$TEST_DISPLAY\"; "
#define QUIT(title)                                                                                \
  "xdotool search --sync --onlyvisible --name '^" title "' windowfocus --sync && "                 \
  "xdotool key ctrl+q"

static void
test_no_display(void)
{
  ember_test_run_saying(1, "emberscope a.folded", "emberscope export FILE");
  ember_test_run_saying(1, "emberscope", "no display");
  ember_test_run_saying(2, "emberscope --no-such-option", "--help");
}

/* The pipe stays open, so only quitting can end the load. */
static void
test_quit_while_loading(void)
{
  ember_test_run(0,
                 WITH_DISPLAY "mkfifo slow && exec 3<>slow && echo 'main 1' >&3 && "
                              "{ emberscope - <slow & } && " QUIT("Standard Input") " && wait $!");
}

/* On a bus of its own, whose services would otherwise print into the results. */
static void
test_accessibility(void)
{
  ember_test_run(0, WITH_DISPLAY "G_DEBUG= dbus-run-session "
                                 "\"$G_TEST_SRCDIR/window/check-accessibility\" p.perf");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_assert_nonnull(g_getenv("DISPLAY"));
  g_setenv("TEST_DISPLAY", g_getenv("DISPLAY"), TRUE);
  ember_test_add_shell("/process/no-display", test_no_display);
  ember_test_add_shell("/process/quit-while-loading", test_quit_while_loading);
  ember_test_add_shell("/process/accessibility", test_accessibility);
  return g_test_run();
}
