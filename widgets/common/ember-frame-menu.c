#include "widgets/common/ember-frame-menu.h"

static gboolean
remove_popover(gpointer popover)
{
  if (gtk_widget_get_parent(popover))
    gtk_widget_unparent(popover);
  return G_SOURCE_REMOVE;
}

/* A popover closes before its item is activated, and needs its parent to find the action. */
static void
on_closed(GtkPopover *popover)
{
  g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, remove_popover, g_object_ref(popover), g_object_unref);
}

void
ember_frame_menu_popup(GtkWidget *widget, double x, double y)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-frame-menu.ui");
  GtkWidget *popover =
      gtk_popover_menu_new_from_model(G_MENU_MODEL(gtk_builder_get_object(builder, "frame_menu")));
  /* An action may replace the row that was clicked, and a box takes care of a popover's size. */
  GtkWidget *anchor = gtk_widget_get_ancestor(widget, GTK_TYPE_PANED);
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
  graphene_point_t point = GRAPHENE_POINT_INIT(x, y);

  anchor = anchor ? gtk_widget_get_ancestor(anchor, GTK_TYPE_BOX) : NULL;
  if (!anchor || !gtk_widget_compute_point(widget, anchor, &GRAPHENE_POINT_INIT(x, y), &point))
    anchor = widget;
  gtk_widget_set_parent(popover, anchor);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){point.x, point.y, 1, 1});
  /* Left to GTK, the focus sometimes goes to the anchor's first child instead. */
  if (focus)
    g_signal_connect_object(popover, "closed", G_CALLBACK(gtk_widget_grab_focus), focus,
                            G_CONNECT_SWAPPED);
  g_signal_connect(popover, "closed", G_CALLBACK(on_closed), NULL);
  gtk_popover_popup(GTK_POPOVER(popover));
}
