/* async-profiler's flame graph pages. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "flamegraph-html"

static void
test_named_calls(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "calls.html");
  g_assert_cmpstr(profile->title, ==, "CPU & more");
  g_assert_cmpint(profile->metrics[0].total, ==, 10);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app/Main.run").self, ==, 2);
  g_assert_cmpint(ember_test_stated_kind(profile, "app/Main.run"), ==, EMBER_KIND_JIT);
  g_assert_cmpint(ember_test_stated_kind(profile, "Lexer<'a>::peek"), ==, EMBER_KIND_INLINED);
  g_assert_cmpint(ember_test_stated_kind(profile, "C:\\lib\\io.dll"), ==, EMBER_KIND_KERNEL);
  g_assert_false(profile->may_be_reversed);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_pool(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "pool.html");
  ember_assert_stacks(profile, NULL,
                      "app/Main.run 2\napp/Main.run;app/Io.read 5\napp/Main.run;app/Io.write "
                      "3\napp/Main.run;app/Io.write;app/Io.read 2\n");
  g_assert_cmpint(ember_test_stated_kind(profile, "app/Io.write"), ==, EMBER_KIND_C1);
  g_assert_true(profile->may_be_reversed);
  g_assert_true(ember_test_has_note(profile, "differential"));
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_reversed(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "reversed.html");
  ember_assert_stacks(profile, NULL, "[main tid=7];left;leaf 4\n[main tid=7];right;leaf 3\n");
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) no_name = ember_test_load_edited(FORMAT, "pool.html", "n(22)", "n(2200)");
  ember_assert_stacks(no_name, NULL, "app/Main.run 7\napp/Main.run;app/Io.read 5\n");
  ember_test_assert_warning(no_name, 0, "damaged");

  g_autoptr(EmberProfile) no_width =
      ember_test_load_edited(FORMAT, "calls.html", "f(1,0,9,", "f(1,0,x,");
  ember_test_assert_warning(no_width, 19, "damaged");

  g_autoptr(EmberProfile) bad_prefix =
      ember_test_load_edited(FORMAT, "pool.html", "'$Main", "'~Main");
  ember_test_assert_warning(bad_prefix, 0, "name is damaged");

  g_autoptr(EmberProfile) cut = ember_test_load_edited(FORMAT, "calls.html", "io.dll", NULL);
  g_assert_cmpint(ember_test_figures(cut, NULL, "app/Main.run").self, ==, 5);
  ember_test_assert_warning(cut, 0, "cut short");

  g_autofree char *empty = ember_test_edit_file(FORMAT, "calls.html", "f(0,", NULL);
  ember_test_refuse(NULL, ember_text(empty), EMBER_ERROR_EMPTY, "no frames");
}

static void
test_units(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_edited(FORMAT, "pool.html", "let inverted = false;", "const units = 'ms';");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(profile->metrics[0].total, ==, 12000000);
  g_assert_false(ember_test_has_note(profile, "its unit"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/html/named-calls", test_named_calls);
  g_test_add_func("/html/pool", test_pool);
  g_test_add_func("/html/reversed", test_reversed);
  g_test_add_func("/html/damage", test_damage);
  g_test_add_func("/html/units", test_units);
  return g_test_run();
}
