/* Notes on frames in the window: writing them, finding them, and never losing them. */
#include "tests/window/ember-test-desk.h"

#define NOTES "\"$XDG_STATE_HOME\"/emberscope/notes"

static void
write_note(const char *path, const char *text)
{
  desk_click_frame(path, GDK_BUTTON_SECONDARY);
  desk_choose("Add Note…");
  desk_find(GTK_TYPE_TEXT_VIEW, NULL);
  desk_type(text);
  desk_press("ctrl+Return");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
}

static void
assert_notes(const char *expected)
{
  const GPtrArray *notes = ember_analysis_get_notes(desk_analysis());
  g_autoptr(GString) all = g_string_new(NULL);

  for (guint i = 0; i < notes->len; i++) {
    g_autofree char *string = ember_note_to_string(notes->pdata[i]);

    g_string_append_printf(all, "%s|", string);
  }
  g_assert_cmpstr(all->str, ==, expected);
}

static void
start(const char *files)
{
  ember_test_run(0, "rm -rf " NOTES);
  desk_open(files);
}

static void
test_write_edit_delete(void)
{
  start("a.folded");
  write_note("main;parse;lex", "<b>slow</b> & %s");
  assert_notes("main;parse;lex=<b>slow</b> & %s|");
  desk_expect("|<b>slow</b> & %s|");

  desk_press("a");
  desk_click("On every frame");
  desk_click("Save");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  assert_notes("lex=<b>slow</b> & %s|");

  desk_click("Delete Note");
  assert_notes("");
  desk_click("Undo");
  assert_notes("lex=<b>slow</b> & %s|");

  desk_press("Escape shift+a");
  desk_expect("20.00%");
  desk_choose("lex");
  g_assert_cmpstr(ember_analysis_get_name(desk_analysis(),
                                          ember_analysis_get_selected_function(desk_analysis())),
                  ==, "lex");
  desk_close();
}

static void
test_never_lost(void)
{
  start("a.folded");
  desk_press("b b");
  write_note("main;draw", "kept");
  desk_press("d shift+a");
  desk_expect("Not in this view");
  desk_press("Escape alt+Left alt+Left alt+Right ctrl+z F5");
  gtk_widget_activate_action(GTK_WIDGET(desk_window()), "document.start-afresh", NULL);
  desk_hand_over("emberscope a.folded --reverse --frame-note 'lex=given'");
  assert_notes("main;draw=kept|lex=given|");

  desk_press("ctrl+w");
  desk_click("Clear");
  ember_test_run(0, "cp b.folded a.folded");
  desk_reopen("a.folded");
  assert_notes("main;draw=kept|lex=given|");
  ember_test_expect("stat -c %a " NOTES "/*", "600\n");
  ember_test_expect_json("emberscope report --json a.folded", "$.frame_notes", "[[]]");
  desk_close();
}

static void
test_another_instance(void)
{
  start("a.folded");
  write_note("main;draw", "first");
  ember_test_run(0, "sed -i \"s/'main;draw=first'/&, 'idle=theirs'/\" " NOTES "/*");
  write_note("main;parse", "second");
  assert_notes("main;draw=first|idle=theirs|main;parse=second|");
  desk_close();
}

static void
test_newer_store(void)
{
  start("a.folded");
  write_note("main;draw", "first");
  desk_press("ctrl+w");
  ember_test_run(0,
                 "sed -i \"s/'version': <1>/'version': <2>/\" " NOTES "/* && cp " NOTES "/* kept");
  desk_add_tab("a.folded");
  desk_dismiss("The notes cannot be read. A later release");
  WAIT_UNTIL(desk_total() == 100);
  desk_hand_over("emberscope a.folded --frame-note 'lex=new'");
  desk_dismiss("The notes cannot be kept.");
  desk_press("ctrl+w");
  desk_expect("Discard 1 Note?");
  desk_press("alt+d");
  WAIT_UNTIL(desk_count_tabs() == 0);
  ember_test_run(0, "cmp kept " NOTES "/*");
  desk_close();
}

static void
test_closing_asks(void)
{
  start("");
  ember_window_open(desk_window(), ember_source_new_for_text("main;a 3\nmain;b 4\n"));
  WAIT_UNTIL(desk_total() == 7);
  write_note("main;a", "only here");
  desk_press("ctrl+w");
  desk_dismiss("Discard 1 Note?");
  desk_press("ctrl+q");
  desk_dismiss("Discard 1 Note?");
  gtk_window_close(GTK_WINDOW(desk_window()));
  desk_dismiss("Discard 1 Note?");
  assert_notes("main;a=only here|");
  ember_test_run(1, "test -e " NOTES);

  gtk_window_close(GTK_WINDOW(desk_window()));
  desk_expect("Discard 1 Note?");
  ember_test_focus_window(desk_front());
  ember_test_xdotool("key alt+d");
  WAIT_UNTIL(!desk_window());
  desk_close();
}

static void
test_saved_files(void)
{
  start("");
  ember_test_run(0, "emberscope export a.folded --frame-note lex=theirs --drop idle -o n.ember");
  desk_reopen("n.ember");
  assert_notes("lex=theirs|");
  desk_press("b ctrl+w");
  ember_test_run(1, "test -e " NOTES);
  desk_reopen("n.ember");
  desk_expect("left off: filters, view.");
  desk_press("ctrl+w");

  /* Another file of that name has its own view and notes. */
  ember_test_run(0, "emberscope export b.folded --frame-note draw=others --drop lex -o n.ember");
  desk_reopen("n.ember");
  assert_notes("draw=others|");
  g_assert_cmpint(desk_total(), ==, 120);
  g_assert_false(ember_analysis_get_query(desk_analysis())->inverted);

  desk_click_frame("main;draw", GDK_BUTTON_PRIMARY);
  desk_press("shift+Delete ctrl+w");
  desk_reopen("n.ember");
  assert_notes("");
  desk_close();
}

static void
test_given_with_saved(void)
{
  start("");
  ember_test_run(0, "emberscope export a.folded --frame-note lex=theirs -o n.ember");
  desk_hand_over("emberscope n.ember --frame-note draw=mine");
  assert_notes("lex=theirs|draw=mine|");
  desk_press("ctrl+w");
  desk_reopen("n.ember");
  assert_notes("lex=theirs|draw=mine|");
  desk_close();
}

static void
test_saving_answers(void)
{
  start("");
  ember_window_open(desk_window(), ember_source_new_for_text("main;a 3\nmain;b 4\n"));
  WAIT_UNTIL(desk_total() == 7);
  write_note("main;a", "only here");
  desk_press("ctrl+w");
  desk_expect("Discard 1 Note?");
  desk_press("alt+s");
  WAIT_UNTIL(ember_test_shows(desk_front(), "Notes on frames"));
  desk_press("alt+s");
  desk_choose_file("kept.ember");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  desk_press("ctrl+w");
  g_assert_cmpint(desk_count_tabs(), ==, 0);
  ember_test_expect_json("emberscope report --json kept.ember", "$.frame_notes[*].text",
                         "['only here']");
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/notes/write-edit-delete", test_write_edit_delete);
  ember_test_add_shell("/notes/never-lost", test_never_lost);
  ember_test_add_shell("/notes/another-instance", test_another_instance);
  ember_test_add_shell("/notes/newer-store", test_newer_store);
  ember_test_add_shell("/notes/closing-asks", test_closing_asks);
  ember_test_add_shell("/notes/saved-files", test_saved_files);
  ember_test_add_shell("/notes/given-with-saved", test_given_with_saved);
  ember_test_add_shell("/notes/saving-answers", test_saving_answers);
  return g_test_run();
}
