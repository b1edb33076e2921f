/* Folds, the top hotspot and the overview, under the pointer and the keys. */
#include "tests/graph/ember-test-graph.h"
#include "tests/support/ember-test-profiles.h"

static void
show(GraphFixture *fixture, const char *lines)
{
  g_object_set(ember_appearance_get_default(), "classic", FALSE, NULL);
  graph_test_show_lines(fixture, lines);
}

static float
get_y(GraphFixture *fixture, const char *path)
{
  return graph_test_bounds(fixture, graph_test_branch(fixture, path)).origin.y;
}

static gboolean
is_open(GraphFixture *fixture)
{
  return get_y(fixture, "java/util/Pool.a") != get_y(fixture, "java/util/Pool.a;java/util/Pool.b");
}

static void
press_to_select(GraphFixture *fixture, const char *key, const char *path)
{
  EmberBranch *branch = graph_test_branch(fixture, path);

  ember_test_xdotool("key %s", key);
  WAIT_UNTIL(ember_analysis_get_selection(fixture->analysis) == branch);
}

static void
test_keys(GraphFixture *fixture, gconstpointer data)
{
  show(fixture, EMBER_TEST_SERVER);
  press_to_select(fixture, "Up Up", "java/util/Pool.a");
  g_assert_cmpstr(ember_canvas_get_hover_text(fixture->graph), ==,
                  "14 runtime frames: Pool.a … Pool.n (100 samples, 100.00%), folded; Enter opens");
  press_to_select(fixture, "Up", EMBER_TEST_HANDLER);
  press_to_select(fixture, "Down", "java/util/Pool.a");
  g_assert_false(is_open(fixture));
  ember_test_xdotool("key Return");
  WAIT_UNTIL(is_open(fixture));
  press_to_select(fixture, "Up", "java/util/Pool.a;java/util/Pool.b");
  press_to_select(fixture, "o", "java/util/Pool.a");
  g_assert_false(is_open(fixture));
  press_to_select(fixture, "h", EMBER_TEST_HANDLER ";shop/Auth.verify");
}

static void
test_opening(GraphFixture *fixture, gconstpointer data)
{
  show(fixture, EMBER_TEST_SERVER);
  graph_test_point_at(fixture, graph_test_branch(fixture, "java/util/Pool.a"));
  ember_test_xdotool("click 1");
  WAIT_UNTIL(is_open(fixture));
  g_assert_cmpstr(ember_graph_get_unfolded(fixture->graph)->pdata[0], ==, "java/util/Pool.a");
  g_assert_null(ember_analysis_get_selection(fixture->analysis));
}

static void
test_selection_opens(GraphFixture *fixture, gconstpointer data)
{
  show(fixture, EMBER_TEST_SERVER);
  g_assert_false(is_open(fixture));
  ember_analysis_select(fixture->analysis,
                        graph_test_branch(fixture, "java/util/Pool.a;java/util/Pool.b"));
  g_assert_true(is_open(fixture));
}

/* Own code and the runtime take turns, so nothing folds. */
static void
test_opens_on_hotspot(GraphFixture *fixture, gconstpointer data)
{
  g_autoptr(GString) path = g_string_new(NULL);
  graphene_rect_t bounds;

  for (int i = 0; i < 40; i++)
    g_string_append(path, "shop/Rule.apply;java/util/List.forEach;");
  g_string_append(path, "shop/Auth.verify;java/util/Sha.hash");
  g_autofree char *line = g_strconcat(path->str, " 10", NULL);
  show(fixture, line);
  EmberBranch *mostly = graph_test_branch(fixture, path->str);
  EmberBranch *root = graph_test_branch(fixture, "");
  g_assert_true(ember_graph_get_branch_bounds(fixture->graph, mostly, &bounds));
  g_assert_true(ember_graph_get_branch_bounds(fixture->graph, mostly->parent, &bounds));
  g_assert_false(ember_graph_get_branch_bounds(fixture->graph, root, &bounds));

  /* From the overview's top to far below it. */
  graphene_point_t start;
  g_assert_true(gtk_widget_compute_point(
      GTK_WIDGET(fixture->graph), fixture->window,
      &GRAPHENE_POINT_INIT(gtk_widget_get_width(GTK_WIDGET(fixture->graph)) - 70, 45), &start));
  ember_test_xdotool(
      "mousemove %d %d mousedown 1 mousemove_relative 0 50 mousemove_relative 0 100 mouseup 1",
      (int)start.x, (int)start.y);
  WAIT_UNTIL(ember_graph_get_branch_bounds(fixture->graph, root, &bounds));
}

int
main(int argc, char **argv)
{
  graph_test_init(&argc, &argv);
  graph_test_add("/compact/keys", test_keys);
  graph_test_add("/compact/opening", test_opening);
  graph_test_add("/compact/selection-opens", test_selection_opens);
  graph_test_add("/compact/opens-on-hotspot", test_opens_on_hotspot);
  return g_test_run();
}
