/* The context menu that every view shows for the selected frame. Its items are "document.*"
 * actions, which the application provides on an ancestor of the views. */
#pragma once

#include <gtk/gtk.h>

/* Select the frame first. `x` and `y` are in the coordinates of `widget`. */
void ember_frame_menu_popup(GtkWidget *widget, double x, double y);
