/* What the pointer does to the time-order chart: click, range and menu. */
#include "widgets/time/ember-marker-choice.h"
#include "widgets/time/ember-time-chart-private.h"

static void
click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = ember_chart_pick(&scene, x, y);
  EmberRange range = ember_chart_spot_get_range(&spot);
  if (spot.part == EMBER_PART_CALL || spot.part == EMBER_PART_MARKER) {
    if (n_presses == 2)
      ember_time_chart_fit(self, range.from, range.to);
    else if (spot.part == EMBER_PART_MARKER)
      ember_marker_choose(self, spot.cluster.typical, &scene.ruler);
    ember_time_chart_select(self, spot);
  } else if (spot.part != EMBER_PART_NONE) {
    ember_time_chart_expand(self, spot.lane, !self->layout->is_expanded[spot.lane]);
    ember_time_chart_select(self, (EmberChartSpot){EMBER_PART_HEADER, spot.lane});
  } else if (spot.lane != EMBER_NONE) {
    ember_analysis_select(ember_canvas_get_analysis(self), NULL);
  }
}

static gboolean
press(EmberCanvas *canvas, double x, double y, GdkModifierType held)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberRuler ruler = ember_time_chart_get_ruler(self);
  self->anchor = ember_ruler_get_round_time(&ruler, x);
  return self->layout->timeline->axis != EMBER_AXIS_ORDER &&
         (y < ember_chart_get_ruler_height(self->layout) || held & GDK_SHIFT_MASK);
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

/* A marker has a menu of its own, in place of the frame's. */
static gboolean
prepare_menu(EmberCanvas *canvas, const graphene_point_t *point)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberChartSpot spot = point ? ember_chart_pick(&scene, point->x, point->y) : self->cursor;
  if (spot.part != EMBER_PART_CALL && spot.part != EMBER_PART_MARKER)
    return FALSE;
  if (point)
    ember_time_chart_select(self, spot);
  else
    ember_time_chart_show_cursor(self);
  if (spot.part == EMBER_PART_CALL)
    return ember_time_chart_is_current(self) &&
           ember_analysis_get_selection(ember_canvas_get_analysis(self));

  scene = ember_time_chart_get_scene(self);
  cairo_rectangle_t area = ember_chart_locate(&scene, &spot);
  ember_marker_show_menu(self, spot.cluster.typical, point ? point->x : area.x,
                         area.y + area.height);
  return FALSE;
}

static gboolean
locate_selection(EmberCanvas *canvas, graphene_rect_t *bounds)
{
  EmberTimeChart *self = EMBER_TIME_CHART(canvas);
  EmberChartScene scene = ember_time_chart_get_scene(self);
  EmberRange range = ember_chart_spot_get_range(&self->cursor);
  if (!range.is_set || range.to < scene.ruler.from || range.from > scene.ruler.to)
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
