/* Tests with a home folder of their own. G_TEST_OPTION_ISOLATE_DIRS would give one, but leaks. */
#pragma once

#include <glib.h>

/* Adds a test for which the home and every XDG folder are one that starts empty. Call it before
 * anything asks GLib for those folders. */
void ember_test_add_with_home(const char *path, GTestFunc test);
