/* The hotspots or, in a comparison, the largest changes, under a heading whose popover describes
 * the profile. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_HOTSPOT_LIST (ember_hotspot_list_get_type())
G_DECLARE_FINAL_TYPE(EmberHotspotList, ember_hotspot_list, EMBER, HOTSPOT_LIST, AdwBin)

GtkWidget *ember_hotspot_list_new(EmberAnalysis *analysis);
