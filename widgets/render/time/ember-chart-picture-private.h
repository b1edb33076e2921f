/* What drawing the chart shares with picking in it, so that what is picked is what was drawn. */
#pragma once

#include "widgets/render/time/ember-bands.h"
#include "widgets/render/time/ember-chart-picture.h"

/* Of a lane that has a track, down to the bottom of a picture of this height. */
EmberSweep ember_chart_plan_sweep(const EmberChartScene *scene, guint lane, double height,
                                  guint32 first_level);
/* Where a lane has its states or its counter, and where its markers: see EmberChartSpot.row. */
EmberBand ember_chart_get_band(const EmberChartScene *scene, guint lane);
EmberBand ember_chart_get_marker_band(const EmberChartScene *scene, guint lane, guint row);
/* From the layout's coordinates to the picture's. */
double ember_chart_get_shift(const EmberChartScene *scene);
