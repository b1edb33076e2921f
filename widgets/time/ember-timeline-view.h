/* The Timeline view: a time-order chart or a heat map, or the reason why there is neither. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

typedef enum {
  EMBER_TIME_PICTURE_NONE, /* the profile has neither times nor an order */
  EMBER_TIME_PICTURE_CHART,
  EMBER_TIME_PICTURE_HEAT_MAP,
} EmberTimePicture;

#define EMBER_TYPE_TIMELINE_VIEW (ember_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineView, ember_timeline_view, EMBER, TIMELINE_VIEW, GtkBox)

GtkWidget *ember_timeline_view_new(EmberAnalysis *analysis);

EmberTimePicture ember_timeline_view_get_picture(EmberTimelineView *self);
/* The part of the axis that the chart is zoomed to; not set when it shows the whole run. */
EmberRange ember_timeline_view_get_window(EmberTimelineView *self);
/* Shows the heat map, or the chart zoomed to `window`. */
void ember_timeline_view_show(EmberTimelineView *self, gboolean heat_map, EmberRange window);
