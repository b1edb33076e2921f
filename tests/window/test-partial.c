/* The graph of what has been read so far. */
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gstdio.h>

/* Enough for the format to be told. */
#define FIRST_PART "yes 'main;parse;lex 1' | head -n 6000; echo 'main;idle 2000'"

static void
feed(const char *commands)
{
  g_autofree char *line = g_strdup_printf("{ %s; } >slow", commands);

  ember_test_run(0, line);
}

/* The load goes on for as long as the returned end of its pipe is open. */
static int
start_slow_load(void)
{
  ember_test_run(0, "mkfifo slow");
  int pipe = g_open("slow", O_RDWR | O_CLOEXEC, 0);

  desk_add_tab("slow");
  feed(FIRST_PART);
  desk_expect("Partial Graph|It shows the first 8,000 samples, and will change.|");
  return pipe;
}

static gboolean
is_enabled(const char *action)
{
  return g_action_group_get_action_enabled(
      ember_document_view_get_actions(ember_window_get_view(desk_window())), action);
}

static void
test_grows_and_carries_over(void)
{
  desk_open("");
  int pipe = start_slow_load();

  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_press("ctrl+f");
  desk_type("pars");
  desk_expect("Matched so far: 75.00%");
  desk_press("Return");
  gtk_widget_activate_action(desk_find(EMBER_TYPE_GRAPH, NULL), "document.zoom-to-selection", NULL);
  feed("echo 'main;idle 4000'");
  desk_expect("the first 12,000 samples");
  desk_expect("Matched so far: 50.00%");

  feed("echo 'main;work 12000'");
  g_close(pipe, NULL);
  desk_expect("Matched: 25.00%");
  g_assert_false(ember_test_shows(desk_front(), "Partial"));
  g_assert_cmpint(desk_total(), ==, 24000);
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  /* Outside the search, this key would be a shortcut. */
  desk_type("e");
  WAIT_UNTIL(g_str_equal(ember_analysis_get_search(desk_analysis())->text, "parse"));
  desk_close();
}

static void
test_filters_wait(void)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  desk_open("");
  ember_test_run(0, "mkfifo slow");
  int pipe = g_open("slow", O_RDWR | O_CLOEXEC, 0);

  desk_add_tab("slow");
  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, "idle", FALSE);
  ember_analysis_set_query(desk_analysis(), query);
  feed(FIRST_PART);
  desk_expect("It shows the first 8,000 samples, without your filters, and will change.");
  g_close(pipe, NULL);
  WAIT_UNTIL(ember_analysis_get_tree(desk_analysis()));
  g_assert_cmpint(desk_total(), ==, 6000);
  desk_close();
}

static void
test_cannot_be_passed_on(void)
{
  desk_open("a.folded");
  EmberDocument *other = desk_document();
  int pipe = start_slow_load();

  g_assert_null(ember_analysis_get_profile(desk_analysis()));
  g_assert_false(is_enabled("export") || is_enabled("copy-image") || is_enabled("copy-command"));
  ember_document_compare_with_document(other, desk_document());
  desk_dismiss("That tab has no profile to compare with yet.");

  desk_click("Cancel");
  desk_expect("Not Opened|Loading was cancelled.");
  g_assert_false(ember_test_shows(desk_front(), "Partial"));
  desk_close();
  g_close(pipe, NULL);
}

static void
test_escape_and_closing(void)
{
  desk_open("");
  int pipe = start_slow_load();

  desk_press("slash");
  desk_type("idle");
  desk_expect("Matched so far: 25.00%");
  desk_press("Escape");
  WAIT_UNTIL(!ember_test_shows(desk_front(), "Matched"));
  g_assert_nonnull(ember_document_get_progress(desk_document()));
  desk_close();
  g_close(pipe, NULL);
}

static void
test_stopped_stream_keeps_free_zoom(void)
{
  desk_open("");
  ember_test_run(0, "mkfifo slow");
  g_autoptr(GInputStream) stream =
      g_unix_input_stream_new(g_open("slow", O_RDWR | O_CLOEXEC, 0), TRUE);

  ember_window_open(desk_window(), ember_source_new_for_stream(stream, "Input", NULL));
  feed(FIRST_PART);
  desk_expect("the first 8,000 samples");
  ember_analysis_set_viewport(ember_canvas_get_analysis(desk_find(EMBER_TYPE_GRAPH, NULL)),
                              (EmberViewport){0.1, 0.6});
  desk_click("Cancel");
  desk_expect("Loading was stopped, so the rest is missing.");
  g_assert_cmpint(desk_total(), ==, 8000);
  g_assert_cmpfloat_with_epsilon(ember_analysis_get_viewport(desk_analysis()).left, 0.1, 1e-9);
  g_assert_cmpfloat_with_epsilon(ember_analysis_get_viewport(desk_analysis()).right, 0.6, 1e-9);
  desk_close();
}

static void
test_reload_keeps_whole_picture(void)
{
  desk_open("a.folded");
  ember_test_run(0, "mkfifo slow && ln -sf slow a.folded");
  int pipe = g_open("slow", O_RDWR | O_CLOEXEC, 0);

  ember_document_reload(desk_document());
  feed(FIRST_PART);
  desk_expect("Cancel Loading");
  g_assert_false(ember_test_shows(desk_front(), "Partial"));
  g_assert_cmpint(desk_total(), ==, 100);
  desk_close();
  g_close(pipe, NULL);
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/partial/grows-and-carries-over", test_grows_and_carries_over);
  ember_test_add_shell("/partial/filters-wait", test_filters_wait);
  ember_test_add_shell("/partial/cannot-be-passed-on", test_cannot_be_passed_on);
  ember_test_add_shell("/partial/escape-and-closing", test_escape_and_closing);
  ember_test_add_shell("/partial/stopped-stream", test_stopped_stream_keeps_free_zoom);
  ember_test_add_shell("/partial/reload", test_reload_keeps_whole_picture);
  return g_test_run();
}
