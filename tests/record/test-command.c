/* `emberscope record`, with stand-ins for the recorders. */
#include "tests/record/ember-test-record.h"

#define RECORDINGS "data/emberscope/recordings"
#define SLEEPER "sh -c 'echo $$ >program.pid; exec sleep 300'"
#define WHEN_RUNNING UNTIL("[ -s program.pid ]")

static void
expect_recording(const char *name)
{
  g_autofree char *command = g_strconcat("emberscope report --json ", name, NULL);

  ember_test_expect_json(command, "$.total", "[100]");
}

static void
test_program(void)
{
  g_assert_cmpstr(ember_test_record(7,
                                    "echo in | emberscope record -o out.ember sh -c "
                                    "'cat; printf \"[%s]\" \"$@\"; echo aside >&2; exit 7' "
                                    "sh -o 'a b' '$x;*' --",
                                    "with perf. Ctrl+C stops.\naside\n"),
                  ==, "in\n[-o][a b][$x;*][--]");
  expect_recording("out.ember");
  ember_test_expect("cat perf.mode; grep -c '^dwarf' perf.arguments", "700\n1\n");
  ember_test_record(128 + 9, "emberscope record -- sh -c 'kill -9 $$'", "ended by signal 9");

  /* It starts as it would have without us. */
  ember_test_record(
      0,
      "look='grep -E ^Sig[BI] /proc/self/status'; $look >alone; ls /proc/self/fd >>alone;"
      "(emberscope record -- $look; emberscope record ls /proc/self/fd) | cmp - alone",
      "");
  /* Except for our tokens, which would end up in the recording. */
  g_assert_cmpstr(
      ember_test_record(0,
                        "EMBERSCOPE_TOKEN=tok EMBERSCOPE_TOKEN_X=tok OTHER=kept emberscope record "
                        "sh -c 'echo $EMBERSCOPE_TOKEN $EMBERSCOPE_TOKEN_X $OTHER'",
                        ""),
      ==, "kept\n");
  /* What it leaves running is left alone. */
  ember_test_record(0,
                    "emberscope record sh -c 'sleep 300 >/dev/null 2>&1 & echo $! >left.pid' && "
                    "! { " HAS_ENDED("left.pid") "; } && kill $(cat left.pid)",
                    "");
}

static void
test_outputs(void)
{
  ember_test_record(0, "emberscope record true && emberscope record true", "The recording is in");
  ember_test_expect("ls true-*.ember | wc -l", "2\n");
  ember_test_record(0, "emberscope record -o graph.svg true && grep -q '<svg' graph.svg", "");
  ember_test_record(0, "emberscope record -o graph.svg true", "has replaced “graph.svg”");
  ember_test_record(0, "emberscope record -o '-a b,%p.data' true && grep -q f100 ./-a*", "");
  ember_test_record(0,
                    "mkdir 'a b,%p' && TMPDIR=\"$PWD/a b,%p\" emberscope record true && "
                    "! grep , perf.arguments | grep -q /",
                    "");

  /* These are refused before the program has run. */
  ember_test_record(1, "emberscope record -o no/out.ember touch ran", "Could not write");
  ember_test_record(2, "emberscope record -o out.jfr touch ran", "named like a file of Java");
  ember_test_record(2, "emberscope record -o - touch ran", "Standard output is the program’s");
  ember_test_record(2, "emberscope record --pid 1 touch ran", "either a command");
  ember_test_record(2, "emberscope record --duration 0 touch ran", "--duration");
  ember_test_record(2, "emberscope record --recorder x touch ran", "perf, jfr, py-spy, node");
  ember_test_record(2, "emberscope record", "either a command");
  ember_test_run(0, "printf '#!/bin/sh\\ntouch ran\\n' >app && chmod +x app && ln -s app link");
  ember_test_record(1, "emberscope record -o app ./app", "Will not overwrite");
  ember_test_record(1, "PATH=$PWD:$PATH emberscope record -o link app", "Will not overwrite");
  ember_test_record(1, "emberscope record -o app sh app", "Will not overwrite");
  g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
}

static void
test_failures(void)
{
  ember_test_write("out.ember", "old");
  ember_test_write("none", "");
  ember_test_record(1, "PERF_SAYS='No such event' emberscope record -o out.ember touch ran",
                    "perf failed, and said:\n  No such event");
  g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
  ember_test_record(1, "PERF_SAYS='No permission' emberscope record -o out.ember true",
                    "kernel.perf_event_paranoid is ");
  ember_test_record(1, "PERF_WRITES=none emberscope record -o out.ember true", "took no samples");
  ember_test_record(
      3, "PERF_WRITES=a.folded emberscope record -o out.ember sh -c 'echo Bad flag >&2; exit 3'",
      "Bad flag\nemberscope: The program failed with exit status 3. It did too little");
  ember_test_record(1, "emberscope record -o out.ember no-such-program", "There is no program");
  ember_test_record(1,
                    "echo 'touch ran' >bare; chmod +x bare; emberscope record -o out.ember ./bare",
                    "has no #! line");
  g_assert_false(g_file_test("ran", G_FILE_TEST_EXISTS));
  g_assert_false(g_file_test(RECORDINGS, G_FILE_TEST_EXISTS));

  /* Nothing that was recorded is lost. */
  ember_test_record(3, "emberscope record -o out.ember sh -c 'exit 3'",
                    "“out.ember” was left as it was");
  ember_test_expect("cat out.ember", "old");
  expect_recording(RECORDINGS "/sh-*.ember");
  ember_test_record(1, "mkdir gone; emberscope record -o gone/out.svg rmdir gone", "is kept in:");
  ember_test_run(0, "grep -q f100 " RECORDINGS "/rmdir-*.data");
}

static void
test_stopping(void)
{
  ember_test_record(0, "emberscope record -o timed.ember --duration 0.05 sleep 300", "");
  expect_recording("timed.ember");

  ember_test_record(0,
                    "emberscope record -o stopped.ember sh -c \"setsid sh -c 'echo \\$\\$ "
                    ">program.pid; exec sleep 300' & wait\" & " WHEN_RUNNING
                    "kill -INT $!; wait $! && " HAS_ENDED("program.pid"),
                    "");
  expect_recording("stopped.ember");
}

static void
test_killed(void)
{
  /* The whole job is killed, as by `timeout -s KILL`. The shell's output ends when the keeper has.
   */
  ember_test_record(
      0, "setsid emberscope record -o kept.ember " SLEEPER " & " WHEN_RUNNING "kill -KILL -$!",
      "The recording is in");
  ember_test_run(0, HAS_ENDED("perf.pid") " && " HAS_ENDED("program.pid"));
  expect_recording("kept.ember");
}

static void
test_running_process(void)
{
  ember_test_record(0,
                    SLEEPER " >/dev/null 2>&1 & " WHEN_RUNNING
                            "emberscope record -o timed.ember --duration 0.05 --pid $! && "
                            "grep -qx $! perf.arguments && ! { " HAS_ENDED("program.pid") "; }",
                    "");
  expect_recording("timed.ember");
  /* jcmd would end it with SIGQUIT. */
  ember_test_record(1, "emberscope record --recorder jfr --pid $(cat program.pid)", "is not a JVM");
  g_assert_false(g_file_test("jcmd.ran", G_FILE_TEST_EXISTS));
  ember_test_record(1, "emberscope record --recorder node --pid $(cat program.pid)",
                    "debugging port");
  ember_test_record(1,
                    "PY_SPY_SAYS='Permission Denied' emberscope record --recorder py-spy "
                    "--pid $(cat program.pid)",
                    "py-spy may not read the process");

  ember_test_record(
      0,
      "rm perf.pid; emberscope record -o ended.ember --pid $(cat program.pid) & " UNTIL(
          "[ -s perf.pid ]") "kill $(cat program.pid); wait $!",
      "");
  expect_recording("ended.ember");
  ember_test_record(1, "emberscope record --pid $(cat program.pid)", "No process has the id");
}

static void
test_python(void)
{
  ember_test_record(
      5,
      "cp /bin/sh python3; emberscope record ./python3 -c '" UNTIL("[ -e py-spy.ready ]") "exit 5'",
      "exit status 5");
  g_assert_true(g_file_test("py-spy.is-ancestor", G_FILE_TEST_EXISTS));

  ember_test_record(
      0, "emberscope record -o out.folded --duration 0.05 ./python3 -c 'sleep 300; :'", "");
  ember_test_expect("sort out.folded", "MainThread;python3;work 1\nThread;python3;work 1\n"
                                       "a \"pool\";python3;work 1\n");

  ember_test_record(
      1, "mkdir bin; ln -s \"$(command -v perf)\" bin; PATH=$PWD/bin $EMBERSCOPE record ./python3",
      "pipx install py-spy\n  conda install -c conda-forge py-spy\n  Or add “--recorder perf”");
  ember_test_record(1, "PATH=/none $EMBERSCOPE record /bin/true", "sudo apt install linux-perf");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_use_stand_ins();
  ember_test_add_shell("/record/program", test_program);
  ember_test_add_shell("/record/outputs", test_outputs);
  ember_test_add_shell("/record/failures", test_failures);
  ember_test_add_shell("/record/stopping", test_stopping);
  ember_test_add_shell("/record/killed", test_killed);
  ember_test_add_shell("/record/running-process", test_running_process);
  ember_test_add_shell("/record/python", test_python);
  return g_test_run();
}
