/* The Graph page: history buttons, Reset Zoom and breadcrumbs, the graph, and its legend. Focus
 * goes to the graph. */
#pragma once

#include "widgets/graph/ember-graph.h"

#define EMBER_TYPE_GRAPH_VIEW (ember_graph_view_get_type())
G_DECLARE_FINAL_TYPE(EmberGraphView, ember_graph_view, EMBER, GRAPH_VIEW, GtkBox)

GtkWidget *ember_graph_view_new(EmberAnalysis *analysis);
EmberGraph *ember_graph_view_get_graph(EmberGraphView *self);
