/* A cell set in by its depth, behind an expander. Unlike GtkTreeExpander it costs the same at any
 * depth, and never gives most of its width to indentation.
 *
 * Signal: "toggled", when the expander is clicked. */
#pragma once

#include <gtk/gtk.h>

/* The depths that share the room for indentation. Queue an allocation when it changes. */
typedef struct {
  guint32 first;
  guint32 count;
} EmberIndent;

#define EMBER_TYPE_TREE_CELL (ember_tree_cell_get_type())
G_DECLARE_FINAL_TYPE(EmberTreeCell, ember_tree_cell, EMBER, TREE_CELL, GtkWidget)

/* Borrows `indent`. */
GtkWidget *ember_tree_cell_new(GtkWidget *child, const EmberIndent *indent);
GtkWidget *ember_tree_cell_get_child(EmberTreeCell *self);
void ember_tree_cell_set(EmberTreeCell *self, guint32 depth, gboolean can_expand,
                         gboolean is_expanded);

/* Makes room for the depths from `shallowest` to `deepest`, moving as seldom as it can. Returns
 * whether it changed. */
gboolean ember_indent_cover(EmberIndent *self, guint32 shallowest, guint32 deepest);
