/* The strip and the Timeline view in a real window, under a real pointer and keyboard. */
#include "model/combine/ember-combine.h"
#include "tests/support/ember-test-driver.h"
#include "tests/time/ember-test-runs.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/render/time/ember-heat-picture.h"
#include "widgets/tables/ember-marker-rows.h"
#include "widgets/time/ember-activity-plot.h"
#include "widgets/time/ember-activity-strip.h"
#include "widgets/time/ember-heat-map-view.h"
#include "widgets/time/ember-time-chart.h"
#include "widgets/time/ember-timeline-view.h"

#include <adwaita.h>
#include <math.h>

#define RUN_SECONDS 8

typedef struct {
  EmberAnalysis *analysis;
  GtkWidget *window;
  GtkWidget *strip;
  GtkWidget *view;
} Fixture;

/* A part of a widget, by its id in the template. */
static gpointer
get_part(GtkWidget *widget, const char *id)
{
  return gtk_widget_get_template_child(widget, G_OBJECT_TYPE(widget), id);
}

static void
wait_for_data(gpointer canvas)
{
  WAIT_UNTIL(ember_time_canvas_get_data(canvas) && gtk_widget_get_width(canvas) > 0);
}

static void
let_go(gpointer widget)
{
  ember_test_xdotool("mouseup 1");
  WAIT_UNTIL(!(gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_ACTIVE));
}

static void
focus(Fixture *fixture, gpointer widget)
{
  ember_test_focus_window(fixture->window);
  g_assert_true(gtk_widget_grab_focus(widget));
}

static EmberCallTree *
get_tree(Fixture *fixture)
{
  return ember_analysis_get_tree(fixture->analysis);
}

static gboolean
has_range_near(Fixture *fixture, gint64 from, gint64 to, gint64 slack)
{
  EmberRange range = get_tree(fixture)->query->range;
  return range.is_set && ABS(range.from - from) <= slack && ABS(range.to - to) <= slack;
}

static gboolean
hover_text_is(gpointer canvas, const char *expected)
{
  return g_str_equal(ember_canvas_get_hover_text(canvas), expected);
}

static void
show(Fixture *fixture, EmberProfile *profile)
{
  ember_analysis_set_profile(fixture->analysis, profile);
  WAIT_UNTIL(get_tree(fixture) && get_tree(fixture)->profile == profile);
  g_object_unref(profile);
}

static void
set_up(Fixture *fixture, gconstpointer data)
{
  GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
  fixture->analysis = ember_analysis_new();
  fixture->strip = ember_activity_strip_new(fixture->analysis);
  fixture->view = ember_timeline_view_new(fixture->analysis);
  gtk_box_append(box, fixture->strip);
  gtk_box_append(box, fixture->view);
  fixture->window = g_object_new(GTK_TYPE_WINDOW, "title", "Time", "decorated", FALSE, "child", box,
                                 "default-width", 900, "default-height", 600, NULL);
  gtk_window_present(GTK_WINDOW(fixture->window));

  show(fixture, ember_test_stalling_run(RUN_SECONDS));
  wait_for_data(get_part(fixture->strip, "plot"));
  wait_for_data(get_part(fixture->view, "chart"));
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
  gtk_window_destroy(GTK_WINDOW(fixture->window));
  g_object_add_weak_pointer(G_OBJECT(fixture->analysis), (gpointer *)&fixture->analysis);
  g_object_unref(fixture->analysis);
  WAIT_UNTIL(fixture->analysis == NULL);
}

static void
point_at_time(Fixture *fixture, gint64 time)
{
  EmberActivityPlot *plot = get_part(fixture->strip, "plot");
  EmberRuler ruler = ember_activity_plot_get_ruler(plot);
  ember_test_point_at(plot, ember_ruler_get_x(&ruler, time), 20);
}

/* The tree has followed by the time that the button is let go. */
static void
drag_on_strip(Fixture *fixture, gint64 start, gint64 end, gint64 from, gint64 to)
{
  point_at_time(fixture, start);
  ember_test_xdotool("mousedown 1");
  point_at_time(fixture, end);
  WAIT_UNTIL(has_range_near(fixture, from, to, 25 * MILLISECOND));
  let_go(get_part(fixture->strip, "plot"));
}

static void
assert_total_fits_range(Fixture *fixture)
{
  gint64 interval = 10 * MILLISECOND;
  EmberRange range = get_tree(fixture)->query->range;
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==,
                  (range.to + interval - 1) / interval - (range.from + interval - 1) / interval);
}

static void
test_strip_drag(Fixture *fixture, gconstpointer data)
{
  EmberTimeCanvas *chart = get_part(fixture->view, "chart");
  const EmberTimeData *before = ember_time_canvas_get_data(chart);
  drag_on_strip(fixture, 3 * SECOND, SECOND, SECOND, 3 * SECOND);
  assert_total_fits_range(fixture);
  drag_on_strip(fixture, 3 * SECOND, 4 * SECOND, SECOND, 4 * SECOND);
  assert_total_fits_range(fixture);
  drag_on_strip(fixture, 2 * SECOND, 5 * SECOND, 4 * SECOND, 7 * SECOND);
  assert_total_fits_range(fixture);
  g_assert_true(ember_time_canvas_get_data(chart) == before);

  /* Each drag is one step. */
  ember_analysis_undo(fixture->analysis);
  WAIT_UNTIL(has_range_near(fixture, SECOND, 4 * SECOND, 25 * MILLISECOND));
  point_at_time(fixture, 6 * SECOND);
  ember_test_xdotool("click 1");
  WAIT_UNTIL(ember_call_tree_get_total(get_tree(fixture)) == RUN_SECONDS * 100);
}

static void
test_strip_keys(Fixture *fixture, gconstpointer data)
{
  focus(fixture, get_part(fixture->strip, "plot"));
  ember_test_xdotool("key Right Right Page_Down shift+Right ctrl+Left");
  WAIT_UNTIL(has_range_near(fixture, 250 * MILLISECOND, 600 * MILLISECOND, 0));
  assert_total_fits_range(fixture);
  ember_test_xdotool("key Escape");
  WAIT_UNTIL(!get_tree(fixture)->query->range.is_set);
}

static void
test_compare(Fixture *fixture, gconstpointer data)
{
  GtkToggleButton *button = get_part(fixture->strip, "compare_button");
  g_assert_false(gtk_widget_get_sensitive(GTK_WIDGET(button)));
  drag_on_strip(fixture, 700 * MILLISECOND, 1300 * MILLISECOND, 700 * MILLISECOND,
                1300 * MILLISECOND);
  gint64 calm = ember_call_tree_get_total(get_tree(fixture));
  gtk_toggle_button_set_active(button, TRUE);
  drag_on_strip(fixture, 5 * SECOND, 6 * SECOND, 5 * SECOND, 6 * SECOND);
  g_assert_cmpint(get_tree(fixture)->baseline->total[EMBER_ROOT], ==, calm);
  assert_total_fits_range(fixture);

  gtk_toggle_button_set_active(button, FALSE);
  WAIT_UNTIL(get_tree(fixture)->baseline == NULL);
  assert_total_fits_range(fixture);
}

static void
point_at_cell(Fixture *fixture, gpointer heat_map, guint cell)
{
  cairo_rectangle_t area = ember_heat_locate(ember_time_canvas_get_data(heat_map)->heat_map,
                                             ember_heat_map_view_get_plot(heat_map), cell);
  ember_test_point_at(heat_map, area.x + area.width / 2, area.y + area.height / 2);
}

static void
test_heat_map(Fixture *fixture, gconstpointer data)
{
  gpointer heat_map = get_part(fixture->view, "heat_map");
  g_assert_null(ember_time_canvas_get_data(heat_map));
  gtk_toggle_button_set_active(get_part(fixture->view, "heat_map_button"), TRUE);
  wait_for_data(heat_map);

  point_at_cell(fixture, heat_map, 120);
  WAIT_UNTIL(hover_text_is(heat_map, "2.4 s to 2.42 s: 2 samples"));
  ember_test_xdotool("mousedown 1");
  point_at_cell(fixture, heat_map, 129);
  ember_test_xdotool("mouseup 1");
  WAIT_UNTIL(has_range_near(fixture, 2400 * MILLISECOND, 2600 * MILLISECOND, 0));
  EmberCallTree *tree = get_tree(fixture);
  g_autoptr(GArray) nodes =
      ember_call_tree_find_function(tree, ember_test_function(tree->profile, "stall"));
  g_assert_cmpint(tree->weights->total[g_array_index(nodes, EmberNodeId, 0)], ==, 20);
  g_assert_cmpint(ember_call_tree_get_total(tree), ==, 20);

  focus(fixture, fixture->view);
  ember_test_xdotool("key Home Right shift+Up shift+Right");
  WAIT_UNTIL(has_range_near(fixture, SECOND, 2040 * MILLISECOND, 0));

  ember_analysis_set_search(fixture->analysis, "stall", 0);
  point_at_cell(fixture, heat_map, 110);
  WAIT_UNTIL(hover_text_is(heat_map, "2.2 s to 2.22 s: 0 samples"));
}

static gboolean
has_selected(Fixture *fixture, const char *name)
{
  return ember_analysis_get_selected_function(fixture->analysis) ==
         ember_test_function(get_tree(fixture)->profile, name);
}

static gint64
get_window_length(Fixture *fixture)
{
  EmberRange window = ember_timeline_view_get_window(EMBER_TIMELINE_VIEW(fixture->view));
  return window.is_set ? window.to - window.from : 0;
}

static void
test_chart_pointer(Fixture *fixture, gconstpointer data)
{
  EmberTimeChart *chart = get_part(fixture->view, "chart");
  EmberChartScene scene = ember_time_chart_get_scene(chart);
  EmberCall call = ember_call_at(scene.layout->timeline, 0, 2, 3500 * MILLISECOND, 0);
  EmberChartSpot spot = ember_chart_spot_of_call(scene.layout, call);
  cairo_rectangle_t area = ember_chart_locate(&scene, &spot);
  ember_test_point_at(chart, area.x + area.width / 2, area.y + 4);
  WAIT_UNTIL(hover_text_is(chart, "stall (starts at 3.4 s, lasts about 200 ms, 20 samples)"));
  ember_test_xdotool("click 1");
  WAIT_UNTIL(has_selected(fixture, "stall"));

  ember_test_xdotool("keydown ctrl click --repeat 70 --delay 1 4 keyup ctrl");
  WAIT_UNTIL(get_window_length(fixture) == 1000);
  gint64 from = ember_time_chart_get_window(chart).from;
  g_assert_true(from > call.start && from < call.end);
  ember_test_xdotool("mousedown 1 mousemove_relative 90 0");
  WAIT_UNTIL(ember_time_chart_get_window(chart).from ==
             from - llround(90 * 1000 / scene.ruler.width));
  let_go(chart);
}

static void
test_chart_keys(Fixture *fixture, gconstpointer data)
{
  EmberTimeChart *chart = get_part(fixture->view, "chart");
  focus(fixture, fixture->view);
  ember_test_xdotool("key Down Down Right Return space");
  WAIT_UNTIL(has_range_near(fixture, 400 * MILLISECOND, 600 * MILLISECOND, 0));
  g_assert_true(has_selected(fixture, "stall"));
  g_assert_cmpint(get_window_length(fixture), ==, 220 * MILLISECOND);
  ember_test_xdotool("key minus");
  WAIT_UNTIL(get_window_length(fixture) == 352 * MILLISECOND);
  ember_test_xdotool("key Escape Up Up Left");
  WAIT_UNTIL(!ember_time_chart_has_expanded_lane(chart));
  g_assert_cmpint(get_window_length(fixture), ==, 0);

  ember_analysis_step(fixture->analysis, ember_test_function(get_tree(fixture)->profile, "stall"),
                      1);
  g_assert_true(ember_time_chart_has_expanded_lane(chart));
  g_assert_cmpint(get_window_length(fixture), >, 0);
}

static void
test_markers(Fixture *fixture, gconstpointer data)
{
  gpointer plot = get_part(fixture->strip, "plot"), chart = get_part(fixture->view, "chart");
  show(fixture, ember_test_service_run());
  wait_for_data(plot);
  wait_for_data(chart);
  ember_test_wait_for_frame(plot);
  point_at_time(fixture, 2100 * MILLISECOND);
  WAIT_UNTIL(hover_text_is(plot, "GC pause, 200 ms at 2 s: Young"));
  ember_test_xdotool("click 1");
  WAIT_UNTIL(has_range_near(fixture, 2 * SECOND, 2200 * MILLISECOND, 0));
  focus(fixture, plot);
  ember_test_xdotool("key comma");
  WAIT_UNTIL(has_range_near(fixture, 600 * MILLISECOND, 1600 * MILLISECOND, 0));

  focus(fixture, fixture->view);
  ember_test_xdotool("key Down Down ctrl+Right Right space");
  WAIT_UNTIL(has_range_near(fixture, 995 * MILLISECOND, 1500 * MILLISECOND, 0));
  ember_test_xdotool("key period");
  WAIT_UNTIL(hover_text_is(chart, "request, 200 ms at 500 ms: /cart"));
  ember_test_xdotool("key Menu");
  WAIT_UNTIL(
      gtk_widget_get_ancestor(gtk_root_get_focus(GTK_ROOT(fixture->window)), GTK_TYPE_POPOVER));
  ember_test_xdotool("key Return");
  WAIT_UNTIL(g_strcmp0(get_tree(fixture)->query->during.name, "request") == 0);
  /* From 500 ms until it blocks, and from then until 1.6 s. */
  g_assert_cmpint(ember_call_tree_get_total(get_tree(fixture)), ==, 60);
}

static void
test_idle_is_left_out(Fixture *fixture, gconstpointer data)
{
  gpointer plot = get_part(fixture->strip, "plot");
  show(fixture, ember_test_profile("t@0|main;work 2\nt@10|(idle) 50\nt@20|main;work 3"));
  wait_for_data(plot);
  g_assert_cmpint(ember_time_canvas_get_data(plot)->activity->peak, ==, 3);
}

static EmberViewport
get_view(Fixture *fixture, gpointer canvas)
{
  if (EMBER_IS_GRAPH(canvas))
    return ember_analysis_get_viewport(fixture->analysis);
  EmberRuler ruler = ember_time_chart_get_scene(canvas).ruler;
  double extent = (double)ember_time_canvas_get_data(canvas)->timeline->extent;
  return (EmberViewport){(double)ruler.from / extent, (double)ruler.to / extent};
}

static gboolean
has_view(Fixture *fixture, gpointer canvas, double centre, double zoom)
{
  EmberViewport view = get_view(fixture, canvas);
  /* The graph's margins make a pixel of it a little longer. */
  return G_APPROX_VALUE((view.left + view.right) / 2, centre, 0.005) &&
         G_APPROX_VALUE(1 / (view.right - view.left), zoom, 1e-6);
}

static void
assert_navigates(Fixture *fixture, gpointer canvas)
{
  static const struct {
    const char *input;
    double centre;
    double zoom;
    double pixels; /* from that centre */
  } steps[] = {
      {"key plus", 0.5, 1.6},
      {"key ctrl+plus", 0.5, 1.6 * 1.6},
      {"key ctrl+minus", 0.5, 1.6},
      {"key shift+Right", 0.625, 1.6},
      {"key shift+Left shift+Left", 0.375, 1.6},
      {"key ctrl+0", 0.5, 1},
      {"key equal KP_Add minus", 0.5, 1.6},
      {"keydown shift click 5 keyup shift", 0.5, 1.6, 60},
      {"key 0", 0.5, 1},
      {"keydown ctrl click --repeat 2 --delay 20 4 keyup ctrl", 0.5, 1.3 * 1.3},
  };
  focus(fixture, canvas);
  double gutter = EMBER_IS_GRAPH(canvas) ? 0 : ember_time_chart_get_scene(canvas).ruler.left;
  double width = gtk_widget_get_width(canvas) - gutter;
  ember_test_point_at(canvas, gutter + width / 2, 100);
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_test_message("%s", steps[i].input);
    ember_test_xdotool("%s", steps[i].input);
    WAIT_UNTIL(has_view(fixture, canvas, steps[i].centre + steps[i].pixels / width / steps[i].zoom,
                        steps[i].zoom));
  }
  ember_test_xdotool("mousedown 1 mousemove_relative %d 0 mouseup 1", (int)(width / 10));
  WAIT_UNTIL(has_view(fixture, canvas, 0.44, 1.3 * 1.3));
  ember_test_xdotool("key Escape");
  WAIT_UNTIL(has_view(fixture, canvas, 0.5, 1));
  ember_test_wait_for_frame(canvas);
}

static void
test_navigates_like_graph(Fixture *fixture, gconstpointer data)
{
  GtkWidget *graph = ember_graph_new(fixture->analysis);
  assert_navigates(fixture, get_part(fixture->view, "chart"));
  gtk_window_set_child(GTK_WINDOW(fixture->window), graph);
  assert_navigates(fixture, graph);
}

static void
test_without_times(Fixture *fixture, gconstpointer data)
{
  EmberTimelineView *view = EMBER_TIMELINE_VIEW(fixture->view);
  show(fixture, ember_test_ordered_run((const char *[]){"a", "b", NULL}));
  g_assert_cmpint(ember_timeline_view_get_picture(view), ==, EMBER_TIME_PICTURE_CHART);
  g_assert_false(gtk_widget_get_visible(fixture->strip));
  wait_for_data(get_part(fixture->view, "chart"));

  show(fixture, ember_test_profile("a;b 1"));
  AdwStatusPage *status = get_part(fixture->view, "status");
  g_assert_cmpint(ember_timeline_view_get_picture(view), ==, EMBER_TIME_PICTURE_NONE);
  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(status)));
  g_assert_nonnull(strstr(adw_status_page_get_description(status), "not when"));
}

static void
test_markers_of_comparison(void)
{
  g_autoptr(EmberProfile) run = ember_test_service_run();
  g_autoptr(EmberProfile) both =
      ember_profile_compare(run, run, NULL, EMBER_GROUP_NONE, NULL, NULL);
  g_autoptr(EmberMarkerRows) rows = ember_marker_rows_new(both, (EmberMarkerOptions){"GC pause"});

  ember_marker_rows_list(rows, NULL);
  g_assert_cmpuint(rows->markers->len, ==, 1);
  g_assert_cmpuint(ember_marker_rows_get_summary(rows, 0)->count, ==, run->n_markers);
  g_assert_false(rows->is_narrow);
}

int
main(int argc, char **argv)
{
  gtk_test_init(&argc, &argv, NULL);
  adw_init();
  g_test_add("/strip/drag", Fixture, NULL, set_up, test_strip_drag, tear_down);
  g_test_add("/strip/keys", Fixture, NULL, set_up, test_strip_keys, tear_down);
  g_test_add_func("/markers/of-comparison", test_markers_of_comparison);
  g_test_add("/strip/compare", Fixture, NULL, set_up, test_compare, tear_down);
  g_test_add("/timeline/heat-map", Fixture, NULL, set_up, test_heat_map, tear_down);
  g_test_add("/timeline/pointer", Fixture, NULL, set_up, test_chart_pointer, tear_down);
  g_test_add("/timeline/keys", Fixture, NULL, set_up, test_chart_keys, tear_down);
  g_test_add("/timeline/markers", Fixture, NULL, set_up, test_markers, tear_down);
  g_test_add("/strip/idle", Fixture, NULL, set_up, test_idle_is_left_out, tear_down);
  g_test_add("/timeline/like-graph", Fixture, NULL, set_up, test_navigates_like_graph, tear_down);
  g_test_add("/timeline/without-times", Fixture, NULL, set_up, test_without_times, tear_down);
  return g_test_run();
}
