/* What a command or a process is taken for, and how a typed line is split. */
#include "app/record/ember-recorder.h"
#include "tests/record/ember-test-record.h"

#include <glib/gstdio.h>
#include <signal.h>

static void
write_program(const char *name, const char *text)
{
  ember_test_write(name, text);
  g_assert_cmpint(g_chmod(name, 0755), ==, 0);
}

static void
expect_recorder(const char *line, const char *id)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSubject) subject = ember_subject_new_for_line(line, NULL, &error);

  g_test_message("%s", line);
  g_assert_no_error(error);
  g_assert_cmpstr(ember_recorder_choose(subject)->id, ==, id);
}

static void
test_names(void)
{
  static const char *const cases[][2] = {
      {"java", "jfr"},           {"mvnw", "jfr"},
      {"gradle", "jfr"},         {"python3.13t", "py-spy"},
      {"poetry", "py-spy"},      {"nodejs", "node"},
      {"npm", "node"},           {"javascript", "perf"},
      {"mypython", "perf"},      {"python3-config", "perf"},
      {"node_exporter", "perf"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *line = g_strconcat("./", cases[i][0], " run", NULL);

    write_program(cases[i][0], "\177ELF");
    expect_recorder(line, cases[i][1]);
  }
  ember_test_run(0, "ln -s java link");
  expect_recorder("./link", "jfr");
  expect_recorder("env -u X A=./java nice -n 5 timeout 9 ./npm start", "node");
  expect_recorder("env A=1 ./mypython java", "perf");
  expect_recorder("bash -ec 'ulimit -n 99; exec java App'", "jfr");
  expect_recorder("sh -c 'cd src && python3 app.py'", "py-spy");
}

static void
test_scripts(void)
{
  static const char *const cases[][2] = {
      {"#!/opt/venv/bin/python3.11 -u\n", "py-spy"},
      {"#! /usr/bin/env -S node --no-warnings\r\n", "node"},
      {"#!/bin/sh\nexec \"$JAVACMD\" \"$@\"\n# The end\n", "jfr"},
      {"#!/bin/sh\ncd /srv\nTZ=UTC $JAVA_HOME/bin/java -jar app.jar\n", "jfr"},
      {"#!/usr/bin/env bash\nexec \"/opt/pyenv/libexec/pyenv\" exec \"$program\" \"$@\"\n",
       "py-spy"},
      {"#!/bin/sh\n'''exec' \"/a/bin/python\" \"$0\" \"$@\"\n' '''\nimport sys\n", "py-spy"},
      {"#!/bin/sh\npython3 generate.py\n./simulate --like java\n", "perf"},
      {"#!/bin/sh\n# exec java\nmake\n", "perf"},
      {"#!./script\n", "perf"},
      {"#!\n", "perf"},
      {"", "perf"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%s", cases[i][0]);
    write_program("script", cases[i][0]);
    expect_recorder("./script", cases[i][1]);
  }
}

static void
expect_words(const char *line, const char *words)
{
  g_autoptr(EmberSubject) subject = ember_subject_new_for_line(line, "/", NULL);
  g_autofree char *joined = g_strjoinv("/", subject->command + 1);

  g_assert_cmpstr(joined, ==, words);
}

static void
expect_refusal(const char *line, const char *folder, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_subject_new_for_line(line, folder, &error));
  ember_test_assert_holds(error->message, words);
}

static void
test_lines(void)
{
  g_autofree char *at_home = g_strconcat(g_get_home_dir(), "/x/a~/~", NULL);

  expect_words("true 'a | b' \"c > d\" e\\;f '$g' *", "a | b/c > d/e;f/$g/*");
  expect_words("true \"it's\" '\"' \"\\$\"", "it's/\"/$");
  expect_words("true ~/x a~ '~'", at_home);
  expect_refusal("true | less", NULL, "“|” needs a shell");
  expect_refusal("true>out", NULL, "“>” needs a shell");
  expect_refusal("true \"$HOME\"", NULL, "“$” needs a shell");
  expect_refusal("true && true", NULL, "“&” needs a shell");
  expect_refusal("true 'open", NULL, "quot");
  expect_refusal("A=1 true", NULL, "put “env” before it");
  expect_refusal("a.folded", NULL, "write “./a.folded”");
  expect_refusal("./a.folded", NULL, "is not executable");
  expect_refusal("true", "/no/such", "There is no folder “/no/such”");
}

static void
test_processes(void)
{
  ember_test_run(0, "cp /bin/sleep 'a) b'; cp /bin/sleep node");
  g_autoptr(GSubprocess) odd = g_subprocess_new(0, NULL, "./a) b", "300", NULL);
  g_autoptr(GSubprocess) node = g_subprocess_new(0, NULL, "./node", "300", NULL);
  g_autoptr(EmberSubject) first = ember_subject_new_for_process(
      (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(odd), NULL, 10), NULL);
  g_autoptr(EmberSubject) second = ember_subject_new_for_process(
      (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(node), NULL, 10), NULL);
  g_autoptr(GArray) below = ember_processes_list_below(getpid());

  g_assert_cmpstr(first->name, ==, "a) b");
  g_assert_cmpuint(below->len, ==, 2);
  g_assert_cmpint(second->runtime, ==, EMBER_RUNTIME_NODE);
  g_assert_cmpstr(ember_recorder_choose(second)->id, ==, "perf");

  /* An earlier owner of the pid is gone, and what is meant for it must not reach this one. */
  EmberProcess earlier = first->process;
  earlier.start_time--;
  g_assert_false(ember_process_is_alive(&earlier));
  ember_process_signal(&earlier, SIGKILL);
  ember_process_signal(&first->process, SIGTERM);
  g_assert_true(g_subprocess_wait(odd, NULL, NULL));
  g_assert_cmpint(g_subprocess_get_term_sig(odd), ==, SIGTERM);
  g_assert_false(ember_subject_check(first, NULL));
  g_subprocess_force_exit(node);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/subject/names", test_names);
  ember_test_add_shell("/subject/scripts", test_scripts);
  ember_test_add_shell("/subject/lines", test_lines);
  ember_test_add_shell("/subject/processes", test_processes);
  return g_test_run();
}
