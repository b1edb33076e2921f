/* Arguments, credentials and folders stay out of names. */
#include "model/symbols/ember-redact.h"

static void
test_commands(void)
{
  static const char *const cases[][2] = {
      {" ./mill --password hunter2", "mill"},
      {"KEY='a b' PIN=1 /opt/bin/mill x", "mill"},
      {"\"C:\\My Tools\\mill.exe\" x", "mill.exe"},
      {"https://me:hunter2@example.org/index.php?key=a/b", "index.php"},
      {"", ""},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *program = ember_redact_command(ember_text(cases[i][0]));
    g_assert_cmpstr(program, ==, cases[i][1]);
  }
}

static void
test_captions(void)
{
  static const char *const cases[][2] = {
      {"Thread 17 \"I/O - main\"", "Thread 17 \"I/O - main\""},
      {"Node.js worker", "Node.js worker"},
      {"CPU profile for mill.py hunter2", "CPU profile for mill.py"},
      {"mill -p hunter2", "mill"},
      {"run of ~/work/mill hunter2", "run of mill"},
      {"C:\\Users\\me\\mill.exe", "mill.exe"},
      {"tab https://me:hunter2@example.org/a?key=1 loading", "tab https://example.org/a loading"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *caption = ember_redact_caption(cases[i][0]);
    g_assert_cmpstr(caption, ==, cases[i][1]);
  }
}

static void
test_process_frames(void)
{
  g_autofree char *dotnet = ember_redact_process_frame("Process64 mill (7) Args: hunter2");

  g_assert_cmpstr(dotnet, ==, "Process64 mill (7)");
  g_assert_null(ember_redact_process_frame("process (mill.py:7)"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/redact/commands", test_commands);
  g_test_add_func("/redact/captions", test_captions);
  g_test_add_func("/redact/process-frames", test_process_frames);
  return g_test_run();
}
