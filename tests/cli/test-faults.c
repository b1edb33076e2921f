/* Outputs that are special, or that fail. */
#include "tests/cli/ember-test-shell.h"

#include <unistd.h>

#define INPUTS "a.folded b.folded p.perf"

/* A coverage build's counters would be cut short as well, so they are sent elsewhere. */
#define WITH_FULL_DISK "ulimit -f 1; GCOV_PREFIX=/dev/null "

static void
test_failure_keeps_file(void)
{
  ember_test_write("x.svg", "old");
  ember_test_run(1, "emberscope export --zoom nope a.folded -o x.svg");
  ember_test_run(1, "emberscope export --zoom nope a.folded -o y.svg");
  /* A limit on the size of files fails a write half way, as a full disk does. */
  ember_test_run_saying(1, WITH_FULL_DISK "emberscope export a.folded -o x.svg", "x.svg");
  ember_test_run_saying(1, WITH_FULL_DISK "emberscope export a.folded --to png -o x.svg", "x.svg");
  ember_test_run_saying(1, WITH_FULL_DISK "emberscope export a.folded --to pdf -o x.svg", "x.svg");
  ember_test_expect("cat x.svg; ls -A | xargs", "old" INPUTS " x.svg\n");
}

static void
test_replacement(void)
{
  ember_test_expect("echo old > x.svg; chmod 640 x.svg; ln -s x.svg y.svg; exec 3< x.svg;"
                    "emberscope export a.folded -o y.svg && test -L y.svg && "
                    "cat <&3 && head -c 5 x.svg && stat -c %a x.svg && ls -A | xargs",
                    "old\n<?xml640\n" INPUTS " x.svg y.svg\n");
}

static void
test_own_input(void)
{
  ember_test_run_saying(1, "emberscope export a.folded -o ./a.folded", "is the input");
  ember_test_run_saying(1, "ln a.folded h.svg; emberscope export b.folded a.folded -o h.svg",
                        "is the input");
  ember_test_run_saying(1, "ln -s a.folded s.svg; emberscope export -o s.svg < a.folded",
                        "is the input");
  ember_test_run_saying(1, "emberscope export a.folded >> a.folded", "is the input");
  ember_test_expect("wc -l < a.folded", "4\n");
}

static void
test_devices_and_pipes(void)
{
  ember_test_expect("mkfifo pipe; emberscope export b.folded --to folded -o pipe & head -1 pipe; "
                    "wait; test -p pipe",
                    "main;draw 100\n");
  ember_test_expect(
      "echo first > log; emberscope export b.folded --to folded -o /dev/stdout >> log; head -2 log",
      "first\nmain;draw 100\n");
  ember_test_run_saying(1, "emberscope export a.folded > /dev/full", "No space left");
  ember_test_run_saying(1, "emberscope report a.folded > /dev/full", "standard output");
}

static void
test_closed_pipe(void)
{
  ember_test_expect(
      "seq -f 'main;f%g 1' 5000 > wide;"
      "{ emberscope export wide 2> said; echo $? > status; } | head -c 5; cat said status",
      "<?xml1\n");
}

static void
test_folders(void)
{
  ember_test_run_saying(1, "emberscope export a.folded -o none/x.svg", "No such file");
  ember_test_run_saying(1, "mkdir d.svg; emberscope export a.folded -o d.svg", "Is a directory");
  if (geteuid() == 0) {
    g_test_message("No folder is read-only to root.");
    return;
  }
  ember_test_run_saying(
      1, "mkdir r; echo old > r/x.svg; chmod a-w r; emberscope export a.folded -o r/x.svg",
      "Permission denied");
  ember_test_expect("cat r/x.svg", "old\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/faults/failure-keeps-file", test_failure_keeps_file);
  ember_test_add_shell("/faults/replacement", test_replacement);
  ember_test_add_shell("/faults/own-input", test_own_input);
  ember_test_add_shell("/faults/devices-and-pipes", test_devices_and_pipes);
  ember_test_add_shell("/faults/closed-pipe", test_closed_pipe);
  ember_test_add_shell("/faults/folders", test_folders);
  return g_test_run();
}
