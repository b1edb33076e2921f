/* The table of functions, modules or changes, with the sandwich of the selected function. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_FUNCTIONS_VIEW (ember_functions_view_get_type())
G_DECLARE_FINAL_TYPE(EmberFunctionsView, ember_functions_view, EMBER, FUNCTIONS_VIEW, AdwBin)

GtkWidget *ember_functions_view_new(EmberAnalysis *analysis);
