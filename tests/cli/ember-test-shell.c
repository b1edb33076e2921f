/* The folder, inputs and subprocesses of the commands' tests. */
#include "tests/cli/ember-test-shell.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

static const char perf_text[] = "java 10/11 [000] 5.000000: 100 cycles:\n"
                                "\tffff01 sys_read+0x1 ([kernel.kallsyms])\n"
                                "\t7f0002 Lorg/Disk;::read->Lorg/Disk;::fill (/tmp/perf-10.map)\n"
                                "\t400003 main+0x3 (/bin/java)\n\n"
                                "pool one 10/12 [001] 6.000000: 200 cycles:\n"
                                "\t7f0004 [unknown] (/lib/libc.so.6)\n"
                                "\t400005 (anonymous namespace)::work(int)+0x5 (/bin/java)\n"
                                "\t400003 main+0x3 (/bin/java)\n\n"
                                "pool one 10/12 [001] 6.500000: 7 faults:\n"
                                "\t400003 main+0x3 (/bin/java)\n\n"
                                "java 10/11 [000] 7.000000: 400 cycles:\n"
                                "\t400003 main+0x3 (/bin/java)\n";

static char *output;

void
ember_test_write(const char *name, const char *content)
{
  g_assert_true(
      g_file_set_contents_full(name, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}

static void
run_in_folder(gconstpointer test)
{
  g_autofree char *folder = g_dir_make_tmp("emberscope-test-XXXXXX", NULL);
  g_autofree char *quoted = g_shell_quote(folder);
  g_autofree char *removal = g_strconcat("chmod -R u+w . && cd / && rm -r ", quoted, NULL);
  g_assert_cmpint(g_chdir(folder), ==, 0);
  ember_test_write("a.folded", "main;parse;lex 20\nmain;parse 10\nmain;draw 60\nmain;idle 10\n");
  ember_test_write("b.folded", "main;parse;lex 80\nmain;parse 20\nmain;draw 100\n");
  ember_test_write("p.perf", perf_text);
  ((GTestFunc)test)();
  ember_test_run(0, removal);
  g_assert_cmpint(g_chdir("/"), ==, 0);
  g_clear_pointer(&output, g_free);
}

void
ember_test_add_shell(const char *path, GTestFunc test)
{
  g_test_add_data_func(path, (gconstpointer)test, run_in_folder);
}

void
ember_test_assert_holds(const char *text, const char *words)
{
  if (!strstr(text, words))
    g_error("“%s” is not in:\n%s", words, text);
}

static GStrv
get_environment(void)
{
  g_assert_nonnull(g_getenv("EMBERSCOPE"));
  g_autofree char *folder = g_path_get_dirname(g_getenv("EMBERSCOPE"));
  g_autofree char *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);
  GStrv environment = g_environ_setenv(g_get_environ(), "PATH", path, TRUE);
  return g_environ_unsetenv(g_environ_unsetenv(environment, "DISPLAY"), "WAYLAND_DISPLAY");
}

const char *
ember_test_run_saying(int status, const char *command, const char *words)
{
  g_auto(GStrv) environment = get_environment();
  char *argv[] = {"/bin/sh", "-c", (char *)command, NULL};
  g_autofree char *errors = NULL;
  int wait_status;
  g_clear_pointer(&output, g_free);
  g_assert_true(g_spawn_sync(NULL, argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &output, &errors,
                             &wait_status, NULL));
  if (!WIFEXITED(wait_status) || WEXITSTATUS(wait_status) != status)
    g_error("%s\nended with wait status %#x, not exit %d:\n%s", command, wait_status, status,
            errors);
  /* A sanitizer's report may come with the very status that is expected, or from within a pipe. */
  if (strstr(errors, "Sanitizer") || strstr(errors, "runtime error:"))
    g_error("%s\n%s", command, errors);
  ember_test_assert_holds(errors, words);
  g_assert_null(strchr(errors, '\033'));
  return output;
}

const char *
ember_test_run(int status, const char *command)
{
  return ember_test_run_saying(status, command, "");
}

void
ember_test_expect(const char *command, const char *expected)
{
  g_test_message("%s", command);
  g_assert_cmpstr(ember_test_run(0, command), ==, expected);
}

void
ember_test_expect_json(const char *command, const char *path, const char *expected)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(JsonNode) root = json_from_string(ember_test_run(0, command), &error);
  g_assert_no_error(error);
  g_autoptr(JsonNode) found = json_path_query(path, root, &error);
  g_assert_no_error(error);
  g_autofree char *text = json_to_string(found, FALSE);
  g_test_message("%s: %s", command, path);
  g_assert_cmpstr(g_strdelimit(text, "\"", '\''), ==, expected);
}
