#include "widgets/time/ember-sparkline.h"

#include "widgets/common/ember-appearance.h"
#include "widgets/render/ember-painter.h"
#include "widgets/render/time/ember-strip-picture.h"

#include <glib/gi18n.h>

#define LEAST_WIDTH 48
#define HEIGHT 16

struct _EmberSparkline {
  GtkWidget parent_instance;
  EmberTimeData *data;
  EmberThreadId thread;
};

G_DEFINE_FINAL_TYPE(EmberSparkline, ember_sparkline, GTK_TYPE_WIDGET)

static void
ember_sparkline_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberSparkline *self = EMBER_SPARKLINE(widget);
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);
  if (!self->data || self->thread >= self->data->activity->n_series)
    return;

  g_autoptr(EmberPainter) painter = ember_painter_new(style, gtk_widget_get_scale_factor(widget));
  cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, width, height));
  ember_strip_draw_series(self->data->activity, self->thread,
                          ember_painter_begin(painter, cr, width, height));
  ember_painter_end(painter);
  cairo_destroy(cr);
}

static void
ember_sparkline_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_SPARKLINE(object)->data, ember_time_data_unref);
  G_OBJECT_CLASS(ember_sparkline_parent_class)->finalize(object);
}

static void
ember_sparkline_class_init(EmberSparklineClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ember_sparkline_finalize;
  GTK_WIDGET_CLASS(class)->snapshot = ember_sparkline_snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_sparkline_init(EmberSparkline *self)
{
  gtk_widget_set_size_request(GTK_WIDGET(self), LEAST_WIDTH, HEIGHT);
  gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Activity of the thread over time"), -1);
}

void
ember_sparkline_set(EmberSparkline *self, EmberTimeData *data, EmberThreadId thread)
{
  g_clear_pointer(&self->data, ember_time_data_unref);
  self->data = data ? g_rc_box_acquire(data) : NULL;
  self->thread = thread;
  gtk_widget_set_visible(GTK_WIDGET(self), data != NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
