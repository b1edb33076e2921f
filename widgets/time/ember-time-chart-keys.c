/* The time-order chart from the keyboard. The arrows walk its calls and the headers of its tracks.
 */
#include "widgets/time/ember-time-chart-private.h"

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
activate(EmberTimeChart *self, gboolean as_range)
{
  const EmberCall *call = &self->cursor;
  if (call->level == 0)
    toggle_track(self, !self->tracks->is_expanded[call->track]);
  else if (!as_range)
    ember_time_chart_fit(self, call->start, call->end);
  else if (self->tracks->timeline->axis != EMBER_AXIS_ORDER && call->end > call->start)
    ember_time_canvas_choose_range(self, (EmberRange){TRUE, call->start, call->end}, TRUE);
}

static gboolean
press_key(gpointer widget, int key)
{
  EmberTimeChart *self = widget;
  if (self->tracks->timeline->n_tracks == 0)
    return FALSE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_sideways(self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Up)
    move_up(self);
  else if (key == GDK_KEY_Down)
    move_down(self);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to_track(self, (gint64)self->cursor.track +
                            (key == GDK_KEY_Page_Down ? 1 : -(self->cursor.level == 0)));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to_track(self, key == GDK_KEY_Home ? 0 : G_MAXUINT);
  else
    activate(self, key == GDK_KEY_space);
  return TRUE;
}

void
ember_time_chart_class_init_keys(EmberCanvasClass *class)
{
  static const EmberCanvasKey keys[] = {
      {"Left|KP_Left", press_key, GDK_KEY_Left},
      {"Right|KP_Right", press_key, GDK_KEY_Right},
      {"Up|KP_Up", press_key, GDK_KEY_Up},
      {"Down|KP_Down", press_key, GDK_KEY_Down},
      {"Page_Up", press_key, GDK_KEY_Page_Up},
      {"Page_Down", press_key, GDK_KEY_Page_Down},
      {"Home", press_key, GDK_KEY_Home},
      {"End", press_key, GDK_KEY_End},
      {"Return|KP_Enter", press_key, GDK_KEY_Return},
      {"space", press_key, GDK_KEY_space},
  };
  ember_canvas_class_add_keys(class, keys, G_N_ELEMENTS(keys));
}
