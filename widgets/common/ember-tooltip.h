/* Tooltips that follow what a widget shows. */
#pragma once

#include <gtk/gtk.h>

/* GTK asks the X server where the pointer is and waits for the answer, even for the same text. */
static inline void
ember_tooltip_update(gpointer widget, const char *text)
{
  if (g_strcmp0(gtk_widget_get_tooltip_text(widget), text) != 0)
    gtk_widget_set_tooltip_text(widget, text);
}
