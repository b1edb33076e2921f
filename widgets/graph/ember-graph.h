/* The flame graph: zooms, pans and selects by pointer, touch and keys. It scrolls vertically, so
 * put it in a GtkScrolledWindow.
 *
 * Its hover text describes the frame under the pointer or, failing that, the selected one.
 *
 * Signals: "function-activated" (guint function) when the user double-clicks a frame and, for a
 * graph with a view tree of its own, "zoom-changed" when the user zooms or pans. */
#pragma once

#include "widgets/common/ember-canvas.h"

#define EMBER_TYPE_GRAPH (ember_graph_get_type())
G_DECLARE_FINAL_TYPE(EmberGraph, ember_graph, EMBER, GRAPH, EmberCanvas)

/* Shows the analysis's view tree, and shares its zoom and selection. */
GtkWidget *ember_graph_new(EmberAnalysis *analysis);

/* Shows what ember_graph_set_view_tree() gives it, with a zoom and a selection of its own and a
 * fixed direction. Only the search and "raw-names" come from the analysis. */
GtkWidget *ember_graph_new_detached(EmberAnalysis *analysis, gboolean icicle);
/* NULL shows nothing. Resets the zoom. */
void ember_graph_set_view_tree(EmberGraph *self, EmberViewTree *view_tree);

/* The root when not zoomed to a frame; NULL without a view tree. */
EmberBranch *ember_graph_get_zoom(EmberGraph *self);
gboolean ember_graph_is_zoomed(EmberGraph *self);
void ember_graph_reset_zoom(EmberGraph *self);

/* The folds that are open, as in EmberViewState. */
const GPtrArray *ember_graph_get_unfolded(EmberGraph *self);
void ember_graph_set_unfolded(EmberGraph *self, const GPtrArray *keys);

/* Where `branch`, or the fold that holds it, is now, in the widget's coordinates; FALSE if it is
 * out of view or too narrow. */
gboolean ember_graph_get_branch_bounds(EmberGraph *self, const EmberBranch *branch,
                                       graphene_rect_t *bounds);
gboolean ember_graph_is_animating(EmberGraph *self);
