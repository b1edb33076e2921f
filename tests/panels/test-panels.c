/* The Frame, Search and Threads panels. */
#include "tests/panels/ember-test-fixture.h"
#include "tests/panels/ember-test-samples.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/panels/ember-frame-details.h"
#include "widgets/panels/ember-frame-panel.h"
#include "widgets/panels/ember-search-panel.h"
#include "widgets/panels/ember-threads-panel.h"
#include "widgets/time/ember-sparkline.h"

#include <glib/gstdio.h>

#define STACKS                                                                                     \
  "worker-1|main;parse;alloc 4\nworker-2|main;parse 1\nworker-2|main;draw;alloc 2\nui|main 3\n"

static void
show_page(EmberFixture *fixture, const char *name)
{
  GtkStackSwitcher *switcher = ember_fixture_find(fixture, GTK_TYPE_STACK_SWITCHER, NULL);
  gtk_stack_set_visible_child_name(gtk_stack_switcher_get_stack(switcher), name);
  ember_fixture_settle(fixture);
}

static void
expect_about(EmberFixture *fixture, const char *text)
{
  GtkMenuButton *about = ember_fixture_find(fixture, GTK_TYPE_MENU_BUTTON, "About This Profile");
  gtk_menu_button_popup(about);
  ember_fixture_expect(fixture, text);
  gtk_menu_button_popdown(about);
}

/* The details' list comes after the hotspots. */
static void
activate_relative(EmberFixture *fixture, guint position)
{
  GtkWidget *details = ember_fixture_find(fixture, EMBER_TYPE_FRAME_DETAILS, NULL);
  g_signal_emit_by_name(ember_test_find_widget(details, GTK_TYPE_LIST_VIEW, NULL), "activate",
                        position);
  ember_fixture_settle(fixture);
}

static void
test_frame(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_frame_panel_new, ember_test_profile(STACKS));
  ember_fixture_expect(fixture, "\nalloc|60.00%|6 samples|\nmain|30.00%|3 samples|");
  expect_about(fixture, "Total|10 samples|Threads|3|Functions|4|");

  ember_analysis_zoom_to(fixture->analysis, ember_fixture_get_branch(fixture, "main;parse"));
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "main;parse;alloc"));
  ember_fixture_expect(fixture, "This Frame|Total|Self|Samples|4|4|Of profile|40.00%|40.00%|"
                                "Of zoom|80.00%|80.00%|Of parent|80.00%|80.00%|"
                                "All 2 Frames|Total|Self|Samples|6|6|Of profile|60.00%|60.00%|"
                                "Of zoom|80.00%|80.00%|");
  ember_fixture_expect(fixture, "\nparse|66.67%|\ndraw|33.33%|");
  activate_relative(fixture, 1);
  show_page(fixture, "stack");
  ember_fixture_expect(fixture, "\ndraw|20.00%|\nmain|100.00%|");
  activate_relative(fixture, 1);
  show_page(fixture, "callees");
  ember_fixture_expect(fixture, "\nparse|50.00%|\ndraw|20.00%|");
}

static void
test_long_name(void)
{
  g_autofree char *filler = g_strnfill(1 << 20, 'x');
  g_autofree char *name = g_strconcat("<b>&", filler, NULL);
  g_autofree char *stacks = g_strconcat(name, " 1\n", NULL);
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_frame_panel_new, ember_test_profile(stacks));
  ember_fixture_activate_row(fixture, 0);
  ember_fixture_expect(fixture, "Its Only Frame");
  ember_fixture_expect(fixture, "<b>&xxx");

  g_signal_emit_by_name(ember_fixture_find(fixture, GTK_TYPE_BUTTON, "Copy Name"), "clicked");
  g_autofree char *copied = ember_test_read_clipboard();
  g_assert_true(g_str_equal(copied, name));
}

static void
test_stated_self(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_frame_panel_new, ember_test_counted_profile("/absent/io.c"));
  ember_fixture_expect(fixture, "Hotspots");
  expect_about(fixture, "A <b>note</b>.");
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "run"));
  ember_fixture_expect(fixture, "Time|10 ms|4 ms|");
  ember_fixture_expect(fixture, "Stated in file||1 ms|Calls|1|");
  ember_fixture_expect(fixture, "collapsed on export");
}

static void
test_frame_of_a_list(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_frame_panel_new, ember_test_frame_list());
  ember_fixture_activate_row(fixture, 0);
  ember_fixture_expect(fixture,
                       "All 2 Frames|Total|Samples|at least 60|Of profile|at least 60.00%|");
  g_assert_false(ember_fixture_shows(fixture, "Callers|"));
}

static void
test_search(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_search_panel_new, ember_test_profile(STACKS));
  ember_fixture_expect(fixture, "Find Functions");
  ember_analysis_set_search(fixture->analysis, "parse|alloc", 0);
  ember_fixture_expect(fixture, "turn on regular expressions");
  ember_analysis_set_search(fixture->analysis, "(<", EMBER_SEARCH_REGEX);
  ember_fixture_expect(fixture, "Cannot Search");
  ember_analysis_set_search(fixture->analysis, "parse|alloc", EMBER_SEARCH_REGEX);
  ember_fixture_expect(fixture, "Matched: 70.00%|7 samples in 2 functions, ranked by total|"
                                "\nalloc|60.00%|\nparse|50.00%|");

  ember_fixture_click_row(fixture, 0, FALSE);
  ember_fixture_expect(fixture, "Frame 1 of 2");
  ember_fixture_activate_row(fixture, 0);
  ember_fixture_expect(fixture, "Frame 2 of 2");
  g_assert_true(ember_analysis_get_selection(fixture->analysis) ==
                ember_fixture_get_branch(fixture, "main;draw;alloc"));
  ember_fixture_act(fixture, "matches.previous");
  ember_fixture_expect(fixture, "Frame 1 of 2");
}

static gint64
get_total(EmberFixture *fixture)
{
  ember_fixture_settle(fixture);
  return ember_call_tree_get_total(ember_analysis_get_tree(fixture->analysis));
}

static void
test_threads(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_threads_panel_new, ember_test_profile(STACKS));
  ember_fixture_expect(fixture, "\n><All threads>|100.00%|3 threads||"
                                "\nworker-*|70.00%|2 threads||\nworker-1|40.00%|");
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "main;parse"));
  ember_fixture_expect(fixture, "\nworker-2|30.00%|3 samples|33.33%|");

  ember_fixture_click_row(fixture, 1, FALSE);
  g_assert_cmpint(get_total(fixture), ==, 7);
  ember_fixture_click_row(fixture, 2, TRUE);
  g_assert_cmpint(get_total(fixture), ==, 3);
  ember_fixture_expect(fixture, "\nworker-*|70.00%|1 of 2 chosen|");
  ember_fixture_click_row(fixture, 4, TRUE);
  g_assert_cmpint(get_total(fixture), ==, 6);

  ember_analysis_undo(fixture->analysis);
  ember_fixture_expect(fixture, "\n>worker-2|30.00%|3 samples|33.33%|\nui|");
  ember_fixture_click_row(fixture, 0, FALSE);
  g_assert_false(ember_query_filters_threads(ember_analysis_get_query(fixture->analysis)));

  GtkEditable *filter = ember_fixture_find(fixture, GTK_TYPE_SEARCH_ENTRY, NULL);
  gtk_editable_set_text(filter, "ker-1");
  g_signal_emit_by_name(filter, "activate");
  g_assert_cmpint(get_total(fixture), ==, 4);
}

static void
test_sparklines(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_threads_panel_new, ember_test_profile("ui@0|a 1\nio@9|b 1\n"));
  g_autoptr(EmberProfile) timeless = ember_test_profile(STACKS);
  WAIT_UNTIL(ember_test_find_widget(fixture->widget, EMBER_TYPE_SPARKLINE, NULL));
  ember_analysis_set_profile(fixture->analysis, timeless);
  ember_fixture_expect(fixture, "worker-1");
  g_assert_null(ember_test_find_widget(fixture->widget, EMBER_TYPE_SPARKLINE, NULL));
}

static void
test_no_threads(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_threads_panel_new, ember_test_profile("serve;a 3\ncollect;a 1\n"));
  ember_fixture_expect(fixture, "broken down by root frame");
  ember_fixture_expect(fixture, "\nserve|75.00%|");
  ember_fixture_click_row(fixture, 2, FALSE);
  g_assert_cmpint(get_total(fixture), ==, 1);
}

int
main(int argc, char **argv)
{
  ember_fixture_init(&argc, &argv);
  g_test_add_func("/panels/frame", test_frame);
  g_test_add_func("/panels/long-name", test_long_name);
  g_test_add_func("/panels/stated-self", test_stated_self);
  g_test_add_func("/panels/frame-of-a-list", test_frame_of_a_list);
  g_test_add_func("/panels/search", test_search);
  g_test_add_func("/panels/threads", test_threads);
  g_test_add_func("/panels/no-threads", test_no_threads);
  g_test_add_func("/panels/sparklines", test_sparklines);
  return g_test_run();
}
