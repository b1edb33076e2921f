/* Views that come back when a file is reopened, the store behind them, and the last tabs. */
#include "app/document/ember-resume-bar.h"
#include "app/settings/ember-remembered.h"
#include "app/settings/ember-store.h"
#include "tests/window/ember-test-desk.h"

#include <glib/gstdio.h>

#define STORE "\"$XDG_STATE_HOME\"/emberscope"

static gboolean
has_bar(void)
{
  return ember_test_find_widget(desk_window(), EMBER_TYPE_RESUME_BAR, NULL) != NULL;
}

static guint
count_views(void)
{
  g_autoptr(GPtrArray) names = ember_store_list("views");

  return names->len;
}

static void
start(const char *files)
{
  ember_test_run(0, "rm -rf " STORE);
  desk_open(files);
}

static void
test_whole_view(void)
{
  start("");
  desk_hand_over("emberscope run.perf --group none --range 1:3 --where 'thread!~^w' --search lex "
                 "--zoom 'main;parse' --view call-tree");
  desk_press("ctrl+w");
  desk_reopen("run.perf");
  desk_expect("Resumed where you left off: filters, range, zoom, search, view.|Start Afresh");
  g_assert_cmpint(desk_total(), ==, 50);
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_expect("1 hit");
  ember_test_expect("cd " STORE " && stat -c %a . views views/*", "700\n700\n600\n");
  /* The commands see the whole profile. */
  ember_test_expect_json("emberscope report --json run.perf", "$.total", "[400]");

  desk_click("Start Afresh");
  WAIT_UNTIL(desk_total() == 400);
  g_assert_cmpstr(desk_zoom(), ==, "");
  g_assert_null(ember_analysis_get_search(desk_analysis()));
  g_assert_false(has_bar());
  desk_press("ctrl+w");
  desk_reopen("run.perf");
  g_assert_cmpint(desk_total(), ==, 400);
  g_assert_false(has_bar());
  desk_close();
}

static void
test_typed_search(void)
{
  ember_test_write("calls.folded", "main;spin(long) 3\nmain;spin 1\n");
  start("calls.folded");
  desk_press("ctrl+f");
  desk_type("spin(");
  desk_expect("Matched: 75.00%");
  desk_press("ctrl+w");
  desk_reopen("calls.folded");
  desk_expect("left off: search.");
  desk_expect("Matched: 75.00%");
  g_assert_cmpstr(ember_analysis_get_search(desk_analysis())->text, ==, "spin(");
  g_assert_false(ember_analysis_get_search(desk_analysis())->flags & EMBER_SEARCH_REGEX);
  desk_close();
}

/* Nothing is closed here, as nothing is in a crash. */
static void
test_written_while_open(void)
{
  start("a.folded");
  desk_click_frame("main;draw", GDK_BUTTON_PRIMARY);
  WAIT_UNTIL(count_views() == 1);
  ember_test_run(0, "grep -q -e '--zoom=main;draw' " STORE "/views/*");
  desk_close();
}

static void
test_command_line_wins(void)
{
  start("");
  desk_hand_over("emberscope b.folded --drop lex --baseline a.folded");
  desk_press("ctrl+w");
  desk_hand_over("emberscope b.folded --inverted");
  desk_expect("left off: filters, baseline.");
  desk_expect("|Baseline a.folded|");
  desk_press("ctrl+w");
  desk_hand_over("emberscope b.folded --search draw");
  g_assert_cmpint(desk_total(), ==, 200);
  g_assert_null(ember_document_get_baseline(desk_document()));
  g_assert_false(has_bar());
  desk_close();
}

static void
test_rewritten(void)
{
  start("");
  desk_hand_over("emberscope run.perf --metric cycles --range 3:4 --focus work --merge hash "
                 "--search work --view timeline");
  desk_press("ctrl+w");
  ember_test_run(0, "cp b.folded run.perf");
  desk_reopen("run.perf");
  desk_expect("left off: filters");
  desk_expect("has been rewritten");
  desk_expect("left out: --metric=cycles, --range=3:4, --focus=work, --search=work");
  g_assert_cmpint(desk_total(), ==, 200);
  g_assert_cmpuint(ember_analysis_get_query(desk_analysis())->transforms->len, ==, 1);
  g_assert_true(desk_front() == GTK_WINDOW(desk_window()));
  desk_close();
}

/* The next run has other thread ids, is shorter, and no longer calls `lex`. */
static void
test_recorded_again(void)
{
  start("");
  desk_hand_over("emberscope run.perf --group none --only-thread 'app [10/10]' --range 3:4 "
                 "--zoom 'main;parse;lex'");
  desk_press("ctrl+w");
  ember_test_run(
      0, "sed 's,10/10,20/20,; s/lex/scan/' run.perf | head -n 850 >new && mv new run.perf");
  desk_reopen("run.perf");
  desk_expect("left off: filters, view. The file has been rewritten");
  desk_expect("left out: --range=3:4, --zoom=main;parse;lex.");
  g_assert_cmpint(desk_total(), ==, 50);
  g_assert_cmpstr(desk_zoom(), ==, "");
  desk_close();
}

static void
test_rewritten_with_nothing_to_bring_back(void)
{
  start("a.folded");
  desk_click_frame("main;idle", GDK_BUTTON_PRIMARY);
  desk_press("Escape ctrl+w");
  g_assert_cmpuint(count_views(), ==, 1);
  ember_test_run(0, "cp b.folded a.folded");
  desk_reopen("a.folded");
  desk_click_frame("main;draw", GDK_BUTTON_PRIMARY);
  WAIT_UNTIL(ember_test_run(0, "grep -c draw " STORE "/views/* || true")[0] == '1');
  g_assert_false(has_bar());
  desk_close();
}

static void
test_missing_baseline(void)
{
  start("");
  desk_hand_over("emberscope b.folded --baseline a.folded --drop lex");
  desk_press("ctrl+w");
  g_assert_cmpint(g_rename("a.folded", "away"), ==, 0);
  desk_reopen("b.folded");
  desk_expect("a.folded is no longer there.");
  g_assert_cmpint(desk_total(), ==, 120);

  /* As with a disk that was not mounted, looking did not forget it. */
  desk_press("ctrl+w");
  g_assert_cmpint(g_rename("away", "a.folded"), ==, 0);
  desk_reopen("b.folded");
  desk_expect("|Baseline a.folded|");
  desk_close();
}

static void
test_damaged_and_newer(void)
{
  start("a.folded");
  desk_press("b ctrl+w");
  ember_test_run(0, "sed -i \"s/'version': <1>/'version': <2>/\" " STORE "/views/* && "
                    "cp " STORE "/views/* newer");
  desk_reopen("a.folded");
  desk_expect("A later release");
  g_assert_false(ember_analysis_get_query(desk_analysis())->inverted);
  desk_press("b ctrl+w");
  ember_test_run(0, "cmp newer " STORE "/views/* && truncate -s 30 newer " STORE "/views/*");

  desk_reopen("a.folded");
  desk_expect("is damaged");
  desk_press("b ctrl+w");
  ember_test_run(0, "cmp newer " STORE "/views/*.damaged-*");
  desk_reopen("a.folded");
  desk_expect("left off: view.");
  desk_close();
}

static void
test_bounded(void)
{
  start("a.folded");
  desk_press("b ctrl+w");
  ember_test_run(0, "cd " STORE "/views && for i in $(seq 300); do "
                    "touch -d 2001-01-01 \"$(ls | head -n 1 | cut -d - -f 1)-old$i\"; done");
  desk_reopen("a.folded");
  desk_click_frame("draw", GDK_BUTTON_PRIMARY);
  desk_press("ctrl+w");
  g_assert_cmpuint(count_views(), ==, 200);
  desk_reopen("a.folded");
  g_assert_cmpstr(desk_zoom(), ==, "draw");
  desk_close();
}

static void
test_history(void)
{
  start("a.folded");
  desk_press("b ctrl+w");
  g_assert_cmpuint(count_views(), ==, 1);
  gtk_recent_manager_purge_items(gtk_recent_manager_get_default(), NULL);
  WAIT_UNTIL(count_views() == 0);

  desk_reopen("a.folded");
  desk_press("b ctrl+w");
  desk_click("Clear");
  ember_test_expect("find " STORE " -type f", "");

  g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", FALSE, NULL);
  desk_reopen("a.folded");
  desk_press("b");
  desk_close();
  ember_test_expect("find " STORE " -type f", "");
  g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", TRUE, NULL);
}

static void
test_only_local_files(void)
{
  static const char *const places[] = {"https://me:secret@localhost/p?token=1", "/dev/stdin",
                                       "sftp://localhost/p", "pipe"};
  g_autoptr(EmberSource) pasted = ember_source_new_for_text("main;secret 1\n");

  start("");
  ember_test_run(0, "mkfifo pipe");
  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autoptr(GFile) file = g_file_new_for_commandline_arg(places[i]);
    g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, NULL);

    g_assert_null(ember_remembered_dup_key(source));
  }
  ember_window_open(desk_window(), ember_source_ref(pasted));
  WAIT_UNTIL(desk_total() == 1);
  desk_press("b ctrl+w");
  ember_test_run(1, "test -e " STORE "/views -o -e " STORE "/tabs");

  desk_reopen("a.folded");
  ember_document_compare(desk_document(), ember_source_ref(pasted));
  desk_expect("|Baseline Pasted Text|");
  desk_press("ctrl+w");
  desk_reopen("a.folded");
  desk_expect("The baseline was not a file");
  desk_close();
}

static void
test_last_tabs(void)
{
  start("b.folded p.perf");
  desk_hand_over("emberscope --merge-files a.folded b.folded --drop lex");
  desk_hand_over("emberscope a.folded --stacks-reversed");
  desk_press("ctrl+Page_Up");
  desk_close();

  g_assert_cmpint(g_unlink("p.perf"), ==, 0);
  desk_open("");
  desk_expect("Reopen 3 Tabs from Last Time|b.folded, a.folded and 1 more, a.folded · 1 more is");
  desk_click("Reopen 3 Tabs");
  WAIT_UNTIL(desk_count_tabs() == 3 && desk_total() == 200);
  desk_expect("left off: filters.");
  desk_press("ctrl+Page_Down");
  WAIT_UNTIL(desk_total() == 100);
  g_assert_true(ember_document_get_source(desk_document())->options.load.stacks_reversed);
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/resume/whole-view", test_whole_view);
  ember_test_add_shell("/resume/typed-search", test_typed_search);
  ember_test_add_shell("/resume/written-while-open", test_written_while_open);
  ember_test_add_shell("/resume/rewritten", test_rewritten);
  ember_test_add_shell("/resume/nothing-to-bring-back", test_rewritten_with_nothing_to_bring_back);
  ember_test_add_shell("/resume/recorded-again", test_recorded_again);
  ember_test_add_shell("/resume/missing-baseline", test_missing_baseline);
  ember_test_add_shell("/resume/damaged-and-newer", test_damaged_and_newer);
  ember_test_add_shell("/resume/bounded", test_bounded);
  ember_test_add_shell("/resume/history", test_history);
  ember_test_add_shell("/resume/only-local-files", test_only_local_files);
  ember_test_add_shell("/resume/last-tabs", test_last_tabs);
  ember_test_add_shell("/resume/command-line-wins", test_command_line_wins);
  return g_test_run();
}
