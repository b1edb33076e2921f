#include "widgets/panels/ember-note-view.h"

#include "widgets/panels/ember-fact-view.h"

#include <glib/gi18n.h>

static void
update(EmberAnalysis *analysis, GtkWidget *card)
{
  g_autoptr(GPtrArray) notes =
      ember_analysis_find_notes(analysis, ember_analysis_get_selection(analysis));
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; notes && i < notes->len; i++)
    g_string_append_printf(text, "%s%s", i ? "\n\n" : "", ((EmberNote *)notes->pdata[i])->text);
  ember_paragraph_set(gtk_widget_get_first_child(card), text->str);
  gtk_widget_set_visible(card, notes != NULL);
}

GtkWidget *
ember_note_view_new(EmberAnalysis *analysis)
{
  static const char *const signals[] = {"tree-changed", "selection-changed", "notes-changed"};
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *text = ember_paragraph_new(NULL, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic",
                                   "tooltip-text", _("Delete Note"), "has-frame", FALSE, "valign",
                                   GTK_ALIGN_START, "action-name", "document.delete-note", NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Delete Note"), -1);
  gtk_widget_set_hexpand(text, TRUE);
  gtk_widget_add_css_class(card, "finding");
  gtk_widget_add_css_class(card, "note");
  gtk_box_append(GTK_BOX(card), text);
  gtk_box_append(GTK_BOX(card), button);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_object(analysis, signals[i], G_CALLBACK(update), card, 0);
  update(analysis, card);
  return card;
}
