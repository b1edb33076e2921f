/* The side panel about the selected frame or, with none selected, about the profile. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_FRAME_PANEL (ember_frame_panel_get_type())
G_DECLARE_FINAL_TYPE(EmberFramePanel, ember_frame_panel, EMBER, FRAME_PANEL, AdwBin)

GtkWidget *ember_frame_panel_new(EmberAnalysis *analysis);
