/* The graph under the pointer. */
#include "tests/graph/ember-test-graph.h"

static double
get_span(GraphFixture *fixture)
{
  EmberViewport viewport = ember_analysis_get_viewport(fixture->analysis);

  return viewport.right - viewport.left;
}

static void
test_hover(GraphFixture *fixture, gconstpointer data)
{
  graph_test_point_at(fixture, graph_test_branch(fixture, "main;parse"));
  WAIT_UNTIL(*ember_canvas_get_hover_text(fixture->graph));
  g_assert_cmpstr(ember_canvas_get_hover_text(fixture->graph), ==, "parse (30 samples, 30.00%)");
  ember_test_xdotool("mousemove 320 60");
  WAIT_UNTIL(!*ember_canvas_get_hover_text(fixture->graph));
}

static void
test_click_zooms(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *write = graph_test_branch(fixture, "main;write");
  float full_width = graph_test_bounds(fixture, write->parent).size.width;
  graphene_rect_t bounds;

  graph_test_point_at(fixture, write);
  ember_test_xdotool("click 1");
  WAIT_UNTIL(ember_analysis_get_zoom(fixture->analysis) == write);
  g_assert_true(ember_analysis_get_selection(fixture->analysis) == write);
  graph_test_settle(fixture);
  g_assert_cmpfloat(graph_test_bounds(fixture, write).size.width, ==, full_width);
  g_assert_false(ember_graph_get_branch_bounds(fixture->graph,
                                               graph_test_branch(fixture, "main;parse"), &bounds));

  graph_test_point_at(fixture, graph_test_branch(fixture, "main;write;sync"));
  WAIT_UNTIL(g_str_equal(ember_canvas_get_hover_text(fixture->graph),
                         "sync (40 samples, 40.00%, 80.00% of zoom)"));
}

static void
test_wheel_keeps_its_place(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *read = graph_test_branch(fixture, "main;write;read");
  graphene_rect_t before = graph_test_bounds(fixture, read);
  graphene_rect_t after;

  graph_test_point_at(fixture, read);
  ember_test_xdotool("keydown ctrl click --repeat 4 --delay 20 4 keyup ctrl");
  WAIT_UNTIL(get_span(fixture) < 0.5);
  after = graph_test_bounds(fixture, read);
  g_assert_cmpfloat(after.size.width, >, 2 * before.size.width);
  g_assert_cmpfloat_with_epsilon(after.origin.x + after.size.width / 2,
                                 before.origin.x + before.size.width / 2, 5);
}

static void
test_drag_pans(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *sync = graph_test_branch(fixture, "main;write;sync");
  float x;

  ember_analysis_set_viewport(fixture->analysis, (EmberViewport){0.25, 0.75});
  graph_test_settle(fixture);
  x = graph_test_bounds(fixture, sync).origin.x;
  graph_test_point_at(fixture, sync);
  ember_test_xdotool(
      "mousedown 1 mousemove_relative 50 0 sleep 0.1 mousemove_relative 50 0 mouseup 1");
  WAIT_UNTIL(graph_test_bounds(fixture, sync).origin.x > x + 98);
  graph_test_settle(fixture);
  g_assert_cmpfloat_with_epsilon(graph_test_bounds(fixture, sync).origin.x, x + 100, 1.5);
  g_assert_cmpfloat_with_epsilon(get_span(fixture), 0.5, 1e-9);
  g_assert_null(ember_analysis_get_selection(fixture->analysis));
}

static void
test_click_opens_narrow_frames(GraphFixture *fixture, gconstpointer data)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  graphene_rect_t bounds;

  for (int i = 0; i < 2000; i++)
    g_string_append_printf(lines, "main;n%d 1\n", i);
  g_string_append(lines, "main;a 1000\nmain;z 1000\n");
  graph_test_show_lines(fixture, lines->str);
  g_assert_false(ember_graph_get_branch_bounds(fixture->graph,
                                               graph_test_branch(fixture, "main;n0"), &bounds));

  graph_test_point_at(fixture, graph_test_branch(fixture, "main"));
  ember_test_xdotool("mousemove_relative -- 0 -19");
  WAIT_UNTIL(strstr(ember_canvas_get_hover_text(fixture->graph), "narrow frames"));
  ember_test_xdotool("click 1");
  WAIT_UNTIL(get_span(fixture) == 0.5);
}

static void
test_right_click(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *parse = graph_test_branch(fixture, "main;parse");

  graph_test_point_at(fixture, parse);
  ember_test_xdotool("click 3");
  WAIT_UNTIL(ember_analysis_get_selection(fixture->analysis) == parse);
  g_assert_false(ember_analysis_is_zoomed(fixture->analysis));
  ember_test_xdotool("key Escape");
}

static void
on_function_activated(EmberGraph *graph, guint function, guint *activated)
{
  *activated = function;
}

static void
test_detached(GraphFixture *fixture, gconstpointer data)
{
  g_autoptr(EmberViewTree) callers =
      ember_view_tree_new_callers(ember_analysis_get_tree(fixture->analysis),
                                  graph_test_branch(fixture, "main;parse;read")->function);
  EmberBranch *parse = ember_test_branch(callers, "parse");
  guint activated = EMBER_NONE;

  fixture->graph = EMBER_GRAPH(ember_graph_new_detached(fixture->analysis, TRUE));
  gtk_window_set_child(GTK_WINDOW(fixture->window), GTK_WIDGET(fixture->graph));
  g_signal_connect(fixture->graph, "function-activated", G_CALLBACK(on_function_activated),
                   &activated);
  ember_graph_set_view_tree(fixture->graph, callers);
  graph_test_settle(fixture);
  g_assert_cmpfloat(graph_test_bounds(fixture, parse).origin.y, >,
                    graph_test_bounds(fixture, parse->parent).origin.y);

  graph_test_point_at(fixture, parse);
  ember_test_xdotool("click --repeat 2 --delay 10 1");
  WAIT_UNTIL(activated == parse->function);
  g_assert_true(ember_graph_get_zoom(fixture->graph) == parse);
  g_assert_false(ember_analysis_is_zoomed(fixture->analysis));
  ember_test_xdotool("key Escape");
  g_assert_null(ember_analysis_get_selection(fixture->analysis));

  ember_graph_set_view_tree(fixture->graph, NULL);
  graph_test_settle(fixture);
  g_assert_null(ember_graph_get_zoom(fixture->graph));
}

int
main(int argc, char **argv)
{
  graph_test_init(&argc, &argv);
  graph_test_add("/pointer/hover", test_hover);
  graph_test_add("/pointer/click-zooms", test_click_zooms);
  graph_test_add("/pointer/wheel-keeps-its-place", test_wheel_keeps_its_place);
  graph_test_add("/pointer/drag-pans", test_drag_pans);
  graph_test_add("/pointer/click-opens-narrow-frames", test_click_opens_narrow_frames);
  graph_test_add("/pointer/detached", test_detached);
  graph_test_add("/pointer/right-click", test_right_click);
  return g_test_run();
}
