/* Recording from the window, with a stand-in for perf. */
#include "app/cli/ember-cli.h"
#include "app/record/ember-recordings.h"
#include "app/sources/ember-recording.h"
#include "tests/window/ember-test-desk.h"

/* It counts its runs, and prints colours, a progress bar and what is not text. */
#define PROGRAM                                                                                    \
  "#!/bin/sh\necho run >>runs; echo $$ >program.pid\n"                                             \
  "printf '\\033[31m<b>red\\033[0m\\n10%%\\r99%%\\r\\n\\007\\377\\n'; exec sleep 300\n"

static void
open_dialog(void)
{
  desk_press("ctrl+shift+r");
  desk_expect("Stop After");
}

static void
record(const char *line)
{
  open_dialog();
  desk_press("ctrl+a");
  desk_type(line);
  desk_press("Return");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
}

static void
open_with_program(void)
{
  ember_test_write("program", PROGRAM);
  ember_test_run(0, "chmod +x program");
  desk_open("");
}

static gboolean
output_holds(const char *words)
{
  GtkTextView *view = ember_test_find_widget(desk_window(), GTK_TYPE_TEXT_VIEW, NULL);
  g_autofree char *text = NULL;

  if (view)
    g_object_get(gtk_text_view_get_buffer(view), "text", &text, NULL);
  return text && strstr(text, words);
}

static gboolean
is_running(const char *pid_file)
{
  g_autofree char *pid = NULL;
  EmberProcess process;

  return g_file_get_contents(pid_file, &pid, NULL, NULL) &&
         ember_process_find((pid_t)g_ascii_strtoll(pid, NULL, 10), &process);
}

static guint
count_recordings(void)
{
  g_autofree char *path = ember_recordings_dup_folder();
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  guint count = 0;

  while (folder && g_dir_read_name(folder))
    count++;
  return count;
}

static void
test_stop_and_again(void)
{
  open_with_program();
  record("./program");
  desk_expect("Recording with perf");
  WAIT_UNTIL(output_holds("<b>red\n99%\n"));
  g_assert_false(output_holds("\a") || output_holds("10%"));
  desk_expect("0:01");
  desk_press("alt+s");
  desk_expect("Recorded with perf, and kept as");
  g_assert_cmpint(desk_total(), ==, 100);
  g_assert_null(ember_document_get_error(desk_document()));
  g_assert_false(is_running("program.pid"));

  EmberSource *first = ember_document_get_source(desk_document());
  g_assert_true(g_str_has_suffix(first->name, ".ember"));
  ember_document_reload(desk_document());
  WAIT_UNTIL(!ember_document_get_progress(desk_document()));
  ember_test_expect("cat runs", "run\n");

  /* It stops by itself, after as long as the first took. */
  desk_click("Record Again and Compare");
  WAIT_UNTIL(desk_count_tabs() == 2 && ember_analysis_get_tree(desk_analysis()));
  g_assert_true(ember_document_get_baseline(desk_document()) == first);
  g_assert_nonnull(ember_analysis_get_tree(desk_analysis())->baseline);
  ember_test_expect("cat runs", "run\nrun\n");

  open_dialog();
  g_assert_cmpstr(gtk_editable_get_text(desk_find(ADW_TYPE_ENTRY_ROW, NULL)), ==, "./program");
  desk_press("Escape");
  desk_close();
}

static void
test_resumed(void)
{
  open_with_program();
  record("./program");
  desk_expect("0:01");
  desk_press("alt+s");
  desk_expect("Recorded with perf, and kept as");

  g_autofree char *path =
      g_file_get_path(ember_document_get_source(desk_document())->files->pdata[0]);
  desk_press("b ctrl+w");
  desk_reopen(path);
  desk_expect("left off: view.|");
  desk_close();
}

static void
test_closing(void)
{
  guint count = count_recordings();

  open_with_program();
  record("./program");
  WAIT_UNTIL(output_holds("red"));
  desk_press("ctrl+w");
  WAIT_UNTIL(!is_running("program.pid") && !is_running("perf.pid"));
  WAIT_UNTIL(count_recordings() == count + 1);
  desk_close();
}

static void
test_problems(void)
{
  ember_test_write("flood", "#!/bin/sh\nseq 200000; echo Bad flag >&2; exit 3\n");
  ember_test_run(0, "chmod +x flood");
  desk_open("");
  open_dialog();
  desk_type("./flood >log");
  desk_expect("“>” needs a shell");
  desk_press("Return Escape");
  g_assert_cmpint(desk_count_tabs(), ==, 0);

  record("./flood");
  desk_expect("The program failed with exit status 3.");
  WAIT_UNTIL(output_holds("200000\nBad flag"));
  g_assert_false(output_holds("\n100000\n"));

  ember_test_write("bare", "true\n");
  ember_test_run(0, "chmod +x bare");
  record("./bare");
  desk_expect("has no #! line");
  ember_test_write("bare", "#!/bin/sh\n");
  ember_test_run(0, "chmod +x bare");
  desk_click("Try Again");
  desk_expect("Recorded with perf");
  g_assert_cmpint(desk_count_tabs(), ==, 2);
  desk_close();
}

static void
test_running_process(void)
{
  g_autofree char *name = g_strdup_printf("./wait-%08x", g_random_int());
  g_autofree char *copying = g_strconcat("cp /bin/sleep ", name, NULL);

  ember_test_run(0, copying);
  g_autoptr(GSubprocess) process = g_subprocess_new(0, NULL, name, "300", NULL);
  desk_open("");
  open_dialog();
  desk_click("Running Process");
  desk_type(name);
  desk_expect(name + 2);
  desk_expect("perf, for native code");
  desk_press("Return");
  desk_expect("Recording with perf");
  desk_expect(g_subprocess_get_identifier(process));
  desk_press("alt+s");
  desk_expect("Recorded with perf");
  g_assert_nonnull(g_subprocess_get_identifier(process));

  g_subprocess_force_exit(process);
  g_assert_true(g_subprocess_wait(process, NULL, NULL));
  desk_click("Record Again and Compare");
  desk_expect("has ended.");
  desk_close();
}

int
main(int argc, char **argv)
{
  /* The window records by running its own program. */
  if (ember_cli_handles(argc, argv))
    return ember_cli_run(argc, argv);

  g_autofree char *path =
      g_strconcat(g_getenv("G_TEST_SRCDIR"), "/record/stand-ins:", g_getenv("PATH"), NULL);
  g_setenv("PATH", path, TRUE);
  desk_init(&argc, &argv);
  ember_test_add_shell("/record/stop-and-again", test_stop_and_again);
  ember_test_add_shell("/record/closing", test_closing);
  ember_test_add_shell("/record/problems", test_problems);
  ember_test_add_shell("/record/running-process", test_running_process);
  ember_test_add_shell("/record/resumed", test_resumed);
  return g_test_run();
}
