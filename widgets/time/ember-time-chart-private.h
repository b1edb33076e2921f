/* What the chart shares with its pointer and key handling. */
#pragma once

#include "widgets/time/ember-time-chart.h"

typedef enum {
  EMBER_CHART_DRAG_UNDECIDED,
  EMBER_CHART_DRAG_PAN,
  EMBER_CHART_DRAG_RANGE,
  EMBER_CHART_DRAG_IGNORED, /* it began with no data */
} EmberChartDrag;

struct _EmberTimeChart {
  EmberTimeCanvas parent_instance;

  EmberTrackList *tracks; /* NULL without data */
  GHashTable *choices;    /* thread label → whether the user has expanded its track */
  EmberRange window;
  EmberCall cursor; /* the selected call or, at level 0, a track's header */
  gboolean is_selecting;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation, in pixels */
  gboolean is_adjusting;

  EmberChartDrag drag;
  gboolean is_double_click;
  EmberRuler start_ruler; /* these four as a drag or a pinch began */
  double start_scroll;
  double start_x;
  double start_y;
};

/* These need data. */

EmberRuler ember_time_chart_get_ruler(EmberTimeChart *self);
/* Shows `ruler`'s stretch, `factor` times as long, with its `time` at `x`. */
void ember_time_chart_place(EmberTimeChart *self, const EmberRuler *ruler, double factor,
                            gint64 time, double x);
void ember_time_chart_fit(EmberTimeChart *self, gint64 from, gint64 to);
void ember_time_chart_expand(EmberTimeChart *self, guint track, gboolean expanded);
/* Moves the cursor, and selects the call's frame in the analysis. */
void ember_time_chart_select(EmberTimeChart *self, EmberCall call);
void ember_time_chart_show_cursor(EmberTimeChart *self);
void ember_time_chart_popup_menu(EmberTimeChart *self, double x, double y);

void ember_time_chart_init_pointer(EmberTimeChart *self);
gboolean ember_time_chart_press_key(EmberTimeCanvas *canvas, const EmberTimeData *data, guint key,
                                    GdkModifierType modifiers);
