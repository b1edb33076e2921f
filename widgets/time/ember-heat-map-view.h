/* The heat map, on which dragging from one cell to another selects the time between them. */
#pragma once

#include "widgets/time/ember-time-canvas.h"

#define EMBER_TYPE_HEAT_MAP_VIEW (ember_heat_map_view_get_type())
G_DECLARE_FINAL_TYPE(EmberHeatMapView, ember_heat_map_view, EMBER, HEAT_MAP_VIEW, EmberTimeCanvas)

/* Where the cells lie. Only while it has data. */
cairo_rectangle_t ember_heat_map_view_get_plot(EmberHeatMapView *self);
