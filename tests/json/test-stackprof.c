/* stackprof's JSON. */
#include "tests/json/ember-test-json.h"

static EmberProfile *
load_edited(const char *old, const char *replacement)
{
  return ember_test_json_load_edited("stackprof", "wall.json", old, replacement);
}

static void
test_raw(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("stackprof", "wall.json");

  ember_test_json_assert_stacks(profile, NULL, "<main>;(unknown) 1\n<main>;Page#render 3\n");
  ember_test_json_assert_stacks(profile, "wall",
                                "<main>;(unknown) 1000000\n<main>;Page#render 3000000\n");
  ember_test_json_assert_times(profile, "0+0 1100000+0 2000000+0 3000000+0");
  g_assert_true(ember_test_json_has_line(profile, "<main>", 10));
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_times_from_deltas(void)
{
  g_autoptr(EmberProfile) profile = load_edited("raw_sample_timestamps", "other");

  ember_test_json_assert_times(profile, "0+0 1100000+0 2000000+0 3000000+0");
}

static void
test_no_stacks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("stackprof", "no-stacks.json");
  EmberFigures figures = ember_test_figures(profile, NULL, "<main>");

  g_assert_cmpint(profile->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(profile->metrics[0].total, ==, 10);
  g_assert_cmpint(figures.self, ==, 3);
  g_assert_cmpint(figures.total, ==, 10);
}

static void
test_repairs(void)
{
  g_autoptr(EmberProfile) unknown = load_edited("94000000000200,1]", "5,1]");
  g_autoptr(EmberProfile) incomplete = load_edited("94000000000200,1]", "94000000000200]");
  g_autoptr(EmberProfile) newer = load_edited("1.2", "2.1");

  ember_test_assert_warning(unknown, 0, "does not list");
  ember_test_json_assert_stacks(incomplete, NULL, "<main>;Page#render 3\n");
  ember_test_assert_warning(incomplete, 0, "entry 5");
  ember_test_assert_warning(incomplete, 0, "do not match");
  g_assert_cmpint(incomplete->timing, ==, EMBER_TIMING_ORDER);
  ember_test_assert_warning(newer, 0, "version 2.1");
  ember_test_json_refuse("stackprof", "{'raw':[1,1,1]}", EMBER_ERROR_MALFORMED, "frames");
}

static void
test_measures(void)
{
  g_autoptr(EmberProfile) wall = ember_test_load_file("stackprof", "wall.json");
  g_autoptr(EmberProfile) objects =
      ember_test_json_load_edited("stackprof", "wall.json", "'wall'", "'object'");

  g_assert_cmpstr(wall->metrics[0].measure, ==, EMBER_MEASURE_WALL);
  g_assert_cmpstr(objects->metrics[0].measure, ==, EMBER_MEASURE_ALLOCATED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/stackprof/raw", test_raw);
  g_test_add_func("/stackprof/times-from-deltas", test_times_from_deltas);
  g_test_add_func("/stackprof/no-stacks", test_no_stacks);
  g_test_add_func("/stackprof/repairs", test_repairs);
  g_test_add_func("/stackprof/measures", test_measures);
  return g_test_run();
}
