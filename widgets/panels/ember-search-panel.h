/* The side panel that ranks the functions matching the search. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_SEARCH_PANEL (ember_search_panel_get_type())
G_DECLARE_FINAL_TYPE(EmberSearchPanel, ember_search_panel, EMBER, SEARCH_PANEL, AdwBin)

GtkWidget *ember_search_panel_new(EmberAnalysis *analysis);
