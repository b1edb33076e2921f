/* DTrace's stacks. */
#include "tests/binary/ember-test-checks.h"

static void
test_keyed(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("dtrace", "keyed.txt");

  g_assert_cmpint(profile->metrics[0].total, ==, 9);
  g_assert_cmpint(ember_test_figures(profile, NULL, "copyout").self, ==, 7);
  g_assert_cmpint(ember_test_figures(profile, NULL, "Mill::operator+(int)").total, ==, 7);
  g_assert_cmpstr(ember_test_get_function(profile, "__read")->module, ==, "libc.so.1");
  g_assert_cmpuint(ember_test_get_function(profile, "read")->kind, ==, EMBER_KIND_KERNEL);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "mill");
  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "sched");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_numeric_key(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("dtrace", ember_text("     4321\n      a`f+0x1\n      a`main\n        3\n"));

  ember_test_assert_stacks(profile, NULL, "main;f 3\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "4321");
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("dtrace", ember_text("    a`f\n    1\n"
                                           "dtrace: 5 aggregation drops on CPU 0\n"
                                           "    a`g\n    99999999999999999999\n"
                                           "    a`h\nnoise\n"));

  ember_test_assert_stacks(profile, NULL, "f 1\n");
  ember_test_assert_warning(profile, 3, "lost");
  ember_test_assert_warning(profile, 5, "too large");
  ember_test_assert_warning(profile, 6, "no count");
  ember_test_assert_warning(profile, 7, "not a frame");
  ember_test_refuse(NULL, ember_text("CPU  ID  FUNCTION:NAME\n"), EMBER_ERROR_EMPTY, "");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dtrace/keyed", test_keyed);
  g_test_add_func("/dtrace/numeric-key", test_numeric_key);
  g_test_add_func("/dtrace/damage", test_damage);
  return g_test_run();
}
