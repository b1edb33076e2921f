/* The base of the widgets that draw time. */
#include "widgets/time/ember-time-canvas.h"

#include "model/profile/ember-units.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberTimeData *data;
  EmberTimeData *pending; /* being computed */
  char *details;
  gboolean is_choosing; /* the hover text tells the range being dragged */
} EmberTimeCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberTimeCanvas, ember_time_canvas, EMBER_TYPE_CANVAS)

static EmberTimeCanvasPrivate *
get_private(gpointer self)
{
  return ember_time_canvas_get_instance_private(self);
}

static void
ember_time_canvas_hover(EmberCanvas *canvas)
{
  EmberTimeCanvas *self = EMBER_TIME_CANVAS(canvas);
  EmberTimeCanvasPrivate *priv = get_private(self);
  char *text = NULL;
  double x, y;
  g_clear_pointer(&priv->details, g_free);
  if (priv->is_choosing)
    return;
  if (priv->data && ember_canvas_get_pointer(self, &x, &y))
    text = EMBER_TIME_CANVAS_GET_CLASS(self)->describe_point(self, priv->data, x, y);
  ember_canvas_set_hover_text(self, text);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_time_canvas_set_details(EmberTimeCanvas *self, const char *text)
{
  g_free(get_private(self)->details);
  get_private(self)->details = g_strdup(text);
}

static gboolean
ember_time_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keys,
                                GtkTooltip *tooltip)
{
  gtk_tooltip_set_text(tooltip, get_private(widget)->details);
  return get_private(widget)->details && !by_keys;
}

static void
on_changed(EmberTimeCanvas *self)
{
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  double x, y;
  if (class->changed)
    class->changed(self);
  ember_canvas_invalidate(self);
  if (ember_canvas_get_pointer(self, &x, &y))
    ember_time_canvas_hover(EMBER_CANVAS(self));
}

/* Subclasses may look at the old data until they have heard of the new. */
static void
show_data(gpointer self, gpointer data)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  EmberTimeData *old = priv->data;
  priv->data = data ? g_rc_box_acquire(data) : NULL;
  g_clear_pointer(&priv->pending, ember_time_data_unref);
  on_changed(self);
  g_clear_pointer(&old, ember_time_data_unref);
}

static void
stop_computing(gpointer self)
{
  if (get_private(self)->pending)
    ember_analysis_binding_cancel(ember_canvas_get_binding(self));
  g_clear_pointer(&get_private(self)->pending, ember_time_data_unref);
}

static void
refresh_data(EmberTimeCanvas *self)
{
  static const EmberJobType type = {ember_time_data_compute, show_data, ember_time_data_unref};
  EmberTimeCanvasPrivate *priv = get_private(self);
  EmberAnalysis *analysis = ember_canvas_get_analysis(self);
  if (priv->data && !ember_analysis_shows(analysis, priv->data->tree->profile)) {
    stop_computing(self);
    priv->is_choosing = FALSE;
    show_data(self, NULL);
  }
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;

  EmberTimeData *wanted =
      ember_time_data_new(analysis, EMBER_TIME_CANVAS_GET_CLASS(self)->kind, priv->data);
  if (!ember_time_data_agrees(priv->pending, wanted))
    stop_computing(self);
  if (wanted && wanted != priv->data && !priv->pending) {
    priv->pending = g_rc_box_acquire(wanted);
    ember_analysis_binding_run(ember_canvas_get_binding(self), &type, g_steal_pointer(&wanted));
  }
  g_clear_pointer(&wanted, ember_time_data_unref);
}

static void
ember_time_canvas_update(gpointer self, EmberStale stale)
{
  if (stale & EMBER_STALE_LOOKS) {
    on_changed(self);
    gtk_widget_queue_resize(self);
  }
  if (stale & EMBER_STALE_QUERY)
    ember_canvas_invalidate(self);
  if (stale & (EMBER_STALE_TREE | EMBER_STALE_SEARCH | EMBER_STALE_SELECTION | EMBER_STALE_MAPPED))
    refresh_data(self);
}

static gboolean
ember_time_canvas_has_picture(EmberCanvas *self)
{
  return get_private(self)->data != NULL;
}

static void
ember_time_canvas_draw(EmberCanvas *self, EmberDisplayList *list)
{
  EMBER_TIME_CANVAS_GET_CLASS(self)->draw(EMBER_TIME_CANVAS(self), get_private(self)->data, list);
}

static void
ember_time_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  const EmberTimeData *data = get_private(widget)->data;
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);
  if (!data || width <= 0 || height <= 0)
    return;
  ember_canvas_append_picture(widget, snapshot, &GRAPHENE_RECT_INIT(0, 0, width, height));
  EMBER_TIME_CANVAS_GET_CLASS(widget)->draw_over(EMBER_TIME_CANVAS(widget), data, snapshot);
}

static void
ember_time_canvas_state_flags_changed(GtkWidget *widget, GtkStateFlags previous)
{
  GTK_WIDGET_CLASS(ember_time_canvas_parent_class)->state_flags_changed(widget, previous);
  gtk_widget_queue_draw(widget);
}

static void
ember_time_canvas_unmap(GtkWidget *widget)
{
  stop_computing(widget);
  GTK_WIDGET_CLASS(ember_time_canvas_parent_class)->unmap(widget);
}

static void
ember_time_canvas_finalize(GObject *object)
{
  EmberTimeCanvasPrivate *priv = get_private(object);
  g_clear_pointer(&priv->data, ember_time_data_unref);
  g_clear_pointer(&priv->pending, ember_time_data_unref);
  g_free(priv->details);
  G_OBJECT_CLASS(ember_time_canvas_parent_class)->finalize(object);
}

static void
ember_time_canvas_class_init(EmberTimeCanvasClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  object_class->finalize = ember_time_canvas_finalize;
  widget_class->snapshot = ember_time_canvas_snapshot;
  widget_class->state_flags_changed = ember_time_canvas_state_flags_changed;
  widget_class->query_tooltip = ember_time_canvas_query_tooltip;
  widget_class->unmap = ember_time_canvas_unmap;
  EMBER_CANVAS_CLASS(class)->update = ember_time_canvas_update;
  EMBER_CANVAS_CLASS(class)->has_picture = ember_time_canvas_has_picture;
  EMBER_CANVAS_CLASS(class)->draw = ember_time_canvas_draw;
  EMBER_CANVAS_CLASS(class)->hover = ember_time_canvas_hover;
}

static void
ember_time_canvas_init(EmberTimeCanvas *self)
{
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

const EmberTimeData *
ember_time_canvas_get_data(gpointer self)
{
  return get_private(self)->data;
}

static char *
describe_choice(EmberRange range, EmberTimeUnit unit)
{
  if (!range.is_set)
    return g_strdup(_("The whole run is selected"));
  g_autofree char *when = ember_describe_range(range, unit, EMBER_NUMBERS_LOCAL);
  g_autofree char *length = ember_format_elapsed(range.to - range.from, unit, EMBER_NUMBERS_LOCAL);
  /* Translators: a stretch of time and its length, as in “Selected 1 s to 1.2 s (200 ms)”. */
  return g_strdup_printf(_("Selected %s (%s)"), when, length);
}

void
ember_time_canvas_choose_range(gpointer self, EmberRange range, gboolean is_final)
{
  EmberAnalysis *analysis = ember_canvas_get_analysis(self);
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));
  query->range = range;
  get_private(self)->is_choosing = !is_final;
  if (is_final)
    ember_analysis_set_query(analysis, query);
  else
    ember_analysis_preview_query(analysis, query);
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  if (tree)
    ember_canvas_announce(self, describe_choice(range, tree->profile->time_unit));
}

gboolean
ember_time_canvas_clear_range(gpointer self, int unused)
{
  if (!ember_analysis_get_query(ember_canvas_get_analysis(self))->range.is_set)
    return FALSE;
  ember_time_canvas_choose_range(self, (EmberRange){0}, TRUE);
  return TRUE;
}

void
ember_time_canvas_draw_outline(EmberTimeCanvas *self, GtkSnapshot *snapshot, cairo_rectangle_t area,
                               gboolean is_focus)
{
  EmberStyle style = ember_canvas_get_style(self);
  EmberColor color = is_focus ? ember_color_of_range(&style) : ember_style_get_theme(&style)->text;
  float width = is_focus ? 2 : 1;
  double left = round(area.x);
  double top = round(area.y);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT(left, top, MAX(round(area.x + area.width) - left, 2 * width),
                         MAX(round(area.y + area.height) - top, 2 * width));
  ember_snapshot_outline(snapshot, bounds, width, color);
}
