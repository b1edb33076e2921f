#include "app/dialogs/ember-toolkit-labels.h"

void
ember_label_icon_buttons(GtkWidget *top, const char *icon_name, const char *label)
{
  g_autoptr(GPtrArray) pending = g_ptr_array_new();

  for (g_ptr_array_add(pending, top); pending->len > 0;) {
    GtkWidget *widget = g_ptr_array_steal_index(pending, pending->len - 1);

    if (GTK_IS_BUTTON(widget) &&
        g_strcmp0(gtk_button_get_icon_name(GTK_BUTTON(widget)), icon_name) == 0)
      gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                     -1);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
      g_ptr_array_add(pending, child);
  }
}
