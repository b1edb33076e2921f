/* The graph under the keyboard, and what it tells a screen reader. */
#include "tests/graph/ember-test-graph.h"

static void
press_to_select(GraphFixture *fixture, const char *key, const char *path)
{
  g_autofree char *arguments = g_strconcat("key ", key, NULL);
  EmberBranch *branch = graph_test_branch(fixture, path);

  ember_test_xdotool("%s", arguments);
  WAIT_UNTIL(ember_analysis_get_selection(fixture->analysis) == branch);
}

static void
test_arrows(GraphFixture *fixture, gconstpointer data)
{
  press_to_select(fixture, "Up", "");
  press_to_select(fixture, "Up", "main");
  press_to_select(fixture, "Up", "main;write");
  press_to_select(fixture, "Up", "main;write;sync");
  press_to_select(fixture, "Left", "main;write;read");
  press_to_select(fixture, "Left", "main;parse;read");
  press_to_select(fixture, "Down Down", "main");
  /* Back the way it came, not to the widest. */
  press_to_select(fixture, "Up", "main;parse");
  press_to_select(fixture, "Right", "main;write");
  g_assert_cmpstr(ember_canvas_get_hover_text(fixture->graph), ==, "write (50 samples, 50.00%)");
  g_assert_false(ember_analysis_is_zoomed(fixture->analysis));

  g_object_set(ember_appearance_get_default(), "icicle", TRUE, NULL);
  press_to_select(fixture, "Up", "main");
  press_to_select(fixture, "Home", "");
}

static void
test_zoom_keys(GraphFixture *fixture, gconstpointer data)
{
  EmberAnalysis *analysis = fixture->analysis;
  EmberBranch *sync = graph_test_branch(fixture, "main;write;sync");

  ember_analysis_select(analysis, sync);
  ember_test_xdotool("key Return");
  WAIT_UNTIL(ember_analysis_get_zoom(analysis) == sync);
  ember_test_xdotool("key BackSpace");
  WAIT_UNTIL(ember_analysis_get_zoom(analysis) == sync->parent);
  ember_test_xdotool("key Escape");
  WAIT_UNTIL(!ember_analysis_is_zoomed(analysis));

  ember_test_xdotool("key plus");
  WAIT_UNTIL(ember_analysis_get_viewport(analysis).left > 0);
  ember_test_xdotool("key shift+Left shift+Left shift+Left");
  WAIT_UNTIL(ember_analysis_get_viewport(analysis).left == 0);
  g_assert_true(ember_analysis_is_zoomed(analysis));
  ember_test_xdotool("key minus");
  WAIT_UNTIL(ember_analysis_get_viewport(analysis).right > 0.999);
  ember_analysis_zoom_to(analysis, sync);
  ember_test_xdotool("key 0");
  WAIT_UNTIL(!ember_analysis_is_zoomed(analysis));
}

static void
test_narrow_frame_is_reached(GraphFixture *fixture, gconstpointer data)
{
  graph_test_show_lines(fixture, "big 100000\ntiny 1\n");
  press_to_select(fixture, "Up Up Right", "tiny");
  graph_test_settle(fixture);
  g_assert_cmpfloat(graph_test_bounds(fixture, graph_test_branch(fixture, "tiny")).size.width, >,
                    100);
}

static void
test_frame_list(GraphFixture *fixture, gconstpointer data)
{
  g_autoptr(EmberViewTree) list = ember_test_frame_list();

  graph_test_show(fixture, ember_view_tree_get_tree(list)->profile);
  press_to_select(fixture, "Down Down Down", "read");
  g_assert_cmpstr(ember_canvas_get_hover_text(fixture->graph), ==,
                  "read (at least 25 samples, 25.00%)");
  press_to_select(fixture, "Return Up", "parse");
  g_assert_false(ember_analysis_is_zoomed(fixture->analysis));
}

static void
test_screen_reader(GraphFixture *fixture, gconstpointer data)
{
  const char *description = "write (50 samples, 50.00%), level 2, 2 of 2";

  gtk_test_accessible_assert_role(fixture->graph, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_test_accessible_assert_property(fixture->graph, GTK_ACCESSIBLE_PROPERTY_LABEL, "Flame graph");
  press_to_select(fixture, "Up Up Up", "main;write");
  gtk_test_accessible_assert_property(fixture->graph, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                      description);
}

int
main(int argc, char **argv)
{
  g_setenv("GTK_A11Y", "test", TRUE);
  graph_test_init(&argc, &argv);
  graph_test_add("/keys/arrows", test_arrows);
  graph_test_add("/keys/zoom", test_zoom_keys);
  graph_test_add("/keys/narrow-frame-is-reached", test_narrow_frame_is_reached);
  graph_test_add("/keys/frame-list", test_frame_list);
  graph_test_add("/keys/screen-reader", test_screen_reader);
  return g_test_run();
}
