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
  ember_menu_popup(widget, G_MENU_MODEL(gtk_builder_get_object(builder, "frame_menu")), x, y);
}

void
ember_menu_popup(GtkWidget *widget, GMenuModel *menu, double x, double y)
{
  GtkWidget *popover = gtk_popover_menu_new_from_model(menu);
  /* An action may replace the clicked row, and only a layout manager sizes a popover. */
  GtkWidget *paned = gtk_widget_get_ancestor(widget, GTK_TYPE_PANED);
  GtkWidget *anchor = paned ? gtk_widget_get_ancestor(paned, GTK_TYPE_BOX) : NULL;
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
  graphene_point_t point = GRAPHENE_POINT_INIT(x, y);

  anchor = anchor ? anchor : widget;
  while (!gtk_widget_get_layout_manager(anchor) && gtk_widget_get_parent(anchor))
    anchor = gtk_widget_get_parent(anchor);
  if (!gtk_widget_compute_point(widget, anchor, &GRAPHENE_POINT_INIT(x, y), &point))
    point = GRAPHENE_POINT_INIT(0, 0);
  gtk_widget_set_parent(popover, anchor);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){point.x, point.y, 1, 1});
  /* Left to GTK, the focus sometimes goes to the anchor's first child instead. */
  if (focus)
    g_signal_connect_object(popover, "closed", G_CALLBACK(gtk_widget_grab_focus), focus,
                            G_CONNECT_SWAPPED);
  g_signal_connect(popover, "closed", G_CALLBACK(on_closed), NULL);
  g_signal_connect_object(anchor, "unrealize", G_CALLBACK(remove_popover), popover,
                          G_CONNECT_SWAPPED);
  gtk_popover_popup(GTK_POPOVER(popover));
}

static void
on_long_press(GtkEventController *gesture, double x, double y, EmberShowMenuFunc show)
{
  if (show(gtk_event_controller_get_widget(gesture), x, y))
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_click(GtkEventController *gesture, int n_presses, double x, double y, EmberShowMenuFunc show)
{
  on_long_press(gesture, x, y, show);
}

void
ember_frame_menu_add_gestures(GtkWidget *widget, EmberShowMenuFunc show)
{
  gpointer click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
  gpointer press = g_object_new(GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", TRUE, NULL);

  g_signal_connect(click, "pressed", G_CALLBACK(on_click), show);
  g_signal_connect(press, "pressed", G_CALLBACK(on_long_press), show);
  gtk_widget_add_controller(widget, click);
  gtk_widget_add_controller(widget, press);
}
