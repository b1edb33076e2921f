/* One thread's weight over the whole run, small enough for a row of a list. */
#include "widgets/time/ember-sparkline.h"

#include "widgets/render/time/ember-strip-picture.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH 48
#define HEIGHT 16

struct _EmberSparkline {
  EmberTimeCanvas parent_instance;
  EmberThreadId thread;
};

G_DEFINE_FINAL_TYPE(EmberSparkline, ember_sparkline, EMBER_TYPE_TIME_CANVAS)

static void
ember_sparkline_draw(EmberTimeCanvas *canvas, const EmberTimeData *data, EmberDisplayList *list)
{
  EmberThreadId thread = EMBER_SPARKLINE(canvas)->thread;
  if (thread < data->activity->n_series)
    ember_strip_draw_series(data->activity, thread, list);
}

static void
update_visibility(EmberTimeCanvas *canvas)
{
  EmberTiming timing = ember_time_feed_get_timing(ember_time_canvas_get_analysis(canvas));
  gtk_widget_set_visible(GTK_WIDGET(canvas), timing == EMBER_TIMING_TIMES);
}

static void
ember_sparkline_class_init(EmberSparklineClass *class)
{
  EMBER_TIME_CANVAS_CLASS(class)->is_transparent = TRUE;
  EMBER_TIME_CANVAS_CLASS(class)->draw = ember_sparkline_draw;
}

static void
ember_sparkline_init(EmberSparkline *self)
{
  self->thread = EMBER_NONE;
  gtk_widget_set_size_request(GTK_WIDGET(self), LEAST_WIDTH, HEIGHT);
  gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Activity of the thread over time"), -1);
}

GtkWidget *
ember_sparkline_new(EmberAnalysis *analysis)
{
  EmberTimeCanvas *self = g_object_new(EMBER_TYPE_SPARKLINE, NULL);
  ember_time_canvas_bind(self, analysis, EMBER_FEED_THREADS);
  g_signal_connect_object(analysis, "tree-changed", G_CALLBACK(update_visibility), self,
                          G_CONNECT_SWAPPED);
  update_visibility(self);
  return GTK_WIDGET(self);
}

void
ember_sparkline_set_thread(EmberSparkline *self, EmberThreadId thread)
{
  self->thread = thread;
  ember_time_canvas_invalidate(EMBER_TIME_CANVAS(self));
}
