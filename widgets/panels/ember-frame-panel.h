/* The side panel's first page: findings, hotspots, and the details of the selected frame. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_FRAME_PANEL (ember_frame_panel_get_type())
G_DECLARE_FINAL_TYPE(EmberFramePanel, ember_frame_panel, EMBER, FRAME_PANEL, GtkWidget)

GtkWidget *ember_frame_panel_new(EmberAnalysis *analysis);
