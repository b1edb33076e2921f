/* Shows facts in grids and labels. None of it is a stop for Tab. */
#pragma once

#include "widgets/panels/ember-frame-facts.h"

#include <gtk/gtk.h>

/* Both arrays are of EmberFact. An empty one hides the grid. */
void ember_fact_view_show_details(GtkGrid *grid, const GArray *details);
void ember_fact_view_show_figures(GtkGrid *grid, const GArray *figures);

/* A label that wraps to any width. `style` is a CSS class, or NULL. */
GtkWidget *ember_paragraph_new(const char *text, const char *style);
/* NULL or empty text hides the label. */
void ember_paragraph_set(gpointer label, const char *text);

/* Scrolls `child` up and down, following the focus, and asks for the height that it needs. */
GtkWidget *ember_scroller_new(GtkWidget *child);
