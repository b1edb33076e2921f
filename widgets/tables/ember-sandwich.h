/* The selected function's merged callers above its merged callees, as two graphs. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_SANDWICH (ember_sandwich_get_type())
G_DECLARE_FINAL_TYPE(EmberSandwich, ember_sandwich, EMBER, SANDWICH, AdwBin)

GtkWidget *ember_sandwich_new(EmberAnalysis *analysis);
