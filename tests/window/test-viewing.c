/* Looking round a profile: zoom, history, search, threads and metrics. */
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/tables/list/ember-cell.h"

#define BOX(y) "<rect x='10.0' y='" #y "' width='1180.0' height='15.0'/>"

static void
test_zoom(void)
{
  desk_open("a.folded");
  g_assert_cmpstr(gtk_window_get_title(desk_front()), ==, "a.folded – Emberscope");
  desk_expect("a.folded|100 samples|");
  desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_expect("parse (30 samples, 30.00%");
  desk_press("Escape");
  g_assert_cmpstr(desk_zoom(), ==, "");

  desk_click_frame("main;draw", GDK_BUTTON_PRIMARY);
  desk_click("Reset Zoom");
  g_assert_cmpstr(desk_zoom(), ==, "");
  desk_close();
}

static void
test_history(void)
{
  desk_open("a.folded");
  desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
  desk_click_frame("main;parse;lex", GDK_BUTTON_PRIMARY);
  desk_press("alt+Left");
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_click_frame("main;parse", 8);
  g_assert_cmpstr(desk_zoom(), ==, "");
  desk_click_frame("main;draw", 9);
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_press("alt+Right");
  g_assert_cmpstr(desk_zoom(), ==, "lex");
  desk_close();
}

static void
test_search(void)
{
  desk_open("a.folded");
  desk_press("ctrl+f");
  /* Each of these letters is also the key of a transform. */
  desk_type("dr");
  desk_expect("Matched: 60.00%|");
  desk_expect("|1 hit|");

  desk_click("Regular Expression");
  desk_press("ctrl+a");
  desk_type("PARSE|lex");
  desk_expect("Matched: 30.00%|");
  desk_press("Return Return");
  desk_expect("|2 of 2|");
  desk_press("shift+Return");
  desk_expect("|1 of 2|");
  desk_click("Match Case");
  desk_expect("Matched: 20.00%|");

  desk_press("Escape");
  g_assert_false(ember_test_shows(desk_front(), "Matched"));
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  g_assert_cmpint(desk_total(), ==, 100);
  desk_close();
}

static void
test_invalid_expression(void)
{
  desk_open("a.folded");
  desk_press("slash");
  desk_click("Regular Expression");
  desk_type("(lex");
  desk_expect("is not a valid regular expression");
  g_assert_false(ember_test_shows(desk_front(), "Matched"));
  desk_type(")");
  desk_expect("Matched: 20.00%|");
  g_assert_false(ember_test_shows(desk_front(), "not a valid"));
  desk_close();
}

static void
test_threads(void)
{
  desk_open("run.perf");
  desk_expect("CPU samples: 400 · 2 threads|");
  desk_click("Threads");
  desk_click_widget(desk_find(EMBER_TYPE_CELL, "worker"), GDK_BUTTON_PRIMARY);
  desk_expect_stacks("worker;work;hash 300\n");
  desk_expect("25.00% filtered out|");
  desk_click("Remove “Thread worker");
  g_assert_cmpint(desk_total(), ==, 400);
  g_assert_false(ember_test_shows(desk_front(), "filtered out"));
  desk_close();
}

static void
test_metric(void)
{
  desk_open("run.perf");
  desk_click_frame("app;main;parse", GDK_BUTTON_PRIMARY);
  desk_click("Metric");
  desk_choose("CPU cycles");
  g_assert_cmpint(desk_total(), ==, 400000);
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_press("ctrl+z");
  g_assert_cmpint(desk_total(), ==, 400);
  desk_close();
}

static void
test_bottom_up(void)
{
  desk_open("a.folded");
  desk_press("b");
  desk_expect_stacks("draw;main 60\nidle;main 10\nlex;parse;main 20\nparse;main 10\n");
  g_assert_true(gtk_toggle_button_get_active(desk_find(GTK_TYPE_TOGGLE_BUTTON, "Bottom-Up")));
  desk_close();
}

static void
test_stacks_reversed(void)
{
  desk_open("");
  ember_test_write("turned.svg",
                   "<svg width='1200' height='90'>"
                   "<g><title>all (3 samples, 100%)</title>" BOX(
                       48) "</g>"
                           "<g><title>lex (3 samples, 100%)</title>" BOX(
                               32) "</g>"
                                   "<g><title>main (3 samples, 100%)</title>" BOX(16) "</g></svg>");
  desk_add_tab("turned.svg");
  desk_expect_stacks("lex;main 3\n");
  desk_click("Stacks are reversed");
  desk_expect_stacks("main;lex 3\n");
  desk_click("View");
  desk_choose("Stacks Are Reversed");
  desk_expect_stacks("lex;main 3\n");
  desk_click("Dismiss");
  g_assert_false(ember_test_shows(desk_front(), "Stacks are reversed"));
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/viewing/zoom", test_zoom);
  ember_test_add_shell("/viewing/history", test_history);
  ember_test_add_shell("/viewing/search", test_search);
  ember_test_add_shell("/viewing/invalid-expression", test_invalid_expression);
  ember_test_add_shell("/viewing/threads", test_threads);
  ember_test_add_shell("/viewing/metric", test_metric);
  ember_test_add_shell("/viewing/bottom-up", test_bottom_up);
  ember_test_add_shell("/viewing/stacks-reversed", test_stacks_reversed);
  return g_test_run();
}
