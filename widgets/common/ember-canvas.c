/* The canvas as an object: its analysis, its picture, its hover text and its scrolling. */
#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-canvas-private.h"
#include "widgets/common/ember-image-node.h"

enum {
  PROP_HOVER_TEXT = 1,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(EmberCanvas, ember_canvas, GTK_TYPE_WIDGET,
                                 G_ADD_PRIVATE(EmberCanvas)
                                     G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

EmberCanvasPrivate *
ember_canvas_get_private(gpointer self)
{
  return ember_canvas_get_instance_private(self);
}

static void
drop_images(gpointer self)
{
  g_clear_pointer(&ember_canvas_get_private(self)->painter, ember_painter_free);
  g_clear_pointer(&ember_canvas_get_private(self)->picture, gsk_render_node_unref);
}

static void
update(gpointer self, EmberStale stale)
{
  if (stale & EMBER_STALE_LOOKS)
    drop_images(self);
  EMBER_CANVAS_GET_CLASS(self)->update(self, stale);
}

static void
on_scale_changed(EmberCanvas *self)
{
  ember_analysis_binding_invalidate(ember_canvas_get_binding(self), EMBER_STALE_LOOKS);
}

void
ember_canvas_bind(gpointer self, EmberAnalysis *analysis)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  priv->analysis = analysis;
  priv->binding = ember_analysis_binding_new_immediate(self, analysis, update);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(on_scale_changed), NULL);
  /* A hidden tab has no need of them. */
  g_signal_connect(self, "unmap", G_CALLBACK(drop_images), NULL);
  ember_canvas_add_controllers(self);
}

EmberAnalysisBinding *
ember_canvas_get_binding(gpointer self)
{
  return ember_canvas_get_private(self)->binding;
}

EmberAnalysis *
ember_canvas_get_analysis(gpointer self)
{
  return ember_canvas_get_private(self)->analysis;
}

EmberStyle
ember_canvas_get_style(gpointer self)
{
  EmberStyle style = *ember_appearance_get_style(ember_appearance_get_default());

  style.raw_names = ember_analysis_get_raw_names(ember_canvas_get_analysis(self));
  return style;
}

EmberPainter *
ember_canvas_get_painter(gpointer self)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  if (!priv->painter) {
    EmberStyle style = ember_canvas_get_style(self);
    priv->painter = ember_painter_new(&style, gtk_widget_get_scale_factor(self));
  }
  return priv->painter;
}

void
ember_canvas_invalidate(gpointer self)
{
  g_clear_pointer(&ember_canvas_get_private(self)->picture, gsk_render_node_unref);
  gtk_widget_queue_draw(self);
}

void
ember_canvas_append_picture(gpointer self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  if (!priv->picture || !graphene_rect_equal(bounds, &priv->bounds)) {
    EmberPainter *painter = ember_canvas_get_painter(self);

    g_clear_pointer(&priv->picture, gsk_render_node_unref);
    EMBER_CANVAS_GET_CLASS(self)->draw(
        self, ember_painter_begin_image(painter, bounds->size.width, bounds->size.height));
    cairo_surface_t *image = ember_painter_end_image(painter);
    priv->picture = ember_image_node_new(self, image, bounds);
    priv->bounds = *bounds;
    cairo_surface_destroy(image);
  }
  gtk_snapshot_append_node(snapshot, priv->picture);
}

static GdkRGBA
to_rgba(EmberColor color)
{
  return (GdkRGBA){color.red / 255.0f, color.green / 255.0f, color.blue / 255.0f, 1};
}

void
ember_snapshot_fill(GtkSnapshot *snapshot, graphene_rect_t bounds, EmberColor color)
{
  GdkRGBA rgba = to_rgba(color);

  gtk_snapshot_append_color(snapshot, &rgba, &bounds);
}

void
ember_snapshot_outline(GtkSnapshot *snapshot, graphene_rect_t bounds, float line, EmberColor color)
{
  GdkRGBA rgba = to_rgba(color);

  if (bounds.size.width <= 2 * line)
    ember_snapshot_fill(snapshot, bounds, color);
  else
    gtk_snapshot_append_border(snapshot, &(GskRoundedRect){bounds},
                               (float[]){line, line, line, line},
                               (GdkRGBA[]){rgba, rgba, rgba, rgba});
}

const char *
ember_canvas_get_hover_text(gpointer self)
{
  const char *text = ember_canvas_get_private(self)->hover_text;

  return text ? text : "";
}

void
ember_canvas_set_hover_text(gpointer self, char *text)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);
  g_autofree char *old = priv->hover_text;

  priv->hover_text = text;
  if (g_strcmp0(old, text) != 0)
    g_object_notify(self, "hover-text");
}

void
ember_canvas_announce(gpointer self, char *text)
{
  gtk_accessible_update_property(self, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  ember_canvas_set_hover_text(self, text);
}

GtkAdjustment *
ember_canvas_get_adjustment(gpointer self, GtkOrientation orientation)
{
  return ember_canvas_get_private(self)->adjustments[orientation];
}

void
ember_canvas_configure(gpointer self, GtkOrientation orientation, double value, double whole,
                       double page)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  priv->is_configuring = TRUE;
  gtk_adjustment_configure(priv->adjustments[orientation], value, 0, MAX(whole, page), page / 10,
                           page * 0.9, page);
  priv->is_configuring = FALSE;
}

static void
on_scrolled(EmberCanvas *self, GtkAdjustment *adjustment)
{
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS(self);
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);
  gboolean is_vertical = adjustment == priv->adjustments[GTK_ORIENTATION_VERTICAL];

  if (!priv->is_configuring && klass->has_picture(self))
    klass->scrolled(self, is_vertical ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL,
                    adjustment);
}

static void
ember_canvas_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id != PROP_HADJUSTMENT && id != PROP_VADJUSTMENT)
    return;
  GtkAdjustment **adjustment =
      &ember_canvas_get_private(object)->adjustments[id - PROP_HADJUSTMENT];
  g_autoptr(GtkAdjustment) old = *adjustment;
  GtkAdjustment *given = g_value_get_object(value);

  if (old)
    g_signal_handlers_disconnect_by_data(old, object);
  *adjustment = g_object_ref_sink(given ? given : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
  g_signal_connect_object(*adjustment, "value-changed", G_CALLBACK(on_scrolled), object,
                          G_CONNECT_SWAPPED);
}

static void
ember_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_HOVER_TEXT)
    g_value_set_string(value, ember_canvas_get_hover_text(object));
  else if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value, ember_canvas_get_adjustment(object, id - PROP_HADJUSTMENT));
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void
ember_canvas_finalize(GObject *object)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(object);

  g_object_unref(priv->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_object_unref(priv->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_free(priv->hover_text);
  drop_images(object);
  G_OBJECT_CLASS(ember_canvas_parent_class)->finalize(object);
}

static void
ember_canvas_class_init(EmberCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->get_property = ember_canvas_get_property;
  object_class->set_property = ember_canvas_set_property;
  object_class->finalize = ember_canvas_finalize;
  g_object_class_install_property(
      object_class, PROP_HOVER_TEXT,
      g_param_spec_string("hover-text", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_canvas_init(EmberCanvas *self)
{
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
