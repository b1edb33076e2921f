/* cProfile's statistics and pyinstrument's profiles. */
#include "tests/binary/ember-test-checks.h"

#define MS G_GINT64_CONSTANT(1000000)

static EmberText
read_input(const char *format, const char *name, char **content)
{
  gsize length = 0;

  g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "data", format, name, NULL),
                                    content, &length, NULL));
  return (EmberText){*content, length};
}

static void
test_pstats(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("pstats", "bake.prof");
  EmberFigures knead = ember_test_figures(profile, NULL, "knead");
  guint n_lambdas = 0;

  g_assert_cmpint(profile->structure, ==, EMBER_STRUCTURE_ESTIMATED);
  g_assert_cmpint(profile->metrics[0].total, ==, 700 * MS);
  g_assert_cmpint(knead.total, ==, 250 * MS);
  g_assert_cmpint(knead.calls, ==, 177);
  g_assert_cmpint(ember_test_figures(profile, NULL, "main").calls, ==, 1);
  g_assert_cmpint(ember_test_figures(profile, NULL, "größe").self, ==, 50 * MS);
  g_assert_cmpstr(ember_test_get_function(profile, "<built-in method time.sleep>")->file, ==, "");
  for (EmberFunctionId id = 0; id < profile->n_functions; id++) {
    if (g_str_equal(profile->functions[id].name, "<lambda>")) {
      n_lambdas++;
      g_assert_cmpint(profile->exact_calls[id], ==,
                      profile->functions[id].line == 9 ? 1 : 5000000000);
    }
  }
  g_assert_cmpuint(n_lambdas, ==, 2);

  g_autofree char *stacks = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);
  g_assert_nonnull(strstr(stacks, "main;größe;<built-in method time.sleep> 200000000\n"));
}

static void
test_counted_callers(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("pstats", "counted-callers.prof");

  ember_test_assert_stacks(profile, NULL,
                           "<program>;a;leaf 100000000\n<program>;b;leaf 300000000\n");
}

static void
test_pstats_damage(void)
{
  g_autofree char *content = NULL;
  EmberText text = read_input("pstats", "bake.prof", &content);
  g_autoptr(EmberProfile) cut = ember_test_load("pstats", (EmberText){content, text.length - 12});

  g_assert_true(cut->is_cut_short);
  g_assert_cmpint(cut->metrics[0].total, ==, 630 * MS);
  g_assert_cmpint(ember_test_figures(cut, NULL, "main").total, ==, 630 * MS);
  content[text.length - 1] = '[';
  ember_test_refuse(NULL, text, EMBER_ERROR_MALFORMED, "byte");
}

static void
test_session(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("pyinstrument", "session.json");

  ember_test_assert_stacks(profile, NULL,
                           "main;[await] 30000000\nmain;heat 30000000\nmain;sleep 40000000\n");
  g_assert_cmpstr(profile->title, ==, "bake.py");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "MainThread");
  g_assert_cmpuint(ember_test_get_frame(profile, "heat")->line, ==, 4);
  g_assert_cmpint(profile->sample_time[2], ==, 30 * MS);
  g_assert_cmpint(profile->duration, ==, 100 * MS);
}

static void
test_trees(void)
{
  g_autoptr(EmberProfile) report = ember_test_load_file("pyinstrument", "report.json");
  g_autoptr(EmberProfile) page = ember_test_load_file("pyinstrument", "page.html");

  ember_test_assert_stacks(report, NULL,
                           "main 70000000\nmain;heat;a 15001000\nmain;heat;b 15000000\n");
  ember_test_assert_stacks(page, NULL, "main 20000000\nmain;heat}; 30000000\n");
  g_assert_cmpuint(ember_test_get_frame(page, "heat};")->line, ==, 4);
  g_assert_cmpuint(ember_test_get_frame(page, "main")->line, ==, 0);
  g_assert_cmpuint(report->warnings->len + page->warnings->len, ==, 0);
  ember_test_refuse(NULL, ember_text("<html>pyinstrumentHTMLRenderer</html>"),
                    EMBER_ERROR_UNSUPPORTED, "version of pyinstrument");
}

static void
test_nameless_frame(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "pyinstrument", ember_text("{\"root_frame\": {\"function\": \"main\", \"time\": 1, "
                                 "\"children\": [{\"function\": null, \"time\": 1}]}}"));

  ember_test_assert_stacks(profile, NULL, "main;[unknown] 1000000000\n");
}

/* The time of children that were never read is not their parent's own. */
static void
test_cut_tree(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "pyinstrument", ember_text("{\"root_frame\": {\"function\": \"main\", \"time\": 9, "
                                 "\"children\": [{\"function\": \"a\", \"time\": 1}, {\"funct"));

  ember_test_assert_stacks(profile, NULL, "main;a 1000000000\n");
  g_assert_true(profile->is_cut_short);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pstats/figures", test_pstats);
  g_test_add_func("/pstats/counted-callers", test_counted_callers);
  g_test_add_func("/pstats/damage", test_pstats_damage);
  g_test_add_func("/pyinstrument/session", test_session);
  g_test_add_func("/pyinstrument/trees", test_trees);
  g_test_add_func("/pyinstrument/nameless", test_nameless_frame);
  g_test_add_func("/pyinstrument/cut", test_cut_tree);
  return g_test_run();
}
