/* Separators, locales and damage in tables of any dialect. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "call-tree"
#define HEADER "Name;Total Time;Total Time (CPU)\n"
#define MS G_GINT64_CONSTANT(1000000)

static EmberProfile *
load(const char *text)
{
  return ember_test_load(FORMAT, ember_text(text));
}

static void
test_separators(void)
{
  static const char *const TABLES[] = {
      "Call Tree,Time (ms),Level\n\"a.f(\"\"x\"\", y)\",\"1,500\",1\n",
      ("Exported today;;\n\nLEVEL;call tree;time (ms)\n;;\n1;\"a.f(\"\"x\"\", "
       "y)\";1.500\nLEVEL;call tree;time (ms)\n"),
      "Call Tree\tTime (ms)\tLevel\na.f(\"x\", y)\t1 500\t1",
  };
  for (guint i = 0; i < G_N_ELEMENTS(TABLES); i++) {
    g_autoptr(EmberProfile) profile = load(TABLES[i]);
    g_assert_cmpint(ember_test_figures(profile, NULL, "a.f(\"x\", y)").total, ==, 1500 * MS);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }
}

static void
test_evidence_from_elsewhere(void)
{
  g_autoptr(EmberProfile) by_column =
      load(HEADER "main;1.500 ms;0,5 ms\n a.f ();1.500 ms;0,5 ms\n");
  g_assert_cmpint(by_column->metrics[0].total, ==, 1500 * MS);
  g_assert_cmpuint(by_column->warnings->len, ==, 0);

  g_autoptr(EmberProfile) by_share = load(HEADER "main;1.500 ms (99.5%)\n a.f ();1.500 ms\n");
  g_assert_cmpint(by_share->metrics[0].total, ==, 3 * MS / 2);
  g_assert_cmpuint(by_share->warnings->len, ==, 0);
}

static void
test_ambiguity(void)
{
  g_autoptr(EmberProfile) whole = load(HEADER "main;1.500 ms\n a.f ();1.500 ms\n");
  g_assert_cmpint(whole->metrics[0].total, ==, 1500 * MS);
  ember_test_assert_warning(whole, 2, "read as thousands");

  g_autoptr(EmberProfile) fraction =
      ember_test_load("vtune", ember_text("Function Stack;CPU Time:Self\nmain;1,500\n"));
  g_assert_cmpint(fraction->metrics[0].total, ==, 1500 * MS);
  ember_test_assert_warning(fraction, 2, "read as decimals");
}

static void
test_damaged_rows(void)
{
  g_autoptr(EmberProfile) profile = load("Call Tree,Time (ms),Level\n"
                                         "a.f(),9,1\n"
                                         "a.g(),lots,2\n"
                                         "a.h(),4,3\n"
                                         "a.i(),1,5\n"
                                         "a.j(int,int),1,2\n"
                                         "a.k(),2\n"
                                         "\"a.l(\n");
  ember_assert_stacks(
      profile, NULL, "a.f() 5000000\na.f();a.g();a.h() 3000000\na.f();a.g();a.h();a.i() 1000000\n");
  ember_test_assert_warning(profile, 3, "“lots”");
  ember_test_assert_warning(profile, 5, "skips a level");
  ember_test_assert_warning(profile, 6, "more cells");
  ember_test_assert_warning(profile, 7, "lacks");
  ember_test_assert_warning(profile, 8, "inside quotes");
}

static void
test_line_break_in_cell(void)
{
  g_autoptr(EmberProfile) profile = load("Call Tree,Time (ms),Level,Comment\n"
                                         "a.f(),9,1,\"as before:\n"
                                         "a.old(),5,1,\n"
                                         "\n"
                                         "said \"\"slow\"\"\"\n"
                                         "\"a.g(int,\n"
                                         "int)\",4,2,\"and\n"
                                         "a.older(),3,1,\"\n");
  ember_assert_stacks(profile, NULL, "a.f() 5000000\na.f();a.g(int, int) 4000000\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) stray = load("Call Tree,Time (ms),Level\n"
                                       "\"a.f(),9,1\n"
                                       "a.g(),lots,1\n"
                                       "a.h(),2,1\n"
                                       "\"a.i()\",1,1\n");
  ember_assert_stacks(stray, NULL, "a.h() 2000000\na.i() 1000000\n");
  ember_test_assert_warning(stray, 2, "inside quotes");
  ember_test_assert_warning(stray, 3, "“lots”");
}

static void
test_stray_indentation(void)
{
  g_autoptr(EmberProfile) first_child =
      load(HEADER "main;9 ms\n a.f ();8 ms\n   a.g ();4 ms\n"
                  "   a.h ();2 ms\n a.i ();1 ms\n  a.j ();1 ms\n");
  ember_test_assert_warning(first_child, 4, "out of step");

  g_autoptr(EmberProfile) outermost = load(HEADER " one;9 ms\n a.f ();8 ms\ntwo;2 ms\n");
  ember_test_assert_warning(outermost, 4, "out of step");

  g_autoptr(EmberProfile) under_sibling =
      load(HEADER "main;90 ms\n a.f ();60 ms\n  Self time;60 ms\n  a.g ();30 ms\n");
  ember_test_assert_warning(under_sibling, 3, "wrong level");

  g_autoptr(EmberProfile) wide = load(HEADER "main;9 ms\n    a.f ();8 ms\n        a.g ();4 ms\n");
  g_assert_cmpuint(wide->warnings->len, ==, 0);

  g_autoptr(EmberProfile) ghc = ember_test_load_edited("ghc-prof", "ticks.prof", " CAF", "  CAF");
  ember_test_assert_warning(ghc, 0, "out of step");
  g_autoptr(EmberProfile) sample =
      ember_test_load_edited("macos-sample", "threads.txt", "+   3 parse", "+    3 parse");
  ember_test_assert_warning(sample, 10, "out of step");
}

static void
test_saved_by_spreadsheet(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("vtune", ember_text("function stack;clockticks:self;cpu time:self\n"
                                          "main;7;0,25\n"
                                          "\u00a0parse;1;0,5\n"
                                          "\" \"\"sort<int\";\" less>\"\"\";2;1,5\n"
                                          "Total;10;2,25\n"));
  ember_assert_stacks(profile, NULL,
                      "main 250000000\nmain;parse 500000000\nmain;sort<int, less> 1500000000\n");
  ember_test_assert_warning(profile, 5, "sums up");
}

static void
test_inconsistent_totals(void)
{
  g_autoptr(EmberProfile) profile = load("Call Tree,Time (ms),Level\na.f(),10,1\na.g(),50,2\n");
  g_assert_cmpint(profile->metrics[0].total, ==, 50 * MS);
  ember_test_assert_warning(profile, 2, "more than rounding");

  g_autoptr(EmberProfile) coarse = load(HEADER "main;2 s\n a.f ();2300 ms\n");
  g_assert_cmpint(coarse->metrics[0].total, ==, 2300 * MS);
  ember_test_assert_warning(coarse, 2, "Rounding");
}

static void
test_deep_tree(void)
{
  enum {
    DEPTH = 100000
  };
  g_autoptr(GString) xml = g_string_new("<view description=\"Call tree\">");
  for (guint i = 0; i < DEPTH; i++)
    g_string_append_printf(xml, "<node name='a.f()' samples='%u'>", DEPTH - i);
  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(xml->str), NULL, NULL);
  g_assert_nonnull(profile);
  g_assert_cmpint(profile->n_stacks, ==, DEPTH + 1);
  g_assert_cmpint(profile->metrics[0].total, ==, DEPTH);
}

static void
test_refusals(void)
{
  ember_test_refuse(NULL, ember_text("Call Tree,Time (ms),Level\n"), EMBER_ERROR_EMPTY, "no rows");
  ember_test_refuse(NULL, ember_text("Call Tree,Level\na.f(),1\n"), EMBER_ERROR_UNSUPPORTED,
                    "needs a column");
  ember_test_refuse(NULL, ember_text("Call Tree,Samples,Level\na.f(),9000000000000000000,1\n"),
                    EMBER_ERROR_LIMIT, "line 2");
  ember_test_refuse(FORMAT, ember_text("main;parse 3\n"), EMBER_ERROR_MALFORMED, "YourKit");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tables/separators", test_separators);
  g_test_add_func("/tables/evidence-from-elsewhere", test_evidence_from_elsewhere);
  g_test_add_func("/tables/ambiguity", test_ambiguity);
  g_test_add_func("/tables/damaged-rows", test_damaged_rows);
  g_test_add_func("/tables/inconsistent-totals", test_inconsistent_totals);
  g_test_add_func("/tables/deep-tree", test_deep_tree);
  g_test_add_func("/tables/refusals", test_refusals);
  g_test_add_func("/tables/line-break-in-cell", test_line_break_in_cell);
  g_test_add_func("/tables/stray-indentation", test_stray_indentation);
  g_test_add_func("/tables/saved-by-spreadsheet", test_saved_by_spreadsheet);
  return g_test_run();
}
