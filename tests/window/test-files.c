/* The ways a profile gets into a tab, what can go wrong on the way, and reloading. */
#include "app/settings/ember-settings.h"
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static void
wait_for_tab(const char *name, gint64 total)
{
  WAIT_UNTIL(desk_count_tabs() > 0 &&
             g_str_equal(ember_document_get_source(desk_document())->name, name));
  WAIT_UNTIL(desk_total() == total);
  desk_settle();
}

static void
test_welcome(void)
{
  desk_open("");
  g_assert_true(gtk_icon_theme_has_icon(gtk_icon_theme_get_for_display(gdk_display_get_default()),
                                        "org.emberscope.Emberscope"));
  desk_click("Try the Sample");
  WAIT_UNTIL(desk_count_tabs() == 1 && desk_total() > 0);
  g_assert_cmpuint(ember_analysis_get_profile(desk_analysis())->warnings->len, ==, 0);
  desk_press("ctrl+w ctrl+o");
  desk_choose_file("b.folded");
  wait_for_tab("b.folded", 200);
  desk_press("ctrl+w");
  desk_expect("Recent|Clear|b.folded|");
  g_assert_false(ember_test_shows(desk_front(), "sample.perf"));
  desk_click("b.folded");
  wait_for_tab("b.folded", 200);
  desk_close();
}

static void
test_tabs(void)
{
  desk_open("a.folded b.folded");
  desk_press("b ctrl+f");
  desk_type("lex");
  desk_press("ctrl+Page_Up");
  desk_expect("a.folded|100 samples|");
  g_assert_false(gtk_toggle_button_get_active(desk_find(GTK_TYPE_TOGGLE_BUTTON, "Search")));
  g_assert_false(gtk_toggle_button_get_active(desk_find(GTK_TYPE_TOGGLE_BUTTON, "Bottom-Up")));
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_press("ctrl+z");

  desk_add_tab("b.folded");
  g_assert_cmpint(desk_count_tabs(), ==, 2);
  desk_expect("Matched: 40.00%");
  g_assert_true(gtk_toggle_button_get_active(desk_find(GTK_TYPE_TOGGLE_BUTTON, "Search")));
  g_assert_true(ember_analysis_get_query(desk_analysis())->inverted);
  desk_press("ctrl+w");
  wait_for_tab("a.folded", 100);
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_close();
}

static void
launch(const char *command)
{
  g_autoptr(GSubprocess) process = g_subprocess_new(0, NULL, "sh", "-c", command, NULL);

  WAIT_UNTIL(!g_subprocess_get_identifier(process));
  g_assert_true(g_subprocess_get_successful(process));
}

static void
test_archive(void)
{
  desk_open("a.folded");
  launch("cp b.folded '<b>&' && tar czf both.tgz a.folded '<b>&' && \"$EMBERSCOPE\" both.tgz");
  desk_click("<b>&");
  wait_for_tab("<b>& in both.tgz", 200);
  launch("\"$EMBERSCOPE\" both.tgz");
  desk_click("Merge All");
  wait_for_tab("both.tgz", 300);
  launch("\"$EMBERSCOPE\" - <both.tgz");
  desk_click("<b>&");
  wait_for_tab("<b>& in Standard Input", 200);
  desk_close();
}

static void
test_second_launch(void)
{
  desk_open("a.folded");
  launch("\"$EMBERSCOPE\" b.folded");
  wait_for_tab("b.folded", 200);
  launch("echo 'main;piped 7' | \"$EMBERSCOPE\" -");
  wait_for_tab("Standard Input", 7);
  desk_press("F5");
  g_assert_null(ember_document_get_error(desk_document()));
  launch("\"$EMBERSCOPE\" --merge-files a.folded b.folded");
  wait_for_tab("a.folded and 1 more", 300);
  g_assert_cmpint(desk_count_tabs(), ==, 4);
  desk_close();
}

static void
test_problem_in_background(void)
{
  g_autoptr(GFile) missing = g_file_new_for_commandline_arg("missing.folded");

  desk_open("a.folded");
  ember_document_compare(desk_document(), ember_source_new_for_files(&missing, 1, NULL));
  desk_add_tab("b.folded");
  desk_dismiss("missing.folded");
  desk_close();
}

static void
test_paste(void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
  g_autoptr(GFile) file = g_file_new_for_commandline_arg("a.folded");
  g_autofree char *path = g_canonicalize_filename("b.folded", NULL);

  desk_open("");
  gdk_clipboard_set_text(clipboard, "");
  desk_press("ctrl+v");
  desk_expect("The clipboard holds no file and no text");
  gdk_clipboard_set_text(clipboard, "main;pasted 5\n");
  desk_press("ctrl+v");
  wait_for_tab("Pasted Text", 5);
  gdk_clipboard_set(clipboard, GDK_TYPE_FILE_LIST, &(GSList){file});
  desk_press("ctrl+v");
  wait_for_tab("a.folded", 100);
  gdk_clipboard_set_text(clipboard, path);
  desk_press("ctrl+v");
  wait_for_tab("b.folded", 200);

  gdk_clipboard_set_text(clipboard, "draw");
  desk_press("ctrl+f ctrl+v");
  desk_expect("Matched: 50.00%");
  g_assert_cmpint(desk_count_tabs(), ==, 3);
  desk_close();
}

static void
test_drop(void)
{
  g_autoptr(GFile) file = g_file_new_for_commandline_arg("b.folded");
  g_autoptr(GdkContentProvider) content =
      gdk_content_provider_new_typed(GDK_TYPE_FILE_LIST, &(GSList){file});
  GtkDragSource *source = g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL);
  /* It lies under the window, and sticks out on the right. */
  GtkWidget *other = g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 1500, NULL);

  gtk_widget_add_controller(other, GTK_EVENT_CONTROLLER(source));
  gtk_window_present(GTK_WINDOW(other));
  ember_test_focus_window(other);
  desk_open("a.folded");
  ember_test_xdotool("mousemove 1450 50 mousedown 1");
  for (int step = 0; !gtk_drag_source_get_drag(source); step++) {
    g_assert_cmpint(step, <, 1000);
    ember_test_xdotool("mousemove %d 50", 1400 + step % 2);
    desk_settle();
  }
  for (int step = 0; !gdk_drag_get_selected_action(gtk_drag_source_get_drag(source)); step++) {
    g_assert_cmpint(step, <, 1000);
    ember_test_xdotool("mousemove %d 400", 400 + step % 2);
    desk_settle();
  }
  ember_test_xdotool("mouseup 1");
  wait_for_tab("b.folded", 200);
  WAIT_UNTIL(!gtk_drag_source_get_drag(source));
  gtk_window_destroy(GTK_WINDOW(other));
  desk_close();
}

static void
test_no_profile(void)
{
  ember_test_write("letter.txt", "Dear reader,\n<b>nothing</b> is measured here.\n");
  desk_open("letter.txt");
  desk_expect("Cannot Open the Profile|");
  desk_expect("letter.txt: This is not a profile.");
  desk_press("ctrl+e ctrl+f 2 b t f Escape alt+Left ctrl+z ctrl+shift+c F9");
  g_assert_true(desk_front() == GTK_WINDOW(desk_window()));

  g_settings_set_boolean(ember_settings_get(), "auto-reload", FALSE);
  ember_test_write("letter.txt", "main;mended 4\n");
  desk_click("Try Again");
  desk_expect_stacks("main;mended 4\n");
  desk_close();
}

static void
test_warnings(void)
{
  ember_test_write("flawed.folded", "main;a 1\nmain;b 2\nmain;c\nmain;d 3\nmain;e 4\n");
  desk_open("flawed.folded");
  desk_click("1 warning");
  desk_expect("Line 3: ");
  desk_press("Escape");
  g_assert_cmpint(desk_total(), ==, 10);
  desk_close();
}

/* Opens a tab that stays loading for as long as the returned end of its pipe is open. */
static int
start_endless_load(void)
{
  ember_test_run(0, "rm -f slow && mkfifo slow");
  int pipe = g_open("slow", O_RDWR | O_CLOEXEC, 0);

  g_assert_cmpint(write(pipe, "main;a 1\n", 9), ==, 9);
  desk_add_tab("slow");
  desk_expect(" read|Cancel|");
  return pipe;
}

static void
test_interrupted_loads(void)
{
  desk_open("a.folded");
  int pipe = start_endless_load();
  desk_click("Cancel");
  desk_expect("Not Opened|Loading was cancelled.");
  desk_press("ctrl+w");
  g_close(pipe, NULL);

  pipe = start_endless_load();
  desk_press("ctrl+w");
  g_close(pipe, NULL);
  wait_for_tab("a.folded", 100);

  pipe = start_endless_load();
  desk_close();
  g_close(pipe, NULL);
}

static void
test_reload(gboolean is_automatic)
{
  g_settings_set_boolean(ember_settings_get(), "auto-reload", is_automatic);
  desk_open("a.folded");
  desk_click_frame("main;idle", GDK_BUTTON_PRIMARY);
  desk_press("d");
  desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
  desk_press("ctrl+f");
  desk_type("lex");
  ember_test_write("a.folded", "main;added 1\nmain;idle 4\nmain;parse;lex 3\n");
  if (!is_automatic)
    desk_press("F5");
  desk_expect_stacks("main;added 1\nmain;parse;lex 3\n");
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_expect("Matched: 75.00%");
  desk_expect("|Drop idle|");

  ember_test_run(0, "echo Nothing but words > a.folded");
  if (!is_automatic) {
    desk_press("F5");
    desk_dismiss("a.folded");
  }
  desk_expect("This is the profile as it was last read.");
  g_assert_cmpint(desk_total(), ==, 4);
  desk_close();
}

static void
test_reload_by_key(void)
{
  test_reload(FALSE);
}

static void
test_reload_by_itself(void)
{
  test_reload(TRUE);
}

static void
test_reload_during_writing(void)
{
  g_settings_set_boolean(ember_settings_get(), "auto-reload", TRUE);
  desk_open("a.folded");
  FILE *file = fopen("a.folded", "we");
  g_assert_nonnull(file);
  g_assert_cmpint(fputs("main;first 1\n", file), >=, 0);
  g_assert_cmpint(fflush(file), ==, 0);
  desk_expect("The file is still being written.");
  desk_press("F5");
  desk_expect("The file is still being written.");
  g_assert_cmpint(desk_total(), ==, 100);

  g_assert_cmpint(fclose(file), ==, 0);
  desk_expect_stacks("main;first 1\n");
  g_assert_null(ember_document_get_error(desk_document()));
  desk_close();
}

static void
test_reload_cut_short(void)
{
  static const char *const cuts[] = {
      "printf 'main;first 1\\nmain;sec' > a.folded",
      "seq -f 'main;f%g 1' 50000 | gzip | head -c 60000 > a.folded",
      "emberscope export b.folded | sed '/<title>parse/q' > a.folded",
  };

  g_settings_set_boolean(ember_settings_get(), "auto-reload", FALSE);
  desk_open("a.folded");
  for (guint i = 0; i < G_N_ELEMENTS(cuts); i++) {
    ember_test_run(0, cuts[i]);
    ember_document_reload(desk_document());
    desk_expect("The file is now cut short.");
    WAIT_UNTIL(ember_document_holds_unfinished(desk_document()));
    g_assert_cmpint(desk_total(), ==, 100);
  }
  desk_click("Show Anyway");
  WAIT_UNTIL(desk_total() == 200);
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/files/welcome", test_welcome);
  ember_test_add_shell("/files/tabs", test_tabs);
  ember_test_add_shell("/files/second-launch", test_second_launch);
  ember_test_add_shell("/files/archive", test_archive);
  ember_test_add_shell("/files/problem-in-background", test_problem_in_background);
  ember_test_add_shell("/files/paste", test_paste);
  ember_test_add_shell("/files/drop", test_drop);
  ember_test_add_shell("/files/no-profile", test_no_profile);
  ember_test_add_shell("/files/warnings", test_warnings);
  ember_test_add_shell("/files/interrupted-loads", test_interrupted_loads);
  ember_test_add_shell("/reload/by-key", test_reload_by_key);
  ember_test_add_shell("/reload/by-itself", test_reload_by_itself);
  ember_test_add_shell("/reload/during-writing", test_reload_during_writing);
  ember_test_add_shell("/reload/cut-short", test_reload_cut_short);
  return g_test_run();
}
