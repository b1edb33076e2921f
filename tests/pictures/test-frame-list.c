/* The text of a flame graph, without its geometry. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "frame-list"

static void
test_list(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "threads.txt");
  g_assert_cmpstr(profile->title, ==, "Whole system");
  g_assert_cmpint(profile->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(profile->metrics[0].total, ==, 2000);
  g_assert_cmpint(ember_test_figures(profile, NULL, "Heap::grow()").total, ==, 700);
  g_assert_true(ember_test_has_note(profile, "original SVG"));
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  EmberFigures twice = ember_test_figures(profile, NULL, "sha-256");
  g_assert_cmpint(twice.total, ==, 300);
  g_assert_cmpint(twice.self, ==, EMBER_UNKNOWN);
  g_assert_true(twice.is_lower_bound);
}

static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "threads.txt");
  g_assert_cmpint(ember_test_thread(profile, "java-11033")->origin, ==, EMBER_THREAD_FRAME);
  g_assert_cmpint(ember_test_thread(profile, "sleep-?")->origin, ==, EMBER_THREAD_FRAME);
  for (guint i = 0; i < profile->n_threads; i++)
    g_assert_cmpstr(profile->threads[i].name, !=, "sha-256");

  g_autoptr(EmberProfile) lookalike = ember_test_load(
      FORMAT, ember_text("all (9 ms, 100%)\nmain (9 ms, 100.00%)\nsha-256 (2 ms, 22.22%)\n"));
  g_assert_false(ember_profile_has_threads(lookalike));
  g_assert_cmpint(lookalike->metrics[0].total, ==, 9000000);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) rootless =
      ember_test_load_edited(FORMAT, "threads.txt", "all (2,000 samples, 100%)", "stray words");
  g_assert_cmpint(rootless->metrics[0].total, ==, 2000);
  ember_test_assert_warning(rootless, 9, "Skipped");
  ember_test_assert_warning(rootless, 0, "estimated");

  ember_test_refuse(FORMAT, ember_text("f (1 samples, 0.00%)\n"), EMBER_ERROR_MALFORMED,
                    "total is unknown");
  ember_test_refuse(FORMAT, ember_text("Flame Graph\n"), EMBER_ERROR_EMPTY, "no frames");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/frame-list/list", test_list);
  g_test_add_func("/frame-list/threads", test_threads);
  g_test_add_func("/frame-list/damage", test_damage);
  return g_test_run();
}
