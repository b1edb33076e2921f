/* What the window's menus and keys do. */
#include "app/remote/ember-remote-file.h"
#include "app/window/ember-window-private.h"
#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

#define SAMPLE "resource:///org/emberscope/Emberscope/samples/sample.perf"
#define MOUSE_BACK 8
#define MOUSE_FORWARD 9

static void
open_each(GtkWidget *window, GFile *const *files, guint n_files)
{
  for (guint i = 0; i < n_files; i++)
    ember_window_open(EMBER_WINDOW(window), ember_source_new_for_files(&files[i], 1, NULL));
}

static void
open_merged(GtkWidget *window, GFile *const *files, guint n_files)
{
  ember_window_open(EMBER_WINDOW(window), ember_source_new_for_files(files, n_files, NULL));
}

static void
compare_with(GtkWidget *window, GFile *const *files, guint n_files)
{
  EmberDocumentView *view = ember_window_get_view(EMBER_WINDOW(window));

  if (view)
    ember_document_compare(ember_document_view_get_document(view),
                           ember_source_new_for_files(files, n_files, NULL));
}

static void
choose_files(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const char *name = g_action_get_name(G_ACTION(action));

  if (g_str_equal(name, "open"))
    ember_choose_profiles(window, _("Open Profiles"), open_each);
  else if (g_str_equal(name, "merge"))
    ember_choose_profiles(window, _("Merge Files into One Profile"), open_merged);
  else
    ember_choose_profiles(window, _("Choose the Baseline"), compare_with);
}

static void
open_uri(GSimpleAction *action, GVariant *uri, gpointer window)
{
  g_autoptr(GFile) file = ember_file_new_for_uri(uri ? g_variant_get_string(uri, NULL) : SAMPLE);

  open_each(window, &file, 1);
}

static void
compare_with_tab(GSimpleAction *action, GVariant *position, gpointer data)
{
  EmberWindow *self = data;
  int index = g_variant_get_int32(position);

  if (index >= 0 && index < adw_tab_view_get_n_pages(self->tabs))
    ember_document_compare_with_document(
        ember_document_view_get_document(ember_window_get_view(self)),
        ember_window_get_nth_document(self, index));
}

static void
reopen_tabs(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_reopen_tabs(window);
}

static void
paste(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_window_paste(window);
}

static void
close_tab(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberWindow *self = data;
  AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);

  if (page)
    adw_tab_view_close_page(self->tabs, page);
  else
    gtk_window_close(GTK_WINDOW(self));
}

static void
on_mouse_button(EmberWindow *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button(gesture);

  if (button == MOUSE_BACK || button == MOUSE_FORWARD)
    gtk_widget_activate_action(GTK_WIDGET(self),
                               button == MOUSE_BACK ? "document.back" : "document.forward", NULL);
  else
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_DENIED);
}

typedef struct {
  const char *trigger;
  const char *action;
  const char *target;
} Shortcut;

/* Tried after the focused widget, so that typing, pasting and undoing in an entry work as ever. */
static const Shortcut yielding_shortcuts[] = {
    {"<Control>v", "win.paste"},
    {"<Control>z", "document.undo"},
    {"<Control><Shift>z|<Control>y", "document.redo"},
    {"slash", "document.search"},
    {"Escape", "document.escape"},
    {"1", "document.view", "graph"},
    {"2", "document.view", "call-tree"},
    {"3", "document.view", "functions"},
    {"4", "document.view", "timeline"},
    {"5", "document.view", "markers"},
    {"6", "document.view", "source"},
    {"s", "document.show-source"},
    {"i", "document.fold-inlined"},
    {"b", "document.inverted"},
    {"g", "app.classic-graph"},
    {"t", "document.transform-by-pattern"},
    {"f", "document.focus"},
    {"<Shift>f", "document.focus-subtree"},
    {"m", "document.merge"},
    {"d", "document.drop"},
    {"c", "document.collapse"},
    {"r", "document.collapse-recursion"},
    {"<Shift>r", "document.collapse-direct-recursion"},
    {"<Shift>m", "document.collapse-module"},
    {"<Shift>p", "document.collapse-package"},
    {"a", "document.note"},
    {"<Shift>a", "document.list-notes"},
    {"<Shift>Delete", "document.delete-note"},
    {"<Control>c", "document.copy-name"},
    {NULL},
};

static const Shortcut global_shortcuts[] = {
    {"<Control>o", "win.open"},
    {"<Control><Shift>r", "win.record"},
    {"<Control>l", "win.open-location"},
    {"<Control><Shift>l", "win.open-server"},
    {"<Control>b", "win.compare"},
    {"<Control>w", "win.close-tab"},
    {"<Control>n", "app.new-window"},
    {"<Control>q", "app.quit"},
    {"<Control>comma", "app.preferences"},
    {"<Control>question", "app.shortcuts"},
    {"F6|<Shift>F6", "document.switch-focus"},
    {"F9", "document.show-panel"},
    {"F5|<Control>r", "document.reload"},
    {"<Control>s", "document.save"},
    {"<Control>e", "document.export"},
    {"<Control><Shift>c", "document.copy-image"},
    {"<Control>f", "document.search"},
    {"<Control>g", "document.next-hit"},
    {"<Control><Shift>g", "document.previous-hit"},
    {"<Alt>Left", "document.back"},
    {"<Alt>Right", "document.forward"},
    {NULL},
};

static void
add_shortcuts(EmberWindow *self, const Shortcut *shortcuts, GtkPropagationPhase phase)
{
  GtkEventController *controller = gtk_shortcut_controller_new();

  gtk_event_controller_set_propagation_phase(controller, phase);
  for (; shortcuts->trigger; shortcuts++) {
    GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts->trigger),
                                             gtk_named_action_new(shortcuts->action));

    if (shortcuts->target)
      gtk_shortcut_set_arguments(shortcut, g_variant_new_string(shortcuts->target));
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
  }
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

void
ember_window_add_actions(EmberWindow *self)
{
  static const GActionEntry entries[] = {
      {"open", choose_files},       {"merge", choose_files},
      {"compare", choose_files},    {"open-sample", open_uri},
      {"open-uri", open_uri, "s"},  {"compare-with-tab", compare_with_tab, "i"},
      {"reopen-tabs", reopen_tabs}, {"paste", paste},
      {"close-tab", close_tab},
  };
  GtkGesture *buttons = gtk_gesture_click_new();

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
  ember_window_add_remote_actions(self);
  add_shortcuts(self, global_shortcuts, GTK_PHASE_CAPTURE);
  add_shortcuts(self, yielding_shortcuts, GTK_PHASE_BUBBLE);

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(buttons), 0);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(buttons), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(buttons, "pressed", G_CALLBACK(on_mouse_button), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(buttons));
}
