/* The actions of a tab that leave its query alone. */
#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-document-view-private.h"
#include "app/document/ember-export-dialog.h"
#include "app/document/ember-export-job.h"
#include "app/document/ember-symbols-dialog.h"
#include "app/settings/ember-settings.h"
#include "widgets/tables/ember-markers-view.h"

#include <glib/gi18n.h>

static gboolean
is_called(GSimpleAction *action, const char *name)
{
  return g_str_equal(g_action_get_name(G_ACTION(action)), name);
}

static void
change_page(GSimpleAction *action, GVariant *name, gpointer data)
{
  EmberDocumentView *self = data;
  const char *reason = ember_document_view_explain_off(self, g_variant_get_string(name, NULL));

  if (reason) {
    ember_show_toast(data, reason);
    return;
  }
  /* The settings know which names there are. */
  if (!g_settings_set_value(ember_settings_get(), g_action_get_name(G_ACTION(action)), name) &&
      g_settings_is_writable(ember_settings_get(), g_action_get_name(G_ACTION(action))))
    return;
  if (is_called(action, "panel")) {
    self->is_panel_wanted = TRUE;
    ember_document_view_show_panel(self, g_variant_get_string(name, NULL));
    if (!gtk_widget_get_visible(GTK_WIDGET(self->panels)))
      ember_document_view_queue_arrange(self);
    return;
  }
  ember_document_view_show_view(self, g_variant_get_string(name, NULL));
  ember_document_view_focus_view(self);
}

static void
change_panel(GSimpleAction *action, GVariant *is_wanted, gpointer data)
{
  ember_document_view_want_panel(data, g_variant_get_boolean(is_wanted));
}

static void
show_markers(GSimpleAction *action, GVariant *name, gpointer data)
{
  EmberDocumentView *self = data;

  ember_document_view_show_view(self, "markers");
  ember_markers_view_show(EMBER_MARKERS_VIEW(gtk_stack_get_visible_child(self->views)),
                          g_variant_get_string(name, NULL));
  ember_document_view_focus_view(self);
}

static void
show_symbols(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ember_show_symbols_dialog(GTK_WINDOW(gtk_widget_get_root(data)),
                            ((EmberDocumentView *)data)->document);
}

static void
switch_focus(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (is_called(action, "focus-view"))
    ember_document_view_focus_view(data);
  else
    ember_document_view_switch_focus(data);
}

static void
change_loading(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocument *document = ((EmberDocumentView *)data)->document;

  if (is_called(action, "reload"))
    ember_document_reload(document);
  else if (is_called(action, "cancel"))
    ember_document_cancel(document);
  else
    ember_document_reverse_stacks(document);
}

static void
share(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocument *document = ((EmberDocumentView *)data)->document;
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(data, &state);
  if (is_called(action, "export")) {
    gtk_window_present(ember_export_dialog_new(data, document, &state));
  } else if (is_called(action, "save")) {
    ember_document_view_save(data, &state);
  } else if (is_called(action, "copy-image")) {
    ember_export_job_copy_image(ember_export_job_new(document, &state, FALSE), data);
  } else if (is_called(action, "copy-window-command")) {
    ember_copy_window_command(document, &state, data);
  } else {
    g_autoptr(EmberExportJob) job = ember_export_job_new(document, &state, FALSE);

    ember_export_job_copy_command(job, data);
  }
}

static void
travel(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberAnalysis *analysis = ((EmberDocumentView *)data)->analysis;

  if (is_called(action, "back"))
    ember_analysis_go_back(analysis);
  else if (is_called(action, "forward"))
    ember_analysis_go_forward(analysis);
  else if (is_called(action, "undo"))
    ember_analysis_undo(analysis);
  else
    ember_analysis_redo(analysis);
}

static void
search(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;

  if (is_called(action, "show-search") && gtk_widget_get_visible(GTK_WIDGET(self->search_bar)))
    ember_search_bar_close(self->search_bar);
  else
    ember_search_bar_open(self->search_bar, NULL);
}

static void
step(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ember_analysis_step(((EmberDocumentView *)data)->analysis, EMBER_NONE,
                      is_called(action, "next-hit") ? 1 : -1);
}

/* What no view has used Escape for. */
static void
escape(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;

  if (ember_document_get_progress(self->document))
    ember_document_cancel(self->document);
  else if (ember_analysis_is_zoomed(self->analysis))
    ember_analysis_zoom_to(self->analysis, NULL);
  else if (gtk_widget_get_visible(GTK_WIDGET(self->search_bar)))
    ember_search_bar_close(self->search_bar);
  else
    ember_analysis_select(self->analysis, NULL);
}

static void
use_selection(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;
  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  const char *name = ember_analysis_get_name(self->analysis, selection->function);

  if (is_called(action, "search-selection")) {
    ember_search_bar_open(self->search_bar, name);
  } else if (is_called(action, "copy-name")) {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(data), name);
    ember_show_toast(data, _("Name copied"));
  } else {
    if (is_called(action, "zoom-to-selection"))
      ember_analysis_zoom_to(self->analysis, selection);
    ember_document_view_show_view(self, is_called(action, "show-sandwich") ? "functions"
                                        : is_called(action, "show-source") ? "source"
                                                                           : "graph");
    ember_document_view_focus_view(self);
  }
}

/* The Search panel stands in for the chosen one while the bar is open. */
static void
on_search_toggled(EmberDocumentView *self)
{
  gboolean is_open = gtk_widget_get_visible(GTK_WIDGET(self->search_bar));
  g_autofree char *chosen = g_settings_get_string(ember_settings_get(), "panel");

  ember_document_view_set_action_state(self, "show-search", g_variant_new_boolean(is_open));
  if (is_open)
    ember_document_view_show_panel(self, "search");
  else if (g_strcmp0(gtk_stack_get_visible_child_name(self->panels), "search") == 0)
    ember_document_view_show_panel(self, g_str_equal(chosen, "search") ? "frame" : chosen);
  if (!is_open)
    ember_document_view_focus_view(self);
}

static void
update(EmberDocumentView *self)
{
  static const char *const need_tree[] = {
      "view",   "panel",       "export",   "copy-image",   "copy-command", "copy-window-command",
      "search", "show-search", "next-hit", "previous-hit", "switch-focus", "markers",
      "save"};
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  gboolean has_stacks = tree && ember_profile_has_stacks(tree->profile);
  gboolean is_function = selection && selection->function != EMBER_ROOT;
  gboolean can_reload = ember_document_can_reload(self->document);

  for (gsize i = 0; i < G_N_ELEMENTS(need_tree); i++)
    ember_document_view_enable_action(self, need_tree[i], tree != NULL);
  ember_document_view_update_switch(self);
  ember_document_view_enable_action(self, "reload", can_reload);
  ember_document_view_enable_action(self, "stacks-reversed", can_reload && has_stacks);
  ember_document_view_enable_action(self, "zoom-to-selection", selection && has_stacks);
  ember_document_view_enable_action(self, "show-sandwich", is_function && has_stacks);
  ember_document_view_enable_action(
      self, "show-source", is_function && !ember_document_view_explain_off(self, "source"));
  ember_document_view_enable_action(self, "symbols", tree && tree->profile->n_mappings > 0);
  ember_document_view_enable_action(self, "search-selection", is_function);
  ember_document_view_enable_action(self, "copy-name", is_function);
  ember_document_view_set_action_state(
      self, "stacks-reversed",
      g_variant_new_boolean(
          ember_document_get_source(self->document)->options.load.stacks_reversed));
}

void
ember_document_view_add_actions(EmberDocumentView *self)
{
  static const GActionEntry entries[] = {
      {"view", NULL, "s", "'graph'", change_page},
      {"panel", NULL, "s", "'frame'", change_page},
      {"show-panel", NULL, NULL, "true", change_panel},
      {"markers", show_markers, "s"},
      {"switch-focus", switch_focus},
      {"focus-view", switch_focus},
      {"reload", change_loading},
      {"cancel", change_loading},
      {"stacks-reversed", change_loading, NULL, "false"},
      {"save", share},
      {"export", share},
      {"copy-image", share},
      {"copy-command", share},
      {"copy-window-command", share},
      {"back", travel},
      {"forward", travel},
      {"undo", travel},
      {"redo", travel},
      {"search", search},
      {"show-search", search, NULL, "false"},
      {"next-hit", step},
      {"previous-hit", step},
      {"escape", escape},
      {"zoom-to-selection", use_selection},
      {"show-sandwich", use_selection},
      {"show-source", use_selection},
      {"symbols", show_symbols},
      {"search-selection", use_selection},
      {"copy-name", use_selection},
  };
  GActionMap *map = G_ACTION_MAP(self->actions);

  g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
  g_object_bind_property(self->analysis, "can-undo", g_action_map_lookup_action(map, "undo"),
                         "enabled", G_BINDING_SYNC_CREATE);
  g_object_bind_property(self->analysis, "can-redo", g_action_map_lookup_action(map, "redo"),
                         "enabled", G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped(self->search_bar, "notify::visible", G_CALLBACK(on_search_toggled),
                           self);
  g_signal_connect_swapped(self->document, "changed", G_CALLBACK(update), self);
  ember_document_view_follow(self, "selection-changed", update);
  update(self);
}
