/* Names for the buttons that GTK 4.8 and libadwaita 1.2 leave nameless to a screen reader. */
#pragma once

#include <gtk/gtk.h>

/* Gives `label` to each button within `top` that shows this icon. */
void ember_label_icon_buttons(GtkWidget *top, const char *icon_name, const char *label);
