/* Saving a view, and opening it as someone else would. */
#include "app/document/ember-save-dialog.h"
#include "app/export/ember-saved-writer.h"
#include "app/settings/ember-settings.h"
#include "parsers/ember-format.h"
#include "tests/window/ember-test-desk.h"

static void
open_dialog(void)
{
  desk_press("ctrl+s");
  WAIT_UNTIL(EMBER_IS_SAVE_DIALOG(desk_front()));
}

static void
choose(const char *name)
{
  WAIT_UNTIL(gtk_widget_is_sensitive(gtk_window_get_default_widget(desk_front())));
  desk_click("Save…");
  desk_choose_file(name);
}

static void
wait_for_save(void)
{
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  desk_expect("Saved “");
}

static void
save_as(const char *name)
{
  open_dialog();
  choose(name);
  wait_for_save();
}

static char *
dup_view(void)
{
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(ember_window_get_view(desk_window()), &state);
  g_auto(GStrv) words = ember_view_state_to_words(&state, EMBER_FIELD_ALL & ~EMBER_STATE_BASELINE);
  return g_strjoinv(" ", words);
}

static void
expect_view(const char *expected)
{
  desk_settle();
  g_autofree char *view = dup_view();
  g_assert_cmpstr(view, ==, expected);
}

/* The tab's pixels. */
static GBytes *
take_picture(void)
{
  GtkWidget *view = GTK_WIDGET(ember_window_get_view(desk_window()));
  g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(view);
  GtkSnapshot *snapshot = gtk_snapshot_new();

  gdk_paintable_snapshot(paintable, snapshot, gtk_widget_get_width(view),
                         gtk_widget_get_height(view));
  g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
  g_autoptr(GdkTexture) texture =
      gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(desk_window())), node, NULL);
  return gdk_texture_save_to_png_bytes(texture);
}

static gboolean
looks_like(GBytes *expected)
{
  desk_settle();
  g_autoptr(GBytes) picture = take_picture();
  return g_bytes_equal(picture, expected);
}

static void
step_aside(void)
{
  gtk_window_set_focus(GTK_WINDOW(desk_window()), NULL);
  ember_test_point_at(desk_window(), 300, 8);
  desk_settle();
}

static void
test_same_picture(void)
{
  desk_open("");
  g_settings_set_string(ember_settings_get(), "layout", "icicle");
  g_settings_set_string(ember_settings_get(), "colors", "module");
  desk_hand_over("emberscope run.perf --metric cycles --range 0.5:3 --merge lex --group none "
                 "--zoom work --select 'work;hash' --frame-note 'hash=Look here'");
  desk_press("ctrl+f");
  desk_type("has.");
  desk_expect("No hits");
  desk_click("Threads");
  step_aside();
  g_autofree char *view = dup_view();
  g_autoptr(GBytes) picture = take_picture();
  open_dialog();
  desk_expect("All of “run.perf”");
  desk_expect("|Labels and their values|cpu, thread, process|");
  desk_expect("|Notes on frames|hash|");
  desk_expect("No source text goes in.");
  choose("sent.ember");
  wait_for_save();
  desk_close();

  /* The settings are reset, and nothing is remembered of this file. */
  desk_open("");
  ember_test_run(0, "rm run.perf");
  desk_reopen("sent.ember");
  expect_view(view);
  step_aside();
  WAIT_UNTIL(looks_like(picture));

  desk_click("Remove “Range");
  desk_click("Remove “Merge");
  WAIT_UNTIL(desk_total() == 400000);
  desk_close();
}

static void
test_baseline(void)
{
  desk_open("");
  desk_hand_over("emberscope b.folded --baseline a.folded --widths both");
  desk_expect("|Baseline a.folded|");
  open_dialog();
  desk_expect("|Baseline|All of “a.folded”");
  choose("both.ember");
  wait_for_save();
  g_autofree char *verdicts =
      g_strdup(ember_test_run(0, "emberscope diff --json a.folded b.folded"));
  ember_test_expect("rm a.folded; emberscope diff --json both.ember", verdicts);

  desk_reopen("both.ember");
  desk_expect("|Baseline a.folded|");
  g_assert_nonnull(ember_analysis_get_tree(desk_analysis())->baseline);
  g_action_group_activate_action(
      ember_document_view_get_actions(ember_window_get_view(desk_window())), "copy-command", NULL);
  g_autofree char *command = ember_test_read_clipboard();
  ember_test_assert_holds(command, "/both.ember --whole");
  ember_test_run(0, command);

  desk_click("Remove “Baseline");
  WAIT_UNTIL(!ember_analysis_get_tree(desk_analysis())->baseline);
  desk_hand_over("emberscope both.ember --reverse");
  desk_expect("|Baseline a.folded|");
  desk_hand_over("emberscope both.ember --baseline b.folded");
  desk_expect("|Baseline b.folded|");
  desk_hand_over("emberscope both.ember --whole");
  g_assert_null(ember_document_get_baseline(desk_document()));
  desk_close();
}

/* What the user makes of a file is remembered, and the saved view is one click away. */
static void
test_remembered(void)
{
  ember_test_run(0, "emberscope diff a.folded b.folded --drop draw -o x.ember");
  desk_open("x.ember");
  WAIT_UNTIL(desk_total() == 100);
  desk_click("Remove “Drop");
  WAIT_UNTIL(desk_total() == 200);
  desk_close();

  desk_open("x.ember");
  desk_expect("Resumed where you left off");
  desk_expect("|Baseline a.folded|");
  g_assert_cmpint(desk_total(), ==, 200);
  desk_click("Start Afresh");
  WAIT_UNTIL(desk_total() == 100);
  desk_click("Remove “Drop");
  desk_close();

  ember_test_run(0, "emberscope export a.folded --focus lex -o x.ember");
  desk_open("x.ember");
  desk_expect_stacks("lex 20\n");
  desk_close();
}

/* With no view, so that it opens as any profile does. */
static void
write_allocations(const char *name)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(EmberSaved) saved = ember_saved_new();
  g_autoptr(GFile) file = g_file_new_for_path(name);
  guint metric = ember_add_metric(builder, "alloc", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  EmberLabelId label =
      ember_profile_builder_label(builder, ember_text("class"), ember_text("Loaf"));
  EmberFrameId frame = ember_profile_builder_named_frame(builder, ember_text("bake"));
  EmberSampleId sample = ember_profile_builder_sample(
      builder, ember_profile_builder_stack(builder, EMBER_ROOT, frame), EMBER_NONE);

  ember_profile_builder_add_value(builder, sample, metric, 64);
  ember_profile_builder_set_labels(builder, sample,
                                   ember_profile_builder_label_set(builder, &label, 1));
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_assert_true(ember_save_to_file(profile, saved, file, NULL, NULL));
}

static void
test_class_stays_removed(void)
{
  write_allocations("heap.ember");
  desk_open("heap.ember");
  desk_expect_stacks("bake;Loaf 64\n");
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(desk_analysis()));
  g_clear_pointer(&query->leaf_key, g_free);
  ember_analysis_set_query(desk_analysis(), query);
  desk_settle();
  save_as("plain.ember");

  desk_reopen("plain.ember");
  desk_expect_stacks("bake 64\n");
  desk_close();
}

static void
test_source_text(void)
{
  ember_test_write("oven.folded", "main (oven.py:1);bake (oven.py:2) 3\n");
  ember_test_write("oven.py", "bake()\nheat = 220\n");
  desk_open("");
  desk_hand_over("emberscope oven.folded --view source");
  save_as("bare.ember");
  open_dialog();
  desk_click("Include source text");
  desk_expect("1 file goes in:|oven.py");
  choose("full.ember");
  wait_for_save();

  ember_test_run(0, "rm oven.py");
  desk_reopen("bare.ember");
  desk_expect("The source file was not found.");
  desk_reopen("full.ember");
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(desk_find(GTK_TYPE_TEXT_VIEW, NULL));
  g_autofree char *text = NULL;
  WAIT_UNTIL(gtk_text_buffer_get_char_count(buffer) > 0);
  g_object_get(buffer, "text", &text, NULL);
  ember_test_assert_holds(text, "heat = 220");

  /* It may be saved in its own place, and keeps its text. */
  open_dialog();
  choose("full.ember");
  desk_replace_file();
  wait_for_save();
  ember_test_expect("emberscope report --by line full.ember | grep -c 'heat = 220'", "1\n");
  desk_close();
}

static void
test_refusals(void)
{
  desk_open("a.folded");
  open_dialog();
  choose("a.folded");
  desk_replace_file();
  WAIT_UNTIL(EMBER_IS_SAVE_DIALOG(desk_front()));
  desk_expect("input");
  ember_test_expect("grep -c main a.folded", "4\n");

  ember_test_run(0, "ln -s /dev/full full.ember");
  choose("full.ember");
  desk_replace_file();
  WAIT_UNTIL(EMBER_IS_SAVE_DIALOG(desk_front()));
  desk_expect("No space left");
  desk_dismiss("Cancel");
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/saving/same-picture", test_same_picture);
  ember_test_add_shell("/saving/baseline", test_baseline);
  ember_test_add_shell("/saving/remembered", test_remembered);
  ember_test_add_shell("/saving/class-stays-removed", test_class_stays_removed);
  ember_test_add_shell("/saving/source-text", test_source_text);
  ember_test_add_shell("/saving/refusals", test_refusals);
  return g_test_run();
}
