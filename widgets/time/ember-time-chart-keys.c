/* The time-order chart from the keyboard. The arrows walk its calls and the headers of its tracks.
 */
#include "widgets/time/ember-time-chart-private.h"

#define PAN_SHARE 0.2

static void
move_to(EmberTimeChart *self, EmberCall call)
{
  ember_time_chart_select(self, call);
  ember_time_chart_show_cursor(self);
}

static void
move_to_track(EmberTimeChart *self, gint64 track)
{
  move_to(self, (EmberCall){CLAMP(track, 0, (gint64)self->tracks->timeline->n_tracks - 1)});
}

static void
toggle_track(EmberTimeChart *self, gboolean expanded)
{
  ember_time_chart_expand(self, self->cursor.track, expanded);
  move_to_track(self, self->cursor.track);
}

static void
move_sideways(EmberTimeChart *self, int direction)
{
  if (self->cursor.level == 0) {
    toggle_track(self, direction > 0);
    return;
  }
  EmberCall neighbor = ember_call_get_neighbor(self->tracks->timeline, &self->cursor, direction);
  if (neighbor.level > 0)
    move_to(self, neighbor);
}

static void
move_up(EmberTimeChart *self)
{
  const EmberCall *call = &self->cursor;
  if (call->level > 1)
    move_to(self,
            ember_call_of_slice(self->tracks->timeline, call->track, call->first, call->level - 1));
  else
    move_to_track(self, (gint64)call->track - (call->level == 0));
}

static void
move_down(EmberTimeChart *self)
{
  const EmberTimeline *timeline = self->tracks->timeline;
  const EmberCall *call = &self->cursor;
  gint64 time = ember_time_chart_get_ruler(self).from;
  EmberCall below = {0};
  if (call->level > 0)
    below = ember_call_get_callee(timeline, call, time);
  else if (self->tracks->is_expanded[call->track])
    below = ember_call_at(timeline, call->track, 1, time, G_MAXINT64 - 1);

  if (below.level > 0)
    move_to(self, below);
  else if (call->track + 1 < timeline->n_tracks)
    move_to_track(self, call->track + 1);
}

static void
pan(EmberTimeChart *self, int direction)
{
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  ember_time_chart_place(self, &ruler, 1, ruler.from, -direction * PAN_SHARE * ruler.width);
}

static void
activate(EmberTimeChart *self, gboolean as_range)
{
  const EmberCall *call = &self->cursor;
  if (call->level == 0)
    toggle_track(self, !self->tracks->is_expanded[call->track]);
  else if (!as_range)
    ember_time_chart_fit(self, call->start, call->end);
  else if (self->tracks->timeline->axis != EMBER_AXIS_ORDER && call->end > call->start)
    ember_time_canvas_choose_range(EMBER_TIME_CANVAS(self),
                                   (EmberRange){TRUE, call->start, call->end}, TRUE);
}

static void
popup_menu(EmberTimeChart *self)
{
  ember_time_chart_show_cursor(self);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  cairo_rectangle_t area = ember_chart_locate(&scene, &self->cursor);
  ember_time_chart_popup_menu(self, area.x + area.width / 2, area.y + area.height);
}

static gboolean
press_zoom_key(EmberTimeChart *self, guint key)
{
  if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    ember_time_chart_step_zoom(self, 1);
  else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    ember_time_chart_step_zoom(self, -1);
  else if (key == GDK_KEY_0 || key == GDK_KEY_KP_0 ||
           (key == GDK_KEY_Escape && self->window.is_set))
    ember_time_chart_set_window(self, (EmberRange){0});
  else
    return FALSE;
  return TRUE;
}

gboolean
ember_time_chart_press_key(EmberTimeCanvas *canvas, const EmberTimeData *data, guint key,
                           GdkModifierType modifiers)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  gboolean is_shifted = (modifiers & GDK_SHIFT_MASK) != 0;
  if (data->timeline->n_tracks == 0 || (modifiers & GDK_CONTROL_MASK))
    return FALSE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    (is_shifted ? pan : move_sideways)(self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Up)
    move_up(self);
  else if (key == GDK_KEY_Down)
    move_down(self);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to_track(self, (gint64)self->cursor.track +
                            (key == GDK_KEY_Page_Down ? 1 : -(self->cursor.level == 0)));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to_track(self, key == GDK_KEY_Home ? 0 : G_MAXUINT);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space)
    activate(self, key == GDK_KEY_space);
  else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && is_shifted))
    popup_menu(self);
  else
    return press_zoom_key(self, key);
  return TRUE;
}
