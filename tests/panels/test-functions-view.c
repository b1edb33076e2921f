/* The Functions page. */
#include "tests/panels/ember-test-fixture.h"
#include "tests/panels/ember-test-samples.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/tables/ember-functions-view.h"
#include "widgets/tables/list/ember-list.h"

static void
test_table_and_sandwich(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(
      ember_functions_view_new, ember_test_profile("a|main;sort;sort 6\nb|main;load;sort 1\n"
                                                   "b|main;load 3\n"));
  ember_fixture_expect(fixture, "\nsort|7|70.00%|7|70.00%|\nload|3|30.00%|4|40.00%|\nmain|0|");
  ember_fixture_click_row(fixture, 1, FALSE);
  ember_fixture_expect(fixture, "\n>load|");
  ember_fixture_expect(fixture, "|load|Reset Zoom|Callers|Callees|");
  g_assert_cmpint(ember_graph_get_zoom(ember_fixture_find(fixture, EMBER_TYPE_GRAPH, NULL))->total,
                  ==, 4);

  GtkWidget *reset = ember_fixture_find(fixture, GTK_TYPE_BUTTON, "Reset Zoom");
  g_assert_false(gtk_widget_is_sensitive(reset));
  gtk_widget_grab_focus(ember_fixture_find(fixture, EMBER_TYPE_GRAPH, NULL));
  ember_test_focus_window(fixture->window);
  ember_test_xdotool("key plus");
  WAIT_UNTIL(gtk_widget_is_sensitive(reset));
  g_signal_emit_by_name(reset, "clicked");
  g_assert_false(gtk_widget_is_sensitive(reset));

  g_autoptr(EmberQuery) query = ember_query_new();
  g_ptr_array_add(query->thread_patterns, g_strdup("b"));
  ember_analysis_set_query(fixture->analysis, query);
  ember_analysis_set_search(fixture->analysis, "sor", 0);
  ember_fixture_expect(fixture, "Listed: 1 of 3");
  ember_fixture_expect(fixture, "\nsort|1|25.00%|1|25.00%|");
  ember_analysis_set_search(fixture->analysis, "absent", 0);
  ember_fixture_expect(fixture, "No Matches");
}

static void
test_modules(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_functions_view_new, ember_test_counted_profile("io.c"));
  ember_fixture_expect(fixture, "\nread|6 ms|60.00%|6 ms|60.00%|3,000|libio.so|");
  gtk_drop_down_set_selected(ember_fixture_find(fixture, GTK_TYPE_DROP_DOWN, "Group By"), 1);
  ember_fixture_expect(fixture, "libio.so|6 ms|60.00%|");
  ember_fixture_activate_row(fixture, 0);
  ember_fixture_expect(fixture, "Listed: 1 of 2");
  ember_fixture_expect(fixture, "\nread|");
}

static void
test_comparison(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(
      ember_functions_view_new, ember_test_profile("slow 600\nsteady 101\nfast 299\n"));
  g_autoptr(EmberProfile) before = ember_test_profile("slow 200\nsteady 100\nfast 600\nold 100\n");
  ember_analysis_set_baseline(fixture->analysis, before);
  ember_fixture_expect(fixture, "Listed: 1 of 4|Regressions (1)|");
  ember_fixture_expect(fixture, "\nslow|200 (20.00%)|600 (60.00%)|+400||");
  gtk_toggle_button_set_active(
      ember_fixture_find(fixture, GTK_TYPE_TOGGLE_BUTTON, "Improvements (2)"), TRUE);
  ember_fixture_expect(fixture, "301||\nold|100 (10.00%)|0 (0.00%)|");
  ember_fixture_expect(fixture, "|gone|");
  gtk_toggle_button_set_active(ember_fixture_find(fixture, GTK_TYPE_TOGGLE_BUTTON, "All"), TRUE);
  ember_fixture_expect(fixture, "\nsteady|100 (10.00%)|101 (10.10%)|+1|within noise|");

  ember_analysis_set_baseline(fixture->analysis, NULL);
  ember_fixture_expect(fixture, "\nslow|600|60.00%|600|60.00%|\nfast|");
}

static void
test_narrow_window(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_functions_view_new, ember_test_counted_profile("io.c"));
  ember_fixture_expect(fixture, "\nread|6 ms|60.00%|6 ms|60.00%|3,000|libio.so|");
  gtk_widget_set_margin_end(fixture->widget, gtk_widget_get_width(fixture->widget) - 380);
  ember_fixture_expect(fixture, "\nread|6 ms|60.00%|60.00%|\n");
  gtk_widget_set_margin_end(fixture->widget, 0);
  ember_fixture_expect(fixture, "|3,000|libio.so|");
}

static void
test_focus_goes_to_rows(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_functions_view_new, ember_test_profile("a 1\n"));
  ember_fixture_expect(fixture, "\na|1|");
  GtkColumnView *table = ember_fixture_find(fixture, GTK_TYPE_COLUMN_VIEW, NULL);
  while (gtk_widget_get_height(GTK_WIDGET(table)) == 0)
    g_main_context_iteration(NULL, TRUE);
  g_assert_true(gtk_widget_grab_focus(fixture->widget));
  g_assert_cmpuint(ember_list_get_focus(table), ==, 0);
}

static void
test_long_table(void)
{
  g_autoptr(GString) stacks = g_string_new(NULL);
  for (guint i = 1; i <= 900; i++)
    g_string_append_printf(stacks, "f%u %u\n", i, i);
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_functions_view_new, ember_test_profile(stacks->str));
  ember_fixture_expect(fixture, "\nf900|900|");
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "f7"));
  ember_fixture_expect(fixture, "\n>f7|7|");
}

static void
test_frame_list(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_functions_view_new, ember_test_frame_list());
  ember_fixture_expect(fixture, "\nwide|at least 60|≥ 60.00%|\nnarrow|5|5.00%|");
  ember_fixture_click_row(fixture, 0, FALSE);
  ember_fixture_expect(fixture, "\n>wide|");
  g_assert_false(ember_fixture_shows(fixture, "Callers|"));
}

int
main(int argc, char **argv)
{
  ember_fixture_init(&argc, &argv);
  g_test_add_func("/functions-view/table-and-sandwich", test_table_and_sandwich);
  g_test_add_func("/functions-view/modules", test_modules);
  g_test_add_func("/functions-view/comparison", test_comparison);
  g_test_add_func("/functions-view/long-table", test_long_table);
  g_test_add_func("/functions-view/frame-list", test_frame_list);
  g_test_add_func("/functions-view/narrow", test_narrow_window);
  g_test_add_func("/functions-view/focus", test_focus_goes_to_rows);
  return g_test_run();
}
