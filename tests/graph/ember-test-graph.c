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
graph_test_turn(void)
{
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(2000);
}

void
graph_test_settle(GraphFixture *fixture)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock(fixture->window);
  gint64 frame;

  WAIT_UNTIL(!ember_analysis_is_busy(fixture->analysis) &&
             !ember_graph_is_animating(fixture->graph));
  frame = gdk_frame_clock_get_frame_counter(clock);
  gdk_frame_clock_begin_updating(clock);
  WAIT_UNTIL(gdk_frame_clock_get_frame_counter(clock) > frame + 1);
  gdk_frame_clock_end_updating(clock);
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

void
graph_test_send(const char *arguments)
{
  g_autofree char *command = g_strconcat("xdotool ", arguments, NULL);
  int status;

  g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
}

static void
set_up(GraphFixture *fixture, gconstpointer data)
{
  g_object_set(ember_appearance_get_default(), "icicle", FALSE, "color-scheme", "kind", "font-size",
               12, NULL);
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
  graph_test_send("mousemove 320 60");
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
  return ember_test_branch(ember_analysis_get_outline(fixture->analysis), path);
}

graphene_rect_t
graph_test_bounds(GraphFixture *fixture, const EmberBranch *branch)
{
  graphene_rect_t bounds;

  g_assert_true(ember_graph_get_branch_bounds(fixture->graph, branch, &bounds));
  return bounds;
}

GtkWidget *
graph_test_find_label(GtkWidget *widget, const char *text)
{
  g_auto(GQueue) queue = G_QUEUE_INIT;

  for (; widget; widget = g_queue_pop_head(&queue)) {
    if (!gtk_widget_get_mapped(widget))
      continue;
    if (GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), text))
      return widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
      g_queue_push_tail(&queue, child);
  }
  return NULL;
}

void
graph_test_point_at(GraphFixture *fixture, const EmberBranch *branch)
{
  graphene_rect_t bounds = graph_test_bounds(fixture, branch);
  g_autofree char *arguments = NULL;
  graphene_point_t centre;
  graphene_point_t point;

  graphene_rect_get_center(&bounds, &centre);
  g_assert_true(
      gtk_widget_compute_point(GTK_WIDGET(fixture->graph), fixture->window, &centre, &point));
  arguments = g_strdup_printf("mousemove %d %d", (int)point.x, (int)point.y);
  graph_test_send(arguments);
}
