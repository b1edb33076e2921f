/* The part of the Frame panel that is about the selected frame. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_FRAME_DETAILS (ember_frame_details_get_type())
G_DECLARE_FINAL_TYPE(EmberFrameDetails, ember_frame_details, EMBER, FRAME_DETAILS, AdwBin)

GtkWidget *ember_frame_details_new(EmberAnalysis *analysis);
