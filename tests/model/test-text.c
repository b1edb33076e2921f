/* Text, numbers and symbols. */
#include "model/base/ember-scan.h"
#include "model/profile/ember-units.h"
#include "model/symbols/ember-symbol.h"

#include <locale.h>

/* Frees `actual`. */
static void
assert_text(char *actual, const char *expected)
{
  g_assert_cmpstr(actual, ==, expected);
  g_free(actual);
}

static void
test_sanitize(void)
{
  static const char *const cases[][2] = {
      {"plain", "plain"},         {"größe 函数", "größe 函数"},
      {"caf\xe9", "caf\\xE9"},    {"a\tb", "a b"},
      {"\x1b[31m\x7f", "␛[31m␡"}, {"\xc2\x9b", "\ufffd"},
      {"\xef\xbf\xbf", "\ufffd"}, {"\xe2\x80\xa8", "\ufffd"},
      {"\xe2\xa0", "\\xE2\\xA0"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    assert_text(ember_text_sanitize(ember_text(cases[i][0])), cases[i][1]);
    g_assert_cmpint(ember_text_is_clean(ember_text(cases[i][0])), ==,
                    g_str_equal(cases[i][0], cases[i][1]));
  }
  assert_text(ember_text_sanitize((EmberText){"a\0b", 3}), "a␀b");
}

static void
test_decimals(void)
{
  static const struct {
    const char *text;
    EmberDecimal value;
  } cases[] = {
      {"12", {12, 0}},
      {"-3.25", {-325, 2}},
      {"+6.", {6, 0}},
      {".50", {5, 1}},
      {"1e3", {1000, 0}},
      {"25E-3", {25, 3}},
      {"1e-400", {0, 0}},
      {"0.0000000015", {15, 10}},
      {"1.0000000015", {1000000002, 9}},
      {"0.9999999999", {1, 0}},
      {"9223372036854775807", {G_MAXINT64, 0}},
  };
  static const char *const refused[] = {
      "", "-", ".", "1e", "1x", "NaN", "1e999", "1e19", "9223372036854775808"};
  EmberDecimal value;
  gint64 number;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_true(ember_text_to_decimal(ember_text(cases[i].text), &value));
    g_assert_cmpint(value.digits, ==, cases[i].value.digits);
    g_assert_cmpuint(value.decimals, ==, cases[i].value.decimals);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_assert_false(ember_text_to_decimal(ember_text(refused[i]), &value));
    g_assert_false(ember_text_to_int64(ember_text(refused[i]), &number));
  }
  g_assert_true(ember_decimal_scale((EmberDecimal){-15, 1}, 1, &number));
  g_assert_cmpint(number, ==, -2);
  g_assert_false(ember_decimal_scale((EmberDecimal){G_MAXINT64, 1}, 100, &number));
  g_assert_false(ember_decimal_scale((EmberDecimal){G_MAXINT64, 0}, 2, &number));
}

static void
test_numbers(void)
{
  assert_text(ember_format_number(-12345670, 3, EMBER_NUMBERS_ENGLISH), "-12,345.67");
  assert_text(ember_format_number(5, 3, EMBER_NUMBERS_PLAIN), "0.005");
  assert_text(ember_format_number(0, 3, EMBER_NUMBERS_PLAIN), "0");
  assert_text(ember_format_number(G_MININT64, 0, EMBER_NUMBERS_PLAIN), "-9223372036854775808");
  assert_text(ember_format_share(1567, 2607, EMBER_NUMBERS_ENGLISH), "60.11%");
  assert_text(ember_format_share(1, 0, EMBER_NUMBERS_LOCAL), "–");
  assert_text(ember_format_fixed(-0.001, 2, TRUE, EMBER_NUMBERS_PLAIN), "0.00");
  assert_text(ember_format_fixed(1234.5, 1, TRUE, EMBER_NUMBERS_LOCAL), "+1,234.5");
  assert_text(ember_format_duration(999600, EMBER_NUMBERS_PLAIN), "1 ms");
  assert_text(ember_format_duration(0, EMBER_NUMBERS_PLAIN), "0 s");
}

static void
test_one_unit(void)
{
  const EmberMetric stated = {"cpu", "", EMBER_UNIT_NANOSECONDS, "us"};

  assert_text(ember_format_duration_among(1240000000, 1240000000, EMBER_NUMBERS_LOCAL),
              "1,240.0 ms");
  assert_text(ember_format_duration_among(400000, 1240000000, EMBER_NUMBERS_LOCAL), "0.4 ms");
  assert_text(ember_format_duration_among(3000, 1240000000, EMBER_NUMBERS_LOCAL), "0.003 ms");
  assert_text(ember_format_duration_among(500000000, 200000000000, EMBER_NUMBERS_LOCAL), "0.50 s");
  assert_text(ember_format_amount_among(&stated, 2500000, 1240000000, EMBER_NUMBERS_LOCAL),
              "2,500 us");
}

static void
test_titles(void)
{
  EmberMetric metrics[] = {
      {"jdk.ExecutionSample", EMBER_MEASURE_CPU, EMBER_UNIT_SAMPLES},
      {"inuse_space", EMBER_MEASURE_IN_USE, EMBER_UNIT_BYTES},
      {"cpu-clock", EMBER_MEASURE_CPU, EMBER_UNIT_NANOSECONDS},
      {"task-clock", EMBER_MEASURE_CPU, EMBER_UNIT_NANOSECONDS},
      {"branch-misses", "branch-misses", EMBER_UNIT_COUNT},
  };
  const char *titles[] = {"CPU samples", "Memory in use", "CPU time (cpu-clock)",
                          "CPU time (task-clock)", "branch-misses"};
  EmberProfile profile = {.n_metrics = G_N_ELEMENTS(metrics), .metrics = metrics};

  for (guint i = 0; i < profile.n_metrics; i++)
    g_assert_cmpstr(ember_metric_get_title(&profile, &metrics[i]), ==, titles[i]);
}

static void
test_weights(void)
{
  static const struct {
    EmberMetric metric;
    gint64 value;
    const char *weight, *amount, *exact;
  } cases[] = {
      {{"samples", "", EMBER_UNIT_SAMPLES, ""}, 1567, "1,567 samples", "1,567", "1,567 samples"},
      {{"samples", "", EMBER_UNIT_COUNT, ""}, 1, "1 sample", "1", "1 sample"},
      {{"cycles", "", EMBER_UNIT_COUNT, "", 1}, 25, "2.5 cycles", "2.5", "2.5 cycles"},
      {{"alloc", "", EMBER_UNIT_COUNT, "objects"}, 2, "2 objects", "2", "2 objects"},
      {{"cpu", "", EMBER_UNIT_NANOSECONDS, ""}, 1240375000, "1.24 s", "1.24 s", "1,240.375 ms"},
      {{"cpu", "", EMBER_UNIT_NANOSECONDS, "us"}, 2500000, "2,500 us", "2,500 us", "2,500 us"},
      {{"heap", "", EMBER_UNIT_BYTES, ""},
       -40370176,
       "-38.5 MiB",
       "-38.5 MiB",
       "-40,370,176 bytes"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const EmberMetric *metric = &cases[i].metric;

    assert_text(ember_format_weight(metric, cases[i].value, EMBER_NUMBERS_LOCAL), cases[i].weight);
    assert_text(ember_format_amount(metric, cases[i].value, EMBER_NUMBERS_LOCAL), cases[i].amount);
    assert_text(ember_format_exact(metric, cases[i].value, EMBER_NUMBERS_LOCAL), cases[i].exact);
  }
}

static void
test_german_numbers(void)
{
  if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
    g_test_skip("The German locale is not installed");
    return;
  }
  assert_text(ember_format_number(12345, 1, EMBER_NUMBERS_LOCAL), "1.234,5");
  assert_text(ember_format_share(1, 8, EMBER_NUMBERS_LOCAL), "12,50%");
  assert_text(ember_format_number(12345, 1, EMBER_NUMBERS_ENGLISH), "1,234.5");
  assert_text(ember_format_fixed(1234.5, 1, FALSE, EMBER_NUMBERS_PLAIN), "1234.5");
  g_assert_nonnull(setlocale(LC_NUMERIC, "C"));
}

static void
test_demangle(void)
{
  static const char *const cases[][2] = {
      {"_ZN10JavaThread3runEv", "JavaThread::run()"},
      {"__Z1fi", "f(int)"},
      {"_Z1fi@plt", "f(int)@plt"},
      {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
      {"_RNvCs1234_5crate4work", "crate::work"},
      {"_$LT$a..B$u20$as$u20$c..D$GT$::go", "<a::B as c::D>::go"},
      {"main", NULL},
      {"_Zebra", NULL},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_text(ember_symbol_demangle(cases[i][0]), cases[i][1]);
}

static void
test_exponential_symbol(void)
{
  g_autoptr(GString) symbol = g_string_new("_Z1f1AIiiE");

  /* Each argument is the template A of the one before, twice. */
  for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++) {
    g_string_append_printf(symbol, "S_IS%c_S%c_E", *last, *last);
    if (*last == '0')
      assert_text(ember_symbol_demangle(symbol->str),
                  "f(A<int, int>, A<A<int, int>, A<int, int> >)");
  }
  g_assert_null(ember_symbol_demangle(symbol->str));
}

static void
test_kinds_and_packages(void)
{
  static const struct {
    const char *name, *module, *file;
    EmberKind kind;
    const char *package;
  } cases[] = {
      {"schedule", "[kernel.kallsyms]", "", EMBER_KIND_KERNEL, NULL},
      {"xfs_log.isra.2", "xfs.ko.zst", "", EMBER_KIND_KERNEL, NULL},
      {"Ljava/lang/Thread;::run", "", "", EMBER_KIND_JAVA, "java.lang"},
      {"java.util.HashMap.get", "", "", EMBER_KIND_JAVA, "java.util"},
      {"Blink.Paint.UpdateTime", "", "", EMBER_KIND_NATIVE, "Blink"},
      {"media.mojom.Renderer.Flush", "", "", EMBER_KIND_NATIVE, "media.mojom"},
      {"void rocksdb::DB::Get<T>()", "", "", EMBER_KIND_CPP, "rocksdb"},
      {"thread_entry(JavaThread*, Thread*)", "", "", EMBER_KIND_CPP, NULL},
      {"net/http.Serve", "", "server.go", EMBER_KIND_NATIVE, "net/http"},
      {"work", "", "jobs/queue.py", EMBER_KIND_SCRIPT, "jobs/queue.py"},
      {"Interpreter", "", "", EMBER_KIND_INTERPRETED, NULL},
      {"stub", "/tmp/perf-1.map", "", EMBER_KIND_JIT, NULL},
      {"[unknown]", "", "", EMBER_KIND_UNKNOWN, NULL},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_cmpint(ember_symbol_guess_kind(cases[i].name, cases[i].module, cases[i].file), ==,
                    cases[i].kind);
    assert_text(ember_symbol_dup_package(cases[i].name, cases[i].file), cases[i].package);
  }
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    g_assert_cmpstr(ember_kind_get_label(kind), >, "");
}

static void
test_thread_names(void)
{
  static const struct {
    const char *name;
    gboolean is_thread;
    gint64 pid, tid;
  } cases[] = {
      {"java-11033", TRUE, EMBER_UNKNOWN, EMBER_UNKNOWN},
      {"java-10/12", TRUE, 10, 12},
      {"[pool-1 tid=7]", TRUE, EMBER_UNKNOWN, 7},
      {"thread (42)", TRUE, EMBER_UNKNOWN, 42},
      {"main", FALSE, EMBER_UNKNOWN, EMBER_UNKNOWN},
      {"sha256", FALSE, EMBER_UNKNOWN, EMBER_UNKNOWN},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    gint64 pid, tid;

    g_assert_cmpint(ember_symbol_names_thread(cases[i].name, &pid, &tid), ==, cases[i].is_thread);
    g_assert_cmpint(pid, ==, cases[i].pid);
    g_assert_cmpint(tid, ==, cases[i].tid);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/text/sanitize", test_sanitize);
  g_test_add_func("/text/decimals", test_decimals);
  g_test_add_func("/numbers/plain", test_numbers);
  g_test_add_func("/numbers/weights", test_weights);
  g_test_add_func("/numbers/one-unit", test_one_unit);
  g_test_add_func("/numbers/titles", test_titles);
  g_test_add_func("/numbers/german", test_german_numbers);
  g_test_add_func("/symbol/demangle", test_demangle);
  g_test_add_func("/symbol/exponential", test_exponential_symbol);
  g_test_add_func("/symbol/kinds-and-packages", test_kinds_and_packages);
  g_test_add_func("/symbol/thread-names", test_thread_names);
  return g_test_run();
}
