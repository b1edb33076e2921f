/* The columns of a GtkColumnView, by their index, for a view that sorts its rows itself. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  guint column;
  gboolean ascending;
} EmberColumnOrder;

/* Makes every column sortable, by its header and, for the keyboard, from the menu of `button`.
 * Those whose bit is set in `text_columns` start ascending, the rest descending. */
void ember_columns_make_sortable(GtkColumnView *view, GtkMenuButton *button, guint text_columns,
                                 void (*changed)(gpointer owner), gpointer owner);
/* Puts the other titles over their figures, at the right. Sortable columns have that already. */
void ember_columns_align_titles(GtkColumnView *view, guint text_columns);
EmberColumnOrder ember_columns_get_order(GtkColumnView *view);
void ember_columns_set_order(GtkColumnView *view, EmberColumnOrder order);

/* Borrowed. */
GtkColumnViewColumn *ember_columns_get(GtkColumnView *view, guint column);
/* Shows those whose bit is set. If that hides the sorted one, sorts by `fallback`, descending. */
void ember_columns_show(GtkColumnView *view, guint columns, guint fallback);
/* Names, in a static array, the columns to leave out one after another while the view is too narrow
 * for all. The sorted one stays. */
void ember_columns_set_spare(GtkColumnView *view, const guint *columns, guint n_columns);
