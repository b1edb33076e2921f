/* The Markers view, and the chrome that depends on what a profile has. */
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"

#define MILLISECOND G_GINT64_CONSTANT(1000000)

/* Requests of 10, 10 and 50 ms, each in a function of its own, and a pause between them. */
static void
open_requests(void)
{
  static const struct {
    const char *marker, *function;
    int from, to;
  } parts[] = {{"request", "hit", 0, 10},
               {"pause", "collect", 10, 30},
               {"request", "hit", 30, 40},
               {"request", "miss", 40, 90}};
  g_autoptr(GString) trace = g_string_new("[");

  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    const char *place = "\"pid\":1,\"tid\":1,\"cat\":\"c\"";

    g_string_append_printf(
        trace,
        "%s{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d000.0,\"dur\":%d000,%s},"
        "{\"ph\":\"b\",\"name\":\"%s\",\"id\":%zu,\"ts\":%d000.0,%s,\"args\":{\"via\":\"%s\"}},"
        "{\"ph\":\"e\",\"name\":\"%s\",\"id\":%zu,\"ts\":%d000.0,%s}",
        i ? "," : "", parts[i].function, 1000 + parts[i].from, parts[i].to - parts[i].from, place,
        parts[i].marker, i, 1000 + parts[i].from, place, parts[i].function, parts[i].marker, i,
        1000 + parts[i].to, place);
  }
  ember_test_write("requests.json", g_string_append_c(trace, ']')->str);
  desk_open("requests.json");
}

static void
show_markers(const char *name)
{
  g_action_group_activate_action(
      ember_document_view_get_actions(ember_window_get_view(desk_window())), "markers",
      g_variant_new_string(name));
  desk_settle();
}

static void
test_choosing(void)
{
  open_requests();
  desk_press("5");
  desk_expect("request|3|70.00 ms|50.00 ms|");
  desk_expect("pause|1|20.00 ms|20.00 ms|");
  show_markers("pause");
  desk_expect(">pause|1|");
  WAIT_UNTIL(!ember_test_shows(desk_front(), "via=miss"));
  WAIT_UNTIL(desk_focus_is_in(GTK_TYPE_COLUMN_VIEW));
  desk_press("Return");
  WAIT_UNTIL(desk_total() == 20 * MILLISECOND);
  g_assert_true(ember_range_equal(ember_analysis_get_query(desk_analysis())->range,
                                  (EmberRange){TRUE, 10 * MILLISECOND, 30 * MILLISECOND}));
  desk_find(EMBER_TYPE_GRAPH, NULL);
  desk_close();
}

static void
test_during(void)
{
  open_requests();
  show_markers("request");
  GtkWidget *button = desk_find(GTK_TYPE_TOGGLE_BUTTON, "Keep only the samples");
  desk_click("Only During These");
  WAIT_UNTIL(desk_total() == 70 * MILLISECOND);

  desk_click("Slow vs. Fast");
  desk_expect("During request ≥ 50 ms|");
  WAIT_UNTIL(desk_total() == 50 * MILLISECOND);
  g_assert_cmpint(ember_analysis_get_tree(desk_analysis())->baseline->total[EMBER_ROOT], ==,
                  20 * MILLISECOND);
  desk_click("Remove “During request");
  WAIT_UNTIL(desk_total() == 90 * MILLISECOND);
  g_assert_null(ember_analysis_get_tree(desk_analysis())->baseline);

  /* A query cannot say "those that the search finds". */
  show_markers("request");
  gtk_editable_set_text(desk_find(GTK_TYPE_SEARCH_ENTRY, NULL), "HIT");
  desk_expect("request|2|20.00 ms|10.00 ms|");
  g_assert_false(gtk_widget_get_sensitive(button));
  desk_close();
}

static void
test_views_are_off(void)
{
  desk_open("a.folded");
  g_assert_false(
      gtk_widget_get_sensitive(desk_find(GTK_TYPE_TOGGLE_BUTTON, "This profile has no markers")));
  desk_press("5");
  desk_expect("This profile has no markers");
  desk_find(EMBER_TYPE_GRAPH, NULL);
  desk_close();
}

static void
test_panel_returns(void)
{
  desk_open("a.folded");
  GtkOrientable *paned = desk_find(GTK_TYPE_PANED, NULL);

  gtk_window_set_default_size(GTK_WINDOW(desk_window()), 700, 700);
  WAIT_UNTIL(gtk_orientable_get_orientation(paned) == GTK_ORIENTATION_VERTICAL);
  desk_settle();
  gtk_window_set_default_size(GTK_WINDOW(desk_window()), 1200, 700);
  WAIT_UNTIL(gtk_orientable_get_orientation(paned) == GTK_ORIENTATION_HORIZONTAL);
  desk_close();
}

static void
test_error_is_folded(void)
{
  ember_test_write("other.json", "{\"a\": 1}");
  desk_open("other.json");
  desk_expect("not from a known profiler.|Open a file that a profiler wrote.|");
  g_assert_false(ember_test_shows(desk_front(), "pprof"));
  desk_click("Details");
  desk_expect("pprof");
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/markers/choosing", test_choosing);
  ember_test_add_shell("/markers/during", test_during);
  ember_test_add_shell("/chrome/views-are-off", test_views_are_off);
  ember_test_add_shell("/chrome/panel-returns", test_panel_returns);
  ember_test_add_shell("/chrome/error-is-folded", test_error_is_folded);
  return g_test_run();
}
