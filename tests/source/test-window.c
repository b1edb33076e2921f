/* The Source view, symbols and inlined frames in the whole window. */
#include "app/settings/ember-settings.h"
#include "tests/native/ember-test-debuginfod.h"
#include "tests/native/ember-test-elf.h"
#include "tests/native/ember-test-perf.h"
#include "tests/window/ember-test-desk.h"
#include "widgets/panels/ember-frame-panel.h"
#include "widgets/source/ember-source-view.h"

#define START 0x400000

/* Part of `run` comes from ops.inc, and `step` is inlined into it. */
static void
open_included(void)
{
  ember_test_write("i.perf",
                   "app 1/1 [000] 1.000000: 1 cycles:\n\t10 run+0x1 (/app)\n  /s/run.c:2\n\n"
                   "app 1/1 [000] 2.000000: 7 cycles:\n\t20 run+0x11 (/app)\n  /s/ops.inc:3\n\n"
                   "app 1/1 [000] 3.000000: 2 cycles:\n\t30 step+0x1 (inlined)\n  /s/run.c:9\n"
                   "\t30 run+0x21 (/app)\n  /s/run.c:2\n\n");
  desk_open("i.perf");
}

static gboolean
shows_panel(void)
{
  return ember_test_find_widget(desk_front(), EMBER_TYPE_FRAME_PANEL, NULL) != NULL;
}

static void
test_full_width(void)
{
  open_included();
  WAIT_UNTIL(shows_panel());
  desk_click("Source");
  GtkWidget *view = desk_find(EMBER_TYPE_SOURCE_VIEW, NULL);
  GtkWidget *paned = gtk_widget_get_ancestor(view, GTK_TYPE_PANED);
  WAIT_UNTIL(gtk_widget_get_width(view) == gtk_widget_get_width(paned));
  g_assert_false(gtk_toggle_button_get_active(desk_find(GTK_TYPE_TOGGLE_BUTTON, "Side Panel")));

  desk_press("F9");
  WAIT_UNTIL(shows_panel());
  desk_click("Side Panel");
  WAIT_UNTIL(!shows_panel());
  g_assert_true(g_settings_get_boolean(ember_settings_get(), "show-panel"));
  desk_click("Graph");
  WAIT_UNTIL(shows_panel());
  desk_close();
}

static void
test_files(void)
{
  open_included();
  desk_click("Source");
  desk_expect("Line 3: self 7 cycles");
  desk_click("Files");
  desk_choose("run.c");
  desk_expect("Line 2: self 1 cycle");
  desk_press("Return");
  desk_expect("Line 9: self 2 cycles");
  desk_press("BackSpace");
  desk_expect("Line 2: self 1 cycle");
  desk_close();
}

static void
test_source_folder(void)
{
  ember_test_run(0, "mkdir text && seq 5 >text/ops.inc");
  open_included();
  desk_click("Source");
  desk_expect("was not found.");
  desk_click("Choose Folder");
  desk_choose_file("text");
  WAIT_UNTIL(!ember_test_shows(GTK_WIDGET(desk_front()), "was not found."));
  g_settings_reset(ember_settings_get(), "source-folders");
  desk_close();
}

static void
test_fold_inlined(void)
{
  open_included();
  desk_expect_stacks("app;run 8\napp;run;step 2\n");
  desk_click("View");
  desk_choose("Fold");
  desk_expect_stacks("app;run 10\n");
  desk_press("i");
  desk_expect_stacks("app;run 8\napp;run;step 2\n");
  desk_close();
}

/* Of a program that is nowhere to be found. */
static void
open_unnamed(guint8 id)
{
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();

  ember_test_perf_clock(perf, 0);
  ember_test_perf_exec(perf, 1, 1, "cook");
  ember_test_perf_map(perf, 1, 2, "/gone/cook", START, 0x2000, 0, 0);
  ember_test_perf_build_id(perf, "/gone/cook", ember_test_build_id(id));
  ember_test_perf_sample(perf,
                         (EmberTestSample){0, 1, .time = 3, CHAIN(START + EMBER_TEST_FUNCTION(0))});
  g_autoptr(GBytes) file = ember_test_perf_to_file(perf);
  EmberText content = ember_test_bytes_text(file);
  g_assert_true(g_file_set_contents("perf.data", content.data, (gssize)content.length, NULL));
  desk_open("perf.data");
  desk_expect_stacks("cook;[cook] 1\n");
  desk_click("Symbols…");
  desk_expect("/gone/cook");
  desk_expect(ember_test_build_id(id));
}

static void
expect_names(void)
{
  desk_dismiss(ember_symbol_gap_describe(EMBER_GAP_NO_LINES));
  desk_expect_stacks("cook;stir 1\n");
  desk_close();
}

static void
test_symbol_folder(void)
{
  const char *path = ember_test_save_elf("build/renamed", (EmberTestElf){"stir", 0xab});
  g_autofree char *command = g_strdup_printf("mkdir kept && mv '%s' kept", path);

  ember_test_run(0, command);
  open_unnamed(0xab);
  g_assert_false(gtk_widget_get_sensitive(desk_find(GTK_TYPE_BUTTON, "DEBUGINFOD_URLS names no")));
  desk_click("Choose Folder");
  desk_choose_file("kept");
  expect_names();
}

static void
test_debuginfod(void)
{
  g_autoptr(EmberTestDebuginfod) server = ember_test_debuginfod_new(
      ember_test_build_id(0xcd), ember_test_save_elf("served", (EmberTestElf){"stir", 0xcd}));

  open_unnamed(0xcd);
  g_assert_cmpuint(server->n_requests, ==, 0);
  desk_click("Ask debuginfod");
  expect_names();
  g_assert_cmpuint(server->n_requests, >, 0);
}

int
main(int argc, char **argv)
{
  /* with-display removes this folder. */
  g_setenv("HOME", g_getenv("XDG_RUNTIME_DIR"), TRUE);
  g_unsetenv("XDG_CACHE_HOME");
  g_unsetenv("DEBUGINFOD_CACHE_PATH");
  g_unsetenv("DEBUGINFOD_URLS");
  desk_init(&argc, &argv);
  ember_test_add_shell("/source/full-width", test_full_width);
  ember_test_add_shell("/source/files", test_files);
  ember_test_add_shell("/source/folder", test_source_folder);
  ember_test_add_shell("/source/fold-inlined", test_fold_inlined);
  ember_test_add_shell("/symbols/folder", test_symbol_folder);
  ember_test_add_shell("/symbols/debuginfod", test_debuginfod);
  return g_test_run();
}
