/* Filtering and sorting a table of functions. */
#include "model/combine/ember-combine.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/tables/ember-function-rows.h"

#define STACKS "a.Main.run;b.Parser.read 5\na.Main.run;b.Parser.scan 3\na.Main.run;c.Zip.pack 9\n"

static void
assert_rows(EmberProfile *profile, const char *text, EmberFunctionOptions options,
            const char *expected)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(EmberSearch) search = text ? ember_search_new(tree, text, 0, NULL, NULL, NULL) : NULL;
  g_autoptr(EmberFunctionRows) rows = ember_function_rows_new(table, search, options);
  ember_function_rows_list(rows, NULL);

  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < rows->functions->len; i++) {
    EmberFunctionId function = ember_function_rows_get(rows, i);
    g_assert_cmpuint(ember_function_rows_find(rows, function), ==, i);
    g_string_append_printf(names, "%s%s", i ? " " : "", profile->functions[function].name);
  }
  g_assert_cmpstr(names->str, ==, expected);
}

static void
test_sorting(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(STACKS);
  assert_rows(profile, NULL, (EmberFunctionOptions){.column = EMBER_FUNCTION_COLUMN_SELF},
              "c.Zip.pack b.Parser.read b.Parser.scan a.Main.run");
  assert_rows(profile, NULL, (EmberFunctionOptions){.column = EMBER_FUNCTION_COLUMN_TOTAL},
              "a.Main.run c.Zip.pack b.Parser.read b.Parser.scan");
  assert_rows(profile, NULL, (EmberFunctionOptions){.ascending = TRUE},
              "a.Main.run b.Parser.read b.Parser.scan c.Zip.pack");
}

static void
test_search_and_groups(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(STACKS);
  EmberFunctionOptions options = {.column = EMBER_FUNCTION_COLUMN_SELF};
  assert_rows(profile, "parser", options, "b.Parser.read b.Parser.scan");
  options.scope = profile->functions[ember_test_function(profile, "c.Zip.pack")].package_row;
  assert_rows(profile, NULL, options, "c.Zip.pack");

  options = (EmberFunctionOptions){EMBER_TABLE_PACKAGES, .column = EMBER_FUNCTION_COLUMN_SELF};
  assert_rows(profile, NULL, options, "c b a");
  assert_rows(profile, "scan", options, "b");
}

static void
test_comparison(void)
{
  g_autoptr(EmberProfile) before = ember_test_profile("m;a 100\nm;b 300\nm;c 200\nm;gone 400\n");
  g_autoptr(EmberProfile) after = ember_test_profile("m;a 900\nm;b 100\nm;c 210\nm;new 100\n");
  g_autoptr(EmberProfile) profile =
      ember_profile_compare(before, after, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
  EmberFunctionOptions options = {.column = EMBER_FUNCTION_COLUMN_CHANGE, .by_self = TRUE};

  options.side = EMBER_SIDE_REGRESSIONS;
  assert_rows(profile, NULL, options, "a new");
  options.side = EMBER_SIDE_IMPROVEMENTS;
  assert_rows(profile, NULL, options, "gone b");
  options.side = EMBER_SIDE_BOTH;
  assert_rows(profile, NULL, options, "a new c m b gone");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/function-rows/sorting", test_sorting);
  g_test_add_func("/function-rows/search-and-groups", test_search_and_groups);
  g_test_add_func("/function-rows/comparison", test_comparison);
  return g_test_run();
}
