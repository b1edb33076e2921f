#include "tests/support/ember-test-home.h"

#include <ftw.h>
#include <glib/gstdio.h>

#define MOST_OPEN_FOLDERS 16

static char *home;

static int
remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
  return g_remove(path);
}

static void
run_with_home(gconstpointer test)
{
  g_assert_cmpint(g_mkdir_with_parents(home, 0700), ==, 0);
  ((GTestFunc)test)();
  nftw(home, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void
ember_test_add_with_home(const char *path, GTestFunc test)
{
  static const char *const variables[] = {"HOME",          "XDG_CACHE_HOME",  "XDG_DATA_HOME",
                                          "XDG_DATA_DIRS", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS",
                                          "XDG_STATE_HOME"};

  if (!home) {
    home = g_dir_make_tmp("emberscope-test-XXXXXX", NULL);
    g_rmdir(home);
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++)
      g_setenv(variables[i], home, TRUE);
  }
  g_test_add_data_func(path, test, run_with_home);
}
