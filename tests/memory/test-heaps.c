/* heaptrack, Massif and memray, and what a range chooses in them. */
#include "model/combine/ember-combine.h"
#include "model/profile/ember-units.h"
#include "model/time/ember-activity.h"
#include "tests/binary/ember-test-checks.h"

#define MS G_GINT64_CONSTANT(1000000)
#define N_STACKS 5
#define N_TICKS 40

static EmberQuery *
new_query(const char *metric, gint64 from, gint64 to)
{
  EmberQuery *query = ember_query_new();

  query->metric = g_strdup(metric);
  query->range = (EmberRange){TRUE, from, to};
  return query;
}

static void
assert_range(EmberProfile *profile, const char *metric, gint64 from, gint64 to, const char *stacks)
{
  g_autoptr(EmberQuery) query = new_query(metric, from * MS, to * MS);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view = ember_view_tree_new(tree);
  g_autofree char *found = ember_test_fold_view_tree(view);

  g_assert_cmpstr(found, ==, stacks);
}

static void
assert_no_range(EmberProfile *profile, const char *metric)
{
  g_autoptr(EmberQuery) query = new_query(metric, 0, MS);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(profile, query, NULL, NULL, &error);

  g_assert_null(tree);
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_QUERY);
}

static void
assert_heap_used(const EmberProfile *profile, guint point, double bytes)
{
  g_assert_cmpstr(profile->counters[0].name, ==, "heap used");
  g_assert_cmpfloat(g_array_index(profile->counters[0].points, EmberCounterPoint, point).value, ==,
                    bytes);
}

static void
test_heaptrack(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("heaptrack", "bake.txt");

  ember_test_assert_stacks(profile, NULL, "[libstdc++.so.6] 10\nmain;sugar;pinch 2400\n");
  ember_test_assert_stacks(profile, "leaked", "[libstdc++.so.6] 10\nmain;sugar;pinch 600\n");
  ember_test_assert_stacks(profile, "allocations",
                           "[libstdc++.so.6] 1\nmain;flour 2\nmain;sugar;pinch 4\n");
  ember_test_assert_stacks(profile, "temporary", "main;flour 1\nmain;sugar;pinch 1\n");
  g_assert_cmpuint(ember_test_get_frame(profile, "pinch")->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpuint(ember_test_get_frame(profile, "sugar")->line, ==, 9);
  g_assert_cmpstr(profile->title, ==, "bake");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  assert_heap_used(profile, 2, 2410);

  assert_range(profile, NULL, 0, 20, "[libstdc++.so.6] 10\nmain;flour 2000\n");
  assert_range(profile, NULL, 33, 34, "[libstdc++.so.6] 10\nmain;sugar;pinch 1200\n");
  assert_range(profile, NULL, 500, 600, "");
  assert_range(profile, "allocated", 20, 30, "main;sugar;pinch 2400\n");
  assert_no_range(profile, "leaked");
}

/* Each file has its own moment, which the merged profile does not keep. */
static void
test_merged(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("heaptrack", "bake.txt");
  g_autoptr(EmberProfile) merged = ember_profile_merge((EmberProfile *[]){profile, profile},
                                                       (const char *[]){"a", "b"}, 2, NULL, NULL);

  g_assert_cmpint(merged->metrics[0].total, ==, 4820);
  assert_no_range(merged, "peak");
}

static void
test_heaptrack_damage(void)
{
#define START "v 10400 3\ns 1 f\ni 10 0 1\nt 1 0\na 8 1\n"
  g_autoptr(EmberProfile) cut = ember_test_load("heaptrack", ember_text(START "- 0\n+ 0\n+ 0"));

  ember_test_assert_stacks(cut, NULL, "f 8\n");
  ember_test_assert_stacks(cut, "leaked", "");
  ember_test_assert_warning(cut, 6, "Skipped");
  ember_test_assert_warning(cut, 0, "cut short");
  ember_test_refuse(NULL, ember_text(START "t 9 0\n+ 0\n"), EMBER_ERROR_MALFORMED, "Line 6");
  ember_test_refuse(NULL, ember_text("v 20000 4\nX a\n"), EMBER_ERROR_UNSUPPORTED, "version 4");
  ember_test_refuse(NULL, ember_text("v 10400 3\nx 2 /a\n"), EMBER_ERROR_UNSUPPORTED, "interpret");
}

/* Kind N has the size N, so the total is the sum of the numbers that were understood. */
static void
test_heaptrack_numbers(void)
{
  g_autoptr(GString) text = g_string_new("v 10400 3\ns 1 f\ni 10 0 1\nt 1 0\n");

  for (guint kind = 0; kind <= 0x1fa9; kind++)
    g_string_append_printf(text, "a %x 1\n", kind);
  g_string_append(text, "+ 9\n+ af\n+ 1fa9\n+ 000010b\n+ 00000010c\n+ AB\n"
                        "+ g\n+ 1:\n+ `\n+ 1 1\n+ 1faa\n+ 1000001\n+\n# strings: 1\n");

  g_autoptr(EmberProfile) profile = ember_test_load("heaptrack", ember_text(text->str));
  g_assert_cmpint(profile->metrics[0].total, ==, 0x9 + 0xaf + 0x1fa9 + 0x10b + 0x10c + 0xab);
  g_assert_cmpuint(profile->warnings->len, ==, 7);
}

/* Per tick, what each stack held at its first high point; the last column is their sum. */
static GString *
write_random_run(gint64 highs[N_TICKS][N_STACKS + 1])
{
  GString *text = g_string_new("v 10400 3\n");
  gint64 held[N_STACKS + 1] = {0};

  for (guint i = 1; i <= N_STACKS; i++)
    g_string_append_printf(text, "s 1 %u\ni 10 0 %u\nt %u 0\na %u %u\n", i, i, i, i, i);
  for (guint tick = 0; tick < N_TICKS; tick++) {
    memcpy(highs[tick], held, sizeof held);
    for (int n = tick ? g_test_rand_int_range(0, 12) : 1; n > 0; n--) {
      gint64 stack = g_test_rand_int_range(0, N_STACKS);
      gint64 change = held[stack] > 0 && g_test_rand_bit() ? -(stack + 1) : stack + 1;

      g_string_append_printf(text, "%c %d\n", change < 0 ? '-' : '+', (int)stack);
      held[stack] += change;
      held[N_STACKS] += change;
      if (held[N_STACKS] > highs[tick][N_STACKS])
        memcpy(highs[tick], held, sizeof held);
    }
    g_string_append_printf(text, "c %x\n", tick + 1);
  }
  return g_string_append(text, "# strings: 5\n");
}

static char *
fold_highest(gint64 highs[N_TICKS][N_STACKS + 1], guint from, guint to)
{
  GString *stacks = g_string_new(NULL);
  guint best = from;

  for (guint tick = from; tick < to; tick++)
    best = highs[tick][N_STACKS] > highs[best][N_STACKS] ? tick : best;
  for (guint i = 0; i < N_STACKS; i++)
    if (highs[best][i] > 0)
      g_string_append_printf(stacks, "%u %d\n", i + 1, (int)highs[best][i]);
  return g_string_free(stacks, FALSE);
}

static void
test_random_runs(void)
{
  for (guint round = 0; round < 30; round++) {
    gint64 highs[N_TICKS][N_STACKS + 1];
    g_autoptr(GString) text = write_random_run(highs);
    g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(text->str), NULL, NULL);
    g_autofree char *peak = fold_highest(highs, 0, N_TICKS);

    ember_test_assert_stacks(profile, NULL, peak);
    for (guint from = 0; from < N_TICKS; from++) {
      guint to = g_test_rand_int_range((int)from, N_TICKS) + 1;
      g_autofree char *stacks = fold_highest(highs, from, to);

      assert_range(profile, NULL, from, to, stacks);
    }

    g_autoptr(EmberCallTree) whole = ember_test_tree(profile, NULL);
    EmberBuckets buckets = ember_buckets_of_length(profile, g_test_rand_int_range(MS / 2, 7 * MS));
    g_autoptr(EmberActivity) activity = ember_activity_new(whole, buckets, NULL, NULL);
    for (guint i = 0; i < buckets.count; i++) {
      EmberRange range = ember_buckets_get_range(buckets, i);
      g_autoptr(EmberQuery) query = new_query(NULL, range.from, range.to);
      g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);

      g_assert_cmpint(activity->weights[i], ==, ember_call_tree_weigh_metric(tree, tree->metric));
    }
  }
}

static void
test_massif(void)
{
  static const char peak[] = "(below main);main;Oven::operator()(int) const 1490\n"
                             "[below threshold] 15\n"
                             "[below threshold];Oven::operator()(int) const 10\n"
                             "[libdough.so.1] 485\n";
  g_autoptr(EmberProfile) profile = ember_test_load_file("massif", "bake.txt");

  ember_test_assert_stacks(profile, NULL, peak);
  g_assert_cmpuint(ember_test_get_frame(profile, "flour(int)")->line, ==, 5);
  g_assert_cmpstr(profile->title, ==, "bake");
  g_assert_cmpuint(profile->n_markers, ==, 3);
  assert_heap_used(profile, 2, 900);
  assert_range(profile, NULL, 0, 60, peak);
  assert_range(profile, NULL, 0, 20, "main;flour(int) 700\n");
  assert_range(profile, NULL, 15, 25, "[snapshot without stacks] 900\n");
  assert_range(profile, NULL, 40, 41, "main;flour(int) 100\n");
}

static void
test_massif_damage(void)
{
#define HEAD "desc: (none)\ncmd: a\ntime_unit: i\n"
#define SNAPSHOT(bytes) "snapshot=0\ntime=5\nmem_heap_B=" bytes "\nheap_tree=detailed\n"
  g_autoptr(EmberProfile) profile = ember_test_load(
      "massif", ember_text(HEAD SNAPSHOT("8") "n1: 8 (heap)\n n0: 8 0x1: a (a.c:1)\n" //
                           SNAPSHOT("50") "n1: 50 (heap)\n n0: 51 0x2: b (a.c:2)\n"   //
                           SNAPSHOT("90") "n2: 90 (heap)\n n0: 9 0x3: c (a.c:3)\n"));

  ember_test_assert_stacks(profile, NULL, "a 8\n");
  ember_test_assert_warning(profile, 15, "damaged");
  ember_test_assert_note(profile, "largest");
  ember_test_assert_note(profile, "instruction");
  g_assert_true(profile->is_cut_short);
  ember_test_refuse(NULL, ember_text(HEAD SNAPSHOT("8") "n0: 8 curB : currently allocated Bytes\n"),
                    EMBER_ERROR_UNSUPPORTED, "execution tree");
}

static EmberProfile *
load_in_unit(const char *unit)
{
  g_autofree char *text = g_strdup_printf("desc: (none)\ncmd: a\ntime_unit: %s\n"
                                          "snapshot=0\ntime=0\nmem_heap_B=0\nheap_tree=empty\n"
                                          "snapshot=1\ntime=2500000\nmem_heap_B=8\nheap_tree=peak\n"
                                          "n1: 8 (heap)\n n0: 8 0x1: a (a.c:1)\n",
                                          unit);

  return ember_test_load("massif", ember_text(text));
}

static void
assert_marker_at(const EmberProfile *profile, guint n_markers, const char *expected)
{
  g_assert_cmpuint(profile->n_markers, ==, n_markers);
  g_autofree char *found =
      ember_format_elapsed(profile->markers[0].start, profile->time_unit, EMBER_NUMBERS_ENGLISH);
  g_assert_cmpstr(found, ==, expected);
}

static void
test_massif_time_units(void)
{
  static const char *const names[] = {"a", "b"};
  g_autoptr(EmberProfile) instructions = load_in_unit("i");
  g_autoptr(EmberProfile) bytes = load_in_unit("B");
  g_autoptr(EmberProfile) real = load_in_unit("ms");
  g_autoptr(EmberProfile) alike =
      ember_profile_merge((EmberProfile *[]){bytes, bytes}, names, 2, NULL, NULL);
  g_autoptr(EmberProfile) mixed =
      ember_profile_merge((EmberProfile *[]){instructions, real}, names, 2, NULL, NULL);
  g_autoptr(EmberProfile) compared =
      ember_profile_compare(real, instructions, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);

  assert_marker_at(instructions, 1, "2.5 M instr");
  assert_marker_at(bytes, 1, "2.5 MB");
  assert_marker_at(real, 1, "2,500 s");
  assert_marker_at(alike, 2, "2.5 MB");
  assert_marker_at(mixed, 1, "2,500 s");
  assert_marker_at(compared, 1, "2,500 s");
  ember_test_assert_warning(mixed, 0, "different units");
  g_assert_cmpint(mixed->metrics[0].total, ==, 16);
  assert_no_range(mixed, NULL);
  assert_no_range(compared, NULL);
}

static void
test_memray(void)
{
  static const char stacks[] = "<listcomp> 512\nmain 512\nmain;flour 2048\n";
  g_autoptr(EmberProfile) peak = ember_test_load_file("memray", "peak.html");
  g_autoptr(EmberProfile) temporary = ember_test_load_file("memray", "temporary.html");
  g_autoptr(EmberProfile) leaks = ember_test_load_file("memray", "inverted-leaks.html");

  ember_test_assert_stacks(peak, "peak", stacks);
  ember_test_assert_stacks(peak, "blocks", "<listcomp> 4\nmain 1\nmain;flour 2\n");
  g_assert_cmpstr(ember_test_sample_thread(peak, 2)->name, ==, "0x2 (oven)");
  g_assert_cmpuint(ember_test_get_frame(peak, "flour")->line, ==, 8);
  g_assert_cmpstr(peak->title, ==, "bake.py");
  assert_heap_used(peak, 1, 3072);
  assert_no_range(peak, NULL);
  ember_test_assert_stacks(temporary, "temporary", stacks);
  g_assert_false(ember_profile_has_threads(temporary));
  ember_test_assert_stacks(leaks, "leaked", "<listcomp> 512\nflour;main 2048\nmain 512\n");
  ember_test_refuse(NULL, ember_text("<title>memray - flamegraph report</title>\nconst data = {}"),
                    EMBER_ERROR_UNSUPPORTED, "version of memray");
}

static void
test_memray_temporal(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("memray", "temporal.html");
  g_autoptr(EmberProfile) leaks = ember_test_load_file("memray", "temporal-leaks.html");

  ember_test_assert_stacks(profile, "peak", "<listcomp> 2048\nmain;flour 1024\n");
  assert_range(profile, NULL, 0, 1, "main;flour 1024\n");
  assert_range(profile, NULL, 15, 16, "<listcomp> 2048\n");
  ember_test_assert_stacks(leaks, "leaked", "<listcomp> 2048\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/heaptrack/figures", test_heaptrack);
  g_test_add_func("/heaptrack/merged", test_merged);
  g_test_add_func("/heaptrack/damage", test_heaptrack_damage);
  g_test_add_func("/heaptrack/random-runs", test_random_runs);
  g_test_add_func("/heaptrack/numbers", test_heaptrack_numbers);
  g_test_add_func("/massif/figures", test_massif);
  g_test_add_func("/massif/damage", test_massif_damage);
  g_test_add_func("/massif/time-units", test_massif_time_units);
  g_test_add_func("/memray/figures", test_memray);
  g_test_add_func("/memray/temporal", test_memray_temporal);
  return g_test_run();
}
