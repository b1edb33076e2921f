/* The drawn part of the activity strip, on which a range is dragged out, moved and resized. */
#include "widgets/time/ember-activity-plot.h"

#include "widgets/render/time/ember-strip-picture.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 6
#define BAR_HEIGHT 26
#define GRIP 5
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
  double start_x;
  EmberRange original;
};

G_DEFINE_FINAL_TYPE(EmberActivityPlot, ember_activity_plot, EMBER_TYPE_TIME_CANVAS)

static const EmberQuery *
get_query(EmberActivityPlot *self)
{
  return ember_analysis_get_query(ember_canvas_get_analysis(self));
}

EmberRuler
ember_activity_plot_get_ruler(EmberActivityPlot *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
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
ember_activity_plot_drag(EmberCanvas *canvas, double x, double y, gboolean is_final)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  gint64 time = ember_ruler_get_round_time(&ruler, x);
  gint64 anchor = ember_ruler_get_round_time(&ruler, self->start_x);
  if (self->grip == GRIP_FROM || self->grip == GRIP_TO)
    anchor = self->grip == GRIP_FROM ? self->original.to : self->original.from;

  EmberRange range = {time != anchor, MIN(time, anchor), MAX(time, anchor)};
  if (self->grip == GRIP_BODY)
    range = shift_range(self->original, time - anchor, ruler.to);
  if (range.is_set || is_final)
    ember_time_canvas_choose_range(self, range.is_set ? range : (EmberRange){0}, is_final);
}

static gboolean
ember_activity_plot_press(EmberCanvas *canvas, double x, double y, GdkModifierType held)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  self->grip = find_grip(self, x);
  self->original = get_range(self, &ruler);
  self->start_x = x;
  return TRUE;
}

static void
ember_activity_plot_click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  if (EMBER_ACTIVITY_PLOT(canvas)->grip == GRIP_NONE)
    ember_time_canvas_clear_range(canvas, 0);
}

/* Keys */

/* Without a range, any of the keys makes one at an end of the run. */
static gboolean
step_range(EmberActivityPlot *self, Grip grip, int key)
{
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberRange range = get_range(self, &ruler);
  gint64 unit = ember_ruler_choose_step(&ruler, ruler.width / KEY_STEPS / 2);
  gint64 step = key == GDK_KEY_Left ? -unit : unit;
  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    step = key == GDK_KEY_Home ? -ruler.to : ruler.to;
  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    step = key == GDK_KEY_Page_Up ? range.from - range.to : range.to - range.from;

  if (!range.is_set)
    range = shift_range((EmberRange){TRUE, 0, MIN(unit * FIRST_RANGE_STEPS, ruler.to)},
                        key == GDK_KEY_Left || key == GDK_KEY_End ? ruler.to : 0, ruler.to);
  else if (grip == GRIP_TO)
    range.to = range.to + step > range.from ? MIN(range.to + step, ruler.to) : range.to;
  else if (grip == GRIP_FROM)
    range.from = range.from + step < range.to ? MAX(range.from + step, 0) : range.from;
  else
    range = shift_range(range, step, ruler.to);
  ember_time_canvas_choose_range(self, range, TRUE);
  return TRUE;
}

static gboolean
move(gpointer self, int key)
{
  return step_range(self, GRIP_BODY, key);
}

static gboolean
move_start(gpointer self, int key)
{
  return step_range(self, GRIP_FROM, key);
}

static gboolean
move_end(gpointer self, int key)
{
  return step_range(self, GRIP_TO, key);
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
  EmberStyle style = ember_canvas_get_style(widget);
  *least = orientation == GTK_ORIENTATION_VERTICAL ? (int)ceil(style.row_height) + BAR_HEIGHT : 0;
  *natural = *least;
}

static void
ember_activity_plot_class_init(EmberActivityPlotClass *class)
{
  static const EmberCanvasKey keys[] = {
      {"Left", move, GDK_KEY_Left},
      {"Right", move, GDK_KEY_Right},
      {"Home", move, GDK_KEY_Home},
      {"End", move, GDK_KEY_End},
      {"Page_Up", move, GDK_KEY_Page_Up},
      {"Page_Down", move, GDK_KEY_Page_Down},
      {"<Ctrl>Left", move_start, GDK_KEY_Left},
      {"<Ctrl>Right", move_start, GDK_KEY_Right},
      {"<Ctrl>Home", move_start, GDK_KEY_Home},
      {"<Shift>Left", move_end, GDK_KEY_Left},
      {"<Shift>Right", move_end, GDK_KEY_Right},
      {"<Shift>End", move_end, GDK_KEY_End},
      {"Escape|Delete", ember_time_canvas_clear_range},
  };
  EmberTimeCanvasClass *canvas_class = EMBER_TIME_CANVAS_CLASS(class);
  canvas_class->draw = ember_activity_plot_draw;
  canvas_class->draw_over = ember_activity_plot_draw_over;
  canvas_class->describe_point = ember_activity_plot_describe_point;
  canvas_class->kind = EMBER_TIME_DATA_STRIP;
  EMBER_CANVAS_CLASS(class)->press = ember_activity_plot_press;
  EMBER_CANVAS_CLASS(class)->drag = ember_activity_plot_drag;
  EMBER_CANVAS_CLASS(class)->click = ember_activity_plot_click;
  ember_canvas_class_add_keys(class, keys, G_N_ELEMENTS(keys));
  GTK_WIDGET_CLASS(class)->measure = ember_activity_plot_measure;
}

static void
ember_activity_plot_init(EmberActivityPlot *self)
{
}
