/* Closing tabs and windows: no note is lost unasked, and the welcome page can offer the tabs. */
#include "app/settings/ember-remembered.h"
#include "app/window/ember-window-private.h"

#include <glib/gi18n.h>

/* Opening a file does not wait for the disk. */
#define QUIET_MS 1000

static guint write_source;

static EmberDocumentView *
get_nth_view(EmberWindow *self, int position)
{
  return EMBER_DOCUMENT_VIEW(
      adw_tab_page_get_child(adw_tab_view_get_nth_page(self->tabs, position)));
}

/* Of EmberWindow, the one in front first. */
static GPtrArray *
list_windows(void)
{
  GApplication *application = g_application_get_default();
  GPtrArray *windows = g_ptr_array_new();

  for (GList *item = application ? gtk_application_get_windows(GTK_APPLICATION(application)) : NULL;
       item; item = item->next)
    if (EMBER_IS_WINDOW(item->data))
      g_ptr_array_add(windows, item->data);
  return windows;
}

/* The last tabs */

static gboolean
is_worth_reopening(EmberDocument *document)
{
  g_autofree char *key = ember_remembered_dup_key(ember_document_get_source(document));

  return key && (ember_document_get_progress(document) ||
                 ember_analysis_get_profile(ember_document_get_analysis(document)));
}

/* No tabs at all leave those that were open before. */
static void
write_tabs(void)
{
  g_autoptr(GPtrArray) windows = list_windows();
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  guint selected = 0;

  g_clear_handle_id(&write_source, g_source_remove);
  for (guint w = 0; w < windows->len; w++) {
    EmberWindow *window = windows->pdata[w];

    for (int i = 0; i < adw_tab_view_get_n_pages(window->tabs); i++) {
      EmberDocument *document = ember_window_get_nth_document(window, i);

      if (!is_worth_reopening(document))
        continue;
      if (w == 0 && get_nth_view(window, i) == ember_window_get_view(window))
        selected = sources->len;
      g_ptr_array_add(sources, ember_document_get_source(document));
    }
  }
  if (sources->len > 0)
    ember_remembered_write_tabs(sources, selected);
}

static void
on_quiet(gpointer data)
{
  write_source = 0;
  write_tabs();
}

static void
queue_write(void)
{
  g_clear_handle_id(&write_source, g_source_remove);
  write_source = g_timeout_add_once(QUIET_MS, on_quiet, NULL);
}

void
ember_window_reopen_tabs(EmberWindow *self)
{
  guint selected, n_missing;
  g_autoptr(GPtrArray) sources = ember_remembered_read_tabs(&selected, &n_missing);
  EmberDocumentView *front = NULL;

  for (guint i = 0; i < sources->len; i++) {
    ember_window_open(self, ember_source_ref(sources->pdata[i]));
    front = i == selected ? ember_window_get_view(self) : front;
  }
  if (front)
    adw_tab_view_set_selected_page(self->tabs,
                                   adw_tab_view_get_page(self->tabs, GTK_WIDGET(front)));
}

/* Notes that have nowhere to be kept */

static void
save(GtkWidget *view)
{
  gtk_widget_activate_action(view, "document.save", NULL);
}

/* `on_response` gets `data`, the response and the dialog. */
static void
ask(EmberWindow *self, EmberDocumentView *view, guint n_notes, GCallback on_response, gpointer data)
{
  const char *name = ember_document_get_source(ember_document_view_get_document(view))->name;
  g_autofree char *heading =
      g_strdup_printf(ngettext("Discard %u Note?", "Discard %u Notes?", n_notes), n_notes);
  g_autofree char *body = g_strdup_printf(
      _("Notes on “%s” cannot be remembered. To keep them, save the profile before closing."),
      name);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), heading, body));

  adw_tab_view_set_selected_page(self->tabs, adw_tab_view_get_page(self->tabs, GTK_WIDGET(view)));
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"), "save",
                                   _("_Save…"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "cancel");
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_signal_connect_object(dialog, "response", on_response, data, G_CONNECT_SWAPPED);
  g_signal_connect_object(dialog, "response::save", G_CALLBACK(save), view, G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
on_tab_response(AdwTabPage *page, const char *response)
{
  GtkWidget *tabs = gtk_widget_get_ancestor(adw_tab_page_get_child(page), ADW_TYPE_TAB_VIEW);

  adw_tab_view_close_page_finish(ADW_TAB_VIEW(tabs), page, g_str_equal(response, "discard"));
}

static gboolean
on_close_page(EmberWindow *self, AdwTabPage *page)
{
  EmberDocumentView *view = EMBER_DOCUMENT_VIEW(adw_tab_page_get_child(page));
  guint n_notes = ember_document_view_count_unkept_notes(view);

  /* It may be the last. */
  if (write_source)
    write_tabs();
  if (n_notes > 0)
    ask(self, view, n_notes, G_CALLBACK(on_tab_response), page);
  return n_notes > 0;
}

/* Asks about the first tab with such notes, if there is one. */
static gboolean
ask_first(EmberWindow *self, GCallback on_response)
{
  for (int i = 0; i < adw_tab_view_get_n_pages(self->tabs); i++) {
    EmberDocumentView *view = get_nth_view(self, i);
    guint n_notes = ember_document_view_count_unkept_notes(view);

    if (n_notes > 0 && !g_object_get_data(G_OBJECT(view), "ember-discards")) {
      ask(self, view, n_notes, on_response, view);
      return TRUE;
    }
  }
  return FALSE;
}

/* Cancelling takes back the answers for the other tabs too. */
static gboolean
take_answer(EmberDocumentView *view, const char *response, GtkWindow *dialog)
{
  gboolean discards = g_str_equal(response, "discard");
  g_autoptr(GPtrArray) windows = list_windows();

  /* It must not outlive its parent. */
  gtk_window_set_transient_for(dialog, NULL);
  g_object_set_data(G_OBJECT(view), "ember-discards", view);
  for (guint w = 0; !discards && w < windows->len; w++)
    for (int i = 0; i < adw_tab_view_get_n_pages(EMBER_WINDOW(windows->pdata[w])->tabs); i++)
      g_object_set_data(G_OBJECT(get_nth_view(windows->pdata[w], i)), "ember-discards", NULL);
  return discards;
}

static void
on_window_response(EmberDocumentView *view, const char *response, GtkWindow *dialog)
{
  if (take_answer(view, response, dialog))
    gtk_window_close(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))));
}

static void
on_quit_response(EmberDocumentView *view, const char *response, GtkWindow *dialog)
{
  if (take_answer(view, response, dialog))
    g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "quit", NULL);
}

static gboolean
on_close_request(EmberWindow *self)
{
  if (ask_first(self, G_CALLBACK(on_window_response)))
    return TRUE;
  write_tabs();
  queue_write();
  return FALSE;
}

gboolean
ember_windows_may_quit(void)
{
  g_autoptr(GPtrArray) windows = list_windows();

  for (guint i = 0; i < windows->len; i++)
    if (ask_first(windows->pdata[i], G_CALLBACK(on_quit_response)))
      return FALSE;
  write_tabs();
  return TRUE;
}

static void
on_page_attached(AdwTabView *tabs, AdwTabPage *page)
{
  g_signal_handlers_disconnect_by_func(page, queue_write, NULL);
  g_signal_connect(page, "notify::loading", G_CALLBACK(queue_write), NULL);
  queue_write();
}

void
ember_window_watch_closing(EmberWindow *self)
{
  g_signal_connect(self, "close-request", G_CALLBACK(on_close_request), NULL);
  g_signal_connect_swapped(self->tabs, "close-page", G_CALLBACK(on_close_page), self);
  g_signal_connect(self->tabs, "page-attached", G_CALLBACK(on_page_attached), self);
  g_signal_connect(self->tabs, "page-detached", G_CALLBACK(queue_write), self);
  g_signal_connect(self->tabs, "page-reordered", G_CALLBACK(queue_write), self);
  g_signal_connect(self->tabs, "notify::selected-page", G_CALLBACK(queue_write), self);
}
