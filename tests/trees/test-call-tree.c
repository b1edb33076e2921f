/* Call trees exported from Java profilers, in each dialect. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "call-tree"
#define MS G_GINT64_CONSTANT(1000000)

static void
test_yourkit_csv(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "yourkit.csv");
  ember_assert_stacks(profile, NULL,
                      "app.Main.main(String[]) 300000000\n"
                      "app.Main.main(String[]);app.Io.read(byte[], int) 1000000000\n"
                      "app.Main.main(String[]);app.Io.read(byte[], int);app.Io.poll() 200000000\n"
                      "java.lang.Thread.run() 40000000\n");
  g_assert_cmpstr(profile->metrics[0].label, ==, "ms");
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Io.read(byte[], int)").calls, ==, 12000);
  g_assert_cmpint(ember_test_thread(profile, "main")->tid, ==, 71);
  g_assert_cmpint(ember_test_thread(profile, "worker")->origin, ==, EMBER_THREAD_RECORDED);
  g_assert_true(ember_test_has_line(profile, "app.Main.main(String[])", 12));
  g_assert_null(profile->sample_stated_self);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_yourkit_xml(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "yourkit.xml");
  ember_assert_stacks(profile, "samples",
                      "app.Main.main(String[]) 3\napp.Main.main(String[]);app.Row.<init>() 6\n");
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Row.<init>()").self, ==, 60 * MS);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Row.<init>()").calls, ==, 4);
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) allocations = ember_test_load_file(FORMAT, "yourkit-allocations.xml");
  g_assert_cmpint(ember_test_figures(allocations, "size", "app.Main.main(String[])").self, ==,
                  3072);
  g_assert_cmpint(ember_test_figures(allocations, "objects", "app.Pool.fill()").self, ==, 3);

  g_autoptr(EmberProfile) cut = ember_test_load_edited(FORMAT, "yourkit.xml", "Row.", NULL);
  g_assert_cmpint(ember_test_figures(cut, NULL, "app.Main.main(String[])").self, ==, 90 * MS);
  ember_test_assert_warning(cut, 0, "cut short");
}

static void
test_yourkit_table(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "yourkit-table.txt");
  EmberFigures collapsed = ember_test_figures(profile, NULL, "app.Job.readByte()");
  g_assert_cmpint(collapsed.self, ==, 12000 * MS);
  g_assert_cmpint(collapsed.calls, ==, 1234567);
  g_assert_cmpint(ember_test_stated_self(profile, "app.Job.readByte()"), ==, 2000 * MS);
  /* One millisecond short is only rounding. */
  g_assert_cmpint(ember_test_stated_self(profile, "app.Job.run()"), ==, EMBER_UNKNOWN);
  g_assert_true(ember_test_has_note(profile, "collapsed"));
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) cut = ember_test_load_edited(FORMAT, "yourkit-table.txt", "96 %", NULL);
  g_assert_cmpint(ember_test_figures(cut, NULL, "app.Job.run()").self, ==, 12500 * MS);
  ember_test_assert_warning(cut, 5, "lacks");
}

static void
test_yourkit_methods(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "yourkit-methods.csv");
  g_assert_cmpint(profile->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(profile->metrics[0].total, ==, 90 * MS);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Main.main()").total, ==, 80 * MS);
}

static void
test_visualvm(void)
{
  static const char *const FILES[] = {"visualvm.csv", "visualvm-french.csv", "visualvm.html",
                                      "visualvm.xml"};
  for (guint i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, FILES[i]);
    ember_assert_stacks(profile, NULL,
                        "app.Main.main() 20000000\napp.Main.main();app.Row.<init>() "
                        "1230000000\njava.lang.Thread.run() 500000\n");
    g_assert_cmpint(ember_test_figures(profile, "cpu", "app.Row.<init>()").self, ==, 880 * MS);
    g_assert_cmpint(ember_test_figures(profile, NULL, "app.Main.main()").calls, ==, EMBER_UNKNOWN);
    g_assert_cmpint(ember_test_thread(profile, "RMI TCP Connection(idle)")->origin, ==,
                    EMBER_THREAD_RECORDED);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }
}

static void
test_visualvm_1(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "visualvm-1.csv");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_COUNT);
  g_assert_cmpint(profile->metrics[0].total, ==, 800);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Io.read()").calls, ==, 30);
  g_assert_true(ember_test_has_note(profile, "does not state the unit"));
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_jprofiler_html(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "jprofiler.html");
  g_assert_cmpstr(profile->title, ==, "Call Tree");
  ember_assert_stacks(profile, NULL,
                      "app.Main.main 71473250000\napp.Main.main;app.Io.read "
                      "48526000000\napp.Main.main;app.Log.write 750000\n");
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Io.read").calls, ==, 2);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Log.write").calls, ==, 1200);
  g_assert_true(ember_test_has_note(profile, "collapsed"));
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) sizes =
      ember_test_load(FORMAT, ember_text("<table><tr><td><img src='jprofiler_images/tree/a.gif'>2 "
                                         "kB - 9 alloc. a.B.c</td></tr></table>"));
  g_assert_cmpint(ember_test_figures(sizes, "size", "a.B.c").total, ==, 2048);
  g_assert_cmpint(ember_test_figures(sizes, "size", "a.B.c").calls, ==, EMBER_UNKNOWN);
}

static void
test_jprofiler_xml(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file(FORMAT, "jprofiler.xml");
  ember_assert_stacks(
      profile, NULL,
      "app.Main.main 300\napp.Main.main;SELECT 1 100\napp.Main.main;app.Io.read 500\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_COUNT);
  g_assert_cmpint(ember_test_figures(profile, NULL, "app.Io.read").calls, ==, 7);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_async_profiler(void)
{
  g_autoptr(EmberProfile) older = ember_test_load_file(FORMAT, "async-profiler-2.html");
  ember_assert_stacks(older, "samples", "app/Main.run 100\napp/Main.run;Row.<init> 1200\n");
  g_assert_cmpint(ember_test_stated_self(older, "Row.<init>"), ==, 200);
  g_assert_cmpint(ember_test_stated_kind(older, "Row.<init>"), ==, EMBER_KIND_KERNEL);

  g_autoptr(EmberProfile) newer = ember_test_load_file(FORMAT, "async-profiler-4.html");
  ember_assert_stacks(newer, "counter", "app/Main.run 20\napp/Main.run;app/Main.step 30\n");
  g_assert_cmpint(ember_test_stated_kind(newer, "app/Main.step"), ==, EMBER_KIND_INLINED);

  g_autoptr(EmberProfile) backtrace = ember_test_load_file(FORMAT, "async-profiler-backtrace.html");
  ember_assert_stacks(backtrace, NULL, "left;leaf 6\nright;leaf 3\n");

  g_autoptr(EmberProfile) damaged =
      ember_test_load_edited(FORMAT, "async-profiler-4.html", "[30]", "[?]");
  ember_test_assert_warning(damaged, 7, "no count");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/call-tree/yourkit-csv", test_yourkit_csv);
  g_test_add_func("/call-tree/yourkit-xml", test_yourkit_xml);
  g_test_add_func("/call-tree/yourkit-table", test_yourkit_table);
  g_test_add_func("/call-tree/yourkit-methods", test_yourkit_methods);
  g_test_add_func("/call-tree/visualvm", test_visualvm);
  g_test_add_func("/call-tree/visualvm-1", test_visualvm_1);
  g_test_add_func("/call-tree/jprofiler-html", test_jprofiler_html);
  g_test_add_func("/call-tree/jprofiler-xml", test_jprofiler_xml);
  g_test_add_func("/call-tree/async-profiler", test_async_profiler);
  return g_test_run();
}
