/* The heat map, on which dragging from one cell to another selects the time between them. */
#include "widgets/time/ember-heat-map-view.h"

#include "widgets/render/time/ember-heat-picture.h"

struct _EmberHeatMapView {
  EmberTimeCanvas parent_instance;

  guint cursor; /* the cell that the keys are at */
  guint anchor; /* the other end of the range being chosen */
};

G_DEFINE_FINAL_TYPE(EmberHeatMapView, ember_heat_map_view, EMBER_TYPE_TIME_CANVAS)

static EmberHeatScene
get_scene(EmberTimeCanvas *canvas, const EmberTimeData *data)
{
  return (EmberHeatScene){data->heat_map, data->tree->metric,
                          ember_analysis_get_query(ember_canvas_get_analysis(canvas)),
                          data->search ? data->search->text : NULL};
}

cairo_rectangle_t
ember_heat_map_view_get_plot(EmberHeatMapView *self)
{
  EmberTimeCanvas *canvas = EMBER_TIME_CANVAS(self);
  EmberStyle style = ember_canvas_get_style(canvas);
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

static const EmberHeatMap *
get_map(gpointer self)
{
  return ember_time_canvas_get_data(self)->heat_map;
}

static gboolean
choose(gpointer widget, gboolean is_final)
{
  EmberHeatMapView *self = widget;
  ember_time_canvas_choose_range(
      widget, ember_heat_map_get_range(get_map(self), self->anchor, self->cursor), is_final);
  return TRUE;
}

static gboolean
ember_heat_map_view_press(EmberCanvas *canvas, double x, double y, GdkModifierType held)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW(canvas);
  guint cell = find_cell(self, get_map(self), x, y);
  if (cell == EMBER_NONE)
    return FALSE;
  self->cursor = cell;
  if (!(held & GDK_SHIFT_MASK))
    self->anchor = cell;
  return TRUE;
}

static void
ember_heat_map_view_drag(EmberCanvas *canvas, double x, double y, gboolean is_final)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW(canvas);
  self->cursor = ember_heat_pick(get_map(self), ember_heat_map_view_get_plot(self), x, y);
  choose(self, is_final);
}

static void
ember_heat_map_view_click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  if (find_cell(EMBER_HEAT_MAP_VIEW(canvas), get_map(canvas), x, y) != EMBER_NONE)
    ember_heat_map_view_drag(canvas, x, y, TRUE);
}

/* Where a key takes the cursor. */
static guint
find_target(const EmberHeatMap *map, guint cell, int key)
{
  guint last = map->cells->buckets.count - 1;
  guint step = key == GDK_KEY_Left || key == GDK_KEY_Right ? map->n_rows : 1;
  if (key == GDK_KEY_Home || key == GDK_KEY_End)
    return key == GDK_KEY_Home ? 0 : last;
  if (key == GDK_KEY_Up || key == GDK_KEY_Right)
    return MIN(cell + step, last);
  return cell >= step ? cell - step : cell;
}

static gboolean
move(gpointer widget, int key)
{
  EmberHeatMapView *self = widget;
  EmberHeatScene scene = get_scene(widget, ember_time_canvas_get_data(self));
  self->anchor = self->cursor = find_target(scene.map, self->cursor, key);
  ember_canvas_announce(self, ember_heat_describe(&scene, self->cursor, EMBER_NUMBERS_LOCAL));
  return TRUE;
}

static gboolean
extend(gpointer widget, int key)
{
  EmberHeatMapView *self = widget;
  self->cursor = find_target(get_map(self), self->cursor, key);
  return choose(self, TRUE);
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
  guint cell = ember_canvas_get_pointer(canvas, &x, &y) ? find_cell(self, map, x, y) : EMBER_NONE;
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
  static const EmberCanvasKey keys[] = {
      {"Left", move, GDK_KEY_Left},
      {"<Shift>Left", extend, GDK_KEY_Left},
      {"Right", move, GDK_KEY_Right},
      {"<Shift>Right", extend, GDK_KEY_Right},
      {"Up", move, GDK_KEY_Up},
      {"<Shift>Up", extend, GDK_KEY_Up},
      {"Down", move, GDK_KEY_Down},
      {"<Shift>Down", extend, GDK_KEY_Down},
      {"Home", move, GDK_KEY_Home},
      {"<Shift>Home", extend, GDK_KEY_Home},
      {"End", move, GDK_KEY_End},
      {"<Shift>End", extend, GDK_KEY_End},
      {"Return|KP_Enter|space", choose, TRUE},
      {"Escape", ember_time_canvas_clear_range},
  };
  EmberTimeCanvasClass *canvas_class = EMBER_TIME_CANVAS_CLASS(class);
  canvas_class->changed = ember_heat_map_view_changed;
  canvas_class->draw = ember_heat_map_view_draw;
  canvas_class->draw_over = ember_heat_map_view_draw_over;
  canvas_class->describe_point = ember_heat_map_view_describe_point;
  canvas_class->kind = EMBER_TIME_DATA_HEAT_MAP;
  EMBER_CANVAS_CLASS(class)->press = ember_heat_map_view_press;
  EMBER_CANVAS_CLASS(class)->drag = ember_heat_map_view_drag;
  EMBER_CANVAS_CLASS(class)->click = ember_heat_map_view_click;
  ember_canvas_class_add_keys(class, keys, G_N_ELEMENTS(keys));
}

static void
ember_heat_map_view_init(EmberHeatMapView *self)
{
}
