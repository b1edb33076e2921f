/* The Markers page: a summary by name, above the markers themselves. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_MARKERS_VIEW (ember_markers_view_get_type())
G_DECLARE_FINAL_TYPE(EmberMarkersView, ember_markers_view, EMBER, MARKERS_VIEW, GtkBox)

GtkWidget *ember_markers_view_new(EmberAnalysis *analysis);
/* Lists all the markers of this name, or of any if it is "", longest first. */
void ember_markers_view_show(EmberMarkersView *self, const char *name);
