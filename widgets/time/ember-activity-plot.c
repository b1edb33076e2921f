/* The drawn part of the activity strip, on which a range is dragged out, moved and resized. */
#include "widgets/time/ember-activity-plot.h"

#include "widgets/common/ember-frame-menu.h"
#include "widgets/render/time/ember-strip-picture.h"
#include "widgets/render/time/ember-time-words.h"
#include "widgets/time/ember-marker-choice.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 3
#define HEIGHT 34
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
  guint32 marker; /* that the keys reached last, or EMBER_NONE */
};

G_DEFINE_FINAL_TYPE(EmberActivityPlot, ember_activity_plot, EMBER_TYPE_TIME_CANVAS)

static const EmberQuery *
get_query(EmberActivityPlot *self)
{
  return ember_analysis_get_query(ember_canvas_get_analysis(self));
}

static gboolean
has_activity(EmberActivityPlot *self)
{
  return ember_time_canvas_get_data(self)->activity != NULL;
}

static EmberStripScene
get_scene(EmberActivityPlot *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  EmberStyle style = ember_canvas_get_style(self);
  EmberStripScene scene = {{0},
                           data->tree->profile,
                           get_query(self),
                           data->activity,
                           data->hit_activity,
                           data->function_activity,
                           data->ceiling,
                           data->pauses,
                           data->markers,
                           data->heap};
  double width = gtk_widget_get_width(GTK_WIDGET(self)) - ember_strip_get_key_width(&scene, &style);
  scene.ruler =
      (EmberRuler){0, MAX(scene.profile->duration, 1), MARGIN, MAX(width - 2 * MARGIN, 1)};
  if (!data->activity) {
    scene.ruler.from = ember_curve_get_point(data->heap, 0)->time;
    scene.ruler.to =
        MAX(ember_curve_get_point(data->heap, data->heap->counter->points->len - 1)->time,
            scene.ruler.from + 1);
  }
  return scene;
}

EmberRuler
ember_activity_plot_get_ruler(EmberActivityPlot *self)
{
  return get_scene(self).ruler;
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

static EmberCluster
pick_marker(EmberActivityPlot *self, double x, double y)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  if (x > ruler.left + ruler.width + MARGIN)
    return (EmberCluster){0};
  return ember_band_pick(
      &ruler, data->markers && y < EMBER_STRIP_MARKER_HEIGHT ? data->markers : data->pauses, x);
}

/* The pointer */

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
  if (!has_activity(self))
    return FALSE;
  self->grip = find_grip(self, x);
  self->original = get_range(self, &ruler);
  self->start_x = x;
  return TRUE;
}

static void
ember_activity_plot_click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberCluster cluster = pick_marker(self, x, y);
  /* Pauses may leave no gap to click in, so among the bars clearing comes first. */
  if (cluster.count > 0 && (y < EMBER_STRIP_MARKER_HEIGHT || !get_query(self)->range.is_set)) {
    self->marker = cluster.typical->item;
    ember_marker_choose(self, cluster.typical, &ruler);
  } else if (self->grip == GRIP_NONE) {
    ember_time_canvas_clear_range(canvas, 0);
  }
}

static gboolean
show_menu_at(GtkWidget *widget, double x, double y)
{
  if (!ember_time_canvas_get_data(widget))
    return FALSE;
  EmberCluster cluster = pick_marker(EMBER_ACTIVITY_PLOT(widget), x, y);
  if (cluster.count > 0)
    ember_marker_show_menu(widget, cluster.typical, x, y);
  return cluster.count > 0;
}

/* Keys */

/* Without a range, any of the keys makes one at an end of the run. */
static gboolean
step_range(EmberActivityPlot *self, Grip grip, int key)
{
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberRange range = get_range(self, &ruler);
  if (!has_activity(self))
    return FALSE;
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

/* The card's pauses and other markers have ascending ids, as they come in the profile. */
static const EmberStretch *
find_marker(const EmberTimeData *data, gint64 after, int direction)
{
  const EmberStretches *rows[] = {data->pauses, data->markers};
  const EmberStretch *best = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    const EmberStretch *next = ember_stretches_step(rows[i], after, direction);
    if (next && (!best || (next->item < best->item) == (direction > 0)))
      best = next;
  }
  return best;
}

/* NULL once the range has moved on. */
static const EmberStretch *
get_chosen_marker(EmberActivityPlot *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  const EmberStretch *marker = find_marker(data, (gint64)self->marker - 1, 1);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  return marker && ember_range_equal(get_query(self)->range,
                                     ember_stretch_get_range(marker, data->tree->profile, &ruler))
             ? marker
             : NULL;
}

static gboolean
step_marker(gpointer widget, int direction)
{
  EmberActivityPlot *self = widget;
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  const EmberProfile *profile = data->tree->profile;
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  gint64 after = direction > 0 ? -1 : (gint64)G_MAXUINT32;
  const EmberStretch *marker =
      find_marker(data, get_chosen_marker(self) ? self->marker : after, direction);
  if (!marker)
    return FALSE;
  self->marker = marker->item;
  ember_time_canvas_choose_range(self, ember_stretch_get_range(marker, profile, &ruler), TRUE);
  ember_canvas_announce(
      self, ember_describe_markers(profile, &(EmberCluster){marker, 1}, EMBER_NUMBERS_LOCAL));
  return TRUE;
}

static gboolean
show_menu(gpointer self, int unused)
{
  const EmberStretch *marker = get_chosen_marker(self);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  if (marker)
    ember_marker_show_menu(self, marker, ember_ruler_get_x(&ruler, marker->start),
                           gtk_widget_get_height(self));
  return marker != NULL;
}

/* Drawing */

static void
ember_activity_plot_draw(EmberTimeCanvas *canvas, const EmberTimeData *data, EmberDisplayList *list)
{
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberStripScene scene = get_scene(self);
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

static void
describe_bar(const EmberTimeData *data, gint64 time, GPtrArray *parts)
{
  EmberBuckets buckets = data->activity->buckets;
  guint bucket = ember_buckets_find(buckets, time);
  gint64 weight = data->activity->weights[bucket];
  g_ptr_array_add(
      parts, ember_describe_stretch(ember_buckets_get_range(buckets, bucket), data->tree->metric,
                                    weight, data->tree->profile->time_unit, EMBER_NUMBERS_LOCAL));
  if (data->omits_idle)
    g_ptr_array_add(parts, g_strdup(_("idle time is left out")));
  if (ABS(weight) > data->ceiling)
    g_ptr_array_add(parts, g_strdup(_("this bar is cut short")));
}

static char *
ember_activity_plot_describe_point(EmberTimeCanvas *canvas, const EmberTimeData *data, double x,
                                   double y)
{
  static const char *const cursors[] = {"text", "ew-resize", "ew-resize", "grab"};
  EmberActivityPlot *self = EMBER_ACTIVITY_PLOT(canvas);
  EmberRuler ruler = ember_activity_plot_get_ruler(self);
  EmberCluster cluster = pick_marker(self, x, y);
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
  gboolean is_on_row = cluster.count > 0 && y < EMBER_STRIP_MARKER_HEIGHT;
  const char *cursor = is_on_row ? "pointer" : cursors[find_grip(self, x)];
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), data->activity ? cursor : NULL);
  if (x > ruler.left + ruler.width + GRIP)
    return NULL;

  if (cluster.count > 0)
    g_ptr_array_add(parts,
                    ember_describe_markers(data->tree->profile, &cluster, EMBER_NUMBERS_LOCAL));
  else if (data->activity)
    describe_bar(data, ember_ruler_get_time(&ruler, x), parts);
  if (data->heap && cluster.count == 0)
    g_ptr_array_add(parts,
                    ember_describe_point(data->heap, ember_band_pick_point(&ruler, data->heap, x),
                                         data->tree->profile->time_unit, EMBER_NUMBERS_LOCAL));
  g_ptr_array_add(parts, NULL);
  g_autofree char *text = g_strjoinv(" · ", (char **)parts->pdata);
  ember_time_canvas_set_details(canvas, text);
  if (get_query(self)->range.is_set || cluster.count > 0 || !data->activity)
    return g_steal_pointer(&text);
  /* Translators: the placeholder is a stretch of time with its weight. */
  return g_strdup_printf(_("%s — drag to select a time range"), text);
}

static void
ember_activity_plot_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                            int *natural, int *least_baseline, int *natural_baseline)
{
  EmberStyle style = ember_canvas_get_style(widget);
  *least =
      orientation == GTK_ORIENTATION_VERTICAL ? MAX((int)ceil(style.row_height * 1.8), HEIGHT) : 0;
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
      {"comma", step_marker, -1},
      {"period", step_marker, 1},
      {EMBER_FRAME_MENU_KEYS, show_menu},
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
  self->marker = EMBER_NONE;
  ember_frame_menu_add_gestures(GTK_WIDGET(self), show_menu_at);
}
