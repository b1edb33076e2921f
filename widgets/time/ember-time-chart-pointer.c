/* What the pointer does to the calls of the time-order chart: click, range and menu. */
#include "widgets/time/ember-time-chart-private.h"

static void
click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = ember_chart_pick(&scene, x, y);
  if (spot.is_header)
    ember_time_chart_expand(self, spot.track, !self->tracks->is_expanded[spot.track]);
  if (spot.call.level > 0 && n_presses == 2)
    ember_time_chart_fit(self, spot.call.start, spot.call.end);
  if (spot.is_header || spot.call.level > 0)
    ember_time_chart_select(self, spot.call);
  else if (spot.track != EMBER_NONE)
    ember_analysis_select(ember_canvas_get_analysis(self), NULL);
}

static gboolean
press(EmberCanvas *canvas, double x, double y, GdkModifierType held)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  self->anchor = ember_ruler_get_round_time(&ruler, x);
  return self->tracks->timeline->axis != EMBER_AXIS_ORDER &&
         (y < ember_chart_get_ruler_height(self->tracks) || held & GDK_SHIFT_MASK);
}

static void
drag_range(EmberCanvas *canvas, double x, double y, gboolean is_final)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  gint64 time = ember_ruler_get_round_time(&ruler, x);
  EmberRange range = {TRUE, MIN(self->anchor, time), MAX(self->anchor, time)};
  ember_time_canvas_choose_range(self, time != self->anchor ? range : (EmberRange){0}, is_final);
}

static gboolean
prepare_menu(EmberCanvas *canvas, const graphene_point_t *point)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberCall call = point ? ember_chart_pick(&scene, point->x, point->y).call : self->cursor;
  if (call.level == 0)
    return FALSE;
  if (point)
    ember_time_chart_select(self, call);
  else
    ember_time_chart_show_cursor(self);
  return ember_time_chart_is_current(self) &&
         ember_analysis_get_selection(ember_canvas_get_analysis(self));
}

static gboolean
locate_selection(EmberCanvas *canvas, graphene_rect_t *bounds)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  if (self->cursor.level == 0 || self->cursor.end < scene.ruler.from ||
      self->cursor.start > scene.ruler.to)
    return FALSE;
  cairo_rectangle_t area = ember_chart_locate(&scene, &self->cursor);
  *bounds = GRAPHENE_RECT_INIT(area.x, area.y, area.width, area.height);
  return TRUE;
}

void
ember_time_chart_class_init_pointer(EmberCanvasClass *class)
{
  class->click = click;
  class->press = press;
  class->drag = drag_range;
  class->prepare_menu = prepare_menu;
  class->locate_selection = locate_selection;
}
