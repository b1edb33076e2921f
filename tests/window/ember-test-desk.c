/* The application in this process, and a user in front of its window. */
#include "tests/window/ember-test-desk.h"

#include "app/settings/ember-settings.h"
#include "app/window/ember-application.h"
#include "tests/render/ember-test-view-trees.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/graph/ember-graph.h"

static AdwApplication *application;
static EmberWindow *window;

void
desk_init(int *argc, char ***argv)
{
  /* with-display sets it. Without that the tests would work on the user's own views and notes. */
  g_assert_true(g_str_has_prefix(g_get_user_state_dir(), g_get_tmp_dir()));
  gtk_test_init(argc, argv, NULL);
  g_set_application_name("Emberscope");
  application = ember_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  /* Whether two clicks made a double one would depend on the machine's speed. */
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-double-click-time",
               1, "gtk-cursor-blink", FALSE, NULL);
}

static void
write_run(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int i = 0; i < 400; i++)
    g_string_append_printf(text, "%s [000] %d.%02d0000: 1000 cycles:\n%s\n",
                           i % 4 ? "worker 10/12" : "app 10/10", 5 + i / 100, i % 100,
                           i % 4 ? "\t1 hash+0x1 (/bin/app)\n\t2 work+0x1 (/bin/app)\n"
                                 : "\t3 lex+0x1 (/bin/app)\n\t4 parse+0x1 (/bin/app)\n"
                                   "\t5 main+0x1 (/bin/app)\n");
  ember_test_write("run.perf", text->str);
}

EmberDocument *
desk_add_tab(const char *name)
{
  g_autoptr(GFile) file = g_file_new_for_commandline_arg(name);

  return ember_window_open(window, ember_source_new_for_files(&file, 1, NULL));
}

void
desk_reopen(const char *name)
{
  EmberDocument *document = desk_add_tab(name);

  WAIT_UNTIL(!ember_document_get_progress(document));
  desk_settle();
}

void
desk_hand_over(const char *line)
{
  g_auto(GStrv) words = NULL;
  int status = -1;

  g_test_message("%s", line);
  g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
  g_autoptr(GApplicationCommandLine) command_line =
      g_object_new(G_TYPE_APPLICATION_COMMAND_LINE, "arguments",
                   g_variant_new_bytestring_array((const char *const *)words, -1), NULL);
  g_signal_emit_by_name(g_application_get_default(), "command-line", command_line, &status);
  g_assert_cmpint(status, ==, 0);
  WAIT_UNTIL(!ember_document_get_progress(desk_document()) &&
             !ember_analysis_is_busy(desk_analysis()));
  desk_settle();
}

void
desk_open(const char *files)
{
  g_auto(GStrv) names = g_strsplit(files, " ", 0);

  write_run();
  window = ember_window_new(GTK_APPLICATION(application));
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
  gtk_window_present(GTK_WINDOW(window));
  ember_test_focus_window(window);
  for (gsize i = 0; names[i]; i++)
    desk_reopen(names[i]);
}

void
desk_close(void)
{
  g_autoptr(GSettingsSchema) schema = NULL;
  g_auto(GStrv) keys = NULL;
  EmberDocument *document = window && desk_count_tabs() > 0 ? desk_document() : NULL;

  if (document)
    g_object_add_weak_pointer(G_OBJECT(document), (gpointer *)&document);
  if (window) {
    desk_settle();
    g_action_group_activate_action(G_ACTION_GROUP(application), "quit", NULL);
  }
  WAIT_UNTIL(!window);
  /* NOLINTNEXTLINE(clang-diagnostic-for-loop-analysis): it is a weak pointer. */
  WAIT_UNTIL(!document);

  g_object_get(ember_settings_get(), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys(schema);
  for (gsize i = 0; keys[i]; i++)
    g_settings_reset(ember_settings_get(), keys[i]);
}

EmberWindow *
desk_window(void)
{
  return window;
}

GtkWindow *
desk_front(void)
{
  GListModel *windows = gtk_window_get_toplevels();
  GtkWindow *front = GTK_WINDOW(window);

  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWindow) other = g_list_model_get_item(windows, i);

    if (gtk_widget_get_mapped(GTK_WIDGET(other)) && gtk_window_get_transient_for(other) == front)
      front = other;
  }
  return front;
}

EmberDocument *
desk_document(void)
{
  return ember_document_view_get_document(ember_window_get_view(window));
}

EmberAnalysis *
desk_analysis(void)
{
  return ember_document_get_analysis(desk_document());
}

int
desk_count_tabs(void)
{
  GtkWidget *view = GTK_WIDGET(ember_window_get_view(window));

  return view ? adw_tab_view_get_n_pages(
                    ADW_TAB_VIEW(gtk_widget_get_ancestor(view, ADW_TYPE_TAB_VIEW)))
              : 0;
}

static gboolean
is_busy(void)
{
  return window && ember_window_get_view(window) && ember_analysis_is_busy(desk_analysis());
}

void
desk_settle(void)
{
  ember_test_wait_for_frame(desk_front());
  WAIT_UNTIL(!is_busy());
  if (window && gtk_widget_get_mapped(GTK_WIDGET(window)))
    ember_test_wait_for_frame(desk_front());
}

static void
take_keyboard(void)
{
  /* An open popover has grabbed it. */
  if (!gtk_window_is_active(desk_front()) &&
      !ember_test_find_widget(desk_front(), GTK_TYPE_POPOVER, NULL))
    ember_test_focus_window(desk_front());
}

void
desk_press(const char *keys)
{
  g_auto(GStrv) names = g_strsplit(keys, " ", 0);

  for (gsize i = 0; names[i]; i++) {
    take_keyboard();
    ember_test_xdotool("key %s", names[i]);
    desk_settle();
  }
}

void
desk_type(const char *text)
{
  g_autofree char *quoted = g_shell_quote(text);

  take_keyboard();
  ember_test_xdotool("type --delay 1 -- %s", quoted);
  desk_settle();
}

gpointer
desk_find(GType type, const char *label)
{
  g_test_message("Looking for %s %s", g_type_name(type), label ? label : "");
  do {
    WAIT_UNTIL(ember_test_find_widget(desk_front(), type, label));
    ember_test_wait_for_frame(desk_front());
  } while (!ember_test_find_widget(desk_front(), type, label));
  return ember_test_find_widget(desk_front(), type, label);
}

static void
click_at(gpointer widget, double x, double y, int button)
{
  ember_test_point_at(widget, x, y);
  ember_test_xdotool("click %d", button);
  desk_settle();
}

void
desk_click_widget(gpointer widget, int button)
{
  g_assert_nonnull(widget);
  click_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0, button);
}

void
desk_click(const char *label)
{
  desk_click_widget(desk_find(GTK_TYPE_WIDGET, label), GDK_BUTTON_PRIMARY);
}

void
desk_choose(const char *label)
{
  GtkWidget *popover = desk_find(GTK_TYPE_POPOVER, NULL);

  ember_test_wait_for_text(popover, label);
  ember_test_wait_for_frame(popover);
  desk_click_widget(ember_test_find_widget(popover, GTK_TYPE_LABEL, label), GDK_BUTTON_PRIMARY);
}

void
desk_click_frame(const char *path, int button)
{
  EmberGraph *graph = desk_find(EMBER_TYPE_GRAPH, NULL);
  EmberBranch *branch = ember_test_branch(ember_analysis_get_view_tree(desk_analysis()), path);
  graphene_rect_t bounds;
  graphene_point_t centre;

  g_assert_true(ember_graph_get_branch_bounds(graph, branch, &bounds));
  graphene_rect_get_center(&bounds, &centre);
  click_at(graph, centre.x, centre.y, button);
}

void
desk_dismiss(const char *text)
{
  WAIT_UNTIL(desk_front() != GTK_WINDOW(window));
  desk_expect(text);
  desk_press("Escape");
  WAIT_UNTIL(desk_front() == GTK_WINDOW(window));
}

void
desk_expect(const char *text)
{
  g_autoptr(GtkWindow) front = g_object_ref(desk_front());

  ember_test_wait_for_text(front, text);
}

static gboolean
has_stacks(const char *lines)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(desk_analysis());
  g_autofree char *folded = view_tree ? ember_test_fold_view_tree(view_tree) : NULL;

  return g_strcmp0(folded, lines) == 0;
}

void
desk_expect_stacks(const char *lines)
{
  for (gint64 deadline = g_get_monotonic_time() + EMBER_TEST_PATIENCE; !has_stacks(lines);
       ember_test_turn())
    if (g_get_monotonic_time() > deadline)
      g_error("Expected\n%sbut the view has\n%s", lines,
              ember_test_fold_view_tree(ember_analysis_get_view_tree(desk_analysis())));
  desk_settle();
}

const char *
desk_zoom(void)
{
  const EmberBranch *zoom = ember_analysis_get_zoom(desk_analysis());

  return zoom->parent ? ember_analysis_get_name(desk_analysis(), zoom->function) : "";
}

gint64
desk_total(void)
{
  const EmberCallTree *tree = ember_analysis_get_tree(desk_analysis());

  return tree ? ember_call_tree_get_total(tree) : -1;
}

gboolean
desk_focus_is_in(GType type)
{
  GtkWidget *focus = gtk_window_get_focus(desk_front());

  return focus && gtk_widget_get_mapped(focus) && gtk_widget_get_ancestor(focus, type);
}
