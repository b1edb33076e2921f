/* The stacks of BCC's tools. */
#include "tests/binary/ember-test-checks.h"

static void
test_allocations(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("bcc", "mallocstacks.txt");

  ember_test_assert_stacks(profile, NULL, "main;knead;malloc 700\nmain;malloc 24\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_BYTES);
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_ALLOCATED);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_off_cpu(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("bcc", "offcputime.txt");

  ember_test_assert_stacks(profile, NULL, "main;read;schedule 250000\nmain;sleep 3000\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_OFF_CPU);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "mill (2)");
  g_assert_cmpint(ember_test_sample_thread(profile, 0)->tid, ==, 41);
}

static void
test_without_title(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "bcc", ember_text("    b'grind'\n    main\n    -     mill (41)\n        9\n\n    turn\n"));

  ember_test_assert_stacks(profile, NULL, "main;grind 9\n");
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_UNSTATED);
  ember_test_assert_warning(profile, 6, "no count");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bcc/allocations", test_allocations);
  g_test_add_func("/bcc/off-cpu", test_off_cpu);
  g_test_add_func("/bcc/without-title", test_without_title);
  return g_test_run();
}
