/* What the lists and tables share. A `list` is a GtkListView or a GtkColumnView. */
#pragma once

#include "widgets/tables/list/ember-rows.h"

typedef struct {
  GtkWidget *(*create)(gpointer owner, guint column);
  void (*fill)(gpointer owner, guint column, GtkWidget *cell, guint position);
  /* Selects the row's frame for the context menu, or returns FALSE if it has none. Nullable. */
  gboolean (*prepare_menu)(gpointer owner, guint position);
} EmberListType;

/* Gives the list its cells, column by column, and its model, which it owns. */
EmberRows *ember_list_bind(gpointer list, const EmberListType *type,
                           const EmberRowsSelection *selection, gpointer owner);
/* Fills the cells again. */
void ember_list_refresh(gpointer list);
/* Calls `func` on every cell that exists in `column`. */
void ember_list_foreach_cell(gpointer list, guint column, void (*func)(GtkWidget *cell));
/* Scrolls to a row, which also gets the focus if the list has it. */
void ember_list_scroll_to(gpointer list, guint position);

/* The row that holds `widget` or the focus; GTK_INVALID_LIST_POSITION if there is none. */
guint ember_list_get_position(GtkWidget *widget);
guint ember_list_get_focus(gpointer list);
/* Focuses a row. If the rows are still on their way, the owner's first control may have it first.
 */
gboolean ember_list_grab_focus(gpointer list);
