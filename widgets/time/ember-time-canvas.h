/* The base of the widgets that draw time. It keeps a picture of its feed's data as an image, so
 * that hover and focus cost only what is drawn over it.
 *
 * Property: "hover-text", read-only; "" when there is nothing to say. */
#pragma once

#include "widgets/render/ember-painter.h"
#include "widgets/time/ember-time-feed.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_TIME_CANVAS (ember_time_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberTimeCanvas, ember_time_canvas, EMBER, TIME_CANVAS, GtkWidget)

/* All but `draw` may be NULL. Those after `changed` are called only while there is data. */
struct _EmberTimeCanvasClass {
  GtkWidgetClass parent_class;

  gboolean is_transparent; /* and then it may draw no text */
  /* The data or the style is new. */
  void (*changed)(EmberTimeCanvas *self);
  void (*draw)(EmberTimeCanvas *self, const EmberTimeData *data, EmberDisplayList *list);
  void (*draw_over)(EmberTimeCanvas *self, const EmberTimeData *data, GtkSnapshot *snapshot);
  /* What lies under the pointer, in words, or NULL. */
  char *(*describe_point)(EmberTimeCanvas *self, const EmberTimeData *data, double x, double y);
  gboolean (*press_key)(EmberTimeCanvas *self, const EmberTimeData *data, guint key,
                        GdkModifierType modifiers);
};

/* Once, before the widget is shown. */
void ember_time_canvas_bind(EmberTimeCanvas *self, EmberAnalysis *analysis, EmberFeedKind kind);

EmberAnalysis *ember_time_canvas_get_analysis(EmberTimeCanvas *self);
/* Nullable. */
const EmberTimeData *ember_time_canvas_get_data(EmberTimeCanvas *self);
EmberStyle ember_time_canvas_get_style(EmberTimeCanvas *self);
/* FALSE if the pointer is elsewhere. */
gboolean ember_time_canvas_get_pointer(EmberTimeCanvas *self, double *x, double *y);
const char *ember_time_canvas_get_hover_text(EmberTimeCanvas *self);

/* Has the picture made again. */
void ember_time_canvas_invalidate(EmberTimeCanvas *self);
/* Takes `text`, and tells it to the status line and to screen readers. */
void ember_time_canvas_announce(EmberTimeCanvas *self, char *text);
/* Sets the query's range. Only one that `is_final` makes a step in the history. */
void ember_time_canvas_choose_range(EmberTimeCanvas *self, EmberRange range, gboolean is_final);

/* For `draw_over`: a line within `area`, in the colour of text, or of focus if `is_focus`. */
void ember_time_canvas_draw_outline(EmberTimeCanvas *self, GtkSnapshot *snapshot,
                                    cairo_rectangle_t area, gboolean is_focus);
/* Adds a drag gesture whose signals, with the canvas as their data, go to these. */
void ember_time_canvas_add_drag(EmberTimeCanvas *self, GCallback begin, GCallback update,
                                GCallback end);
