/* Profiles from servers, in the window. */
#include "app/document/ember-document-view.h"
#include "app/options/ember-command-line.h"
#include "tests/remote/ember-test-server.h"
#include "tests/window/ember-test-desk.h"

static void
activate(const char *action)
{
  g_assert_true(gtk_widget_activate_action(GTK_WIDGET(desk_window()), action, NULL));
  WAIT_UNTIL(desk_front() != GTK_WINDOW(desk_window()));
  desk_settle();
}

static void
type_location(const char *start, const char *ending)
{
  g_autofree char *url = g_strconcat(start, g_getenv("HOST"), ending, NULL);

  desk_press("ctrl+l");
  desk_expect("Open Location");
  desk_type(url);
}

static void
wait_for_total(gint64 total)
{
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  WAIT_UNTIL(desk_count_tabs() > 0 && desk_total() == total &&
             !ember_document_get_progress(desk_document()));
  desk_settle();
}

static void
test_location(void)
{
  desk_open("");
  type_location("", "/a.folded");
  desk_press("Return");
  wait_for_total(100);
  desk_expect("a.folded|100 samples");

  type_location("http://", "/b.folded");
  desk_click("Use as Baseline");
  WAIT_UNTIL(ember_document_get_baseline(desk_document()) != NULL);
  wait_for_total(100);

  /* Only Reload asks again, and not for the baseline. */
  ember_test_write("a.folded", "main;draw 7\n");
  ember_document_reverse_stacks(desk_document());
  wait_for_total(100);
  desk_press("F5");
  wait_for_total(7);
  g_assert_cmpuint(ember_test_count_requests(), ==, 3);

  desk_press("ctrl+w");
  desk_click("a.folded");
  wait_for_total(7);
  desk_close();
}

static void
test_countdown(void)
{
  desk_open("");
  type_location("", "/slow/profile?seconds=600");
  desk_press("Return");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  desk_expect("The server is recording: 5");
  desk_click("Cancel");
  desk_expect("Loading was cancelled.");
  desk_close();
}

static void
test_paste(void)
{
  g_autofree char *url = g_strconcat(g_getenv("A"), "/b.folded\n", NULL);

  desk_open("");
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(desk_window())), url);
  desk_press("ctrl+v");
  wait_for_total(200);
  desk_close();
}

static char *
dup_command(void)
{
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(ember_window_get_view(desk_window()), &state);
  return ember_command_line_for_window(ember_document_get_source(desk_document()), &state);
}

static void
expect_no_secret(void)
{
  g_autofree char *command = dup_command();
  const EmberSource *source = ember_document_get_source(desk_document());
  g_autofree char *shown = g_strjoin(" ", command, source->name, source->location,
                                     gtk_window_get_title(GTK_WINDOW(desk_window())), NULL);

  ember_test_assert_holds(command, "/private/");
  g_assert_null(strstr(shown, "s3cret"));
  g_assert_false(ember_test_shows(desk_window(), "s3cret"));
}

static gboolean
is_listed_as_recent(const char *text)
{
  g_autofree char *path = g_build_filename(g_get_user_data_dir(), "recently-used.xbel", NULL);
  g_autofree char *list = NULL;

  return g_file_get_contents(path, &list, NULL, NULL) && strstr(list, text);
}

static void
test_secrets(void)
{
  g_autofree char *dropped = g_strconcat(g_getenv("A"), "/private/b.folded?token=tok-s3cret", NULL);

  desk_open("");
  type_location("http://ann:pw-s3cret@", "/private/a.folded");
  desk_press("Return");
  wait_for_total(100);
  expect_no_secret();

  desk_add_tab(dropped);
  wait_for_total(200);
  expect_no_secret();

  ember_test_write("last.folded", "main 3\n");
  type_location("", "/private/last.folded");
  desk_press("Tab");
  desk_type("tok-s3cret");
  desk_press("Return");
  wait_for_total(3);
  expect_no_secret();
  desk_close();

  WAIT_UNTIL(is_listed_as_recent("/private/last.folded"));
  ember_test_run(1, "grep -r s3cret \"$XDG_DATA_HOME\" \"$XDG_STATE_HOME\" \"$XDG_CONFIG_HOME\" "
                    "2>/dev/null | grep .");
}

static void
select_item(const char *shown, guint position)
{
  GtkWidget *label = desk_find(GTK_TYPE_LABEL, shown);

  gtk_drop_down_set_selected(GTK_DROP_DOWN(gtk_widget_get_ancestor(label, GTK_TYPE_DROP_DOWN)),
                             position);
  desk_settle();
}

static void
open_when_ready(void)
{
  gpointer open =
      gtk_widget_get_template_child(GTK_WIDGET(desk_front()), G_OBJECT_TYPE(desk_front()), "open");

  WAIT_UNTIL(gtk_widget_is_sensitive(open));
  desk_click_widget(open, 1);
}

static void
test_server(void)
{
  g_autofree char *wrong = g_strconcat(g_getenv("HOST"), "/login", NULL);

  desk_open("");
  activate("win.open-server");
  desk_type(wrong);
  desk_press("Return");
  desk_expect("a web page");
  desk_press("ctrl+a");
  desk_type(g_getenv("HOST"));
  desk_press("Return");
  desk_expect("process_cpu:cpu:nanoseconds");
  select_item("Last hour", 0);
  desk_click("Add Label");
  select_item("mail", 1);
  desk_click("Add Label");
  select_item("1.4", 1);
  select_item("Nothing", 3);
  desk_expect("1.4");
  open_when_ready();
  wait_for_total(G_GINT64_CONSTANT(16000000) * 900);
  desk_expect("1 function is slower");

  /* The copied command asks for the same. */
  g_autofree char *command = dup_command();
  g_autofree char *diff =
      g_strconcat("emberscope diff --json", command + strlen("emberscope"), NULL);
  ember_test_assert_holds(command, "label.version=1.4");
  ember_test_assert_holds(ember_test_run(0, diff), "14400000000");

  /* The dialog comes back with the last query. */
  activate("win.open-server");
  desk_expect("1.5");
  select_item("Pyroscope", 1);
  desk_click("Connect");
  desk_expect(":delta");
  select_item("Nothing", 1);
  open_when_ready();
  wait_for_total(G_GINT64_CONSTANT(16000000) * 3600);
  desk_expect("Nothing is slower or faster");
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_with_server("/window/remote/location", test_location);
  ember_test_add_with_server("/window/remote/countdown", test_countdown);
  ember_test_add_with_server("/window/remote/paste", test_paste);
  ember_test_add_with_server("/window/remote/secrets", test_secrets);
  ember_test_add_with_server("/window/remote/server", test_server);
  return g_test_run();
}
