/* Transforms, ranges and comparisons, with their chips. */
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/time/ember-activity-plot.h"
#include "widgets/time/ember-heat-map-view.h"
#include "widgets/time/ember-time-chart.h"

#define WHOLE "main;draw 60\nmain;idle 10\nmain;parse 10\nmain;parse;lex 20\n"
#define WITHOUT_PARSE "main;draw 60\nmain;idle 10\n"
#define MILLISECOND G_GINT64_CONSTANT(1000000)

static void
test_keys(void)
{
  static const char *const results[][3] = {
      {"f", "Focus parse|", "parse 10\nparse;lex 20\n"},
      {"shift+f", "Subtree parse|", "parse 10\nparse;lex 20\n"},
      {"m", "Merge parse|", "main 10\nmain;draw 60\nmain;idle 10\nmain;lex 20\n"},
      {"c", "Collapse parse|", "main;draw 60\nmain;idle 10\nmain;parse 30\n"},
      {"d", "Drop parse|", WITHOUT_PARSE},
  };

  desk_open("a.folded");
  for (gsize i = 0; i < G_N_ELEMENTS(results); i++) {
    desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
    desk_press(results[i][0]);
    desk_expect(results[i][1]);
    desk_expect_stacks(results[i][2]);
    desk_press("ctrl+z");
    desk_expect_stacks(WHOLE);
    g_assert_false(ember_test_shows(desk_front(), results[i][1]));
  }
  desk_press("ctrl+shift+z");
  desk_expect_stacks(WITHOUT_PARSE);
  desk_expect("30.00% filtered out|");
  desk_click("Remove “Drop parse”");
  desk_expect_stacks(WHOLE);
  desk_close();
}

static void
test_menu_in_graph(void)
{
  desk_open("a.folded");
  desk_click_frame("main;parse", GDK_BUTTON_SECONDARY);
  desk_choose("Drop Its Samples");
  desk_expect_stacks(WITHOUT_PARSE);
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));

  desk_click_frame("main;draw", GDK_BUTTON_SECONDARY);
  desk_choose("Search for Function");
  desk_expect("|1 hit|");
  g_assert_true(desk_focus_is_in(GTK_TYPE_SEARCH_ENTRY));
  desk_close();
}

static void
test_menu_in_tables(void)
{
  desk_open("a.folded");
  for (const char *const *key = (const char *[]){"2", "3", NULL}; *key; key++) {
    desk_press(*key);
    desk_click_widget(desk_find(EMBER_TYPE_CELL, "draw"), GDK_BUTTON_SECONDARY);
    desk_choose("Focus on Function");
    desk_expect_stacks("draw 60\n");
    desk_press("ctrl+z");
    desk_expect_stacks(WHOLE);
  }
  desk_close();
}

static gpointer
find_canvas(GType type)
{
  EmberTimeCanvas *canvas = desk_find(type, NULL);

  WAIT_UNTIL(ember_time_canvas_get_data(canvas));
  desk_settle();
  return canvas;
}

static void
test_menu_in_timeline(void)
{
  desk_open("run.perf");
  desk_press("4");
  EmberTimeChart *chart = find_canvas(EMBER_TYPE_TIME_CHART);
  ember_time_chart_expand_all(chart, TRUE);
  EmberChartScene scene = ember_time_chart_get_scene(chart);
  EmberCall call = ember_call_at(scene.layout->timeline, 0, 1, 2015 * MILLISECOND, 0);
  EmberChartSpot spot = ember_chart_spot_of_call(scene.layout, call);
  cairo_rectangle_t area = ember_chart_locate(&scene, &spot);

  ember_test_point_at(chart, area.x + area.width / 2, area.y + area.height / 2);
  ember_test_xdotool("click 3");
  desk_choose("Drop Its Samples");
  desk_expect_stacks("app;main;parse;lex 100\n");
  desk_close();
}

static void
test_pattern(void)
{
  desk_open("a.folded");
  desk_press("t");
  desk_type("(lex|idle");
  desk_expect("is not a valid regular expression");
  desk_press("Return");
  g_assert_true(ADW_IS_MESSAGE_DIALOG(desk_front()));
  desk_type(")");
  desk_press("Return");
  desk_expect_stacks("idle 10\nlex 20\n");
  desk_click("View");
  desk_choose("Remove All Filters");
  desk_expect_stacks(WHOLE);
  desk_close();
}

static EmberRange
get_range(void)
{
  return ember_analysis_get_tree(desk_analysis())->query->range;
}

static void
test_range(void)
{
  const gint64 interval = 10 * MILLISECOND;

  desk_open("run.perf");
  EmberActivityPlot *plot = find_canvas(EMBER_TYPE_ACTIVITY_PLOT);
  EmberRuler ruler = ember_activity_plot_get_ruler(plot);

  ember_test_point_at(plot, ember_ruler_get_x(&ruler, 1005 * MILLISECOND), 20);
  ember_test_xdotool("mousedown 1");
  ember_test_point_at(plot, ember_ruler_get_x(&ruler, 2005 * MILLISECOND), 20);
  WAIT_UNTIL(get_range().is_set);
  ember_test_xdotool("mouseup 1");
  desk_expect("|Range ");
  g_assert_cmpint(ABS(desk_total() - 100), <=, 1);
  g_assert_cmpint(desk_total(), ==,
                  (get_range().to + interval - 1) / interval -
                      (get_range().from + interval - 1) / interval);
  desk_press("ctrl+z");
  g_assert_cmpint(desk_total(), ==, 400);
  desk_close();
}

static void
test_heat_map_stays_put(void)
{
  desk_open("run.perf");
  desk_press("4");
  desk_click("Heat Map");
  gpointer map = find_canvas(EMBER_TYPE_HEAT_MAP_VIEW);
  cairo_rectangle_t plot = ember_heat_map_view_get_plot(map);
  int height = gtk_widget_get_height(map);

  ember_test_point_at(map, plot.x + 4, plot.y + plot.height / 2);
  ember_test_xdotool("mousedown 1 mousemove_relative 0 60");
  WAIT_UNTIL(get_range().is_set);
  desk_settle();
  g_assert_cmpint(gtk_widget_get_height(map), ==, height);
  ember_test_xdotool("mouseup 1");
  desk_expect("|Range ");
  desk_close();
}

static gint64
get_baseline_total(void)
{
  const EmberCallTree *tree = ember_analysis_get_tree(desk_analysis());

  return tree->baseline ? tree->baseline->total[EMBER_ROOT] : 0;
}

static void
test_compare_with_file(void)
{
  desk_open("b.folded");
  desk_press("ctrl+b");
  desk_choose_file("a.folded");
  desk_expect("|Baseline a.folded|");
  WAIT_UNTIL(get_baseline_total() == 100);
  desk_expect("Samples: 100 → 200, +100%");
  desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
  desk_click("Comparison");
  desk_choose("Shares of the Totals");
  desk_expect("+20.00 points, was 30 samples");
  desk_click("Comparison");
  desk_choose("Absolute Values");
  g_assert_cmpint(ember_analysis_get_tree(desk_analysis())->query->scaling, ==,
                  EMBER_SCALING_ABSOLUTE);
  ember_test_write("a.folded", "main;parse 7\n");
  desk_press("F5");
  WAIT_UNTIL(get_baseline_total() == 7);
  desk_click("Remove “Baseline");
  g_assert_cmpint(get_baseline_total(), ==, 0);
  desk_close();
}

static void
test_compare_with_tab(void)
{
  desk_open("a.folded run.perf b.folded");
  /* The menu goes by the tabs' positions. */
  desk_press("ctrl+shift+Home");
  desk_click("Main Menu");
  desk_choose("Compare with “a.folded”");
  desk_expect("|Baseline a.folded|");
  g_assert_cmpint(get_baseline_total(), ==, 100);
  desk_close();
}

static void
test_refused_units(void)
{
  desk_open("a.folded");
  ember_test_write("calls.json",
                   "[{\"name\":\"main\",\"ph\":\"X\",\"ts\":0,\"dur\":9,\"pid\":1,\"tid\":1}]");
  desk_add_tab("calls.json");
  WAIT_UNTIL(desk_total() == 9000);
  desk_click("Main Menu");
  desk_choose("Compare with “a.folded”");
  desk_dismiss("samples");
  g_assert_cmpint(desk_total(), ==, 9000);
  g_assert_false(ember_test_shows(desk_front(), "Baseline"));
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/transforms/keys", test_keys);
  ember_test_add_shell("/transforms/menu-in-graph", test_menu_in_graph);
  ember_test_add_shell("/transforms/menu-in-tables", test_menu_in_tables);
  ember_test_add_shell("/transforms/menu-in-timeline", test_menu_in_timeline);
  ember_test_add_shell("/transforms/pattern", test_pattern);
  ember_test_add_shell("/range/drag", test_range);
  ember_test_add_shell("/range/heat-map-stays-put", test_heat_map_stays_put);
  ember_test_add_shell("/compare/with-file", test_compare_with_file);
  ember_test_add_shell("/compare/with-tab", test_compare_with_tab);
  ember_test_add_shell("/compare/refused-units", test_refused_units);
  return g_test_run();
}
