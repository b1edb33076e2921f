/* The drawn part of the activity strip, on which a range is dragged out, moved and resized. */
#include "widgets/time/ember-activity-plot.h"

#include "widgets/render/time/ember-strip-picture.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 6
#define BAR_HEIGHT 26
#define GRIP 5
#define LEAST_DRAG 3
#define KEY_STEPS 100
#define FIRST_RANGE_STEPS 5

typedef enum {
  GRIP_NONE,
  GRIP_FROM,
  GRIP_TO,
  GRIP_BODY,
} Grip;

struct _EmberActivityPlot {
  EmberTimeCanvas parent_instance;

  Grip grip;
  gboolean is_dragging;
  double start_x;
  EmberRange original;
};

G_DEFINE_FINAL_TYPE(EmberActivityPlot, ember_activity_plot, EMBER_TYPE_TIME_CANVAS)

static const EmberQuery *
get_query(EmberActivityPlot *self)
{
  return ember_analysis_get_query(ember_time_canvas_get_analysis(EMBER_TIME_CANVAS(self)));
}

EmberRuler
ember_activity_plot_get_ruler(EmberActivityPlot *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(EMBER_TIME_CANVAS(self));
  return (EmberRuler){0, MAX(data->tree->profile->duration, 1), MARGIN,
                      MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * MARGIN, 1)};
}

/* The query's range, cut to the run. */
static EmberRange
get_range(EmberActivityPlot *self, const EmberRuler *ruler)
{
  EmberRange range = get_query(self)->range;
  range.from = CLAMP(range.from, 0, ruler->to - 1);
  range.to = CLAMP(range.to, range.from + 1, ruler->to);
  return range;
}

static Grip
find_grip(EmberActivityPlot *self, double x)
{
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberRange range = get_range(self, &ruler);
  double from = ember_ruler_get_x(&ruler, range.from);
  double to = ember_ruler_get_x(&ruler, range.to);
  if (!range.is_set || x < from - GRIP || x > to + GRIP)
    return GRIP_NONE;
  if (x > from + GRIP && x < to - GRIP)
    return range.to - range.from < ruler.to ? GRIP_BODY : GRIP_NONE;
  return x - from < to - x ? GRIP_FROM : GRIP_TO;
}

static EmberRange
shift_range(EmberRange range, gint64 distance, gint64 duration)
{
  distance = CLAMP(distance, -range.from, duration - range.to);
  return (EmberRange){TRUE, range.from + distance, range.to + distance};
}

/* Dragging */

static void
drag_to(EmberActivityPlot *self, double x, gboolean is_final)
{
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  gint64 time = ember_ruler_get_round_time(&ruler, x);
  gint64 anchor = ember_ruler_get_round_time(&ruler, self->start_x);
  if (self->grip == GRIP_FROM || self->grip == GRIP_TO)
    anchor = self->grip == GRIP_FROM ? self->original.to : self->original.from;

  EmberRange range = {time != anchor, MIN(time, anchor), MAX(time, anchor)};
  if (self->grip == GRIP_BODY)
    range = shift_range(self->original, time - anchor, ruler.to);
  if (range.is_set || is_final)
    ember_time_canvas_choose_range(EMBER_TIME_CANVAS(self), range.is_set ? range : (EmberRange){0},
                                   is_final);
}

static void
on_drag_begin(GtkGesture *gesture, double x, double y, EmberActivityPlot *self)
{
  if (!ember_time_canvas_get_data(EMBER_TIME_CANVAS(self))) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
    return;
  }
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  self->grip = find_grip(self, x);
  self->original = get_range(self, &ruler);
  self->start_x = x;
  self->is_dragging = FALSE;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_drag_update(GtkGesture *gesture, double dx, double dy, EmberActivityPlot *self)
{
  self->is_dragging |= fabs(dx) >= LEAST_DRAG;
  if (self->is_dragging && ember_time_canvas_get_data(EMBER_TIME_CANVAS(self)))
    drag_to(self, self->start_x + dx, FALSE);
}

static void
on_drag_end(GtkGesture *gesture, double dx, double dy, EmberActivityPlot *self)
{
  if (!ember_time_canvas_get_data(EMBER_TIME_CANVAS(self)))
    return;
  if (self->is_dragging)
    drag_to(self, self->start_x + dx, TRUE);
  else if (self->grip == GRIP_NONE && self->original.is_set)
    ember_time_canvas_choose_range(EMBER_TIME_CANVAS(self), (EmberRange){0}, TRUE);
}

/* Keys */

static EmberRange
step_range(EmberRange range, gint64 step, GdkModifierType modifiers, gint64 duration)
{
  if (modifiers & GDK_SHIFT_MASK)
    range.to = range.to + step > range.from ? MIN(range.to + step, duration) : range.to;
  else if (modifiers & GDK_CONTROL_MASK)
    range.from = range.from + step < range.to ? MAX(range.from + step, 0) : range.from;
  else
    range = shift_range(range, step, duration);
  return range;
}

static gboolean
ember_activity_plot_press_key(EmberTimeCanvas *canvas, const EmberTimeData *data, guint key,
                              GdkModifierType modifiers)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberRange range = get_range(self, &ruler);
  gint64 unit = ember_ruler_choose_step(&ruler, ruler.width / KEY_STEPS / 2);
  gint64 step = 0;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
    step = key == GDK_KEY_Left ? -unit : unit;
  } else if (key == GDK_KEY_Home || key == GDK_KEY_End) {
    step = key == GDK_KEY_Home ? -ruler.to : ruler.to;
  } else if (range.is_set && (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)) {
    step = key == GDK_KEY_Page_Up ? range.from - range.to : range.to - range.from;
  } else if (range.is_set && (key == GDK_KEY_Escape || key == GDK_KEY_Delete)) {
    ember_time_canvas_choose_range(canvas, (EmberRange){0}, TRUE);
    return TRUE;
  } else {
    return FALSE;
  }

  if (!range.is_set) {
    range = (EmberRange){TRUE, 0, MIN(unit * FIRST_RANGE_STEPS, ruler.to)};
    step = key == GDK_KEY_Left || key == GDK_KEY_End ? ruler.to : 0;
    modifiers = 0;
  }
  ember_time_canvas_choose_range(canvas, step_range(range, step, modifiers, ruler.to), TRUE);
  return TRUE;
}

/* Drawing */

static void
ember_activity_plot_draw(EmberTimeCanvas *canvas, const EmberTimeData *data, EmberDisplayList *list)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberStripScene scene = {ember_activity_plot_get_ruler(self), data->activity, data->hit_activity,
                           data->function_activity, get_query(self)};
  if (scene.query->baseline_range.is_set && !scene.query->range.is_set)
    scene.hint = _("Now drag over the range to compare with the baseline");
  ember_strip_draw(&scene, list);
}

static void
ember_activity_plot_draw_over(EmberTimeCanvas *canvas, const EmberTimeData *data,
                              GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET(canvas);
  cairo_rectangle_t all = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
  if (gtk_widget_has_visible_focus(widget))
    ember_time_canvas_draw_outline(canvas, snapshot, all, TRUE);
}

static char *
ember_activity_plot_describe_point(EmberTimeCanvas *canvas, const EmberTimeData *data, double x,
                                   double y)
{
  static const char *const cursors[] = {"text", "ew-resize", "ew-resize", "grab"};
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursors[find_grip(self, x)]);

  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberBuckets buckets = data->activity->buckets;
  guint bucket = ember_buckets_find(buckets, ember_ruler_get_time(&ruler, x));
  g_autofree char *stretch =
      ember_describe_stretch(ember_buckets_get_range(buckets, bucket), data->tree->metric,
                             data->activity->weights[bucket], EMBER_NUMBERS_LOCAL);
  if (get_query(self)->range.is_set)
    return g_steal_pointer(&stretch);
  /* Translators: the placeholder is a stretch of time with its weight. */
  return g_strdup_printf(_("%s — drag to select a time range"), stretch);
}

static void
ember_activity_plot_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                            int *natural, int *least_baseline, int *natural_baseline)
{
  EmberStyle style = ember_time_canvas_get_style(EMBER_TIME_CANVAS(widget));
  *least = orientation == GTK_ORIENTATION_VERTICAL ? (int)ceil(style.row_height) + BAR_HEIGHT : 0;
  *natural = *least;
}

static void
ember_activity_plot_class_init(EmberActivityPlotClass *class)
{
  EmberTimeCanvasClass *canvas_class = EMBER_TIME_CANVAS_CLASS(class);
  canvas_class->draw = ember_activity_plot_draw;
  canvas_class->draw_over = ember_activity_plot_draw_over;
  canvas_class->describe_point = ember_activity_plot_describe_point;
  canvas_class->press_key = ember_activity_plot_press_key;
  GTK_WIDGET_CLASS(class)->measure = ember_activity_plot_measure;
}

static void
ember_activity_plot_init(EmberActivityPlot *self)
{
  ember_time_canvas_add_drag(EMBER_TIME_CANVAS(self), G_CALLBACK(on_drag_begin),
                             G_CALLBACK(on_drag_update), G_CALLBACK(on_drag_end));
}
