/* Getting everywhere, and never being stranded, without a pointer. */
#include "tests/window/ember-test-desk.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/tables/ember-call-tree-view.h"
#include "widgets/time/ember-time-chart.h"

#define MOST_STOPS 80

static GtkWidget *
get_focus(void)
{
  return gtk_window_get_focus(desk_front());
}

static gboolean
is_control(GtkWidget *widget)
{
  /* These have keys of their own: the tabs, a list's rows, a number's steppers, the title bar. */
  const GType others[] = {ADW_TYPE_TAB_BAR, GTK_TYPE_LIST_VIEW, GTK_TYPE_SPIN_BUTTON,
                          GTK_TYPE_WINDOW_CONTROLS, GTK_TYPE_COLUMN_VIEW};

  for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
    if (gtk_widget_get_ancestor(gtk_widget_get_parent(widget), others[i]))
      return FALSE;
  return gtk_widget_is_sensitive(widget) &&
         (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_TEXT(widget) ||
          GTK_IS_SWITCH(widget) || EMBER_IS_GRAPH(widget));
}

/* `key` must come round to a stop that it has been at, having shown the focus on every control. */
static void
assert_cycle(const char *key)
{
  g_autoptr(GPtrArray) stops = g_ptr_array_new();
  GtkWidget *top = GTK_WIDGET(desk_front());

  for (desk_press(key); !g_ptr_array_find(stops, get_focus(), NULL); desk_press(key)) {
    g_assert_nonnull(get_focus());
    g_test_message("%s", G_OBJECT_TYPE_NAME(get_focus()));
    g_assert_true(gtk_widget_get_mapped(get_focus()));
    g_assert_true(gtk_widget_has_visible_focus(get_focus()));
    g_assert_cmpuint(stops->len, <, MOST_STOPS);
    g_ptr_array_add(stops, get_focus());
  }
  for (GtkWidget *widget = top; (widget = ember_test_next_widget(widget, top));)
    if (is_control(widget) && !g_ptr_array_find(stops, widget, NULL))
      g_error("%s does not reach a %s in a %s: %s", key, G_OBJECT_TYPE_NAME(widget),
              G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)),
              gtk_widget_get_tooltip_text(widget));
}

static void
test_tab_in_graph(void)
{
  desk_open("run.perf");
  desk_click_frame("app;main", GDK_BUTTON_PRIMARY);
  desk_press("c ctrl+f");
  desk_type("a");
  assert_cycle("Tab");
  assert_cycle("shift+Tab");
  desk_close();
}

static void
test_tab_in_other_views(void)
{
  desk_open("run.perf");
  desk_click_frame("app;main", GDK_BUTTON_PRIMARY);
  desk_click("Threads");
  for (const char *const *key = (const char *[]){"2", "3", "4", NULL}; *key; key++) {
    gtk_widget_grab_focus(GTK_WIDGET(ember_window_get_view(desk_window())));
    desk_press(*key);
    WAIT_UNTIL(desk_focus_is_in(**key == '4' ? EMBER_TYPE_TIME_CHART : GTK_TYPE_COLUMN_VIEW));
    assert_cycle("Tab");
  }
  desk_close();
}

static void
test_tab_in_dialogs(void)
{
  desk_open("");
  assert_cycle("Tab");
  desk_add_tab("a.folded");
  WAIT_UNTIL(desk_total() == 100);
  for (const char *const *key = (const char *[]){"ctrl+e", "t", NULL}; *key; key++) {
    desk_press(*key);
    assert_cycle("Tab");
    desk_dismiss("Cancel");
  }
  desk_close();
}

static void
test_frame_menu(void)
{
  desk_open("a.folded");
  desk_press("Up Up Up Menu");
  desk_expect("Focus on Function");
  desk_press("Down Down Down Return");
  desk_expect("Name copied");
  g_autofree char *name = ember_test_read_clipboard();
  g_assert_cmpstr(name, ==, "draw");
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_click_frame("main;draw", GDK_BUTTON_SECONDARY);
  desk_expect("Focus on Function");
  desk_press("Escape");
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));

  desk_press("2");
  WAIT_UNTIL(desk_focus_is_in(GTK_TYPE_LIST_VIEW));
  desk_press("Menu");
  desk_expect("Focus on Function");
  g_assert_true(ember_test_shows(desk_front(), "\n>draw|"));
  desk_press("Escape");
  g_assert_true(desk_focus_is_in(EMBER_TYPE_CALL_TREE_VIEW));
  desk_press("Menu d");
  g_assert_cmpint(desk_total(), ==, 40);
  g_assert_true(desk_focus_is_in(EMBER_TYPE_CALL_TREE_VIEW));
  desk_close();
}

static void
test_chips(void)
{
  desk_open("a.folded");
  desk_click_frame("main;idle", GDK_BUTTON_PRIMARY);
  desk_press("d");
  desk_click_frame("main;draw", GDK_BUTTON_PRIMARY);
  desk_press("d");
  gtk_widget_grab_focus(desk_find(GTK_TYPE_BUTTON, "Remove “Drop idle"));
  desk_press("F5");
  WAIT_UNTIL(!ember_document_get_progress(desk_document()));
  desk_settle();
  g_assert_true(get_focus() == desk_find(GTK_TYPE_BUTTON, "Remove “Drop idle"));
  desk_press("space");
  WAIT_UNTIL(desk_total() == 40);
  g_assert_true(get_focus() == desk_find(GTK_TYPE_BUTTON, "Remove “Drop draw"));
  desk_press("space");
  WAIT_UNTIL(desk_total() == 100);
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_close();
}

static void
test_panel(void)
{
  desk_open("a.folded");
  desk_press("F6");
  g_assert_true(gtk_widget_is_ancestor(get_focus(),
                                       gtk_paned_get_end_child(desk_find(GTK_TYPE_PANED, NULL))));
  desk_press("F6");
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_press("F6 F9");
  g_assert_true(desk_focus_is_in(EMBER_TYPE_GRAPH));
  desk_close();
}

/* Of two items with one mnemonic, the key activates neither. */
static void
test_frame_menu_mnemonics(void)
{
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

  desk_open("a.folded");
  desk_click_frame("main;parse", GDK_BUTTON_SECONDARY);
  GtkWidget *menu = desk_find(GTK_TYPE_POPOVER, NULL);
  for (GtkWidget *item = menu; item; item = ember_test_next_widget(item, menu))
    if (GTK_IS_LABEL(item) && gtk_label_get_mnemonic_keyval(GTK_LABEL(item)) != GDK_KEY_VoidSymbol)
      g_assert_true(g_hash_table_add(
          taken, GUINT_TO_POINTER(gtk_label_get_mnemonic_keyval(GTK_LABEL(item)))));
  g_assert_cmpuint(g_hash_table_size(taken), >, 12);
  desk_press("Escape");
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/keyboard/tab-in-graph", test_tab_in_graph);
  ember_test_add_shell("/keyboard/tab-in-other-views", test_tab_in_other_views);
  ember_test_add_shell("/keyboard/tab-in-dialogs", test_tab_in_dialogs);
  ember_test_add_shell("/keyboard/frame-menu", test_frame_menu);
  ember_test_add_shell("/keyboard/chips", test_chips);
  ember_test_add_shell("/keyboard/panel", test_panel);
  ember_test_add_shell("/keyboard/frame-menu-mnemonics", test_frame_menu_mnemonics);
  return g_test_run();
}
