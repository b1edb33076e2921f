/* Pictures, data and commands that leave the window. */
#include "app/document/ember-export-dialog.h"
#include "tests/window/ember-test-desk.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

static void
export_to(const char *name)
{
  if (!EMBER_IS_EXPORT_DIALOG(desk_front()))
    desk_press("ctrl+e");
  GtkPicture *preview = desk_find(GTK_TYPE_PICTURE, NULL);
  WAIT_UNTIL(gtk_picture_get_paintable(preview));
  desk_click("Export…");
  desk_choose_file(name);
}

static void
wait_for_export(void)
{
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  desk_expect("Exported “");
}

static void
narrow_the_view(void)
{
  desk_click_frame("main;idle", GDK_BUTTON_PRIMARY);
  desk_press("d");
  desk_click_frame("main;parse", GDK_BUTTON_PRIMARY);
  desk_press("ctrl+f");
  desk_type("lex");
  desk_expect("Matched:");
}

static void
test_dialog(void)
{
  desk_open("a.folded");
  narrow_the_view();
  export_to("view.folded");
  wait_for_export();
  ember_test_expect("sort view.folded", "main;parse 10\nmain;parse;lex 20\n");

  desk_press("ctrl+e");
  desk_click("Current view");
  desk_choose("Whole graph");
  export_to("whole.svg");
  wait_for_export();
  ember_test_expect("grep -c '<title>idle (10 samples, 10.00%)' whole.svg", "1\n");

  export_to("view.png");
  wait_for_export();
  g_autoptr(GdkTexture) picture = gdk_texture_new_from_filename("view.png", NULL);
  g_assert_cmpint(gdk_texture_get_width(picture), ==, 2400);
  desk_close();
}

static void
test_refusals(void)
{
  desk_open("a.folded");
  export_to("a.folded");
  desk_replace_file();
  WAIT_UNTIL(EMBER_IS_EXPORT_DIALOG(desk_front()));
  desk_expect("input");
  ember_test_expect("grep -c main a.folded", "4\n");

  ember_test_run(0, "ln -s /dev/full full.svg");
  export_to("full.svg");
  desk_replace_file();
  WAIT_UNTIL(EMBER_IS_EXPORT_DIALOG(desk_front()));
  desk_expect("No space left");
  desk_dismiss("Cancel");
  desk_close();
}

static void
test_copy_image(void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
  g_auto(GValue) value = G_VALUE_INIT;

  desk_open("a.folded");
  desk_press("ctrl+shift+c");
  desk_expect("Image copied");
  g_value_init(&value, GDK_TYPE_TEXTURE);
  g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &value, NULL));
  g_assert_cmpint(gdk_texture_get_width(g_value_get_object(&value)), >=, 1200);
  desk_close();
}

/* Runs the line that the dialog copies, and compares its picture with the dialog's own. */
static void
assert_command_reproduces_view(void)
{
  g_autofree char *command = NULL;

  desk_press("ctrl+e");
  desk_click("Copy as Command");
  desk_expect("Command copied");
  command = ember_test_read_clipboard();
  g_test_message("%s", command);
  export_to("window.svg");
  wait_for_export();
  ember_test_run(0, command);
  ember_test_run(0, "diff flamegraph.svg window.svg >&2 && rm window.svg");
}

static void
test_copy_command(void)
{
  desk_open("a.folded");
  narrow_the_view();
  assert_command_reproduces_view();

  ember_test_run(0, "rm flamegraph.svg");
  desk_click("Main Menu");
  desk_choose("Copy as Command");
  g_autofree char *command = ember_test_read_clipboard();
  ember_test_run(0, command);
  ember_test_run(0, "grep -q '<title>lex (20 samples' flamegraph.svg");
  ember_test_run(1, "grep -q '<title>idle' flamegraph.svg");
  desk_close();
}

static void
test_copy_comparison(void)
{
  g_autoptr(GFile) baseline = g_file_new_for_commandline_arg("a.folded");

  desk_open("b.folded");
  ember_document_compare(desk_document(), ember_source_new_for_files(&baseline, 1, NULL));
  desk_expect("|Baseline a.folded|");
  desk_settle();
  assert_command_reproduces_view();
  desk_close();
}

static void
test_copy_timeline(void)
{
  desk_open("run.perf");
  desk_press("4 plus");
  assert_command_reproduces_view();
  desk_close();
}

static gboolean
has_no_writer(int pipe)
{
  GPollFD poll = {pipe, G_IO_HUP};

  return g_poll(&poll, 1, 0) == 1;
}

/* A pipe that nobody empties keeps the export from ending by itself. */
static void
test_interrupt(gboolean quit)
{
  char byte;

  desk_open("");
  ember_test_run(0, "seq -f 'main;function%g 1' 100000 > wide.folded && mkfifo slow.folded");
  desk_add_tab("wide.folded");
  WAIT_UNTIL(desk_total() == 100000);
  int pipe = g_open("slow.folded", O_RDONLY | O_NONBLOCK | O_CLOEXEC, 0);
  export_to("slow.folded");
  desk_replace_file();
  WAIT_UNTIL(read(pipe, &byte, 1) == 1);
  if (!quit)
    desk_dismiss("Cancel");
  desk_close();
  WAIT_UNTIL(has_no_writer(pipe));
  g_close(pipe, NULL);
}

static void
test_cancel(void)
{
  test_interrupt(FALSE);
}

static void
test_quit(void)
{
  test_interrupt(TRUE);
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/export/dialog", test_dialog);
  ember_test_add_shell("/export/refusals", test_refusals);
  ember_test_add_shell("/export/cancel", test_cancel);
  ember_test_add_shell("/export/quit", test_quit);
  ember_test_add_shell("/copy/image", test_copy_image);
  ember_test_add_shell("/copy/command", test_copy_command);
  ember_test_add_shell("/copy/command-of-comparison", test_copy_comparison);
  ember_test_add_shell("/copy/command-of-timeline", test_copy_timeline);
  return g_test_run();
}
