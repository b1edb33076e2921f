/* The model of a list whose contents and selection are kept elsewhere. Its rows are mere positions,
 * so new contents cost only the rows on screen, and focus and scrolling stay where they were. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  gboolean (*is_selected)(gpointer owner, guint position);
  /* The user has picked one row. */
  void (*select)(gpointer owner, guint position);
  /* Instead of `select`, for lists that allow several: rows in `mask` become as in `selected`. */
  void (*select_many)(gpointer owner, GtkBitset *selected, GtkBitset *mask);
} EmberRowsSelection;

#define EMBER_TYPE_ROWS (ember_rows_get_type())
G_DECLARE_FINAL_TYPE(EmberRows, ember_rows, EMBER, ROWS, GObject)

/* A GtkSelectionModel. Nothing is ever selected if `selection` is NULL. */
EmberRows *ember_rows_new(const EmberRowsSelection *selection, gpointer owner);
/* A short list grows to a long one over a few frames. Follow with ember_list_refresh(). */
void ember_rows_set_count(EmberRows *self, guint count);
/* Whether the row is one of those that are still to be added. */
gboolean ember_rows_is_coming(EmberRows *self, guint position);
void ember_rows_selection_changed(EmberRows *self);
