#include "app/document/ember-entry-dialog.h"

#include "model/profile/ember-units.h"

#include <glib/gi18n.h>

#define MOST_ROWS 500
#define LIST_HEIGHT 320

static void
on_row_activated(GtkWidget *row, EmberDocument *document)
{
  ember_document_choose_entry(document, adw_preferences_row_get_title(ADW_PREFERENCES_ROW(row)),
                              g_object_get_data(G_OBJECT(row), "profile"));
  gtk_window_close(GTK_WINDOW(gtk_widget_get_root(row)));
}

static GtkWidget *
new_row(EmberDocument *document, const char *path, EmberProfile *profile)
{
  const EmberMetric *metric = &profile->metrics[profile->default_metric];
  g_autofree char *total = ember_format_weight(metric, metric->total, EMBER_NUMBERS_LOCAL);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE,
                                "title-lines", 3, NULL);

  g_object_set(row, "title", path, "subtitle", total, NULL);
  g_object_set_data_full(G_OBJECT(row), "profile", g_object_ref(profile), g_object_unref);
  g_signal_connect_object(row, "activated", G_CALLBACK(on_row_activated), document, 0);
  return row;
}

void
ember_show_entry_dialog(EmberDocument *document, GHashTable *offers, GtkWidget *view)
{
  g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(offers), (GCompareFunc)g_utf8_collate);
  guint n_offers = g_hash_table_size(offers), n_rows = 0;
  g_autofree char *body =
      g_strdup_printf(ngettext("“%s” holds %u profile.", "“%s” holds %u profiles.", n_offers),
                      ember_document_get_source(document)->name, n_offers);
  GtkWidget *dialog =
      adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(view)), _("Choose a Profile"), body);
  GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class(list, "boxed-list");
  for (GList *path = paths; path && n_rows++ < MOST_ROWS; path = path->next)
    gtk_list_box_append(GTK_LIST_BOX(list),
                        new_row(document, path->data, g_hash_table_lookup(offers, path->data)));
  adw_message_dialog_set_extra_child(
      ADW_MESSAGE_DIALOG(dialog),
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                   "propagate-natural-height", TRUE, "max-content-height", LIST_HEIGHT, NULL));
  /* The tab shows them merged already, or else why they cannot be. */
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close",
                                  ember_document_get_error(document) ? _("_Close")
                                                                     : _("_Merge All"));
  gtk_window_present(GTK_WINDOW(dialog));
}
