/* The time-order chart from the keyboard: its lanes, and their calls, markers and states. */
#include "widgets/time/ember-marker-choice.h"
#include "widgets/time/ember-time-chart-private.h"

static const EmberLane *
get_lane(EmberTimeChart *self)
{
  return &self->layout->lanes->lanes[self->cursor.lane];
}

static void
move_to(EmberTimeChart *self, EmberChartSpot spot)
{
  ember_time_chart_select(self, spot);
  ember_time_chart_show_cursor(self);
}

static gboolean
move_to_call(EmberTimeChart *self, EmberCall call)
{
  if (call.level > 0)
    move_to(self, ember_chart_spot_of_call(self->layout, call));
  return call.level > 0;
}

static void
move_to_lane(EmberTimeChart *self, gint64 lane)
{
  move_to(self, (EmberChartSpot){EMBER_PART_HEADER,
                                 CLAMP(lane, 0, (gint64)self->layout->lanes->count - 1)});
}

static void
toggle_lane(EmberTimeChart *self, gboolean expanded)
{
  ember_time_chart_expand(self, self->cursor.lane, expanded);
  move_to_lane(self, self->cursor.lane);
}

/* Along the lane's markers or states: from the cursor, or else from the edge of the view. */
static gboolean
step_along(EmberTimeChart *self, EmberChartPart part, int direction)
{
  if (self->layout->lanes->count == 0)
    return FALSE;
  const EmberStretches *row =
      part == EMBER_PART_MARKER ? get_lane(self)->markers : get_lane(self)->states;
  const EmberStretch *now = self->cursor.cluster.typical, *next = NULL;
  if (!row)
    return FALSE;
  if (self->cursor.part == part && part == EMBER_PART_MARKER) {
    next = ember_stretches_step(row, now->item, direction);
  } else {
    EmberRuler ruler = ember_time_chart_get_ruler(self);
    gint64 index = direction > 0 ? (gint64)ember_stretches_find(row, ruler.from)
                                 : (gint64)ember_stretches_find(row, ruler.to) - 1;
    index = self->cursor.part == part ? now - row->items + direction : index;
    next = &row->items[CLAMP(index, 0, (gint64)row->length - 1)];
  }
  if (next)
    move_to(self, (EmberChartSpot){part, self->cursor.lane, .cluster = {next, 1}});
  return TRUE;
}

static gboolean
step_marker(gpointer self, int direction)
{
  return step_along(self, EMBER_PART_MARKER, direction);
}

static gboolean
step_state(gpointer self, int direction)
{
  return step_along(self, EMBER_PART_STATE, direction);
}

static void
move_sideways(EmberTimeChart *self, int direction)
{
  const EmberChartSpot *cursor = &self->cursor;
  if (cursor->part == EMBER_PART_CALL)
    move_to_call(self, ember_call_get_neighbor(self->layout->timeline, &cursor->call, direction));
  else if (cursor->part != EMBER_PART_HEADER)
    step_along(self, cursor->part, direction);
  else if (ember_lane_layout_get_body_height(self->layout, cursor->lane) > 0)
    toggle_lane(self, direction > 0);
  else
    step_along(self, get_lane(self)->markers ? EMBER_PART_MARKER : EMBER_PART_STATE, direction);
}

static void
move_up(EmberTimeChart *self)
{
  const EmberCall *call = &self->cursor.call;
  if (call->level > 1)
    move_to_call(self, ember_call_of_slice(self->layout->timeline, call->track, call->first,
                                           call->level - 1));
  else
    move_to_lane(self, (gint64)self->cursor.lane - (self->cursor.part == EMBER_PART_HEADER));
}

static void
move_down(EmberTimeChart *self)
{
  const EmberTimeline *timeline = self->layout->timeline;
  guint lane = self->cursor.lane, track = get_lane(self)->track;
  EmberRange range = ember_chart_spot_get_range(&self->cursor);
  gint64 time = ember_time_chart_get_ruler(self).from;
  EmberCall below = {0};
  if (self->cursor.part == EMBER_PART_CALL)
    below = ember_call_get_callee(timeline, &self->cursor.call, time);
  else if (self->layout->is_expanded[lane] && track != EMBER_NONE)
    below = ember_call_at(timeline, track, 1, MAX(time, range.from), G_MAXINT64 - 1);

  if (!move_to_call(self, below) && lane + 1 < self->layout->lanes->count)
    move_to_lane(self, lane + 1);
}

static void
activate(EmberTimeChart *self, gboolean as_range)
{
  const EmberTimeline *timeline = self->layout->timeline;
  EmberRange range = ember_chart_spot_get_range(&self->cursor);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  if (!range.is_set)
    toggle_lane(self, !self->layout->is_expanded[self->cursor.lane]);
  else if (!as_range)
    ember_time_chart_fit(self, range.from, range.to);
  else if (self->cursor.part != EMBER_PART_CALL)
    ember_marker_choose(self, self->cursor.cluster.typical, &ruler);
  else if (timeline->axis != EMBER_AXIS_ORDER && range.to > range.from)
    ember_time_canvas_choose_range(self, range, TRUE);
}

static gboolean
press_key(gpointer widget, int key)
{
  EmberTimeChart *self = widget;
  if (self->layout->lanes->count == 0)
    return FALSE;

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_sideways(self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_Up)
    move_up(self);
  else if (key == GDK_KEY_Down)
    move_down(self);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    move_to_lane(self,
                 (gint64)self->cursor.lane +
                     (key == GDK_KEY_Page_Down ? 1 : -(self->cursor.part == EMBER_PART_HEADER)));
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    move_to_lane(self, key == GDK_KEY_Home ? 0 : G_MAXUINT);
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
      {"comma", step_marker, -1},
      {"period", step_marker, 1},
      {"<Ctrl>Left", step_state, -1},
      {"<Ctrl>Right", step_state, 1},
  };
  ember_canvas_class_add_keys(class, keys, G_N_ELEMENTS(keys));
}
