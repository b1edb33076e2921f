/* The Graph page in a window of its own, worked with the real pointer and keyboard. */
#include "tests/graph/ember-test-graph.h"

#include "tests/support/ember-test-profiles.h"

#include <adwaita.h>

void
graph_test_init(int *argc, char ***argv)
{
  gtk_test_init(argc, argv, NULL);
  adw_init();
}

void
graph_test_settle(GraphFixture *fixture)
{
  WAIT_UNTIL(!ember_analysis_is_busy(fixture->analysis) &&
             !ember_graph_is_animating(fixture->graph));
  ember_test_wait_for_frame(fixture->window);
}

void
graph_test_show(GraphFixture *fixture, EmberProfile *profile)
{
  ember_analysis_set_profile(fixture->analysis, profile);
  graph_test_settle(fixture);
}

void
graph_test_show_lines(GraphFixture *fixture, const char *lines)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(lines);

  graph_test_show(fixture, profile);
}

static void
set_up(GraphFixture *fixture, gconstpointer data)
{
  g_object_set(ember_appearance_get_default(), "icicle", FALSE, "classic", TRUE, "color-scheme",
               "kind", "font-size", 12, NULL);
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
  fixture->analysis = ember_analysis_new();
  fixture->view = ember_graph_view_new(fixture->analysis);
  fixture->graph = ember_graph_view_get_graph(EMBER_GRAPH_VIEW(fixture->view));
  fixture->window = g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 640,
                                 "default-height", 400, "child", fixture->view, NULL);
  gtk_window_present(GTK_WINDOW(fixture->window));
  graph_test_show_lines(fixture, GRAPH_STACKS);
  gtk_widget_grab_focus(fixture->view);
  /* With no window manager, keys go to the window under the pointer. */
  ember_test_xdotool("mousemove 320 60");
}

static void
tear_down(GraphFixture *fixture, gconstpointer data)
{
  /* GTK holds on to a widget until it has seen the button go up. */
  graph_test_settle(fixture);
  g_object_add_weak_pointer(G_OBJECT(fixture->analysis), (gpointer *)&fixture->analysis);
  gtk_window_destroy(GTK_WINDOW(fixture->window));
  g_object_unref(fixture->analysis);
  WAIT_UNTIL(fixture->analysis == NULL);
}

void
graph_test_add(const char *path, void (*test)(GraphFixture *, gconstpointer))
{
  g_test_add(path, GraphFixture, NULL, set_up, test, tear_down);
}

EmberBranch *
graph_test_branch(GraphFixture *fixture, const char *path)
{
  return ember_test_branch(ember_analysis_get_view_tree(fixture->analysis), path);
}

graphene_rect_t
graph_test_bounds(GraphFixture *fixture, const EmberBranch *branch)
{
  graphene_rect_t bounds;

  g_assert_true(ember_graph_get_branch_bounds(fixture->graph, branch, &bounds));
  return bounds;
}

void
graph_test_point_at(GraphFixture *fixture, const EmberBranch *branch)
{
  graphene_rect_t bounds = graph_test_bounds(fixture, branch);
  graphene_point_t centre;

  graphene_rect_get_center(&bounds, &centre);
  ember_test_point_at(fixture->graph, centre.x, centre.y);
}
