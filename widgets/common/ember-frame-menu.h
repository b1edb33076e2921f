/* The context menu that every view shows for the selected frame. Its items are "document.*"
 * actions, which the application provides on an ancestor of the views. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_FRAME_MENU_KEYS "Menu|<Shift>F10"

/* Select the frame first. `x` and `y` are in the coordinates of `widget`. */
void ember_frame_menu_popup(GtkWidget *widget, double x, double y);
/* The same for any menu. */
void ember_menu_popup(GtkWidget *widget, GMenuModel *menu, double x, double y);

/* Pops the menu up for the frame at a point, or returns FALSE if there is none. */
typedef gboolean (*EmberShowMenuFunc)(GtkWidget *widget, double x, double y);
/* Calls `show` on a right click and on a long press. */
void ember_frame_menu_add_gestures(GtkWidget *widget, EmberShowMenuFunc show);
