/* The reports of macOS's sample, Instruments, VTune, Visual Studio and GHC. */
#include "tests/pictures/ember-test-trees.h"

#define MS G_GINT64_CONSTANT(1000000)

static const EmberFunction *
get_function(const EmberProfile *profile, const char *name)
{
  return &profile->functions[ember_test_function(profile, name)];
}

static void
test_macos_sample(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("macos-sample", "threads.txt");
  ember_assert_stacks(
      profile, NULL,
      "??? 4\nmain 1\nmain;parse(char const*) 7\nmain;parse(char const*);??? 2\nsave 2\n");
  g_assert_cmpstr(get_function(profile, "save")->module, ==, "Shop Helper (GPU)");
  g_assert_cmpstr(get_function(profile, "parse(char const*)")->file, ==, "parse.cc");
  g_assert_true(ember_test_has_line(profile, "parse(char const*)", 30));
  g_assert_false(ember_test_has_line(profile, "parse(char const*)", 811));
  g_assert_cmpint(ember_test_thread(profile, "com.apple.main-thread")->pid, ==, 4200);
  g_assert_cmpint(ember_test_thread(profile, "worker")->tid, ==, 72);
  g_assert_cmpstr(ember_test_thread(profile, "Thread_72: shop.saving")->process, ==, "shop");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_macos_sample_cut(void)
{
  g_autoptr(EmberProfile) cut =
      ember_test_load_edited("macos-sample", "threads.txt", "6 parse", NULL);
  ember_assert_stacks(cut, NULL, "main 10\n");
  ember_test_assert_warning(cut, 8, "cut short");

  g_autofree char *heading =
      ember_test_edit_file("macos-sample", "threads.txt", "Call graph", NULL);
  ember_test_refuse(NULL, ember_text(heading), EMBER_ERROR_MALFORMED, "before its call graph");
}

static void
test_deep_copy(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("instruments", "deep-copy.txt");
  ember_assert_stacks(profile, NULL, "main 597000000\nmain;parse() 900000000\nsave 4000000\n");
  g_assert_cmpint(ember_test_thread(profile, "Main Thread")->tid, ==, 0x1a2b);
  g_assert_cmpstr(ember_test_thread(profile, "worker")->process, ==, "shop");
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) allocations = ember_test_load_file("instruments", "allocations.txt");
  ember_assert_stacks(allocations, "bytes", "main 1048576\nmain;malloc 524288\n");
  ember_assert_stacks(allocations, "count", "main 10\nmain;malloc 20\n");

  g_autoptr(EmberProfile) cycles = ember_test_load(
      "instruments", ember_text("Weight\tSelf Weight\tSymbol Names\n1.25 Gc  100.0%\t-\tmain\n"));
  g_assert_cmpstr(cycles->metrics[0].label, ==, "cycles");
  g_assert_cmpint(cycles->metrics[0].total, ==, 1250000000);
}

static void
test_xctrace(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("instruments", "xctrace.xml");
  g_assert_cmpint(profile->metrics[profile->default_metric].total, ==, 4 * MS);
  g_assert_cmpint(ember_test_figures(profile, NULL, "main").total, ==, 3 * MS);
  g_assert_cmpint(ember_test_figures(profile, "samples", "parse(Row&)").self, ==, 2);
  g_assert_cmpint(ember_test_figures(profile, "samples", "0x99").self, ==, 1);
  g_assert_cmpstr(get_function(profile, "main")->module, ==, "shop");
  g_assert_cmpstr(get_function(profile, "parse(Row&)")->file, ==, "src/parse.cc");
  g_assert_cmpint(ember_test_thread(profile, "Main Thread")->tid, ==, 71);
  g_assert_cmpint(profile->sample_time[3], ==, 3 * MS);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_xctrace_damage(void)
{
  g_autoptr(EmberProfile) dangling =
      ember_test_load_edited("instruments", "xctrace.xml", "ref=\"7\"", "ref=\"6\"");
  ember_test_assert_warning(dangling, 5, "does not define");

  g_autoptr(EmberProfile) wordy =
      ember_test_load_edited("instruments", "xctrace.xml", ">6000000<", ">soon<");
  ember_test_assert_warning(wordy, 5, "not a number");

  g_autoptr(EmberProfile) cut =
      ember_test_load_edited("instruments", "xctrace.xml", "<frame id=\"16\"", NULL);
  g_assert_cmpint(cut->n_samples, ==, 2);
  ember_test_assert_warning(cut, 0, "cut short");

  g_autofree char *unclosed = ember_test_edit_file("instruments", "xctrace.xml", "</frame>", "");
  ember_test_refuse(NULL, ember_text(unclosed), EMBER_ERROR_MALFORMED, "never closed");
  ember_test_refuse(NULL, ember_text("<trace-query-result><row/></trace-query-result>"),
                    EMBER_ERROR_UNSUPPORTED, "time-profile");
}

static void
test_vtune(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("vtune", "top-down.csv");
  ember_assert_stacks(profile, NULL, "main 250000000\nmain;sort<int, less> 1250000000\n");
  ember_assert_stacks(profile, "Instructions Retired", "main 4000\nmain;sort<int, less> 9000\n");
  g_assert_cmpint(profile->n_metrics, ==, 2);
  g_assert_cmpstr(get_function(profile, "main")->file, ==, "main.c");
  g_assert_cmpuint(profile->warnings->len, ==, 0);

  g_autoptr(EmberProfile) shares = ember_test_load(
      "vtune", ember_text("Function Stack\tCPU Time:Total\nTotal\t100.0\n main\t62.5\n"));
  g_assert_cmpint(shares->metrics[0].unit, ==, EMBER_UNIT_COUNT);
  g_assert_cmpint(ember_test_figures(shares, NULL, "main").total, ==, 625);

  ember_test_refuse(NULL, ember_text("war:Column filter is ON.\n"), EMBER_ERROR_MALFORMED,
                    "no header");
}

static void
test_vsprof(void)
{
  g_autoptr(EmberProfile) instrumented = ember_test_load_file("vsprof", "instrumented.csv");
  const EmberMetric *metric = &instrumented->metrics[0];
  EmberFigures price = ember_test_figures(instrumented, NULL, "Shop.Price(int32,bool)");
  g_assert_cmpstr(metric->label, ==, "% of elapsed time");
  g_assert_cmpint(price.total * 1000 / metric->total, ==, 755);
  g_assert_cmpint(price.calls, ==, 2400000);
  g_assert_cmpstr(get_function(instrumented, "Shop.Price(int32,bool)")->module, ==, "Prices.dll");
  g_assert_cmpuint(instrumented->warnings->len, ==, 0);

  g_autoptr(EmberProfile) sampled = ember_test_load_file("vsprof", "sampled.csv");
  ember_assert_stacks(sampled, "samples", "main 500\nmain;parse 7500\n");
  g_assert_cmpint(sampled->n_metrics, ==, 1);
}

static void
test_ghc(void)
{
  static const char *const FILES[] = {"ticks.prof", "profile.json"};
  for (guint i = 0; i < G_N_ELEMENTS(FILES); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_file("ghc-prof", FILES[i]);
    ember_assert_stacks(profile, NULL, "MAIN 10\nMAIN;CAF;größe 30\n");
    ember_assert_stacks(profile, "alloc", "MAIN 100\nMAIN;CAF;größe 900\n");
    g_assert_cmpint(ember_test_figures(profile, NULL, "größe").calls, ==, 12);
    g_assert_cmpstr(get_function(profile, "größe")->file, ==, "my src/Lib.hs");
    g_assert_cmpint(get_function(profile, "größe")->line, ==, 3);
    g_assert_cmpstr(profile->title, ==, "shop");
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }

  g_autoptr(EmberProfile) shares = ember_test_load_file("ghc-prof", "shares.prof");
  g_assert_cmpstr(shares->metrics[0].label, ==, "% of time");
  g_assert_cmpint(ember_test_figures(shares, NULL, "größe").self * 100 / shares->metrics[0].total,
                  ==, 75);
  g_assert_true(ember_test_has_note(shares, "+RTS -P"));
}

static void
test_ghc_damage(void)
{
  g_autoptr(EmberProfile) cut = ember_test_load_edited("ghc-prof", "ticks.prof", "30    900", NULL);
  ember_test_assert_warning(cut, 15, "Skipped");
  ember_test_assert_warning(cut, 0, "only 10");

  g_autoptr(EmberProfile) unknown =
      ember_test_load_edited("ghc-prof", "profile.json", "\"id\": 3", "\"id\": 4");
  g_assert_cmpint(ember_test_figures(unknown, NULL, "[unknown]").self, ==, 30);
  ember_test_assert_warning(unknown, 0, "not defined");

  g_autoptr(EmberProfile) wordy =
      ember_test_load_edited("ghc-prof", "profile.json", "30", "\"many\"");
  ember_test_assert_warning(wordy, 0, "no whole number");

  ember_test_refuse(NULL, ember_text("Time and Allocation Profiling Report\n"),
                    EMBER_ERROR_MALFORMED, "ends before");
  ember_test_refuse(NULL, ember_text("{\"cost_centres\": []}"), EMBER_ERROR_MALFORMED,
                    "nothing under");
}

#define REPORT(interval, leaf)                                                                     \
  "Analysis of sampling shop (pid 7) every " interval " millisecond\nCall graph:\n"                \
  "    3 Thread_1\n      3 main  (in shop) + 1  [0x1]\n        2 " leaf "  (in shop) + 1  [0x2]\n"

static void
test_macos_samples_joined(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "macos-sample", ember_text(REPORT("1", "a") "\nBinary Images:\n  0x1 - 0x2 shop\n" REPORT(
                          "1", "b") REPORT("1", "a") "\n"));
  ember_assert_stacks(profile, NULL, "main 3\nmain;a 4\nmain;b 2\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  ember_test_refuse(NULL, ember_text(REPORT("1", "a") REPORT("10", "a") "\n"),
                    EMBER_ERROR_UNSUPPORTED, "another interval");
}

static void
test_ghc_pasted(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "ghc-prof",
      ember_text("Time and Allocation Profiling Report\n\n"
                 "\u00a0 /srv/bin/shop +RTS -P -RTS --password=x/y\n\n"
                 "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n"
                 "MAIN\u00a0MAIN <built-in> 1 0 25.0 10.0 100.0 100.0 1 8\n"
                 "\u00a0sum Lib a.hs:1:1 2 1 75.0 90.0 75.0 90.0\u00a03 72\n"));
  ember_assert_stacks(profile, NULL, "MAIN 1\nMAIN;sum 3\n");
  g_assert_cmpstr(profile->title, ==, "shop");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/reports/macos-sample", test_macos_sample);
  g_test_add_func("/reports/macos-sample-cut", test_macos_sample_cut);
  g_test_add_func("/reports/deep-copy", test_deep_copy);
  g_test_add_func("/reports/xctrace", test_xctrace);
  g_test_add_func("/reports/xctrace-damage", test_xctrace_damage);
  g_test_add_func("/reports/vtune", test_vtune);
  g_test_add_func("/reports/vsprof", test_vsprof);
  g_test_add_func("/reports/ghc", test_ghc);
  g_test_add_func("/reports/ghc-damage", test_ghc_damage);
  g_test_add_func("/reports/macos-samples-joined", test_macos_samples_joined);
  g_test_add_func("/reports/ghc-pasted", test_ghc_pasted);
  return g_test_run();
}
