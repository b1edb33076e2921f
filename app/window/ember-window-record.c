/* Starting a recording in a tab of its own, and starting it again. */
#include "app/dialogs/ember-record-dialog.h"
#include "app/window/ember-window-private.h"

static void
name_tab(EmberDocument *document, AdwTabPage *page)
{
  const EmberSource *source = ember_document_get_source(document);
  g_autofree char *tooltip = g_markup_escape_text(source->location, -1);

  adw_tab_page_set_title(page, source->name);
  adw_tab_page_set_tooltip(page, tooltip);
}

static void
start(GtkWindow *window, const EmberRecordingPlan *plan)
{
  EmberWindow *self = EMBER_WINDOW(window);
  EmberDocument *document = ember_window_open(self, ember_source_new_for_recording(plan));

  /* It gets the name of its file. */
  g_signal_connect_object(document, "changed", G_CALLBACK(name_tab),
                          adw_tab_view_get_selected_page(self->tabs), 0);
}

static void
record(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_show_record_dialog(window, start);
}

/* A tab whose recording failed gives way to the new one, and hands on its baseline. */
static void
record_again(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberWindow *self = data;
  AdwTabPage *page = adw_tab_view_get_selected_page(self->tabs);
  EmberDocumentView *view = ember_window_get_view(self);
  const EmberSource *recording = view ? ember_document_view_get_recording(view) : NULL;

  if (!recording)
    return;

  EmberRecordingPlan plan = ember_recording_plan_again(recording);
  start(GTK_WINDOW(self), &plan);

  EmberDocument *before = ember_document_view_get_document(view);
  EmberDocument *after = ember_document_view_get_document(ember_window_get_view(self));
  if (ember_analysis_get_profile(ember_document_get_analysis(before))) {
    ember_document_compare_with_document(after, before);
    return;
  }
  if (ember_document_get_baseline(before))
    ember_document_compare(after, ember_source_ref(ember_document_get_baseline(before)));
  adw_tab_view_close_page(self->tabs, page);
}

void
ember_window_add_record_actions(EmberWindow *self)
{
  static const GActionEntry entries[] = {{"record", record}, {"record-again", record_again}};

  g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
