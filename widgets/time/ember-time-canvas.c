/* The base of the widgets that draw time. */
#include "widgets/time/ember-time-canvas.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-image-node.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberAnalysis *analysis;
  EmberTimeFeed *feed;
  EmberPainter *painter;
  GskRenderNode *picture;
  char *hover_text;
  gboolean has_pointer;
  gboolean is_choosing; /* the hover text tells the range being dragged */
  double pointer_x;
  double pointer_y;
} EmberTimeCanvasPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(EmberTimeCanvas, ember_time_canvas, GTK_TYPE_WIDGET)

static GParamSpec *hover_text_property;

static EmberTimeCanvasPrivate *
get_private(gpointer self)
{
  return ember_time_canvas_get_instance_private(self);
}

/* Takes `text`, which may be NULL. */
static void
set_hover_text(EmberTimeCanvas *self, char *text)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  g_autofree char *old = priv->hover_text;
  priv->hover_text = text;
  if (g_strcmp0(old, text) != 0)
    g_object_notify_by_pspec(G_OBJECT(self), hover_text_property);
}

static void
describe_pointer(EmberTimeCanvas *self)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  if (priv->is_choosing || !class->describe_point)
    return;
  gboolean is_over_data = data && priv->has_pointer;
  set_hover_text(self, is_over_data
                           ? class->describe_point(self, data, priv->pointer_x, priv->pointer_y)
                           : NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_motion(EmberTimeCanvas *self, double x, double y)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  /* GTK repeats the last position after a layout, which must not undo what a key announced. */
  if (priv->pointer_x == x && priv->pointer_y == y)
    return;
  priv->has_pointer = TRUE;
  priv->pointer_x = x;
  priv->pointer_y = y;
  describe_pointer(self);
}

static void
on_leave(EmberTimeCanvas *self)
{
  get_private(self)->has_pointer = FALSE;
  get_private(self)->pointer_x = -1;
  describe_pointer(self);
}

static gboolean
on_key_pressed(EmberTimeCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  if (!data || !class->press_key || (modifiers & GDK_ALT_MASK) ||
      !class->press_key(self, data, key, modifiers & (GDK_SHIFT_MASK | GDK_CONTROL_MASK)))
    return FALSE;
  get_private(self)->has_pointer = FALSE;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  return TRUE;
}

static void
on_changed(EmberTimeCanvas *self)
{
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  if (class->changed)
    class->changed(self);
  ember_time_canvas_invalidate(self);
  if (get_private(self)->has_pointer)
    describe_pointer(self);
}

static void
on_restyled(EmberTimeCanvas *self)
{
  g_clear_pointer(&get_private(self)->painter, ember_painter_free);
  on_changed(self);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void
on_feed_changed(EmberTimeCanvas *self)
{
  /* Its labels are of a profile that may be about to go. */
  if (!ember_time_canvas_get_data(self))
    g_clear_pointer(&get_private(self)->painter, ember_painter_free);
  on_changed(self);
}

static GskRenderNode *
render(EmberTimeCanvas *self, const EmberTimeData *data, int width, int height)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  EmberStyle style = ember_time_canvas_get_style(self);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, width, height);
  int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  if (!priv->painter)
    priv->painter = ember_painter_new(&style, scale);
  if (class->is_transparent) {
    GskRenderNode *node = gsk_cairo_node_new(&bounds);
    cairo_t *cr = gsk_cairo_node_get_draw_context(node);
    class->draw(self, data, ember_painter_begin(priv->painter, cr, width, height));
    ember_painter_end(priv->painter);
    cairo_destroy(cr);
    return node;
  }

  class->draw(self, data, ember_painter_begin_image(priv->painter, width, height));
  cairo_surface_t *image = ember_painter_end_image(priv->painter);
  GskRenderNode *node = ember_image_node_new(GTK_WIDGET(self), image, &bounds);
  cairo_surface_destroy(image);
  return node;
}

static GdkRGBA
to_rgba(EmberColor color)
{
  return (GdkRGBA){color.red / 255.f, color.green / 255.f, color.blue / 255.f, 1};
}

static void
ember_time_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimeCanvas *self = EMBER_TIME_CANVAS(widget);
  EmberTimeCanvasPrivate *priv = get_private(self);
  EmberTimeCanvasClass *class = EMBER_TIME_CANVAS_GET_CLASS(self);
  const EmberTimeData *data = ember_time_canvas_get_data(self);
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);
  if (!data || width <= 0 || height <= 0)
    return;

  if (!priv->picture)
    priv->picture = render(self, data, width, height);
  gtk_snapshot_append_node(snapshot, priv->picture);
  if (class->draw_over)
    class->draw_over(self, data, snapshot);
}

static void
ember_time_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  GskRenderNode *picture = get_private(widget)->picture;
  graphene_rect_t bounds = {0};
  if (picture)
    gsk_render_node_get_bounds(picture, &bounds);
  if (!graphene_rect_equal(&bounds, &GRAPHENE_RECT_INIT(0, 0, width, height)))
    ember_time_canvas_invalidate(EMBER_TIME_CANVAS(widget));
}

static void
ember_time_canvas_state_flags_changed(GtkWidget *widget, GtkStateFlags previous)
{
  GTK_WIDGET_CLASS(ember_time_canvas_parent_class)->state_flags_changed(widget, previous);
  gtk_widget_queue_draw(widget);
}

static void
ember_time_canvas_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ember_time_canvas_parent_class)->map(widget);
  ember_time_feed_watch(get_private(widget)->feed);
}

static void
ember_time_canvas_unmap(GtkWidget *widget)
{
  ember_time_feed_unwatch(get_private(widget)->feed);
  g_clear_pointer(&get_private(widget)->picture, gsk_render_node_unref);
  on_leave(EMBER_TIME_CANVAS(widget));
  GTK_WIDGET_CLASS(ember_time_canvas_parent_class)->unmap(widget);
}

static void
ember_time_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_string(value, ember_time_canvas_get_hover_text(EMBER_TIME_CANVAS(object)));
}

static void
ember_time_canvas_finalize(GObject *object)
{
  EmberTimeCanvasPrivate *priv = get_private(object);
  g_clear_pointer(&priv->painter, ember_painter_free);
  g_clear_pointer(&priv->picture, gsk_render_node_unref);
  g_clear_object(&priv->feed);
  g_clear_object(&priv->analysis);
  g_free(priv->hover_text);
  G_OBJECT_CLASS(ember_time_canvas_parent_class)->finalize(object);
}

static void
ember_time_canvas_class_init(EmberTimeCanvasClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  object_class->get_property = ember_time_canvas_get_property;
  object_class->finalize = ember_time_canvas_finalize;
  widget_class->snapshot = ember_time_canvas_snapshot;
  widget_class->size_allocate = ember_time_canvas_size_allocate;
  widget_class->state_flags_changed = ember_time_canvas_state_flags_changed;
  widget_class->map = ember_time_canvas_map;
  widget_class->unmap = ember_time_canvas_unmap;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  hover_text_property =
      g_param_spec_string("hover-text", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property(object_class, 1, hover_text_property);
}

static void
ember_time_canvas_init(EmberTimeCanvas *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new();
  g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);

  GtkEventController *keys = gtk_event_controller_key_new();
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), keys);

  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(on_restyled), NULL);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}

void
ember_time_canvas_bind(EmberTimeCanvas *self, EmberAnalysis *analysis, EmberFeedKind kind)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  priv->analysis = g_object_ref(analysis);
  priv->feed = ember_time_feed_obtain(analysis, kind);
  g_signal_connect_object(priv->feed, "changed", G_CALLBACK(on_feed_changed), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_appearance_get_default(), "changed", G_CALLBACK(on_restyled), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(analysis, "notify::raw-names", G_CALLBACK(on_restyled), self,
                          G_CONNECT_SWAPPED);
  if (kind != EMBER_FEED_THREADS)
    g_signal_connect_object(analysis, "query-changed", G_CALLBACK(ember_time_canvas_invalidate),
                            self, G_CONNECT_SWAPPED);
  on_changed(self);
}

EmberAnalysis *
ember_time_canvas_get_analysis(EmberTimeCanvas *self)
{
  return get_private(self)->analysis;
}

const EmberTimeData *
ember_time_canvas_get_data(EmberTimeCanvas *self)
{
  EmberTimeFeed *feed = get_private(self)->feed;
  return feed ? ember_time_feed_get_data(feed) : NULL;
}

EmberStyle
ember_time_canvas_get_style(EmberTimeCanvas *self)
{
  EmberStyle style = *ember_appearance_get_style(ember_appearance_get_default());
  EmberAnalysis *analysis = get_private(self)->analysis;
  style.raw_names = analysis && ember_analysis_get_raw_names(analysis);
  return style;
}

gboolean
ember_time_canvas_get_pointer(EmberTimeCanvas *self, double *x, double *y)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  *x = priv->pointer_x;
  *y = priv->pointer_y;
  return priv->has_pointer;
}

const char *
ember_time_canvas_get_hover_text(EmberTimeCanvas *self)
{
  const char *text = get_private(self)->hover_text;
  return text ? text : "";
}

void
ember_time_canvas_invalidate(EmberTimeCanvas *self)
{
  g_clear_pointer(&get_private(self)->picture, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_time_canvas_announce(EmberTimeCanvas *self, char *text)
{
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                 -1);
  set_hover_text(self, text);
}

static char *
describe_choice(EmberRange range)
{
  if (!range.is_set)
    return g_strdup(_("The whole run is selected"));
  g_autofree char *when = ember_describe_range(range, EMBER_NUMBERS_LOCAL);
  g_autofree char *length = ember_format_duration(range.to - range.from, EMBER_NUMBERS_LOCAL);
  /* Translators: a stretch of time and its length, as in “Selected 1 s to 1.2 s (200 ms)”. */
  return g_strdup_printf(_("Selected %s (%s)"), when, length);
}

void
ember_time_canvas_choose_range(EmberTimeCanvas *self, EmberRange range, gboolean is_final)
{
  EmberTimeCanvasPrivate *priv = get_private(self);
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(priv->analysis));
  query->range = range;
  priv->is_choosing = !is_final;
  if (is_final)
    ember_analysis_set_query(priv->analysis, query);
  else
    ember_analysis_preview_query(priv->analysis, query);
  ember_time_canvas_announce(self, describe_choice(range));
}

void
ember_time_canvas_draw_outline(EmberTimeCanvas *self, GtkSnapshot *snapshot, cairo_rectangle_t area,
                               gboolean is_focus)
{
  EmberStyle style = ember_time_canvas_get_style(self);
  GdkRGBA color =
      to_rgba(is_focus ? ember_color_of_range(&style) : ember_style_get_theme(&style)->text);
  float width = is_focus ? 2 : 1;
  double left = round(area.x);
  double top = round(area.y);
  graphene_rect_t bounds =
      GRAPHENE_RECT_INIT(left, top, MAX(round(area.x + area.width) - left, 2 * width),
                         MAX(round(area.y + area.height) - top, 2 * width));
  GskRoundedRect outline;
  gsk_rounded_rect_init_from_rect(&outline, &bounds, 0);
  gtk_snapshot_append_border(snapshot, &outline, (float[]){width, width, width, width},
                             (GdkRGBA[]){color, color, color, color});
}

void
ember_time_canvas_add_drag(EmberTimeCanvas *self, GCallback begin, GCallback update, GCallback end)
{
  GtkGesture *drag = gtk_gesture_drag_new();
  g_signal_connect(drag, "drag-begin", begin, self);
  g_signal_connect(drag, "drag-update", update, self);
  g_signal_connect(drag, "drag-end", end, self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
