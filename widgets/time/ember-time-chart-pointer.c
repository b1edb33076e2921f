/* The time-order chart under the pointer: clicks, drags, the wheel and pinches. */
#include "widgets/time/ember-time-chart-private.h"

#include <math.h>

#define LEAST_DRAG 4
#define WHEEL_ZOOM 1.4
#define PIXELS_PER_NOTCH 20.0

static GdkModifierType
get_modifiers(gpointer controller)
{
  return gtk_event_controller_get_current_event_state(controller);
}

static void
on_pressed(GtkGestureSingle *gesture, int n_presses, double x, double y, EmberTimeChart *self)
{
  guint button = gtk_gesture_single_get_current_button(gesture);
  if (!self->tracks || (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_SECONDARY))
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberCall call = ember_chart_pick(&scene, x, y).call;
  if (call.level > 0 && button == GDK_BUTTON_SECONDARY) {
    ember_time_chart_select(self, call);
    ember_time_chart_popup_menu(self, x, y);
  }
  self->is_double_click = n_presses == 2;
}

static void
click(EmberTimeChart *self, double x, double y)
{
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = ember_chart_pick(&scene, x, y);
  if (spot.is_header)
    ember_time_chart_expand(self, spot.track, !self->tracks->is_expanded[spot.track]);
  if (spot.call.level > 0 && self->is_double_click)
    ember_time_chart_fit(self, spot.call.start, spot.call.end);
  if (spot.is_header || spot.call.level > 0)
    ember_time_chart_select(self, spot.call);
  else if (spot.track != EMBER_NONE)
    ember_analysis_select(ember_time_canvas_get_analysis(EMBER_TIME_CANVAS(self)), NULL);
}

static void
on_drag_begin(GtkGesture *gesture, double x, double y, EmberTimeChart *self)
{
  if (!self->tracks) {
    self->drag = EMBER_CHART_DRAG_IGNORED;
    return;
  }
  self->start_ruler = ember_time_chart_get_ruler(self);
  self->start_scroll = gtk_adjustment_get_value(self->adjustments[GTK_ORIENTATION_VERTICAL]);
  self->start_x = x;
  self->start_y = y;
}

static void
drag_range(EmberTimeChart *self, double dx, gboolean is_final)
{
  gint64 anchor = ember_ruler_get_round_time(&self->start_ruler, self->start_x);
  gint64 time = ember_ruler_get_round_time(&self->start_ruler, self->start_x + dx);
  EmberRange range = {TRUE, MIN(anchor, time), MAX(anchor, time)};
  ember_time_canvas_choose_range(EMBER_TIME_CANVAS(self), time != anchor ? range : (EmberRange){0},
                                 is_final);
}

static void
on_drag_update(GtkGesture *gesture, double dx, double dy, EmberTimeChart *self)
{
  if (!self->tracks)
    return;
  if (self->drag == EMBER_CHART_DRAG_UNDECIDED && hypot(dx, dy) >= LEAST_DRAG) {
    gboolean wants_range = self->start_y < ember_chart_get_ruler_height(self->tracks) ||
                           (get_modifiers(gesture) & GDK_SHIFT_MASK);
    gboolean has_times = self->tracks->timeline->axis != EMBER_AXIS_ORDER;
    self->drag = wants_range && has_times ? EMBER_CHART_DRAG_RANGE : EMBER_CHART_DRAG_PAN;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  }

  if (self->drag == EMBER_CHART_DRAG_RANGE) {
    drag_range(self, dx, FALSE);
  } else if (self->drag == EMBER_CHART_DRAG_PAN) {
    ember_time_chart_place(self, &self->start_ruler, 1, self->start_ruler.from, dx);
    gtk_adjustment_set_value(self->adjustments[GTK_ORIENTATION_VERTICAL], self->start_scroll - dy);
  }
}

static void
on_drag_end(GtkGesture *gesture, double dx, double dy, EmberTimeChart *self)
{
  if (self->drag == EMBER_CHART_DRAG_RANGE)
    drag_range(self, dx, TRUE);
  else if (self->tracks && self->drag == EMBER_CHART_DRAG_UNDECIDED)
    click(self, self->start_x, self->start_y);
  self->drag = EMBER_CHART_DRAG_UNDECIDED;
}

static gboolean
on_scroll(GtkEventControllerScroll *controller, double dx, double dy, EmberTimeChart *self)
{
  if (!self->tracks || !(get_modifiers(controller) & GDK_CONTROL_MASK))
    return FALSE;
  if (gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_SURFACE)
    dy /= PIXELS_PER_NOTCH;
  double x, y;
  ember_time_canvas_get_pointer(EMBER_TIME_CANVAS(self), &x, &y);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  gint64 time = ember_ruler_get_time(&ruler, x);
  ember_time_chart_place(self, &ruler, pow(WHEEL_ZOOM, dy), time, ember_ruler_get_x(&ruler, time));
  return TRUE;
}

static void
on_pinch_begin(GtkGesture *gesture, GdkEventSequence *sequence, EmberTimeChart *self)
{
  double x = 0, y = 0;
  gtk_gesture_get_bounding_box_center(gesture, &x, &y);
  on_drag_begin(gesture, x, y, self);
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
on_pinch(GtkGesture *gesture, double scale, EmberTimeChart *self)
{
  double x, y;
  if (self->tracks && scale > 0 && gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    ember_time_chart_place(self, &self->start_ruler, 1 / scale,
                           ember_ruler_get_time(&self->start_ruler, self->start_x), x);
}

void
ember_time_chart_init_pointer(EmberTimeChart *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  ember_time_canvas_add_drag(EMBER_TIME_CANVAS(self), G_CALLBACK(on_drag_begin),
                             G_CALLBACK(on_drag_update), G_CALLBACK(on_drag_end));

  GtkGesture *clicks = gtk_gesture_click_new();
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(clicks), 0);
  g_signal_connect(clicks, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(clicks));

  GtkEventController *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
  g_signal_connect(wheel, "scroll", G_CALLBACK(on_scroll), self);
  gtk_widget_add_controller(widget, wheel);

  GtkGesture *pinch = gtk_gesture_zoom_new();
  g_signal_connect(pinch, "begin", G_CALLBACK(on_pinch_begin), self);
  g_signal_connect(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));
}
