/* The base of the canvases that draw time. It computes their data on another thread, and only while
 * they are mapped. */
#pragma once

#include "widgets/common/ember-canvas.h"
#include "widgets/time/ember-time-data.h"

#define EMBER_TYPE_TIME_CANVAS (ember_time_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberTimeCanvas, ember_time_canvas, EMBER, TIME_CANVAS, EmberCanvas)

/* `changed` may be NULL. The others are called only while there is data. */
struct _EmberTimeCanvasClass {
  EmberCanvasClass parent_class;

  EmberTimeDataKind kind;
  /* The data or the style is new. */
  void (*changed)(EmberTimeCanvas *self);
  void (*draw)(EmberTimeCanvas *self, const EmberTimeData *data, EmberDisplayList *list);
  void (*draw_over)(EmberTimeCanvas *self, const EmberTimeData *data, GtkSnapshot *snapshot);
  /* What lies under the pointer, in words, or NULL. */
  char *(*describe_point)(EmberTimeCanvas *self, const EmberTimeData *data, double x, double y);
};

/* NULL until it is ready, or if the profile cannot give it. Always of the analysis's profile. */
const EmberTimeData *ember_time_canvas_get_data(gpointer self);

/* For `describe_point`: what a tooltip should say there. */
void ember_time_canvas_set_details(EmberTimeCanvas *self, const char *text);

/* Sets the query's range. Only one that `is_final` makes a step in the history. */
void ember_time_canvas_choose_range(gpointer self, EmberRange range, gboolean is_final);
/* For a key; FALSE if there is no range. */
gboolean ember_time_canvas_clear_range(gpointer self, int unused);

/* For `draw_over`: a line within `area`, in the colour of text, or of focus if `is_focus`. */
void ember_time_canvas_draw_outline(EmberTimeCanvas *self, GtkSnapshot *snapshot,
                                    cairo_rectangle_t area, gboolean is_focus);
