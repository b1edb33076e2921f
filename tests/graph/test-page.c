/* The Graph page follows its analysis and the appearance. */
#include "model/symbols/ember-symbol.h"
#include "tests/graph/ember-test-graph.h"

#include <adwaita.h>

static void
click(GraphFixture *fixture, const char *text)
{
  GtkWidget *label = ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, text);

  g_assert_nonnull(label);
  g_assert_true(gtk_widget_is_sensitive(label));
  g_signal_emit_by_name(gtk_widget_get_ancestor(label, GTK_TYPE_BUTTON), "clicked");
  graph_test_settle(fixture);
}

/* A stack of `level1` to `levelDEPTH`, whose last frame is returned. */
static EmberBranch *
show_deep_stack(GraphFixture *fixture, int depth)
{
  g_autoptr(EmberViewTree) stack = ember_test_deep_stack(depth);
  EmberBranch *leaf;
  guint32 n_children;

  graph_test_show(fixture, ember_view_tree_get_tree(stack)->profile);
  for (leaf = graph_test_branch(fixture, "level1"); depth > 1; depth--)
    leaf = ember_view_tree_get_children(ember_analysis_get_view_tree(fixture->analysis), leaf,
                                        &n_children);
  return leaf;
}

static void
test_root_in_view(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *leaf = show_deep_stack(fixture, 100);
  EmberBranch *root = graph_test_branch(fixture, "");
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(fixture->graph));
  int height = gtk_widget_get_height(GTK_WIDGET(fixture->graph));
  graphene_rect_t bounds;

  g_assert_cmpfloat(graph_test_bounds(fixture, root).origin.y, >, height - 30);
  g_assert_false(ember_graph_get_branch_bounds(fixture->graph, leaf, &bounds));
  g_object_set(ember_appearance_get_default(), "icicle", TRUE, NULL);
  g_assert_cmpfloat(graph_test_bounds(fixture, root).origin.y, <, 10);

  gtk_adjustment_set_value(scroll, gtk_adjustment_get_upper(scroll));
  g_assert_cmpfloat_with_epsilon(graph_test_bounds(fixture, leaf).origin.y, height - 25, 10);
}

static void
test_reveal_and_reset(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *leaf = show_deep_stack(fixture, 100000);

  ember_analysis_reveal(fixture->analysis, leaf);
  graph_test_settle(fixture);
  g_assert_cmpfloat(graph_test_bounds(fixture, leaf).origin.y, >=, 0);
  ember_analysis_zoom_to(fixture->analysis, leaf);
  graph_test_settle(fixture);
  click(fixture, "Reset Zoom");
  g_assert_false(ember_analysis_is_zoomed(fixture->analysis));
  g_assert_cmpfloat(graph_test_bounds(fixture, graph_test_branch(fixture, "")).origin.y, >, 0);
  g_assert_false(
      gtk_widget_is_sensitive(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "Reset Zoom")));
}

static void
test_breadcrumbs(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *leaf = show_deep_stack(fixture, 50);
  GtkWidget *more;

  ember_analysis_zoom_to(fixture->analysis, leaf);
  graph_test_settle(fixture);
  g_assert_cmpint(gtk_widget_get_width(fixture->window), ==, 640);
  g_assert_nonnull(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "level50"));
  g_assert_null(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "level42"));
  click(fixture, "level49");
  g_assert_true(ember_analysis_get_zoom(fixture->analysis) == leaf->parent);

  more = gtk_widget_get_ancestor(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "all"),
                                 GTK_TYPE_BUTTON);
  while (!GTK_IS_MENU_BUTTON(more))
    more = gtk_widget_get_next_sibling(more);
  gtk_menu_button_popup(GTK_MENU_BUTTON(more));
  WAIT_UNTIL(ember_test_find_widget(more, GTK_TYPE_LABEL, "level42"));
  g_signal_emit_by_name(
      gtk_widget_get_ancestor(ember_test_find_widget(more, GTK_TYPE_LABEL, "level42"),
                              GTK_TYPE_LIST_VIEW),
      "activate", 7);
  g_assert_cmpuint(ember_analysis_get_zoom(fixture->analysis)->depth, ==, 42);
}

static void
test_animation_follows_desktop(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *parse = graph_test_branch(fixture, "main;parse");

  ember_analysis_zoom_to(fixture->analysis, parse);
  g_assert_true(ember_graph_is_animating(fixture->graph));
  /* A new tree in mid-flight leaves nothing of the old one in use. */
  graph_test_show_lines(fixture, GRAPH_STACKS);
  parse = graph_test_branch(fixture, "main;parse");
  g_assert_cmpfloat(graph_test_bounds(fixture, parse).size.width, >, 600);

  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
  ember_graph_reset_zoom(fixture->graph);
  g_assert_false(ember_graph_is_animating(fixture->graph));
  g_assert_cmpfloat(graph_test_bounds(fixture, parse).size.width, <, 200);
}

static void
test_empty_state(GraphFixture *fixture, gconstpointer data)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  g_assert_null(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "Nothing to Show"));
  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, "main", FALSE);
  ember_analysis_set_query(fixture->analysis, query);
  graph_test_settle(fixture);
  g_assert_nonnull(ember_test_find_widget(fixture->view, GTK_TYPE_LABEL, "Nothing to Show"));
  click(fixture, "Undo Last Change");
  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(fixture->graph)));
}

static void
test_appearance(GraphFixture *fixture, gconstpointer data)
{
  EmberAppearance *appearance = ember_appearance_get_default();
  EmberBranch *root = graph_test_branch(fixture, "");
  const char *kind = ember_kind_get_label(root->children[0].kind);
  float height = graph_test_bounds(fixture, root).size.height;

  g_assert_true(ember_test_shows(fixture->view, kind));
  g_object_set(appearance, "color-scheme", "classic", "font-size", 20, NULL);
  g_assert_false(ember_test_shows(fixture->view, kind));
  g_assert_cmpfloat(graph_test_bounds(fixture, root).size.height, >, height + 8);

  adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_FORCE_DARK);
  g_assert_true(ember_appearance_get_style(appearance)->dark);
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_FORCE_LIGHT);
  g_assert_false(ember_appearance_get_style(appearance)->dark);
}

static void
test_search_scrolls(GraphFixture *fixture, gconstpointer data)
{
  EmberBranch *leaf = show_deep_stack(fixture, 100);
  graphene_rect_t bounds;
  float top;

  g_assert_false(ember_graph_get_branch_bounds(fixture->graph, leaf, &bounds));
  ember_analysis_set_search(fixture->analysis, "level100", 0);
  graph_test_settle(fixture);
  top = graph_test_bounds(fixture, leaf).origin.y;

  /* With a hit in view, it stays. */
  ember_analysis_set_search(fixture->analysis, "level9", 0);
  graph_test_settle(fixture);
  g_assert_cmpfloat(graph_test_bounds(fixture, leaf).origin.y, ==, top);
}

int
main(int argc, char **argv)
{
  graph_test_init(&argc, &argv);
  graph_test_add("/page/root-in-view", test_root_in_view);
  graph_test_add("/page/reveal-and-reset", test_reveal_and_reset);
  graph_test_add("/page/search-scrolls", test_search_scrolls);
  graph_test_add("/page/breadcrumbs", test_breadcrumbs);
  graph_test_add("/page/animation-follows-desktop", test_animation_follows_desktop);
  graph_test_add("/page/empty-state", test_empty_state);
  graph_test_add("/page/appearance", test_appearance);
  return g_test_run();
}
