#include "tests/record/ember-test-record.h"

void
ember_test_use_stand_ins(void)
{
  g_autofree char *path =
      g_strconcat(g_getenv("G_TEST_SRCDIR"), "/record/stand-ins:", g_getenv("PATH"), NULL);

  g_setenv("PATH", path, TRUE);
}

const char *
ember_test_record(int status, const char *command, const char *words)
{
  g_autofree char *line =
      g_strconcat("mkdir -p tmp; export TMPDIR=$PWD/tmp XDG_DATA_HOME=$PWD/data HOME=$PWD "
                  "PROGRAMS=$G_TEST_SRCDIR/record/programs; ",
                  command, NULL);

  g_test_message("%s", command);
  const char *output = ember_test_run_saying(status, line, words);
  g_autoptr(GDir) folder = g_dir_open("tmp", 0, NULL);
  for (const char *name; (name = g_dir_read_name(folder));)
    g_assert_false(g_str_has_prefix(name, "emberscope-"));
  return output;
}
