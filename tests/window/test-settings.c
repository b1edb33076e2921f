/* What is remembered, the small dialogs, and the user's locale. */
#include "app/settings/ember-settings.h"
#include "tests/window/ember-test-desk.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/panels/ember-threads-panel.h"
#include "widgets/tables/ember-functions-view.h"

#include <locale.h>

static GtkPaned *
get_paned(void)
{
  return desk_find(GTK_TYPE_PANED, NULL);
}

static int
get_panel_width(void)
{
  return gtk_widget_get_width(gtk_paned_get_end_child(get_paned()));
}

static void
resize(int width, int height)
{
  gtk_window_set_default_size(desk_front(), width, height);
  WAIT_UNTIL(ABS(gtk_widget_get_width(GTK_WIDGET(desk_front())) - width) <= 16);
  desk_settle();
}

static void
test_remembered(void)
{
  desk_open("a.folded");
  resize(1200, 600);
  int height = gtk_widget_get_height(GTK_WIDGET(desk_front()));
  ember_test_point_at(get_paned(), gtk_paned_get_position(get_paned()), 200);
  ember_test_xdotool("mousedown 1 mousemove_relative -- -60 0 mouseup 1");
  WAIT_UNTIL(get_panel_width() > 360);
  int width = get_panel_width();
  desk_click("Threads");
  g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "layout",
                                 g_variant_new_string("icicle"));
  desk_press("3 ctrl+q");
  WAIT_UNTIL(!desk_window());

  desk_open("b.folded");
  g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(desk_front())), ==, height);
  g_assert_nonnull(desk_find(EMBER_TYPE_FUNCTIONS_VIEW, NULL));
  g_assert_nonnull(desk_find(EMBER_TYPE_THREADS_PANEL, NULL));
  g_assert_true(ember_appearance_get_style(ember_appearance_get_default())->icicle);
  WAIT_UNTIL(get_panel_width() == width);
  desk_press("F9");
  desk_add_tab("a.folded");
  desk_expect_stacks("main;draw 60\nmain;idle 10\nmain;parse 10\nmain;parse;lex 20\n");
  g_assert_null(ember_test_find_widget(desk_front(), EMBER_TYPE_THREADS_PANEL, NULL));
  desk_close();
}

static void
test_narrow(void)
{
  desk_open("run.perf");
  resize(640, 600);
  desk_click_frame("app;main", GDK_BUTTON_PRIMARY);
  desk_press("m ctrl+f");
  for (const char *const *view = (const char *[]){"Call Tree", "Functions", "Timeline", NULL};
       *view; view++) {
    int least;

    desk_click(*view);
    gtk_widget_measure(gtk_paned_get_start_child(get_paned()), GTK_ORIENTATION_HORIZONTAL, -1,
                       &least, NULL, NULL, NULL);
    g_assert_cmpint(least, <=, gtk_widget_get_width(GTK_WIDGET(get_paned())));
    g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(desk_front())), <=, 640);
  }
  g_assert_cmpint(g_settings_get_int(ember_settings_get(), "panel-width"), ==, 320);
  desk_close();
}

static void
test_preferences(void)
{
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());

  desk_open("a.folded");
  desk_press("ctrl+comma");
  desk_click("Follow the desktop");
  desk_choose("Dark");
  WAIT_UNTIL(adw_style_manager_get_dark(adw_style_manager_get_default()));
  desk_click("Colour-Blind Safe");
  WAIT_UNTIL(style->color_blind);
  desk_click_widget(desk_find(GTK_TYPE_TEXT, NULL), GDK_BUTTON_PRIMARY);
  desk_press("Up");
  WAIT_UNTIL(style->font_size == 13);
  desk_dismiss("Appearance");
  desk_close();
}

static void
test_help(void)
{
  desk_open("");
  desk_press("ctrl+question");
  desk_dismiss("Paste a profile");
  desk_click("Main Menu");
  desk_choose("About Emberscope");
  desk_dismiss("The Emberscope project");
  desk_close();
}

static void
test_quit_under_dialog(void)
{
  const char *const keys[] = {"ctrl+e", "ctrl+comma", "t", desk_has_file_chooser ? "ctrl+o" : NULL,
                              NULL};

  for (const char *const *key = keys; *key; key++) {
    desk_open("a.folded");
    desk_press(*key);
    WAIT_UNTIL(desk_front() != GTK_WINDOW(desk_window()));
    GtkWidget *dialog = GTK_WIDGET(desk_front());
    g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *)&dialog);
    desk_close();
    /* NOLINTNEXTLINE(clang-diagnostic-for-loop-analysis): it is a weak pointer. */
    WAIT_UNTIL(!dialog);
  }
}

#define OUTPUTS                                                                                    \
  "{ emberscope report --json big.folded && emberscope export big.folded && "                      \
  "emberscope export --to folded big.folded; }"

static void
test_german_numbers(void)
{
  g_autofree char *folder = g_get_current_dir();

  ember_test_write("big.folded", "main;hot 1567\nmain;cold 1040\n");
  ember_test_run(0, "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
  g_setenv("LOCPATH", folder, TRUE);
  /* The picture's buttons would be translated, and only numbers matter here. */
  ember_test_run(0, OUTPUTS " > plain && export LC_ALL=de_DE.UTF-8 LANGUAGE=en && " OUTPUTS
                            " | cmp plain -");
  ember_test_run(0, "LC_ALL=de_DE.UTF-8 emberscope report big.folded | grep -q 60,11");
  ember_test_write("ir.callgrind", "events: Ir\nfn=main\n1 1567\n");
  ember_test_run(0, "export LC_ALL=de_DE.UTF-8 LANGUAGE=de && "
                    "emberscope report ir.callgrind | grep -qF '1.567 Instruktionen' && "
                    "emberscope export ir.callgrind | grep -qF '(1,567 instructions'");

  g_assert_nonnull(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
  desk_open("big.folded");
  desk_click_frame("main;hot", GDK_BUTTON_PRIMARY);
  desk_expect("|2.607 samples|");
  desk_expect("hot (1.567 samples, 60,11%");
  desk_press("Escape ctrl+e");
  desk_click("Export…");
  desk_choose_file("window.svg");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(desk_window()));
  ember_test_run(0, "grep -qF '<title>hot (1,567 samples, 60.11%)' window.svg");
  ember_test_run(1, "grep -E '=\"[0-9]+,[0-9]+\"' window.svg");
  desk_close();
  g_unsetenv("LOCPATH");
  g_assert_nonnull(setlocale(LC_NUMERIC, ""));
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/settings/remembered", test_remembered);
  ember_test_add_shell("/settings/narrow", test_narrow);
  ember_test_add_shell("/settings/preferences", test_preferences);
  ember_test_add_shell("/settings/help", test_help);
  ember_test_add_shell("/settings/quit-under-dialog", test_quit_under_dialog);
  ember_test_add_shell("/settings/german-numbers", test_german_numbers);
  return g_test_run();
}
