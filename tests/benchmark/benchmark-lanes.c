/* The time to paint the Timeline while it pans, with ten thousand markers and with a million. */
#include "model/profile/ember-profile-builder.h"
#include "tests/benchmark/ember-benchmark.h"
#include "widgets/render/ember-painter.h"
#include "widgets/render/time/ember-chart-picture.h"

#define N_THREADS 16
#define N_FRAMES 50
#define DURATION G_GINT64_CONSTANT(100000000000)

static EmberProfile *
make_profile(guint n_markers)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_named_frame(builder, ember_text("main")));
  gint64 step = DURATION / n_markers;
  for (guint i = 0; i < n_markers; i++) {
    EmberThreadId thread =
        ember_profile_builder_thread(builder, ember_text("worker"), 1, i % N_THREADS + 1);
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, thread);
    ember_profile_builder_add_value(builder, sample, metric, 1);
    ember_profile_builder_set_time(builder, sample, step * i, 0);
    ember_profile_builder_marker(builder, ember_text(g_rand_boolean(dice) ? "read" : "write"),
                                 ember_text(""), thread, step * i,
                                 step * g_rand_int_range(dice, 0, 2 * N_THREADS));
  }
  return ember_profile_builder_finish(builder, NULL);
}

static double
measure(guint n_markers)
{
  g_autoptr(EmberProfile) profile = make_profile(n_markers);
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(profile, query, NULL, NULL, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  g_autoptr(EmberLanes) lanes = ember_lanes_new(timeline, NULL);
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLaneLayout) layout = ember_lane_layout_new(lanes, &style);
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 1);
  g_autoptr(GArray) times = ember_benchmark_new_values();

  for (int frame = 0; frame < N_FRAMES; frame++) {
    gint64 from = DURATION / 10 / N_FRAMES * frame;
    EmberRange window = {TRUE, from, from + DURATION / 10 * 9};
    EmberChartScene scene = {layout, ember_chart_make_ruler(window, 1920), 0, query,
                             .selected = EMBER_NONE};
    double start = ember_benchmark_now();
    ember_chart_draw(&scene, ember_painter_begin_image(painter, 1920, 1080));
    cairo_surface_destroy(ember_painter_end_image(painter));
    double time = ember_benchmark_now() - start;
    g_array_append_val(times, time);
  }
  double median = ember_benchmark_rank(times, 0.5);
  g_print("%u markers: median %.1f ms a frame\n", n_markers, median);
  return median;
}

int
main(void)
{
  double few = measure(10000);
  g_print("a hundred times the markers take %.1f times as long\n", measure(1000000) / few);
  return 0;
}
