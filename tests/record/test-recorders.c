/* The real recorders, where they are installed, on programs with a planted hot function. */
#include "tests/record/ember-test-record.h"

#define WHEN_WORKING UNTIL("grep -qs working log")
#define BACKGROUND " >log 2>&1 & program=$!; trap 'kill $program' EXIT; " WHEN_WORKING

static gboolean
can(const char *trial)
{
  g_autofree char *command =
      g_strdup_printf("if { %s; } >/dev/null 2>&1; then echo yes; fi", trial);

  if (*ember_test_run(0, command))
    return TRUE;
  g_test_skip_printf("This fails here: %s", trial);
  return FALSE;
}

static void
expect_hottest(const char *name)
{
  g_autofree char *expected = g_strdup_printf("['%s']", name);

  ember_test_expect_json("emberscope report --json out.ember", "$.functions[0].name", expected);
}

static void
expect_stack(const char *pattern)
{
  g_autofree char *command =
      g_strdup_printf("emberscope export --to folded out.ember | grep -qE '%s'", pattern);

  ember_test_run(0, command);
}

static void
test_perf(void)
{
  if (!can("perf record -e cpu-clock -N -o trial true"))
    return;
  ember_test_record(3,
                    "cc -O2 -fomit-frame-pointer -o 'h o,t' $PROGRAMS/hot.c && "
                    "emberscope record -o out.ember './h o,t' 0.5 3",
                    "with perf");
  ember_test_record(
      0, "'./h o,t' 60" BACKGROUND "emberscope record -o running.ember --duration 1 --pid $!", "");
  /* The names do not depend on the binary any more. */
  ember_test_run(0, "rm -r 'h o,t' .debug");
  for (int i = 0; i < 2; i++) {
    expect_hottest("planted_hot");
    expect_stack(";main;middle;planted_hot ");
    ember_test_run(0, "cp running.ember out.ember");
  }
}

static void
test_java_command(void)
{
  if (!can("javac -d . $G_TEST_SRCDIR/record/programs/Hot.java"))
    return;
  ember_test_record(0,
                    "printf '#!/bin/sh\\njava Hot 60\\n' >start; chmod +x start; "
                    "emberscope record -o out.ember ./start >log & " WHEN_WORKING
                    "sleep 3; kill $!; wait $!",
                    "with Java Flight Recorder");
  expect_hottest("Hot.plantedHot()");
  expect_stack("Hot.main[^;]*(;Hot.descend[^;]*){101};Hot.plantedHot");
  ember_test_run(0, "emberscope report --metric jdk.ObjectAllocationSample out.ember");

  ember_test_record(
      0,
      "rm log; emberscope record -o out.ember sh -c 'echo $$ >java.pid; exec java Hot 60' "
      ">log & " WHEN_WORKING "sleep 5; kill -KILL $(cat java.pid); wait $!; [ $? = 137 ]",
      "its last second or so is missing");
  expect_hottest("Hot.plantedHot()");
}

static void
test_java_process(void)
{
  if (!can("javac -d . $G_TEST_SRCDIR/record/programs/Hot.java"))
    return;
  ember_test_record(
      0, "java Hot 200" BACKGROUND "emberscope record -o out.ember --duration 2 --pid $!",
      "with Java Flight Recorder");
  expect_hottest("Hot.plantedHot()");
  expect_stack("Hot.main[^;]*(;Hot.descend[^;]*){101};Hot.plantedHot");

  /* It has a recording already, which stays, and so does its depth of 64 frames. */
  const char *answers = ember_test_record(0,
                                          "rm log; java Hot 200" BACKGROUND
                                          "jcmd $! JFR.start name=theirs >/dev/null; "
                                          "emberscope record -o out.ember --duration 2 --pid $! && "
                                          "jcmd $! JFR.check && jcmd $! JFR.configure",
                                          "");
  ember_test_assert_holds(answers, "name=theirs");
  ember_test_assert_holds(answers, "depth: 64");
  g_assert_null(strstr(answers, "name=emberscope"));
  expect_hottest("Hot.plantedHot()");
}

static void
test_python(void)
{
  if (!can("py-spy record -o trial -- \"$(python3 -c 'import sys; print(sys.executable)')\" "
           "$G_TEST_SRCDIR/record/programs/hot.py 1; ls trial"))
    return;
  ember_test_record(4, "emberscope record -o out.ember python3 $PROGRAMS/hot.py 2 4",
                    "with py-spy");
  expect_hottest("planted_hot");
  if (!can("! grep -qs '[1-9]' /proc/sys/kernel/yama/ptrace_scope"))
    return;
  ember_test_record(0,
                    "python3 $PROGRAMS/hot.py 60" BACKGROUND
                    "emberscope record -o out.ember --duration 1 --pid $!",
                    "with py-spy");
  expect_hottest("planted_hot");
}

static void
expect_both_threads(void)
{
  ember_test_assert_holds(ember_test_run(0, "emberscope report --where 'file=~node' out.ember"),
                          "plantedHot");
  ember_test_assert_holds(ember_test_run(0, "emberscope report --where 'file=~worker' out.ember"),
                          "workerHot");
  ember_test_run(1, "grep -e missing -e debugger errors");
  ember_test_run(0, "rm out.ember");
}

static void
test_node_workers(void)
{
  static const char *const endings[] = {"worker", "terminate", "exit"};

  if (!can("node --version"))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *command = g_strdup_printf(
        "emberscope record -o out.ember node $PROGRAMS/hot.js 0.5 %s 2>errors", endings[i]);

    g_assert_cmpstr(ember_test_record(0, command, ""), ==, "working\n");
    expect_both_threads();
  }
}

static void
test_node_stopping(void)
{
  if (!can("node --version && script --version"))
    return;
  /* Ctrl+C is typed into a terminal, while both threads are in their loops. */
  ember_test_record(
      0,
      "{ " WHEN_WORKING "sleep 0.5; printf '\\003'; } | SHELL=/bin/sh script -qec "
      "'exec emberscope record -o out.ember node $PROGRAMS/hot.js 60 worker 2>errors' "
      "/dev/null >log",
      "");
  expect_both_threads();

  /* A program that waits has its own say on Ctrl+C. */
  ember_test_write("server.js",
                   "process.on('SIGINT', () => { console.log('bye'); process.exit(); });"
                   "setInterval(() => {}, 1000); console.log('working');");
  ember_test_record(0,
                    "rm log; { " WHEN_WORKING "printf '\\003'; } | SHELL=/bin/sh script -qec "
                    "'exec emberscope record -o out.ember node server.js' /dev/null >log; "
                    "grep -c bye log | grep -qx 1 && [ -s out.ember ]",
                    "");
}

static void
test_npm(void)
{
  if (!can("npm --version"))
    return;
  ember_test_write("package.json", "{\"scripts\": {\"start\": \"node $PROGRAMS/hot.js 60\"}}");
  ember_test_record(
      0,
      "emberscope record -o out.ember npm --offline --no-update-notifier start >log & " WHEN_WORKING
      "sleep 1; kill $!; wait $!",
      "with Node’s profiler");
  expect_hottest("plantedHot");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/recorders/perf", test_perf);
  ember_test_add_shell("/recorders/java/command", test_java_command);
  ember_test_add_shell("/recorders/java/process", test_java_process);
  ember_test_add_shell("/recorders/python", test_python);
  ember_test_add_shell("/recorders/node/workers", test_node_workers);
  ember_test_add_shell("/recorders/node/stopping", test_node_stopping);
  ember_test_add_shell("/recorders/node/npm", test_npm);
  return g_test_run();
}
