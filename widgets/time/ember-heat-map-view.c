/* The heat map, on which dragging from one cell to another selects the time between them. */
#include "widgets/time/ember-heat-map-view.h"

#include "widgets/render/time/ember-heat-picture.h"

struct _EmberHeatMapView {
  EmberTimeCanvas parent_instance;

  guint cursor; /* the cell that the keys are at */
  guint anchor; /* the other end of the range being chosen */
  gboolean is_dragging;
};

G_DEFINE_FINAL_TYPE(EmberHeatMapView, ember_heat_map_view, EMBER_TYPE_TIME_CANVAS)

static EmberHeatScene
get_scene(EmberTimeCanvas *canvas, const EmberTimeData *data)
{
  return (EmberHeatScene){data->heat_map, data->tree->metric,
                          ember_analysis_get_query(ember_time_canvas_get_analysis(canvas)),
                          data->search ? data->search->text : NULL};
}

cairo_rectangle_t
ember_heat_map_view_get_plot(EmberHeatMapView *self)
{
  EmberTimeCanvas *canvas = EMBER_TIME_CANVAS(self);
  EmberStyle style = ember_time_canvas_get_style(canvas);
  return ember_heat_get_plot(ember_time_canvas_get_data(canvas)->heat_map, &style,
                             gtk_widget_get_width(GTK_WIDGET(self)),
                             gtk_widget_get_height(GTK_WIDGET(self)));
}

/* The cell at a point, or EMBER_NONE. */
static guint
find_cell(EmberHeatMapView *self, const EmberHeatMap *map, double x, double y)
{
  cairo_rectangle_t plot = ember_heat_map_view_get_plot(self);
  guint cell = ember_heat_pick(map, plot, x, y);
  cairo_rectangle_t area = ember_heat_locate(map, plot, cell);
  gboolean is_inside = x >= area.x - 1 && x <= area.x + area.width + 1 && y >= area.y - 1 &&
                       y <= area.y + area.height + 1;
  return is_inside ? cell : EMBER_NONE;
}

static void
choose(EmberHeatMapView *self, const EmberHeatMap *map, gboolean is_final)
{
  ember_time_canvas_choose_range(
      EMBER_TIME_CANVAS(self), ember_heat_map_get_range(map, self->anchor, self->cursor), is_final);
}

static void
on_drag_begin(GtkGesture *gesture, double x, double y, EmberHeatMapView *self)
{
  const EmberTimeData *data = ember_time_canvas_get_data(EMBER_TIME_CANVAS(self));
  guint cell = data ? find_cell(self, data->heat_map, x, y) : EMBER_NONE;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->is_dragging = cell != EMBER_NONE;
  if (!self->is_dragging)
    return;

  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
  self->cursor = cell;
  if (!(modifiers & GDK_SHIFT_MASK))
    self->anchor = cell;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
drag_by(EmberHeatMapView *self, GtkGestureDrag *gesture, double dx, double dy, gboolean is_final)
{
  const EmberTimeData *data = ember_time_canvas_get_data(EMBER_TIME_CANVAS(self));
  double x, y;
  if (!data || !self->is_dragging)
    return;
  if (gtk_gesture_drag_get_start_point(gesture, &x, &y))
    self->cursor =
        ember_heat_pick(data->heat_map, ember_heat_map_view_get_plot(self), x + dx, y + dy);
  choose(self, data->heat_map, is_final);
}

static void
on_drag_update(GtkGestureDrag *gesture, double dx, double dy, EmberHeatMapView *self)
{
  drag_by(self, gesture, dx, dy, FALSE);
}

static void
on_drag_end(GtkGestureDrag *gesture, double dx, double dy, EmberHeatMapView *self)
{
  drag_by(self, gesture, dx, dy, TRUE);
}

/* Where a key takes the cursor; FALSE if it is no such key. */
static gboolean
find_target(const EmberHeatMap *map, guint key, guint *cell)
{
  guint last = map->cells->buckets.count - 1;
  switch (key) {
  case GDK_KEY_Up:
    *cell = MIN(*cell + 1, last);
    return TRUE;
  case GDK_KEY_Down:
    *cell -= *cell > 0;
    return TRUE;
  case GDK_KEY_Right:
    *cell = MIN(*cell + map->n_rows, last);
    return TRUE;
  case GDK_KEY_Left:
    *cell -= *cell >= map->n_rows ? map->n_rows : 0;
    return TRUE;
  case GDK_KEY_Home:
  case GDK_KEY_End:
    *cell = key == GDK_KEY_Home ? 0 : last;
    return TRUE;
  default:
    return FALSE;
  }
}

static gboolean
ember_heat_map_view_press_key(EmberTimeCanvas *canvas, const EmberTimeData *data, guint key,
                              GdkModifierType modifiers)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW(canvas);
  EmberHeatScene scene = get_scene(canvas, data);
  gboolean confirms = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space;
  if (key == GDK_KEY_Escape && scene.query->range.is_set) {
    ember_time_canvas_choose_range(canvas, (EmberRange){0}, TRUE);
  } else if (!confirms && !find_target(scene.map, key, &self->cursor)) {
    return FALSE;
  } else if (confirms || (modifiers & GDK_SHIFT_MASK)) {
    choose(self, scene.map, TRUE);
  } else {
    self->anchor = self->cursor;
    ember_time_canvas_announce(canvas,
                               ember_heat_describe(&scene, self->cursor, EMBER_NUMBERS_LOCAL));
  }
  return TRUE;
}

static void
ember_heat_map_view_changed(EmberTimeCanvas *canvas)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW(canvas);
  const EmberTimeData *data = ember_time_canvas_get_data(canvas);
  guint last = data ? data->heat_map->cells->buckets.count - 1 : 0;
  self->cursor = MIN(self->cursor, last);
  self->anchor = MIN(self->anchor, last);
}

static void
ember_heat_map_view_draw(EmberTimeCanvas *canvas, const EmberTimeData *data, EmberDisplayList *list)
{
  EmberHeatScene scene = get_scene(canvas, data);
  ember_heat_draw(&scene, list);
}

static void
ember_heat_map_view_draw_over(EmberTimeCanvas *canvas, const EmberTimeData *data,
                              GtkSnapshot *snapshot)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW(canvas);
  const EmberHeatMap *map = data->heat_map;
  cairo_rectangle_t plot = ember_heat_map_view_get_plot(self);
  double x, y;
  guint cell =
      ember_time_canvas_get_pointer(canvas, &x, &y) ? find_cell(self, map, x, y) : EMBER_NONE;
  if (cell != EMBER_NONE)
    ember_time_canvas_draw_outline(canvas, snapshot, ember_heat_locate(map, plot, cell), FALSE);
  if (gtk_widget_has_visible_focus(GTK_WIDGET(self))) {
    cairo_rectangle_t area = ember_heat_locate(map, plot, self->cursor);
    ember_time_canvas_draw_outline(canvas, snapshot, area, FALSE);
    area = (cairo_rectangle_t){area.x - 2, area.y - 2, area.width + 4, area.height + 4};
    ember_time_canvas_draw_outline(canvas, snapshot, area, TRUE);
  }
}

static char *
ember_heat_map_view_describe_point(EmberTimeCanvas *canvas, const EmberTimeData *data, double x,
                                   double y)
{
  EmberHeatScene scene = get_scene(canvas, data);
  guint cell = find_cell(EMBER_HEAT_MAP_VIEW(canvas), scene.map, x, y);
  return cell == EMBER_NONE ? NULL : ember_heat_describe(&scene, cell, EMBER_NUMBERS_LOCAL);
}

static void
ember_heat_map_view_class_init(EmberHeatMapViewClass *class)
{
  EmberTimeCanvasClass *canvas_class = EMBER_TIME_CANVAS_CLASS(class);
  canvas_class->changed = ember_heat_map_view_changed;
  canvas_class->draw = ember_heat_map_view_draw;
  canvas_class->draw_over = ember_heat_map_view_draw_over;
  canvas_class->describe_point = ember_heat_map_view_describe_point;
  canvas_class->press_key = ember_heat_map_view_press_key;
}

static void
ember_heat_map_view_init(EmberHeatMapView *self)
{
  ember_time_canvas_add_drag(EMBER_TIME_CANVAS(self), G_CALLBACK(on_drag_begin),
                             G_CALLBACK(on_drag_update), G_CALLBACK(on_drag_end));
}
