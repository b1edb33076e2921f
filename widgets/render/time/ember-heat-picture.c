/* The heat map, with its axes and its legend. */
#include "widgets/render/time/ember-heat-picture.h"

#include "model/profile/ember-units.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12
#define TICK 4
#define WIDEST_COLUMN 120
#define OFFSET_TICKS 5
#define LEGEND_STEPS 12
#define LEGEND_STEP_WIDTH 8
#define LONGEST_SEARCH 24

/* Lightness runs one way throughout, so the scale reads without telling hues apart. */
static EmberColor
get_heat_color(const EmberStyle *style, double share)
{
  static const EmberColor ramps[2][4] = {
      {{255, 241, 201}, {253, 184, 99}, {226, 82, 44}, {122, 14, 36}},
      {{66, 42, 66}, {152, 48, 84}, {236, 116, 48}, {253, 232, 150}},
  };
  const EmberColor *ramp = ramps[style->dark ? 1 : 0];
  int step = MIN((int)(share * 3), 2);
  return ember_color_mix(ramp[step], ramp[step + 1], share * 3 - step);
}

cairo_rectangle_t
ember_heat_get_plot(const EmberHeatMap *map, const EmberStyle *style, double width, double height)
{
  double left = round(MARGIN + style->font_size * 5);
  double top = round(style->row_height + 2 * MARGIN);
  double bottom = round(style->row_height + MARGIN);
  return (cairo_rectangle_t){
      left, top, CLAMP(width - left - MARGIN, 1, (double)WIDEST_COLUMN * map->n_columns),
      MAX(height - top - bottom, 1)};
}

cairo_rectangle_t
ember_heat_locate(const EmberHeatMap *map, cairo_rectangle_t plot, guint cell)
{
  guint column = cell / map->n_rows;
  guint rows_above = map->n_rows - 1 - cell % map->n_rows;
  double width = plot.width / map->n_columns;
  double height = plot.height / map->n_rows;
  return (cairo_rectangle_t){plot.x + column * width, plot.y + rows_above * height, width, height};
}

guint
ember_heat_pick(const EmberHeatMap *map, cairo_rectangle_t plot, double x, double y)
{
  guint column = CLAMP((x - plot.x) / plot.width * map->n_columns, 0, map->n_columns - 1);
  guint row = CLAMP((plot.y + plot.height - y) / plot.height * map->n_rows, 0, map->n_rows - 1);
  return MIN(column * map->n_rows + row, map->cells->buckets.count - 1);
}

char *
ember_heat_describe(const EmberHeatScene *scene, guint cell, EmberNumberStyle numbers)
{
  return ember_describe_stretch(ember_heat_map_get_range(scene->map, cell, cell), scene->metric,
                                scene->map->cells->weights[cell], scene->map->unit, numbers);
}

/* The part of a column that lies within [from, to); it has no height if there is none. */
static cairo_rectangle_t
locate_stretch(const EmberHeatMap *map, cairo_rectangle_t plot, guint column, gint64 from,
               gint64 to)
{
  gint64 start = map->period * column;
  gint64 end = MIN(start + map->period, map->cells->buckets.length * map->cells->buckets.count);
  double low = (double)(CLAMP(from, start, end) - start) / (double)map->period;
  double high = (double)(CLAMP(to, start, end) - start) / (double)map->period;
  double width = plot.width / map->n_columns;
  return (cairo_rectangle_t){plot.x + column * width, plot.y + plot.height * (1 - high), width,
                             plot.height * (high - low)};
}

static void
add_cells(const EmberHeatScene *scene, EmberDisplayList *list, cairo_rectangle_t plot)
{
  const EmberActivity *cells = scene->map->cells;
  EmberColor empty = ember_color_mix(list->theme->background, list->theme->text, 0.04);
  for (guint column = 0; column < scene->map->n_columns; column++) {
    cairo_rectangle_t area = locate_stretch(scene->map, plot, column, 0, G_MAXINT64);
    if (area.height > 0)
      ember_display_list_add_area(list, area.x, area.y, area.width, area.height, empty);
  }
  for (guint cell = 0; cell < cells->buckets.count; cell++) {
    if (cells->weights[cell] == 0)
      continue;
    cairo_rectangle_t area = ember_heat_locate(scene->map, plot, cell);
    double share = (double)ABS(cells->weights[cell]) / (double)cells->peak;
    g_autofree char *tooltip =
        list->is_interactive ? ember_heat_describe(scene, cell, list->numbers) : NULL;
    list->add(list, &(EmberItem){EMBER_ITEM_AREA, get_heat_color(&list->style, share), area.x,
                                 area.y, area.width, area.height, .tooltip = tooltip});
  }
}

/* The parts of one side of `area` that `beside`, in the next column, does not continue. */
static void
add_side(EmberDisplayList *list, double x, cairo_rectangle_t area, cairo_rectangle_t beside,
         EmberColor color)
{
  double bottom = area.y + area.height;
  double above = beside.height > 0 ? MIN(beside.y, bottom) : bottom;
  double below = beside.height > 0 ? MAX(beside.y + beside.height, area.y) : bottom;
  if (above - area.y > 0.01)
    ember_display_list_add_area(list, x - 1, area.y, 2, above - area.y, color);
  if (bottom - below > 0.01)
    ember_display_list_add_area(list, x - 1, below, 2, bottom - below, color);
}

static void
outline_range(const EmberHeatMap *map, EmberDisplayList *list, cairo_rectangle_t plot,
              EmberRange range, EmberColor color)
{
  cairo_rectangle_t before = {0};
  for (guint column = 0; range.is_set && column <= map->n_columns; column++) {
    cairo_rectangle_t area = {plot.x + plot.width};
    if (column < map->n_columns)
      area = locate_stretch(map, plot, column, range.from, range.to);
    add_side(list, area.x, area, before, color);
    add_side(list, area.x, before, area, color);
    if (area.height > 0) {
      ember_display_list_add_area(list, area.x - 1, area.y - 1, area.width + 2, 2, color);
      ember_display_list_add_area(list, area.x - 1, area.y + area.height - 1, area.width + 2, 2,
                                  color);
    }
    before = area;
  }
}

static void
add_axes(const EmberHeatMap *map, EmberDisplayList *list, cairo_rectangle_t plot)
{
  double row_height = list->style.row_height;
  EmberRuler ruler = {0, map->period * map->n_columns, plot.x, plot.width};
  gint64 columns_per_tick =
      ember_ruler_choose_step(&(EmberRuler){0, map->n_columns, 0, plot.width}, row_height * 4);
  EmberColor rule = ember_color_of_rule(&list->style);
  EmberColor ink = list->theme->faint_text;

  for (gint64 column = 0; column < map->n_columns; column += columns_per_tick) {
    gint64 time = map->period * column;
    double x = ember_ruler_get_x(&ruler, time);
    ember_display_list_add_area(list, x, plot.y + plot.height, 1, row_height + TICK, rule);
    g_autofree char *label = ember_format_moment(time, ruler.to, map->unit, list->numbers);
    if (x + TICK + ember_display_list_measure(list, label) <= list->width)
      ember_display_list_add_text(list, x + TICK, plot.y + plot.height + TICK, EMBER_ANCHOR_START,
                                  ink, label);
  }

  int stride = plot.height >= row_height * OFFSET_TICKS ? 1 : OFFSET_TICKS;
  for (int tick = 0; tick <= OFFSET_TICKS; tick += stride) {
    double y = plot.y + plot.height * (OFFSET_TICKS - tick) / OFFSET_TICKS;
    gint64 offset = map->period / OFFSET_TICKS * tick;
    g_autofree char *label =
        ember_format_moment(offset, tick ? offset : map->period - 1, map->unit, list->numbers);
    ember_display_list_add_area(list, plot.x - TICK, y, TICK, 1, rule);
    ember_display_list_add_text(list, plot.x - 2 * TICK, y - row_height / 2, EMBER_ANCHOR_END, ink,
                                label);
  }
}

/* Returns where it begins. */
static double
add_legend(const EmberHeatScene *scene, EmberDisplayList *list, double y)
{
  const EmberActivity *cells = scene->map->cells;
  g_autofree char *peak = ember_format_weight(scene->metric, cells->peak, list->numbers);
  g_autofree char *length =
      ember_format_elapsed(cells->buckets.length, scene->map->unit, list->numbers);
  /* Translators: the top of a colour scale, as in “12 samples per 20 ms”. */
  g_autofree char *most = g_strdup_printf(_("%s per %s"), peak, length);
  double x = round(list->width - MARGIN - ember_display_list_measure(list, most));
  ember_display_list_add_text(list, x, y, EMBER_ANCHOR_START, list->theme->faint_text, most);

  x -= TICK;
  for (int step = LEGEND_STEPS; step > 0; step--) {
    x -= LEGEND_STEP_WIDTH;
    ember_display_list_add_area(list, x, y + 3, LEGEND_STEP_WIDTH, list->style.row_height - 6,
                                get_heat_color(&list->style, (step - 1.0) / (LEGEND_STEPS - 1)));
  }
  ember_display_list_add_text(list, x - TICK, y, EMBER_ANCHOR_END, list->theme->faint_text, "0");
  return x - 2 * MARGIN;
}

static char *
dup_caption(const EmberHeatScene *scene, EmberNumberStyle numbers)
{
  if (scene->search) {
    g_autofree char *search = ember_cut_text(scene->search, LONGEST_SEARCH);
    return g_strdup_printf(_("Only stacks that match “%s”"), search);
  }
  g_autofree char *period =
      ember_format_moment(scene->map->period, scene->map->period, scene->map->unit, numbers);
  /* Translators: the placeholder is a duration, such as “1 s”. */
  return g_strdup_printf(_("Each column is %s, read upward"), period);
}

void
ember_heat_draw(const EmberHeatScene *scene, EmberDisplayList *list)
{
  const EmberStyle *style = &list->style;
  cairo_rectangle_t plot = ember_heat_get_plot(scene->map, style, list->width, list->height);
  add_cells(scene, list, plot);
  add_axes(scene->map, list, plot);
  outline_range(scene->map, list, plot, scene->query->baseline_range,
                ember_color_of_baseline(style));
  outline_range(scene->map, list, plot, scene->query->range, ember_color_of_range(style));

  double room =
      (scene->map->cells->peak > 0 ? add_legend(scene, list, MARGIN) : list->width) - MARGIN;
  g_autofree char *caption = dup_caption(scene, list->numbers);
  guint fitting = MAX(room / MAX(ember_display_list_measure(list, "n"), 1), 0);
  g_autofree char *fitted = ember_cut_text(caption, fitting);
  ember_display_list_add_text(list, MARGIN, MARGIN, EMBER_ANCHOR_START, list->theme->text, fitted);
}
