/* The canvas under the pointer, fingers and keys. */
#include "widgets/common/ember-canvas-private.h"
#include "widgets/common/ember-frame-menu.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.3
#define ZOOM_PER_KEY 1.6
#define PIXELS_PER_NOTCH 60
#define PAN_PER_KEY 0.2
/* A range may be narrower than what the desktop takes for a drag. */
#define LEAST_TAKEN_DRAG 4

static gboolean
has_picture(EmberCanvas *self)
{
  return EMBER_CANVAS_GET_CLASS(self)->has_picture(self);
}

static double
get_gutter(EmberCanvas *self)
{
  const EmberCanvasZoom *zoom = EMBER_CANVAS_GET_CLASS(self)->zoom;

  return zoom && zoom->get_gutter && has_picture(self) ? zoom->get_gutter(self) : 0;
}

/* Zoom and pan */

/* Magnifies `from`, or else what is in view, so that what was at `from_x` comes to lie at `to_x`.
 */
static gboolean
move_view(EmberCanvas *self, const EmberViewport *from, double factor, double from_x, double to_x,
          gboolean animate)
{
  const EmberCanvasZoom *zoom = EMBER_CANVAS_GET_CLASS(self)->zoom;
  EmberViewport view;
  double least_span;

  if (!zoom || !has_picture(self) || !zoom->get(self, &view, &least_span))
    return FALSE;
  view = from ? *from : view;

  double start = zoom->margin + get_gutter(self);
  double width = MAX(gtk_widget_get_width(GTK_WIDGET(self)) - start - zoom->margin, 1);
  double old_span = view.right - view.left;
  double span = CLAMP(old_span / factor, least_span, 1);
  double left = view.left + (old_span * (from_x - start) - span * (to_x - start)) / width;

  left = CLAMP(left, 0, 1 - span);
  zoom->set(self, (EmberViewport){left, MIN(left + span, 1)}, animate);
  return TRUE;
}

static void
grab_view(EmberCanvas *self, GtkGesture *gesture)
{
  const EmberCanvasZoom *zoom = EMBER_CANVAS_GET_CLASS(self)->zoom;
  double least_span;

  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  if (zoom && has_picture(self))
    zoom->get(self, &ember_canvas_get_private(self)->grabbed, &least_span);
}

static graphene_point_t
find_anchor(EmberCanvas *self)
{
  graphene_rect_t bounds;
  graphene_point_t centre;

  if (!has_picture(self) || !EMBER_CANVAS_GET_CLASS(self)->locate_selection(self, &bounds))
    graphene_rect_init(&bounds, (float)get_gutter(self), 0,
                       (float)(gtk_widget_get_width(GTK_WIDGET(self)) - get_gutter(self)), 0);
  graphene_rect_get_center(&bounds, &centre);
  return centre;
}

gboolean
ember_canvas_step_zoom(gpointer self, int direction)
{
  double x = find_anchor(self).x;

  return move_view(self, NULL, pow(ZOOM_PER_KEY, direction), x, x, TRUE);
}

static gboolean
step_sideways(gpointer self, int direction)
{
  double width = gtk_widget_get_width(self) - get_gutter(self);

  return move_view(self, NULL, 1, direction * PAN_PER_KEY * width, 0, TRUE);
}

static gboolean
reset_zoom(gpointer self, int unused)
{
  return EMBER_CANVAS_GET_CLASS(self)->zoom->reset(self);
}

static gboolean
on_scroll(EmberCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType held =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  gboolean in_notches = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = (fabs(dx) > fabs(dy) ? dx : dy) * (in_notches ? PIXELS_PER_NOTCH : 1);
  double x = ember_canvas_get_private(self)->pointer.x;

  if (held & GDK_CONTROL_MASK)
    return move_view(self, NULL, pow(ZOOM_PER_NOTCH, in_notches ? -dy : -dy / PIXELS_PER_NOTCH), x,
                     x, FALSE);
  return (held & GDK_SHIFT_MASK || fabs(dx) > fabs(dy)) &&
         move_view(self, NULL, 1, pixels, 0, FALSE);
}

static double
get_pinch_x(EmberCanvas *self, GtkGesture *gesture)
{
  double x, y;

  return gtk_gesture_get_bounding_box_center(gesture, &x, &y)
             ? x
             : ember_canvas_get_private(self)->pointer.x;
}

static void
on_pinch_begin(EmberCanvas *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  grab_view(self, gesture);
  ember_canvas_get_private(self)->start.x = (float)get_pinch_x(self, gesture);
}

static void
on_pinch(EmberCanvas *self, double scale, GtkGesture *gesture)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  if (scale > 0)
    move_view(self, &priv->grabbed, scale, priv->start.x, get_pinch_x(self, gesture), FALSE);
}

/* Hover, click and drag */

gboolean
ember_canvas_get_pointer(gpointer self, double *x, double *y)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  *x = priv->pointer.x;
  *y = priv->pointer.y;
  return priv->has_pointer && (!priv->is_dragging || priv->is_drag_taken);
}

static void
on_motion(EmberCanvas *self, double x, double y)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  /* GTK repeats the last position after a layout, which must not undo what a key announced. */
  if (graphene_point_equal(&GRAPHENE_POINT_INIT(x, y), &priv->pointer))
    return;
  priv->pointer = GRAPHENE_POINT_INIT(x, y);
  priv->has_pointer = TRUE;
  EMBER_CANVAS_GET_CLASS(self)->hover(self);
}

static void
on_leave(EmberCanvas *self)
{
  ember_canvas_get_private(self)->pointer.y = -1;
  ember_canvas_get_private(self)->has_pointer = FALSE;
  EMBER_CANVAS_GET_CLASS(self)->hover(self);
}

static void
on_released(EmberCanvas *self, int n_presses, double x, double y)
{
  if (!ember_canvas_get_private(self)->is_dragging && has_picture(self))
    EMBER_CANVAS_GET_CLASS(self)->click(self, n_presses, x, y);
}

static void
on_drag_begin(EmberCanvas *self, double x, double y, GtkEventController *gesture)
{
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS(self);
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  gtk_widget_grab_focus(GTK_WIDGET(self));
  priv->start = GRAPHENE_POINT_INIT(x, y);
  priv->scrolled = 0;
  priv->is_drag_taken =
      klass->press && has_picture(self) &&
      klass->press(self, x, y, gtk_event_controller_get_current_event_state(gesture));
}

static gboolean
begins_drag(EmberCanvas *self, double dx, double dy)
{
  if (ember_canvas_get_private(self)->is_drag_taken)
    return hypot(dx, dy) >= LEAST_TAKEN_DRAG;
  return EMBER_CANVAS_GET_CLASS(self)->zoom &&
         gtk_drag_check_threshold(GTK_WIDGET(self), 0, 0, (int)dx, (int)dy);
}

static void
on_drag_update(EmberCanvas *self, double dx, double dy, GtkGesture *gesture)
{
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);
  GtkAdjustment *rows = priv->adjustments[GTK_ORIENTATION_VERTICAL];

  if (!has_picture(self) || (!priv->is_dragging && !begins_drag(self, dx, dy)))
    return;
  if (!priv->is_dragging) {
    priv->is_dragging = TRUE;
    grab_view(self, gesture);
    if (!priv->is_drag_taken)
      gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
  }
  if (priv->is_drag_taken) {
    EMBER_CANVAS_GET_CLASS(self)->drag(self, priv->start.x + dx, priv->start.y + dy, FALSE);
    return;
  }
  move_view(self, &priv->grabbed, 1, 0, dx, FALSE);
  /* By steps, since the rows of a graph come and go as it pans. */
  gtk_adjustment_set_value(rows, gtk_adjustment_get_value(rows) - (dy - priv->scrolled));
  priv->scrolled = dy;
}

static void
on_drag_end(EmberCanvas *self, double dx, double dy)
{
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS(self);
  EmberCanvasPrivate *priv = ember_canvas_get_private(self);

  if (!priv->is_dragging)
    return;
  priv->is_dragging = FALSE;
  if (!priv->is_drag_taken) {
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    klass->hover(self);
  } else if (has_picture(self)) {
    klass->drag(self, priv->start.x + dx, priv->start.y + dy, TRUE);
  }
}

/* The menu */

static gboolean
show_menu_at(GtkWidget *widget, double x, double y)
{
  EmberCanvas *self = EMBER_CANVAS(widget);

  if (!has_picture(self) ||
      !EMBER_CANVAS_GET_CLASS(self)->prepare_menu(self, &GRAPHENE_POINT_INIT(x, y)))
    return FALSE;
  gtk_widget_grab_focus(widget);
  ember_frame_menu_popup(widget, x, y);
  return TRUE;
}

static gboolean
show_menu(gpointer self, int unused)
{
  if (!EMBER_CANVAS_GET_CLASS(self)->prepare_menu(self, NULL))
    return FALSE;
  graphene_point_t point = find_anchor(self);
  ember_frame_menu_popup(self, point.x, point.y);
  return TRUE;
}

/* Keys */

static gboolean
on_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  const EmberCanvasKey *key = data;

  if (!has_picture(EMBER_CANVAS(widget)))
    return FALSE;
  /* The status line now follows the keys, until the pointer moves again. */
  ember_canvas_get_private(widget)->has_pointer = FALSE;
  gtk_widget_queue_draw(widget);
  return key->press(widget, key->argument);
}

void
ember_canvas_class_add_keys(gpointer klass, const EmberCanvasKey *keys, guint n_keys)
{
  for (const EmberCanvasKey *key = keys; key < keys + n_keys; key++) {
    g_autoptr(GtkShortcut) shortcut =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key->keys),
                         gtk_callback_action_new(on_key, (gpointer)key, NULL));

    gtk_widget_class_add_shortcut(klass, shortcut);
  }
}

void
ember_canvas_class_set_zoom(gpointer klass, const EmberCanvasZoom *zoom)
{
  static const EmberCanvasKey keys[] = {
      {"plus|equal|KP_Add|<Ctrl>plus|<Ctrl>equal|<Ctrl>KP_Add", ember_canvas_step_zoom, 1},
      {"minus|KP_Subtract|<Ctrl>minus|<Ctrl>KP_Subtract", ember_canvas_step_zoom, -1},
      {"Escape|0|KP_0|<Ctrl>0|<Ctrl>KP_0", reset_zoom},
      {"<Shift>Left", step_sideways, -1},
      {"<Shift>Right", step_sideways, 1},
      {EMBER_FRAME_MENU_KEYS, show_menu},
  };

  EMBER_CANVAS_CLASS(klass)->zoom = zoom;
  ember_canvas_class_add_keys(klass, keys, G_N_ELEMENTS(keys));
}

static gpointer
add_controller(EmberCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  g_signal_connect_swapped(controller, signal, handler, self);
  return controller;
}

void
ember_canvas_add_controllers(EmberCanvas *self)
{
  gpointer controller =
      add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(controller, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(controller, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect(self, "unmap", G_CALLBACK(on_leave), NULL);

  controller =
      add_controller(self, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_drag_begin));
  g_signal_connect_swapped(controller, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(controller, "drag-end", G_CALLBACK(on_drag_end), self);
  add_controller(self, gtk_gesture_click_new(), "released", G_CALLBACK(on_released));
  if (!EMBER_CANVAS_GET_CLASS(self)->zoom)
    return;

  /* Controllers run in reverse. A pinch that began after the menu's grab would never see its button
   * go up, and would keep the canvas alive. */
  ember_frame_menu_add_gestures(GTK_WIDGET(self), show_menu_at);
  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                 "scroll", G_CALLBACK(on_scroll));
  controller = add_controller(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(on_pinch_begin));
  g_signal_connect_swapped(controller, "scale-changed", G_CALLBACK(on_pinch), self);
}
