/* The time-order chart. It scrolls both ways, so put it in a GtkScrolledWindow.
 * Signal: "view-changed", when its window or its lanes do. */
#pragma once

#include "widgets/render/time/ember-chart-picture.h"
#include "widgets/time/ember-time-canvas.h"

#define EMBER_TYPE_TIME_CHART (ember_time_chart_get_type())
G_DECLARE_FINAL_TYPE(EmberTimeChart, ember_time_chart, EMBER, TIME_CHART, EmberTimeCanvas)

/* The part of the axis in view; not set when that is all of it. */
EmberRange ember_time_chart_get_window(EmberTimeChart *self);
void ember_time_chart_set_window(EmberTimeChart *self, EmberRange window);

gboolean ember_time_chart_has_expanded_lane(EmberTimeChart *self);
void ember_time_chart_expand_all(EmberTimeChart *self, gboolean expanded);

/* What is in view. Only while it has data. */
EmberChartScene ember_time_chart_get_scene(EmberTimeChart *self);
