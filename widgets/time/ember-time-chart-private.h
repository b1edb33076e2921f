/* What the chart shares with its pointer and key handling. */
#pragma once

#include "widgets/time/ember-time-chart.h"

struct _EmberTimeChart {
  EmberTimeCanvas parent_instance;

  EmberLaneLayout *layout; /* NULL without data */
  GHashTable *choices;     /* a lane's name → whether the user has expanded it */
  EmberRange window;
  EmberViewport viewport; /* as last asked for, so that steps of less than a unit add up */
  EmberChartSpot cursor;
  gboolean is_selecting;

  gint64 anchor; /* of the range being dragged */
};

/* These need data. */

EmberRuler ember_time_chart_get_ruler(EmberTimeChart *self);
void ember_time_chart_fit(EmberTimeChart *self, gint64 from, gint64 to);
void ember_time_chart_expand(EmberTimeChart *self, guint lane, gboolean expanded);
/* Moves the cursor, and selects a call's frame in the analysis. */
void ember_time_chart_select(EmberTimeChart *self, EmberChartSpot spot);
void ember_time_chart_show_cursor(EmberTimeChart *self);
/* Whether the analysis's nodes are the timeline's, as they are not while a new one is made. */
gboolean ember_time_chart_is_current(EmberTimeChart *self);

void ember_time_chart_class_init_pointer(EmberCanvasClass *class);
void ember_time_chart_class_init_keys(EmberCanvasClass *class);
