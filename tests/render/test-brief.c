#include "tests/support/ember-test-profiles.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-label.h"

static void
test_spellings(void)
{
  static const char *const cases[][3] = {
      {"Lshop/Router;::handle", "", "Router.handle"},
      {"shop/Router.handle", "", "Router.handle"},
      {"shop/Router::handle", "", "Router.handle"},
      {"shop.Router::handle", "", "Router.handle"},
      {"void shop.Router.handle(java.lang.String)", "", "Router.handle"},
      {"shop/Router$$Lambda$6/0x0000000800c01234.run", "", "Router$$Lambda.run"},
      {"shop.Router$$Lambda.0x00007f12a8c01234.accept", "", "Router$$Lambda.accept"},
      {"java.lang.invoke.LambdaForm$DMH/0x0000000800c0.invoke", "", "LambdaForm$DMH.invoke"},
      {"net/http.(*conn).serve", "", "conn.serve"},
      {"core::cmp::impls::<impl core::cmp::PartialOrd for usize>::lt", "", "usize::lt"},
      {"time.Now", "", "time.Now"},
      {"void gc::Table::iterate<Klass>(Closure*) const", "", "Table::iterate"},
      {"render (app/views.py:12)", "", "render"},
      {"<module> (app/views.py:1)", "", "<module> (views.py:1)"},
      {"(anonymous main.js:1:11)", "", "(anonymous main.js:1:11)"},
      {"(garbage collector)", "", "(garbage collector)"},
      {"0xfc26f", "/usr/lib/libc.so.6", "libc.so.6+0xfc26f"},
      {"0xfc26f", "", "0xfc26f"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *brief =
        ember_function_dup_brief(&(EmberFunction){cases[i][0], cases[i][0], cases[i][1], ""});

    g_assert_cmpstr(brief, ==, cases[i][2]);
  }
}

static void
test_no_stubs(void)
{
  static const struct {
    double width;
    const char *label;
  } cases[] = {{18, "Pricing.computeTax"}, {10, "computeTax"}, {6, "compu…"}, {5, ""}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) label = g_string_new("Pricing.computeTax");

    ember_label_cut(label, cases[i].width, ember_measure_by_average, &(double){1});
    g_assert_cmpstr(label->str, ==, cases[i].label);
  }
}

static void
test_twins(void)
{
  static const char *const names[] = {"Scan<Young>::Table::iterate<Array>()",
                                      "Scan<Young>::Table::iterate<Object>()",
                                      "Scan<Old>::Table::iterate<Array>()", "main"};
  g_autofree char *lines =
      g_strdup_printf("%s 1\n%s 1\n%s 1\n%s 1", names[0], names[1], names[2], names[3]);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines);
  g_autoptr(GString) label = g_string_new(NULL);
  EmberFunctionId functions[G_N_ELEMENTS(names)];

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    functions[i] = ember_test_function(profile, names[i]);
  g_auto(GStrv) briefs = ember_profile_dup_briefs(profile, functions, G_N_ELEMENTS(names));
  g_assert_cmpstrv(briefs, ((const char *[]){"Table::iterate · Array", "Table::iterate · Object",
                                             "Table::iterate · Old", "main", NULL}));
  ember_label_shorten(label, briefs[1], 16, ember_measure_by_average, &(double){1});
  g_assert_cmpstr(label->str, ==, "iterate · Object");

  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(profile, query, NULL, NULL, NULL);
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_assert_nonnull(strstr(ember_function_table_get_telling_name(table, functions[2]), "Old"));
  g_assert_null(ember_function_table_get_telling_name(table, functions[3]));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/brief/spellings", test_spellings);
  g_test_add_func("/brief/no-stubs", test_no_stubs);
  g_test_add_func("/brief/twins", test_twins);
  return g_test_run();
}
