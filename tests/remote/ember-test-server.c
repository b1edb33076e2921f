#include "tests/remote/ember-test-server.h"

static GHashTable *tests; /* by path */

static void
set_origin(const char *variable, const char *scheme, const char *port)
{
  g_autofree char *origin = g_strconcat(scheme, "127.0.0.1:", port, NULL);

  g_setenv(variable, origin, TRUE);
}

static void
run_with_server(void)
{
  g_autofree char *script = g_test_build_filename(G_TEST_DIST, "remote", "stand-in", NULL);
  g_autoptr(GSubprocess) server = g_subprocess_new(
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, script, NULL);
  g_autoptr(GDataInputStream) output =
      g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
  g_autofree char *line = g_data_input_stream_read_line(output, NULL, NULL, NULL);

  g_assert_nonnull(line);
  g_auto(GStrv) ports = g_strsplit(line, " ", 3);
  set_origin("A", "http://", ports[0]);
  set_origin("B", "http://", ports[1]);
  set_origin("S", "https://", ports[2]);
  set_origin("HOST", "", ports[0]);
  ((GTestFunc)g_hash_table_lookup(tests, g_test_get_path()))();
  g_assert_true(g_output_stream_close(g_subprocess_get_stdin_pipe(server), NULL, NULL));
  g_assert_true(g_subprocess_wait_check(server, NULL, NULL));
}

/* Neither the user's tokens nor the machine's proxy have a part in a test. */
static void
clean_environment(void)
{
  g_auto(GStrv) names = g_listenv();

  for (char **name = names; *name; name++)
    if (g_str_has_prefix(*name, "EMBERSCOPE_") || g_str_has_suffix(*name, "_proxy") ||
        g_str_has_suffix(*name, "_PROXY"))
      g_unsetenv(*name);
  g_setenv("GIO_USE_PROXY_RESOLVER", "dummy", TRUE);
}

void
ember_test_add_with_server(const char *path, GTestFunc test)
{
  if (!tests) {
    tests = g_hash_table_new(g_str_hash, g_str_equal);
    clean_environment();
  }
  g_hash_table_insert(tests, (gpointer)path, test);
  ember_test_add_shell(path, run_with_server);
}

char *
ember_test_dup_requests(void)
{
  char *log = NULL;

  g_assert_true(g_file_get_contents("requests.log", &log, NULL, NULL));
  return log;
}

guint
ember_test_count_requests(void)
{
  g_autofree char *log = ember_test_dup_requests();
  guint count = 0;

  for (const char *letter = log; *letter; letter++)
    count += *letter == '\n';
  return count;
}
