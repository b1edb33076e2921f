/* Markers, states and counters: their lanes, and what is drawn and said of them. */
#include "model/combine/ember-combine.h"
#include "tests/time/ember-test-runs.h"
#include "widgets/render/time/ember-chart-picture.h"
#include "widgets/render/time/ember-strip-picture.h"
#include "widgets/render/time/ember-time-words.h"

static EmberLanes *
make_lanes(const EmberQuery *query)
{
  g_autoptr(EmberProfile) profile = ember_test_service_run();
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  return ember_lanes_new(timeline, NULL);
}

static void
assert_lanes(const EmberLanes *lanes, const char *expected)
{
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < lanes->count; i++) {
    g_autofree char *name = ember_describe_lane(lanes, i);
    g_string_append_printf(names, "%s;", name);
  }
  g_assert_cmpstr(names->str, ==, expected);
}

static void
test_lanes(void)
{
  g_autoptr(EmberLanes) lanes = make_lanes(NULL);
  assert_lanes(lanes, "GC pause;heap used;worker [1/1];janitor [1/2];");
  g_assert_cmpuint(lanes->lanes[2].n_rows, ==, 2);
  g_assert_cmpuint(lanes->lanes[3].track, ==, EMBER_NONE);

  g_autoptr(EmberQuery) query = ember_query_new();
  g_ptr_array_add(query->thread_patterns, g_strdup("janitor"));
  g_autoptr(EmberLanes) chosen = make_lanes(query);
  assert_lanes(chosen, "GC pause;heap used;janitor [1/2];");
}

/* What `paused` has must show only where it is what the graph shows. */
static void
expect_pauses(EmberProfile *profile, const char *condition, gboolean is_paused)
{
  g_autoptr(EmberQuery) query = ember_query_new();
  if (condition)
    g_ptr_array_add(query->where, g_strdup(condition));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(EmberLanes) lanes = ember_lanes_new(timeline, NULL);
  EmberStretches *pauses = ember_markers_list(tree, TRUE);

  g_assert_cmpuint(pauses ? pauses->length : 0, ==, is_paused);
  /* The pause's lane and the heap's */
  g_assert_cmpuint(lanes->first_track, ==, is_paused ? 2 : 0);
  g_clear_pointer(&pauses, ember_stretches_free);
}

static void
test_other_runs(void)
{
  g_autoptr(EmberProfile) paused = ember_test_service_run();
  g_autoptr(EmberProfile) calm = ember_test_stalling_run(4);
  g_autoptr(EmberProfile) better =
      ember_profile_compare(paused, calm, NULL, EMBER_GROUP_NONE, NULL, NULL);
  g_autoptr(EmberProfile) worse =
      ember_profile_compare(calm, paused, NULL, EMBER_GROUP_NONE, NULL, NULL);
  g_autoptr(EmberProfile) merged = ember_profile_merge(
      (EmberProfile *[]){paused, calm}, (const char *[]){"paused", "calm"}, 2, NULL, NULL);

  expect_pauses(better, NULL, FALSE);
  expect_pauses(worse, NULL, TRUE);
  expect_pauses(merged, "file=calm", FALSE);
  expect_pauses(merged, "file=paused", TRUE);
}

static void
test_states_in_any_metric(void)
{
  static const char *const metrics[] = {"samples", "waits"};
  for (gsize m = 0; m < G_N_ELEMENTS(metrics); m++) {
    g_autoptr(EmberQuery) query = ember_query_new();
    query->metric = g_strdup(metrics[m]);
    g_autoptr(EmberLanes) lanes = make_lanes(query);
    /* The janitor waits longer, so there it comes first. */
    const EmberStretches *row = lanes->lanes[2 + m].states;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint32 i = 0; i < row->length; i++) {
      g_autofree char *words =
          ember_describe_states(lanes->timeline->tree->profile, &(EmberCluster){&row->items[i], 1},
                                EMBER_NUMBERS_ENGLISH);
      g_string_append_printf(text, "%s\n", words);
    }
    g_assert_cmpstr(text->str, ==,
                    "Running, about 995 ms at 0 ns\n"
                    "Blocked, 505 ms at 995 ms, on Ledger, held by janitor\n"
                    "Running, about 2.5 s at 1.5 s\n");
  }
}

static void
collect(const EmberCluster *cluster, gpointer clusters)
{
  g_array_append_val(clusters, *cluster);
}

/* Whatever overlaps, each stretch that starts in view is counted once, no time that is covered is
 * left blank, and the work follows the grains. */
static void
test_sweep(void)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(3);
  for (int round = 0; round < 200; round++) {
    GArray *items = g_array_new(FALSE, FALSE, sizeof(EmberStretch));
    gint64 time = 0, grain = g_rand_int_range(dice, 1, 300);
    for (guint32 i = 0; i < 2000; i++) {
      time += g_rand_int_range(dice, 0, i % 50 ? 5 : 900);
      EmberStretch item = {time, time + g_rand_int_range(dice, 0, i % 97 ? 4 : 2000), i};
      g_array_append_val(items, item);
    }
    g_autoptr(EmberStretches) row = ember_stretches_new(items);
    g_autoptr(GArray) clusters = g_array_new(FALSE, FALSE, sizeof(EmberCluster));
    gint64 from = g_rand_int_range(dice, 0, 10000), to = from + g_rand_int_range(dice, 1, 10000);
    ember_stretches_sweep(row, from, to, grain, collect, clusters);
    g_assert_cmpint(clusters->len, <=, 3 * ((to - from) / grain + 2) + 2);

    gint64 uncounted = 0;
    for (guint i = 0; i < clusters->len; i++) {
      const EmberCluster *cluster = &g_array_index(clusters, EmberCluster, i);
      uncounted -= cluster->start >= from ? cluster->count : 0;
    }
    for (const EmberStretch *item = row->items; item < row->items + row->length; item++) {
      uncounted += item->start >= from && item->start <= to;
      if (item->end - item->start >= grain && item->end > from && item->start <= to)
        g_assert_cmpuint(ember_stretches_pick(row, from, to, grain, MIN(item->end, to)).count, >,
                         0);
    }
    g_assert_cmpint(uncounted, ==, 0);
  }
}

static void
test_curve(void)
{
  g_autoptr(EmberLanes) lanes = make_lanes(NULL);
  const EmberCurve *curve = lanes->lanes[1].curve;
  g_assert_cmpfloat(ember_curve_get_height(curve, 0, 4 * SECOND), ==, 1);
  g_assert_cmpfloat(ember_curve_get_height(curve, SECOND, SECOND), ==, 0.625);
  g_assert_cmpfloat(ember_curve_get_height(curve, 3500 * MILLISECOND, 4 * SECOND), <, 0);
  g_autofree char *words =
      ember_describe_point(curve, ember_curve_pick(curve, 1900 * MILLISECOND, 1901 * MILLISECOND),
                           EMBER_TIME_REAL, EMBER_NUMBERS_ENGLISH);
  g_assert_cmpstr(words, ==, "heap used: 4 KiB at 2 s");
}

static void
test_picking(void)
{
  g_autoptr(EmberLanes) lanes = make_lanes(NULL);
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLaneLayout) layout = ember_lane_layout_new(lanes, &style);
  g_assert_null(memchr(layout->is_expanded, TRUE, lanes->count));
  layout->is_expanded[2] = TRUE;
  ember_lane_layout_arrange(layout, &style);
  EmberChartScene scene = {layout, ember_chart_make_ruler((EmberRange){TRUE, 0, 4 * SECOND}, 900),
                           .height = 600};
  const EmberLane *worker = &lanes->lanes[2];
  const EmberChartSpot spots[] = {
      {EMBER_PART_MARKER, 0, .cluster = {lanes->lanes[0].markers->items}},
      {EMBER_PART_STATE, 2, .cluster = {&worker->states->items[1]}},
      {EMBER_PART_MARKER, 2, .cluster = {&worker->markers->items[1]}},
      {EMBER_PART_MARKER, 2, .cluster = {worker->rows[1]->items}, .row = 2},
      ember_chart_spot_of_call(layout, ember_call_at(lanes->timeline, 0, 1, 2 * SECOND, 0)),
  };
  for (gsize i = 0; i < G_N_ELEMENTS(spots); i++) {
    cairo_rectangle_t area = ember_chart_locate(&scene, &spots[i]);
    EmberChartSpot found = ember_chart_pick(&scene, area.x + area.width / 2, area.y + 2);
    g_assert_cmpint(found.part, ==, spots[i].part);
    g_assert_true(ember_range_equal(ember_chart_spot_get_range(&found),
                                    ember_chart_spot_get_range(&spots[i])));
  }
}

static void
test_ceiling(void)
{
  gint64 weights[40];
  for (gsize i = 0; i < G_N_ELEMENTS(weights); i++)
    weights[i] = 10;
  EmberActivity activity = {{1, G_N_ELEMENTS(weights)}, 1, 30, weights};
  weights[7] = 30;
  g_assert_cmpint(ember_activity_find_ceiling(&activity), ==, 30);
  weights[7] = activity.peak = 900;
  g_assert_cmpint(ember_activity_find_ceiling(&activity), ==, 15);
  /* So many are no spike. */
  weights[8] = weights[9] = weights[10] = 900;
  g_assert_cmpint(ember_activity_find_ceiling(&activity), ==, 900);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/lanes/order", test_lanes);
  g_test_add_func("/lanes/other-runs", test_other_runs);
  g_test_add_func("/lanes/states", test_states_in_any_metric);
  g_test_add_func("/lanes/sweep", test_sweep);
  g_test_add_func("/lanes/curve", test_curve);
  g_test_add_func("/lanes/picking", test_picking);
  g_test_add_func("/card/ceiling", test_ceiling);
  return g_test_run();
}
