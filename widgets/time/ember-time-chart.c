/* The time-order chart: its view, its tracks and its selection. */
#include "model/time/ember-sampling.h"
#include "widgets/render/time/ember-time-words.h"
#include "widgets/time/ember-time-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHORTEST_WINDOW 1000
#define SHORTEST_ORDER_WINDOW 4
#define ROWS_EXPANDED_AT_FIRST 80
#define READABLE_WIDTH 40

G_DEFINE_FINAL_TYPE(EmberTimeChart, ember_time_chart, EMBER_TYPE_TIME_CANVAS)

static guint view_changed_signal;

/* The view */

EmberRuler
ember_time_chart_get_ruler(EmberTimeChart *self)
{
  EmberRange window =
      self->window.is_set ? self->window : (EmberRange){TRUE, 0, self->tracks->timeline->extent};
  return (EmberRuler){window.from, window.to, 0, MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1)};
}

EmberChartScene
ember_time_chart_get_scene(EmberTimeChart *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  return (EmberChartScene){
      .tracks = self->tracks,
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
  if (!self->tracks)
    return;
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  double pixels_per_unit = ruler.width / (double)(ruler.to - ruler.from);
  double page =
      gtk_widget_get_height(GTK_WIDGET(self)) - ember_chart_get_ruler_height(self->tracks);
  GtkAdjustment *vertical = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);

  ember_canvas_configure(
      self, GTK_ORIENTATION_HORIZONTAL, (double)ruler.from * pixels_per_unit,
      self->window.is_set ? (double)self->tracks->timeline->extent * pixels_per_unit : 0,
      ruler.width);
  ember_canvas_configure(self, GTK_ORIENTATION_VERTICAL, gtk_adjustment_get_value(vertical),
                         ember_track_list_get_height(self->tracks), MAX(page, 1));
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
  if (self->tracks && window.is_set) {
    gint64 extent = self->tracks->timeline->extent;
    gint64 length =
        CLAMP(window.to - window.from, get_shortest_length(self->tracks->timeline), extent);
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
  double extent = (double)self->tracks->timeline->extent;
  double span = viewport.right - viewport.left;
  gint64 from = llround(viewport.left * extent);
  return (EmberRange){span < 1, from, from + llround(span * extent)};
}

static gboolean
get_view(EmberCanvas *canvas, EmberViewport *viewport, double *least_span)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  double extent = (double)self->tracks->timeline->extent;
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  EmberRange last = get_window_of(self, self->viewport);
  *viewport = last.from == ruler.from && last.to == ruler.to
                  ? self->viewport
                  : (EmberViewport){(double)ruler.from / extent, (double)ruler.to / extent};
  *least_span = (double)get_shortest_length(self->tracks->timeline) / extent;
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

/* Tracks */

static const char *
get_label(EmberTimeChart *self, guint track)
{
  const EmberTimeline *timeline = self->tracks->timeline;
  return timeline->tree->profile->threads[timeline->tracks[track].thread].label;
}

static void
rearrange(EmberTimeChart *self)
{
  EmberStyle style = ember_canvas_get_style(self);
  ember_track_list_arrange(self->tracks, &style);
  if (!self->tracks->is_expanded[self->cursor.track])
    self->cursor = (EmberCall){self->cursor.track};
  ember_time_chart_set_window(self, self->window);
}

static void
choose(EmberTimeChart *self, guint track, gboolean expanded)
{
  self->tracks->is_expanded[track] = expanded;
  g_hash_table_insert(self->choices, g_strdup(get_label(self, track)), GINT_TO_POINTER(expanded));
}

void
ember_time_chart_expand(EmberTimeChart *self, guint track, gboolean expanded)
{
  GtkAdjustment *vertical = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);
  if (!expanded && gtk_adjustment_get_value(vertical) > self->tracks->tops[track])
    gtk_adjustment_set_value(vertical, self->tracks->tops[track]);
  choose(self, track, expanded);
  rearrange(self);
}

gboolean
ember_time_chart_has_expanded_track(EmberTimeChart *self)
{
  return self->tracks && memchr(self->tracks->is_expanded, TRUE, self->tracks->timeline->n_tracks);
}

void
ember_time_chart_expand_all(EmberTimeChart *self, gboolean expanded)
{
  if (!self->tracks)
    return;
  for (guint track = 0; track < self->tracks->timeline->n_tracks; track++)
    choose(self, track, expanded);
  rearrange(self);
}

static void
adopt(EmberTimeChart *self, EmberTimeline *timeline)
{
  EmberStyle style = ember_canvas_get_style(self);
  self->tracks = ember_track_list_new(timeline, &style, ROWS_EXPANDED_AT_FIRST);
  for (guint track = 0; track < timeline->n_tracks; track++) {
    gpointer choice;
    if (g_hash_table_lookup_extended(self->choices, get_label(self, track), NULL, &choice))
      self->tracks->is_expanded[track] = GPOINTER_TO_INT(choice);
  }
}

static void
ember_time_chart_changed(EmberTimeCanvas *canvas)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  const EmberTimeData *data = ember_time_canvas_get_data(canvas);
  if (self->tracks && (!data || data->timeline != self->tracks->timeline)) {
    g_clear_pointer(&self->tracks, ember_track_list_free);
    self->cursor = (EmberCall){0};
  }
  if (data && !self->tracks)
    adopt(self, data->timeline);
  if (data)
    rearrange(self);
}

/* Selection */

gboolean
ember_time_chart_is_current(EmberTimeChart *self)
{
  EmberCallTree *tree = ember_analysis_get_tree(ember_canvas_get_analysis(self));
  return self->tracks && tree && ember_sampling_agrees(tree, self->tracks->timeline->tree);
}

static char *
describe(EmberTimeChart *self, const EmberCall *call)
{
  const EmberTimeline *timeline = self->tracks->timeline;
  if (call->level > 0)
    return ember_describe_call(timeline, call,
                               ember_analysis_get_raw_names(ember_canvas_get_analysis(self)),
                               EMBER_NUMBERS_LOCAL);
  g_autofree char *label = ember_describe_track(timeline, call->track);
  return g_strdup_printf(self->tracks->is_expanded[call->track]
                             /* Translators: the name of a thread, the position of its track, and
                                the number of tracks. */
                             ? _("%s (track %u of %u, expanded)")
                             : _("%s (track %u of %u, collapsed)"),
                         label, call->track + 1, timeline->n_tracks);
}

void
ember_time_chart_select(EmberTimeChart *self, EmberCall call)
{
  EmberAnalysis *analysis = ember_canvas_get_analysis(self);
  self->cursor = call;
  self->is_selecting = TRUE;
  if (call.level > 0 && ember_time_chart_is_current(self))
    ember_analysis_select(
        analysis, ember_view_tree_locate(ember_analysis_get_view_tree(analysis), call.node));
  self->is_selecting = FALSE;
  ember_canvas_announce(self, describe(self, &call));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_time_chart_show_cursor(EmberTimeChart *self)
{
  const EmberCall *call = &self->cursor;
  const EmberTrackList *tracks = self->tracks;
  double top = tracks->tops[call->track];
  if (call->level > 0)
    top = ember_track_list_get_row_top(tracks, call->track, call->level) - tracks->header_height;
  gtk_adjustment_clamp_page(ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL), top,
                            top + tracks->header_height + tracks->row_height);

  EmberRuler ruler = ember_time_chart_get_ruler(self);
  gint64 length = ruler.to - ruler.from;
  gint64 from = (call->end <= ruler.from ? call->end : call->start) - length / 2;
  if (call->level > 0 && (call->end <= ruler.from || call->start >= ruler.to))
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
  EmberCall call = ember_call_find(self->tracks->timeline, marks, branch->function,
                                   range.is_set ? range.from : -1);
  if (call.level == 0)
    return;

  ember_time_chart_expand(self, call.track, TRUE);
  self->cursor = call;
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  gint64 length = call.end - call.start;
  if ((double)length / (double)(ruler.to - ruler.from) * ruler.width < READABLE_WIDTH)
    ember_time_chart_fit(self, call.start - 2 * length, call.end + 2 * length);
  ember_time_chart_show_cursor(self);
  ember_canvas_announce(self, describe(self, &call));
}

static void
ember_time_chart_update(gpointer widget, EmberStale stale)
{
  EmberTimeChart *self = widget;
  EMBER_CANVAS_CLASS(ember_time_chart_parent_class)->update(self, stale);
  if (stale & EMBER_STALE_SELECTION && !self->is_selecting)
    self->cursor = (EmberCall){self->cursor.track};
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
             const EmberCall *call, gboolean is_focus)
{
  cairo_rectangle_t area = ember_chart_locate(scene, call);
  double covered = ember_chart_get_ruler_height(scene->tracks) +
                   (call->level ? scene->tracks->header_height : 0);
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
    if (spot.call.level > 0)
      draw_outline(canvas, snapshot, &scene, &spot.call, FALSE);
  }
  if (data->timeline->n_tracks > 0 &&
      (self->cursor.level > 0 || gtk_widget_has_visible_focus(GTK_WIDGET(self))))
    draw_outline(canvas, snapshot, &scene, &self->cursor, TRUE);
}

static char *
ember_time_chart_describe_point(EmberTimeCanvas *canvas, const EmberTimeData *data, double x,
                                double y)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = ember_chart_pick(&scene, x, y);
  if (spot.crowd.level > 0)
    return ember_describe_crowd(data->timeline, &spot.crowd,
                                ember_analysis_get_raw_names(ember_canvas_get_analysis(self)),
                                EMBER_NUMBERS_LOCAL);
  if (spot.is_header || spot.call.level > 0)
    return describe(self, &spot.call);
  if (y < ember_chart_get_ruler_height(self->tracks) && data->timeline->axis != EMBER_AXIS_ORDER)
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
  g_clear_pointer(&self->tracks, ember_track_list_free);
  g_hash_table_unref(self->choices);
  G_OBJECT_CLASS(ember_time_chart_parent_class)->finalize(object);
}

static void
ember_time_chart_class_init(EmberTimeChartClass *class)
{
  static const EmberCanvasZoom zoom = {0, get_view, set_view, reset_view};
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
  self->choices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}
