/* The time-order chart: its view, its lanes and its selection. */
#include "model/time/ember-sampling.h"
#include "widgets/render/time/ember-time-words.h"
#include "widgets/time/ember-time-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHORTEST_WINDOW 1000
#define SHORTEST_ORDER_WINDOW 4
#define READABLE_WIDTH 40

G_DEFINE_FINAL_TYPE(EmberTimeChart, ember_time_chart, EMBER_TYPE_TIME_CANVAS)

static guint view_changed_signal;

/* The view */

EmberRuler
ember_time_chart_get_ruler(EmberTimeChart *self)
{
  EmberRange window =
      self->window.is_set ? self->window : (EmberRange){TRUE, 0, self->layout->timeline->extent};
  return ember_chart_make_ruler(window, gtk_widget_get_width(GTK_WIDGET(self)));
}

EmberChartScene
ember_time_chart_get_scene(EmberTimeChart *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  return (EmberChartScene){
      .layout = self->layout,
      .ruler = ember_time_chart_get_ruler(self),
      .scroll = floor(
          gtk_adjustment_get_value(ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL))),
      .query = ember_analysis_get_query(ember_canvas_get_analysis(self)),
      .matches = data->search ? data->search->functions : NULL,
      .hits = data->hits,
      .selected = ember_analysis_get_selected_function(ember_canvas_get_analysis(self)),
      .height = gtk_widget_get_height(GTK_WIDGET(self)),
  };
}

static void
update_adjustments(EmberTimeChart *self)
{
  if (!self->layout)
    return;
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  double pixels_per_unit = ruler.width / (double)(ruler.to - ruler.from);
  double page =
      gtk_widget_get_height(GTK_WIDGET(self)) - ember_chart_get_ruler_height(self->layout);
  GtkAdjustment *vertical = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);

  ember_canvas_configure(
      self, GTK_ORIENTATION_HORIZONTAL, (double)ruler.from * pixels_per_unit,
      self->window.is_set ? (double)self->layout->timeline->extent * pixels_per_unit : 0,
      ruler.width);
  ember_canvas_configure(self, GTK_ORIENTATION_VERTICAL, gtk_adjustment_get_value(vertical),
                         ember_lane_layout_get_height(self->layout), MAX(page, 1));
}

static void
view_changed(EmberTimeChart *self)
{
  update_adjustments(self);
  ember_canvas_invalidate(self);
  g_signal_emit(self, view_changed_signal, 0);
}

EmberRange
ember_time_chart_get_window(EmberTimeChart *self)
{
  return self->window;
}

static gint64
get_shortest_length(const EmberTimeline *timeline)
{
  return MIN(timeline->axis == EMBER_AXIS_ORDER ? SHORTEST_ORDER_WINDOW : SHORTEST_WINDOW,
             timeline->extent);
}

void
ember_time_chart_set_window(EmberTimeChart *self, EmberRange window)
{
  if (self->layout && window.is_set) {
    gint64 extent = self->layout->timeline->extent;
    gint64 length =
        CLAMP(window.to - window.from, get_shortest_length(self->layout->timeline), extent);
    gint64 from = window.from - (length - (window.to - window.from)) / 2;
    from = CLAMP(from, 0, extent - length);
    window = (EmberRange){length < extent, from, from + length};
  }
  self->window = window;
  view_changed(self);
}

void
ember_time_chart_fit(EmberTimeChart *self, gint64 from, gint64 to)
{
  gint64 margin = (to - from) / 20;
  ember_time_chart_set_window(self, (EmberRange){TRUE, from - margin, to + margin});
}

static EmberRange
get_window_of(EmberTimeChart *self, EmberViewport viewport)
{
  double extent = (double)self->layout->timeline->extent;
  double span = viewport.right - viewport.left;
  gint64 from = llround(viewport.left * extent);
  return (EmberRange){span < 1, from, from + llround(span * extent)};
}

static gboolean
get_view(EmberCanvas *canvas, EmberViewport *viewport, double *least_span)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  double extent = (double)self->layout->timeline->extent;
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  EmberRange last = get_window_of(self, self->viewport);
  *viewport = last.from == ruler.from && last.to == ruler.to
                  ? self->viewport
                  : (EmberViewport){(double)ruler.from / extent, (double)ruler.to / extent};
  *least_span = (double)get_shortest_length(self->layout->timeline) / extent;
  return TRUE;
}

static void
set_view(EmberCanvas *canvas, EmberViewport viewport, gboolean animate)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  self->viewport = viewport;
  ember_time_chart_set_window(self, get_window_of(self, viewport));
}

static gboolean
reset_view(EmberCanvas *canvas)
{
  if (!EMBER_TIME_CHART(canvas)->window.is_set)
    return FALSE;
  ember_time_chart_set_window(EMBER_TIME_CHART(canvas), (EmberRange){0});
  return TRUE;
}

static double
get_gutter(EmberCanvas *canvas)
{
  return ember_time_chart_get_ruler(EMBER_TIME_CHART(canvas)).left;
}

static void
on_scrolled(EmberCanvas *canvas, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  if (orientation == GTK_ORIENTATION_HORIZONTAL) {
    EmberRuler ruler = ember_time_chart_get_ruler(self);
    gint64 length = ruler.to - ruler.from;
    gint64 from = llround(gtk_adjustment_get_value(adjustment) / ruler.width * (double)length);
    self->window = (EmberRange){self->window.is_set, from, from + length};
  }
  ember_canvas_invalidate(self);
}

/* Lanes */

static char *
dup_key(EmberTimeChart *self, guint lane)
{
  const EmberLane *own = &self->layout->lanes->lanes[lane];
  if (own->kind == EMBER_LANE_THREAD)
    return g_strdup(self->layout->timeline->tree->profile->threads[own->thread].label);
  return g_strconcat("\n", own->name, NULL);
}

static gboolean
is_in_body(const EmberChartSpot *spot)
{
  return spot->part == EMBER_PART_CALL || spot->row > 0;
}

static void
rearrange(EmberTimeChart *self)
{
  EmberStyle style = ember_canvas_get_style(self);
  ember_lane_layout_arrange(self->layout, &style);
  if (!self->layout->is_expanded[self->cursor.lane] && is_in_body(&self->cursor))
    self->cursor = (EmberChartSpot){EMBER_PART_HEADER, self->cursor.lane};
  ember_time_chart_set_window(self, self->window);
}

static void
choose(EmberTimeChart *self, guint lane, gboolean expanded)
{
  self->layout->is_expanded[lane] = expanded;
  g_hash_table_insert(self->choices, dup_key(self, lane), GINT_TO_POINTER(expanded));
}

void
ember_time_chart_expand(EmberTimeChart *self, guint lane, gboolean expanded)
{
  GtkAdjustment *vertical = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);
  if (!expanded && gtk_adjustment_get_value(vertical) > self->layout->tops[lane])
    gtk_adjustment_set_value(vertical, self->layout->tops[lane]);
  choose(self, lane, expanded);
  rearrange(self);
}

gboolean
ember_time_chart_has_expanded_lane(EmberTimeChart *self)
{
  return self->layout && memchr(self->layout->is_expanded, TRUE, self->layout->lanes->count);
}

void
ember_time_chart_expand_all(EmberTimeChart *self, gboolean expanded)
{
  if (!self->layout)
    return;
  for (guint lane = 0; lane < self->layout->lanes->count; lane++)
    choose(self, lane, expanded);
  rearrange(self);
}

static void
adopt(EmberTimeChart *self, EmberLanes *lanes)
{
  EmberStyle style = ember_canvas_get_style(self);
  self->layout = ember_lane_layout_new(lanes, &style);
  for (guint lane = 0; lane < lanes->count; lane++) {
    g_autofree char *key = dup_key(self, lane);
    gpointer choice;
    if (g_hash_table_lookup_extended(self->choices, key, NULL, &choice))
      self->layout->is_expanded[lane] = GPOINTER_TO_INT(choice);
  }
}

static void
ember_time_chart_changed(EmberTimeCanvas *canvas)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  const EmberTimeData *data = ember_time_canvas_get_data(canvas);
  if (self->layout && (!data || data->timeline != self->layout->timeline)) {
    g_clear_pointer(&self->layout, ember_lane_layout_free);
    self->cursor = (EmberChartSpot){EMBER_PART_HEADER};
  }
  if (data && !self->layout)
    adopt(self, data->lanes);
  if (data)
    rearrange(self);
}

/* Selection */

gboolean
ember_time_chart_is_current(EmberTimeChart *self)
{
  EmberCallTree *tree = ember_analysis_get_tree(ember_canvas_get_analysis(self));
  return self->layout && tree && ember_sampling_agrees(tree, self->layout->timeline->tree);
}

static char *
describe_header(EmberTimeChart *self, guint lane)
{
  const EmberLanes *lanes = self->layout->lanes;
  g_autofree char *name = ember_describe_lane(lanes, lane);
  if (lanes->lanes[lane].curve) {
    g_autofree char *scale = ember_describe_scale(lanes->lanes[lane].curve, EMBER_NUMBERS_LOCAL);
    g_autofree char *counter = g_steal_pointer(&name);
    name = g_strconcat(counter, ", ", scale, NULL);
  }
  if (ember_lane_layout_get_body_height(self->layout, lane) == 0) {
    /* Translators: the name of a lane, its position, and the number of lanes. */
    return g_strdup_printf(_("%s (lane %u of %u)"), name, lane + 1, lanes->count);
  }
  return g_strdup_printf(self->layout->is_expanded[lane] ? _("%s (lane %u of %u, expanded)")
                                                         : _("%s (lane %u of %u, collapsed)"),
                         name, lane + 1, lanes->count);
}

static char *
describe(EmberTimeChart *self, const EmberChartSpot *spot)
{
  const EmberTimeline *timeline = self->layout->timeline;
  gboolean raw = ember_analysis_get_raw_names(ember_canvas_get_analysis(self));
  switch (spot->part) {
  case EMBER_PART_HEADER:
    return describe_header(self, spot->lane);
  case EMBER_PART_LEAF:
    return ember_describe_leaf(timeline, &spot->crowd, raw);
  case EMBER_PART_STATE:
    return ember_describe_states(timeline->tree->profile, &spot->cluster, EMBER_NUMBERS_LOCAL);
  case EMBER_PART_MARKER:
    return ember_describe_markers(timeline->tree->profile, &spot->cluster, EMBER_NUMBERS_LOCAL);
  case EMBER_PART_COUNTER:
    return ember_describe_point(self->layout->lanes->lanes[spot->lane].curve, spot->point,
                                timeline->tree->profile->time_unit, EMBER_NUMBERS_LOCAL);
  case EMBER_PART_CALL:
    return spot->crowd.level > 0
               ? ember_describe_crowd(timeline, &spot->crowd, raw, EMBER_NUMBERS_LOCAL)
               : ember_describe_call(timeline, &spot->call, raw, EMBER_NUMBERS_LOCAL);
  default:
    return NULL;
  }
}

void
ember_time_chart_select(EmberTimeChart *self, EmberChartSpot spot)
{
  EmberAnalysis *analysis = ember_canvas_get_analysis(self);
  spot.crowd.level = 0;
  self->cursor = spot;
  self->is_selecting = TRUE;
  if (spot.part == EMBER_PART_CALL && ember_time_chart_is_current(self))
    ember_analysis_select(
        analysis, ember_view_tree_locate(ember_analysis_get_view_tree(analysis), spot.call.node));
  self->is_selecting = FALSE;
  ember_canvas_announce(self, describe(self, &spot));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_time_chart_show_cursor(EmberTimeChart *self)
{
  const EmberChartSpot *spot = &self->cursor;
  const EmberLaneLayout *layout = self->layout;
  double header = ember_lane_layout_get_header_height(layout, spot->lane);
  double top = layout->tops[spot->lane];
  if (spot->part == EMBER_PART_CALL)
    top = ember_lane_layout_get_level_top(layout, spot->lane, spot->call.level) - header;
  gtk_adjustment_clamp_page(ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL), top,
                            top + header + layout->row_height);

  EmberRuler ruler = ember_time_chart_get_ruler(self);
  EmberRange range = ember_chart_spot_get_range(spot);
  gint64 length = ruler.to - ruler.from;
  gint64 from = (range.to <= ruler.from ? range.to : range.from) - length / 2;
  if (range.is_set && (range.to <= ruler.from || range.from >= ruler.to))
    ember_time_chart_set_window(self, (EmberRange){TRUE, from, from + length});
}

static void
on_revealed(EmberTimeChart *self)
{
  EmberAnalysis *analysis = ember_canvas_get_analysis(self);
  EmberBranch *branch = ember_analysis_get_selection(analysis);
  if (!branch || !gtk_widget_get_mapped(GTK_WIDGET(self)) || !ember_time_chart_is_current(self))
    return;
  g_autofree guint8 *marks = ember_view_tree_mark(ember_analysis_get_view_tree(analysis), branch);
  EmberRange range = ember_analysis_get_tree(analysis)->query->range;
  EmberCall call = ember_call_find(self->layout->timeline, marks, branch->function,
                                   range.is_set ? range.from : -1);
  if (call.level == 0)
    return;

  self->cursor = ember_chart_spot_of_call(self->layout, call);
  ember_time_chart_expand(self, self->cursor.lane, TRUE);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  gint64 length = call.end - call.start;
  if ((double)length / (double)(ruler.to - ruler.from) * ruler.width < READABLE_WIDTH)
    ember_time_chart_fit(self, call.start - 2 * length, call.end + 2 * length);
  ember_time_chart_show_cursor(self);
  ember_canvas_announce(self, describe(self, &self->cursor));
}

static void
ember_time_chart_update(gpointer widget, EmberStale stale)
{
  EmberTimeChart *self = widget;
  EMBER_CANVAS_CLASS(ember_time_chart_parent_class)->update(self, stale);
  if (stale & EMBER_STALE_SELECTION && !self->is_selecting && self->cursor.part == EMBER_PART_CALL)
    self->cursor = (EmberChartSpot){EMBER_PART_HEADER, self->cursor.lane};
  if (stale & (EMBER_STALE_SELECTION | EMBER_STALE_TREE))
    ember_canvas_invalidate(widget);
  if (stale & EMBER_STALE_REVEAL)
    on_revealed(self);
}

/* Drawing */

static void
ember_time_chart_draw(EmberTimeCanvas *canvas, const EmberTimeData *data, EmberDisplayList *list)
{
  EmberChartScene scene = ember_time_chart_get_scene(EMBER_TIME_CHART(canvas));
  ember_chart_draw(&scene, list);
}

static void
draw_outline(EmberTimeCanvas *canvas, GtkSnapshot *snapshot, const EmberChartScene *scene,
             const EmberChartSpot *spot, gboolean is_focus)
{
  cairo_rectangle_t area = ember_chart_locate(scene, spot);
  double covered =
      ember_chart_get_ruler_height(scene->layout) +
      (is_in_body(spot) ? ember_lane_layout_get_header_height(scene->layout, spot->lane) : 0);
  if (area.width > 0 && area.y >= covered && area.y < gtk_widget_get_height(GTK_WIDGET(canvas)))
    ember_time_canvas_draw_outline(canvas, snapshot, area, is_focus);
}

static void
ember_time_chart_draw_over(EmberTimeCanvas *canvas, const EmberTimeData *data,
                           GtkSnapshot *snapshot)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  double x, y;
  if (ember_canvas_get_pointer(canvas, &x, &y)) {
    EmberChartSpot spot = ember_chart_pick(&scene, x, y);
    if (spot.crowd.level > 0) {
      spot.call.start = spot.crowd.start;
      spot.call.end = spot.crowd.end;
    }
    if (ember_chart_spot_get_range(&spot).is_set)
      draw_outline(canvas, snapshot, &scene, &spot, FALSE);
  }
  if (data->lanes->count > 0 &&
      (self->cursor.part == EMBER_PART_CALL || gtk_widget_has_visible_focus(GTK_WIDGET(self))))
    draw_outline(canvas, snapshot, &scene, &self->cursor, TRUE);
}

static char *
ember_time_chart_describe_point(EmberTimeCanvas *canvas, const EmberTimeData *data, double x,
                                double y)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = ember_chart_pick(&scene, x, y);
  char *text = describe(self, &spot);
  if (spot.part != EMBER_PART_HEADER || x < scene.ruler.left)
    ember_time_canvas_set_details(canvas, text);
  if (text)
    return text;
  if (y < ember_chart_get_ruler_height(self->layout) && data->timeline->axis != EMBER_AXIS_ORDER)
    return g_strdup(_("Drag along the ruler to select a time range"));
  return NULL;
}

/* The object */

static void
ember_time_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  update_adjustments(EMBER_TIME_CHART(widget));
}

static void
ember_time_chart_finalize(GObject *object)
{
  EmberTimeChart *self = EMBER_TIME_CHART(object);
  g_clear_pointer(&self->layout, ember_lane_layout_free);
  g_hash_table_unref(self->choices);
  G_OBJECT_CLASS(ember_time_chart_parent_class)->finalize(object);
}

static void
ember_time_chart_class_init(EmberTimeChartClass *class)
{
  static const EmberCanvasZoom zoom = {0, get_view, set_view, reset_view, get_gutter};
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  EmberTimeCanvasClass *canvas_class = EMBER_TIME_CANVAS_CLASS(class);
  object_class->finalize = ember_time_chart_finalize;
  GTK_WIDGET_CLASS(class)->size_allocate = ember_time_chart_size_allocate;
  canvas_class->changed = ember_time_chart_changed;
  canvas_class->draw = ember_time_chart_draw;
  canvas_class->draw_over = ember_time_chart_draw_over;
  canvas_class->describe_point = ember_time_chart_describe_point;
  canvas_class->kind = EMBER_TIME_DATA_CHART;
  EMBER_CANVAS_CLASS(class)->update = ember_time_chart_update;
  EMBER_CANVAS_CLASS(class)->scrolled = on_scrolled;
  ember_canvas_class_set_zoom(class, &zoom);
  ember_time_chart_class_init_pointer(EMBER_CANVAS_CLASS(class));
  ember_time_chart_class_init_keys(EMBER_CANVAS_CLASS(class));

  view_changed_signal = g_signal_new("view-changed", EMBER_TYPE_TIME_CHART, G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_time_chart_init(EmberTimeChart *self)
{
  self->cursor.part = EMBER_PART_HEADER;
  self->choices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}
