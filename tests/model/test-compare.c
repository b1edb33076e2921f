/* Matching functions and metrics between profiles, and telling change from noise. */
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-profiles.h"

static EmberProfile *
compare_texts(const char *before, const char *after)
{
  g_autoptr(EmberProfile) old = ember_test_profile(before);
  g_autoptr(EmberProfile) new = ember_test_profile(after);

  return ember_profile_compare(old, new, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
}

static void
assert_changes(const char *before, const char *after, const char *expected)
{
  g_autoptr(EmberProfile) joined = compare_texts(before, after);
  g_autofree char *changes = ember_test_fold_changes(joined);

  g_assert_cmpstr(changes, ==, expected);
}

static void
test_same_functions(void)
{
  static const char *const pairs[][2] = {
      {"m;Job$$Lambda$624/1960744205.run 1", "m;Job$$Lambda$71/0x0000000800c0b000.run 1"},
      {"m;sun/reflect/GeneratedMethodAccessor12.invoke 1",
       "m;sun.reflect.GeneratedMethodAccessor7.invoke 1"},
      {"m;0x7f12ab 1", "m;0x55aa01 1"},
      {"m;/tmp/libjni123456.so 1", "m;/var/tmp/libjni98.so 1"},
      {"java-11033;run 1", "java-20871;run 1"},
      {"java-11/12;run 1", "java-?;run 1"},
      {"[pool-1 tid=7];run 1", "[pool-1 tid=19];run 1"},
      {"m;Lorg/gen/script_1:::call 1", "m;org/gen/script_1:.call 1"},
      {"m;_ZN1A1fEi 1\nm;_ZN1A1fEd 2", "m;A::f 3"},
      {"m;f(int) 1", "m;f(int, bool) 1"},
      {"m;work (jobs.py:12) 1", "m;work (jobs.py:40) 1"},
      {"m;scan.isra.3 1", "m;scan.isra.7 1"},
      {"m;[libc.so.6 <7f01>] 1\nm;[libc.so.6 <7f02>] 1", "m;[libc-2.19.so] 2"},
      {"m;[libc.so.6] 1\nm;[libz.so] 1", "m;[unknown] 2"},
      {"m;read;read_[k] 1", "m;read;read 1"},
      {"m;f; 1", "m;f 1"},
      {"m;V<int>::push(int) 1\nm;V<int>::pop() 2\nm;V<char>::pop() 4",
       "m;V(int)::push 1\nm;V(int)::pop() 2\nm;V(char)::pop 4"},
      {"m;La/B.<init> 1\nm;a/B.<clinit> 2", "m;a/B:::(init) 1\nm;a/B:::clinit 2"},
      {"worker|run 1", "worker;run 1"},
      {"main|main;f 1", "main|main;f 1"},
      {"pool [2]|run 1", "pool [2];run 1"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
    assert_changes(pairs[i][0], pairs[i][1], "");
    assert_changes(pairs[i][1], pairs[i][0], "");
  }
}

static void
test_different_functions(void)
{
  static const char *const pairs[][2] = {
      {"sha256", "sha512"},
      {"worker-1", "worker-2"},
      {"/api/v1/users", "/api/v2/users"},
      {"[libc.so.6]", "[libz.so.1]"},
      {"A$$Lambda$1/2.run", "B$$Lambda$1/2.run"},
      {"f(int)", "f(int)::{lambda()#1}::operator()() const"},
      {"Call<void (int)>::run()", "Call<void (int)>::reset()"},
      {"net.(*Conn).Read", "net.(*Conn).Write"},
      {"(anonymous namespace)::f()", "(anonymous namespace)::g()"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_autofree char *before = g_strdup_printf("m;%s 1", pairs[i][0]);
    g_autofree char *after = g_strdup_printf("m;%s 1", pairs[i][1]);
    g_autoptr(EmberProfile) joined = compare_texts(before, after);

    g_assert_cmpint(ember_test_figures(joined, NULL, pairs[i][0]).total, ==, 0);
    g_assert_cmpint(ember_test_figures(joined, NULL, pairs[i][1]).baseline_total, ==, 0);
  }
  assert_changes("f 1\nf(int) 1\nf(char) 2", "f 1\nf(int) 2\nf(char) 1",
                 "f(char) 2 1\nf(int) 1 2\n");
  assert_changes("run (a.py:1) 1\nrun (b.py:1) 2", "run (a.py:1) 1\nrun (b.py:1) 3",
                 "run (b.py:1) 2 3\n");
  assert_changes("read 1\nread_[k] 2", "read 2\nread_[k] 1", "read 1 2\nread 2 1\n");
}

static void
test_sums_get_general_names(void)
{
  assert_changes("m;0x10 1", "m;0x20 1\nm;0x30 1", "m;0x… 1 2\n");
  assert_changes("java-1001;f 1", "java-2001;f 1\njava-2002;f 1", "java;f 1 2\n");
}

typedef struct {
  const char *name;
  EmberUnit unit;
  gint64 total;
  const char *measure;
} Metric;

/* All of its weight is in `main`, on the thread "main". */
static EmberProfile *
make_measured(Metric first, Metric second, EmberStructure structure)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberFrameId frame = ember_profile_builder_named_frame(builder, ember_text("main"));
  EmberSampleId sample =
      ember_profile_builder_sample(builder, ember_profile_builder_stack(builder, EMBER_ROOT, frame),
                                   ember_profile_builder_thread(builder, ember_text("main"), 1, 1));
  const Metric metrics[] = {first, second};

  ember_profile_builder_set_structure(builder, structure);
  for (guint i = 0; i < 2 && metrics[i].name; i++) {
    ember_profile_builder_metric(builder, metrics[i].name, metrics[i].unit, NULL);
    ember_profile_builder_set_measure(builder, i, metrics[i].measure);
    ember_profile_builder_add_value(builder, sample, i, metrics[i].total);
  }
  if (structure == EMBER_STRUCTURE_ESTIMATED)
    ember_profile_builder_add_exact(builder, 1, 0, 1, 2);
  return ember_profile_builder_finish(builder, NULL);
}

static const Metric none;
static const Metric samples = {"samples", EMBER_UNIT_SAMPLES, 40, EMBER_MEASURE_CPU};
static const Metric cycles = {"cycles", EMBER_UNIT_COUNT, 8000000, EMBER_MEASURE_CPU};
static const Metric cpu = {"cpu", EMBER_UNIT_NANOSECONDS, 50000, EMBER_MEASURE_CPU};
static const Metric ticks = {"cpu-clock", EMBER_UNIT_NANOSECONDS, 600000, EMBER_MEASURE_CPU};
static const Metric faults = {"samples", EMBER_UNIT_SAMPLES, 40, "page-faults"};
static const Metric misses = {"misses", EMBER_UNIT_COUNT, 70, "misses"};
static const Metric delay = {"delay", EMBER_UNIT_NANOSECONDS, 6000, EMBER_MEASURE_LOCKS};
static const Metric heap = {"heap", EMBER_UNIT_BYTES, 64, EMBER_MEASURE_IN_USE};

/* The name of the metric that they are compared in, or NULL if they are refused. */
static void
assert_paired(EmberProfile *before, EmberProfile *after, const char *asked, const char *expected)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) joined = ember_profile_compare(
      before, after, (const char *[]){NULL, asked}, EMBER_GROUP_DEFAULT, NULL, &error);

  g_assert_cmpstr(joined ? joined->metrics[joined->default_metric].name : NULL, ==, expected);
  if (!expected)
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE);
}

static void
test_units(void)
{
  g_autoptr(EmberProfile) perf = make_measured(samples, cycles, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) cache = make_measured(misses, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) timed = make_measured(cpu, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) mixed = make_measured(heap, ticks, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) list = make_measured(samples, none, EMBER_STRUCTURE_NONE);
  g_autoptr(EmberProfile) counted = ember_test_profile("main 55");
  g_autoptr(EmberProfile) periods = ember_test_profile("main 9000000");
  g_autoptr(EmberProfile) exported = ember_test_profile("main 50000");
  g_autoptr(GError) error = NULL;

  assert_paired(perf, perf, "cycles", "cycles");
  assert_paired(timed, mixed, NULL, "cpu-clock");
  assert_paired(counted, perf, NULL, "samples");
  assert_paired(counted, cache, NULL, "misses");
  assert_paired(periods, perf, NULL, "cycles");
  assert_paired(perf, periods, NULL, "cycles");
  assert_paired(periods, perf, "samples", "samples");
  assert_paired(exported, timed, NULL, "cpu");
  assert_paired(counted, timed, NULL, NULL);
  assert_paired(perf, timed, NULL, NULL);
  assert_paired(perf, cache, "cycles", NULL);
  assert_paired(list, perf, NULL, NULL);
  g_assert_null(ember_profile_compare(perf, perf, (const char *[]){NULL, "joy"},
                                      EMBER_GROUP_DEFAULT, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_QUERY);
}

static EmberProfile *
merge_two(EmberProfile *first, EmberProfile *second)
{
  return ember_profile_merge((EmberProfile *[]){first, second}, (const char *[]){"a", "b"}, 2, NULL,
                             NULL);
}

static void
test_measures(void)
{
  g_autoptr(EmberProfile) perf = make_measured(cycles, samples, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) go = make_measured(cpu, samples, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) paging = make_measured(faults, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) locks = make_measured(delay, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) named = ember_profile_compare(go, locks, (const char *[]){"cpu", "delay"},
                                                        EMBER_GROUP_DEFAULT, NULL, NULL);

  assert_paired(perf, go, NULL, "samples");
  assert_paired(perf, paging, NULL, NULL);
  assert_paired(perf, paging, "samples", NULL);
  assert_paired(go, locks, NULL, NULL);
  g_assert_cmpint(named->metrics[named->baseline_metric].total, ==, cpu.total);
  g_assert_null(merge_two(go, locks));
  g_assert_null(merge_two(paging, perf));
}

static void
test_merged_units(void)
{
  g_autoptr(EmberProfile) perf = make_measured(samples, ticks, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) faster = make_measured(samples, cpu, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) collapsed = ember_test_profile("main 600000");
  g_autoptr(EmberProfile) both = merge_two(collapsed, perf);
  g_autoptr(EmberProfile) two_rates = merge_two(perf, faster);

  g_assert_cmpuint(both->n_metrics, ==, 1);
  g_assert_cmpint(both->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(both->metrics[0].total, ==, 2 * ticks.total);
  g_assert_cmpstr(two_rates->metrics[two_rates->default_metric].name, ==, "cpu-clock");
}

/* A function `f` with one sample for each pair of module and file. */
static EmberProfile *
make_placed(const char *const *places)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  for (; *places; places += 2) {
    EmberFunctionInfo info = {ember_text("f"), ember_text(places[0]), ember_text(places[1])};
    EmberFrameId frame =
        ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), 0, 0);
    EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, frame);

    ember_profile_builder_add_value(builder,
                                    ember_profile_builder_sample(builder, stack, EMBER_NONE), 0, 1);
  }
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_merged_functions(void)
{
  static const struct {
    const char *first[5], *second[5];
    guint n_functions;
  } cases[] = {
      {{"/bin/app", ""}, {"/bin/app", "f.c"}, 1},
      {{"/a/app", "/src/f.c"}, {"/b/app", "f.c"}, 1},
      {{"", ""}, {"/tmp/perf-1.map", ""}, 1},
      {{"/tmp/perf-1.map", ""}, {"/tmp/perf-2.map", ""}, 1},
      {{"one", "", "two", ""}, {"two", "f.c", "one", "g.c"}, 2},
      {{"one", ""}, {"two", ""}, 2},
      {{"", "a/f.js"}, {"", "b/f.js"}, 2},
      {{"", ""}, {"one", "", "two", ""}, 3},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberProfile) first = make_placed(cases[i].first);
    g_autoptr(EmberProfile) second = make_placed(cases[i].second);
    g_autoptr(EmberProfile) merged = merge_two(first, second);
    g_autoptr(EmberCallTree) tree = ember_test_tree(merged, NULL);
    g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);

    g_assert_cmpuint(table->n_listed, ==, cases[i].n_functions);
  }
}

static void
test_thread_named_like_function(void)
{
  g_autoptr(EmberProfile) profile = make_measured(samples, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(profile, profile, NULL, EMBER_GROUP_COMMAND, NULL, NULL);

  g_assert_cmpuint(ember_test_figures(joined, NULL, "main").n_frames, ==, 1);
}

static void
test_exact_figures(void)
{
  g_autoptr(EmberProfile) graph = make_measured(samples, none, EMBER_STRUCTURE_ESTIMATED);
  g_autoptr(EmberProfile) folded = ember_test_profile("main 40");
  g_autoptr(EmberProfile) alike =
      ember_profile_compare(graph, graph, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
  g_autoptr(EmberProfile) unlike =
      ember_profile_compare(folded, graph, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);
  const char *names[] = {"a", "b"};
  g_autoptr(EmberProfile) twice =
      ember_profile_merge((EmberProfile *[]){graph, graph}, names, 2, NULL, NULL);
  g_autoptr(EmberProfile) partial =
      ember_profile_merge((EmberProfile *[]){graph, folded}, names, 2, NULL, NULL);

  g_assert_cmpint(ember_test_figures(alike, NULL, "main").baseline_total, ==, 2);
  g_assert_cmpint(ember_test_figures(unlike, NULL, "main").total, ==, 40);
  g_assert_cmpint(ember_test_figures(twice, NULL, "main").total, ==, 4);
  g_assert_cmpint(ember_test_figures(partial, NULL, "main").total, ==, 80);
}

static void
test_merged_metrics(void)
{
  g_autoptr(EmberProfile) timed = make_measured(cpu, none, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) mixed = make_measured(heap, ticks, EMBER_STRUCTURE_EXACT);
  g_autoptr(EmberProfile) counted = ember_test_profile("main 1");
  g_autoptr(EmberProfile) list = make_measured(cpu, none, EMBER_STRUCTURE_NONE);
  EmberProfile *parts[] = {list, timed, mixed, counted};
  const char *names[] = {"list", "timed", "mixed", "counted"};
  g_autoptr(EmberProfile) merged = ember_profile_merge(parts + 1, names + 1, 2, NULL, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_cmpuint(merged->n_metrics, ==, 1);
  g_assert_cmpint(merged->metrics[0].total, ==, cpu.total + ticks.total);
  g_assert_nonnull(strstr(g_array_index(merged->warnings, EmberWarning, 0).message, "heap"));
  g_assert_cmpstr(merged->threads[1].label, ==, "mixed: main [1/1]");

  g_assert_null(ember_profile_merge(parts + 1, names + 1, 3, NULL, &error));
  g_assert_nonnull(strstr(error->message, "“counted” has samples"));
  g_clear_error(&error);
  g_assert_null(ember_profile_merge(parts, names, 2, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE);
  g_assert_null(ember_profile_reverse(list, NULL, NULL, NULL));
}

static void
test_reverse_keeps_threads_first(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("java-1234;leaf;main 2");
  g_autoptr(EmberProfile) reversed = ember_profile_reverse(profile, NULL, NULL, NULL);
  g_autofree char *stacks = ember_test_fold(reversed, NULL, EMBER_GROUP_NONE);

  g_assert_cmpstr(stacks, ==, "java-1234;main;leaf 2\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compare/same-functions", test_same_functions);
  g_test_add_func("/compare/different-functions", test_different_functions);
  g_test_add_func("/compare/general-names", test_sums_get_general_names);
  g_test_add_func("/compare/units", test_units);
  g_test_add_func("/compare/thread-named-like-function", test_thread_named_like_function);
  g_test_add_func("/compare/exact-figures", test_exact_figures);
  g_test_add_func("/compare/measures", test_measures);
  g_test_add_func("/merge/units", test_merged_units);
  g_test_add_func("/merge/functions", test_merged_functions);
  g_test_add_func("/merge/metrics", test_merged_metrics);
  g_test_add_func("/reverse/keeps-threads-first", test_reverse_keeps_threads_first);
  return g_test_run();
}
