/* Ranges, activity and the heat map, held against each other and against plain sums. */
#include "model/time/ember-heat-map.h"
#include "model/time/ember-sampling.h"
#include "tests/time/ember-test-runs.h"

#define N_SEEDS 30

static EmberCallTree *
narrow(EmberCallTree *whole, EmberRange range)
{
  g_autoptr(EmberQuery) query = ember_query_copy(whole->query);
  query->range = range;
  EmberCallTree *part = ember_call_tree_new(whole->profile, query, whole, NULL, NULL);
  g_assert_true(ember_sampling_agrees(whole, part));
  return part;
}

static EmberCallTree *
make_random_tree(GRand *dice, gconstpointer kind)
{
  g_autoptr(EmberProfile) profile = ember_test_random_run(dice, GPOINTER_TO_INT(kind));
  g_autoptr(EmberQuery) query = ember_test_random_query(dice);
  return ember_test_tree(profile, query);
}

static void
test_adjacent_ranges(gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(EmberCallTree) whole = make_random_tree(dice, kind);
    const EmberProfile *profile = whole->profile;
    g_autofree gint64 *sums = g_new0(gint64, whole->shape->n_nodes);

    for (gint64 from = 0, to; from < profile->duration; from = to) {
      /* Some cuts fall exactly on a sample. */
      to = profile->sample_time[g_rand_int_range(dice, 0, profile->n_samples)];
      if (to <= from || to > from + SECOND)
        to = from + g_rand_int_range(dice, 1, SECOND);
      g_autoptr(EmberCallTree) part = narrow(whole, (EmberRange){TRUE, from, to});
      for (EmberNodeId node = 0; node < whole->shape->n_nodes; node++)
        sums[node] += part->weights->total[node];
    }
    for (EmberNodeId node = 0; node < whole->shape->n_nodes; node++)
      g_assert_cmpint(sums[node], ==, whole->weights->total[node]);
  }
}

static void
test_buckets_are_ranges(gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(EmberCallTree) whole = make_random_tree(dice, kind);
    g_autoptr(EmberCallTree) narrowed = narrow(whole, (EmberRange){TRUE, SECOND, 2 * SECOND});
    guint most = g_rand_int_range(dice, 1, 400);
    EmberBuckets buckets = ember_buckets_choose(narrowed, most);
    g_assert_cmpuint(buckets.count, <=, most);
    g_assert_cmpint(buckets.length * buckets.count, >=, whole->profile->duration);

    g_autoptr(EmberActivity) all = ember_activity_new(narrowed, buckets, NULL, NULL);
    g_autoptr(EmberActivity) threads = ember_activity_new_per_thread(narrowed, buckets, NULL);
    for (guint i = 0; i < buckets.count; i++) {
      g_autoptr(EmberCallTree) part = narrow(whole, ember_buckets_get_range(buckets, i));
      g_autofree gint64 *weights = ember_call_tree_weigh_threads(part, NULL);
      g_assert_cmpint(all->weights[i], ==, ember_call_tree_get_total(part));
      for (EmberThreadId thread = 0; thread < threads->n_series; thread++)
        g_assert_cmpint(ember_activity_get_series(threads, thread)[i], ==, weights[thread]);
    }
  }
}

static double
weigh_naively(const EmberCallTree *tree, const guint8 *marks, gint64 from, gint64 to, guint *n_cut)
{
  const EmberProfile *profile = tree->profile;
  double weight = 0;
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    if (!ember_sampling_keeps(tree, i) || !marks[tree->shape->sample_node[i]])
      continue;
    gint64 start = profile->sample_time[i];
    gint64 length = profile->sample_duration ? profile->sample_duration[i] : 1;
    gint64 overlap = MAX(MIN(start + length, to) - MAX(start, from), 0);
    weight += (double)tree->metric->values[i] * (double)overlap / (double)length;
    *n_cut += overlap > 0 && overlap < length;
  }
  return weight;
}

static void
test_heat_map(gconstpointer kind)
{
  for (guint seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    g_autoptr(EmberCallTree) tree = make_random_tree(dice, kind);
    g_autofree guint8 *marks =
        ember_call_tree_mark_function(tree, ember_test_function(tree->profile, "a"));
    g_autoptr(EmberHeatMap) map = ember_heat_map_new(tree, marks, NULL);
    gint64 length = map->period / map->n_rows;
    for (guint cell = 0; cell < map->cells->buckets.count; cell++) {
      gint64 from = map->period * (cell / map->n_rows) + length * (cell % map->n_rows);
      guint n_cut = 0;
      double weight = weigh_naively(tree, marks, from, from + length, &n_cut);
      /* Each sample that is cut may be rounded. */
      g_assert_cmpfloat_with_epsilon(map->cells->weights[cell], weight, n_cut + 0.001);
    }
  }
}

static void
test_periodic_work_lines_up(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(8);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autofree guint8 *marks =
      ember_call_tree_mark_function(tree, ember_test_function(profile, "stall"));
  g_autoptr(EmberHeatMap) map = ember_heat_map_new(tree, marks, NULL);
  g_assert_cmpuint(map->n_columns, ==, 8);
  g_assert_cmpuint(map->n_rows, ==, 50);
  for (guint cell = 0; cell < map->cells->buckets.count; cell++)
    g_assert_cmpint(map->cells->weights[cell], ==, cell % 50 >= 20 && cell % 50 < 30 ? 2 : 0);

  EmberRange range = ember_heat_map_get_range(map, 79, 70);
  g_assert_cmpint(range.from, ==, 1400 * MILLISECOND);
  g_assert_cmpint(range.to, ==, 1600 * MILLISECOND);
}

static void
test_columns_suit_the_run(void)
{
  static const struct {
    const char *lines;
    gint64 period;
  } cases[] = {
      {"t@0|a 1", 100},
      {"t@0|a 1\nt@50|a 1", 10 * MILLISECOND},
      {"t@0|a 1\nt@5000|a 1", SECOND},
      {"t@0|a 1\nt@3600000|a 1", 10 * SECOND},
      {"t@0|a 1\nt@86400000|a 1", 600 * SECOND},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberProfile) profile = ember_test_profile(cases[i].lines);
    g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
    g_autoptr(EmberHeatMap) map = ember_heat_map_new(tree, NULL, NULL);
    g_assert_cmpint(map->period, ==, cases[i].period);
    g_assert_cmpint(map->cells->weights[map->cells->buckets.count - 1], ==, 1);
  }
}

static void
test_steady_work_looks_steady(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(8);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberActivity) activity =
      ember_activity_new(tree, ember_buckets_choose(tree, 333), NULL, NULL);
  for (guint i = 0; i + 1 < activity->buckets.count; i++)
    g_assert_cmpint(activity->weights[i], ==, activity->peak);
}

static void
test_cancelled(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(1);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(ember_heat_map_new(tree, NULL, cancellable));
}

int
main(int argc, char **argv)
{
  static const char *const kinds[] = {"instants", "intervals", "trace"};
  g_test_init(&argc, &argv, NULL);
  for (int kind = 0; kind < (int)G_N_ELEMENTS(kinds); kind++) {
    g_autofree char *ranges = g_strconcat("/ranges/add-up/", kinds[kind], NULL);
    g_autofree char *buckets = g_strconcat("/activity/buckets-are-ranges/", kinds[kind], NULL);
    g_autofree char *heat_map = g_strconcat("/heat-map/naive/", kinds[kind], NULL);
    g_test_add_data_func(ranges, GINT_TO_POINTER(kind), test_adjacent_ranges);
    g_test_add_data_func(buckets, GINT_TO_POINTER(kind), test_buckets_are_ranges);
    g_test_add_data_func(heat_map, GINT_TO_POINTER(kind), test_heat_map);
  }
  g_test_add_func("/activity/steady", test_steady_work_looks_steady);
  g_test_add_func("/heat-map/periodic", test_periodic_work_lines_up);
  g_test_add_func("/heat-map/columns", test_columns_suit_the_run);
  g_test_add_func("/heat-map/cancelled", test_cancelled);
  return g_test_run();
}
