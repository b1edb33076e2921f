/* Where the parts of the time-order chart lie, and which lies at a point. */
#include "widgets/render/time/ember-chart-picture-private.h"

#include <math.h>

#define RULER_PADDING 4
#define NAMES_SHARE 0.22
#define WIDEST_NAMES 220
#define LEAST_PLACE_WIDTH 2

EmberRuler
ember_chart_make_ruler(EmberRange window, double width)
{
  double names = round(MIN(width * NAMES_SHARE, WIDEST_NAMES));
  return (EmberRuler){window.from, window.to, names, MAX(width - names, 1)};
}

double
ember_chart_get_ruler_height(const EmberLaneLayout *layout)
{
  guint rows = layout->timeline->axis == EMBER_AXIS_ORDER || layout->lanes->seen_states ? 2 : 1;
  return ceil(layout->row_height * rows) + RULER_PADDING;
}

double
ember_chart_get_shift(const EmberChartScene *scene)
{
  return ember_chart_get_ruler_height(scene->layout) - scene->scroll;
}

static double
get_header_top(const EmberChartScene *scene, guint lane)
{
  return ember_lane_layout_get_header_top(scene->layout, lane, scene->scroll) +
         ember_chart_get_shift(scene);
}

EmberBand
ember_chart_get_band(const EmberChartScene *scene, guint lane)
{
  const EmberLaneLayout *layout = scene->layout;
  double rows = layout->lanes->lanes[lane].curve ? 2 : 1;
  return (EmberBand){layout->timeline->tree->profile, &scene->ruler,
                     get_header_top(scene, lane) + EMBER_LANE_PADDING,
                     ceil(layout->row_height) * rows - 1};
}

EmberBand
ember_chart_get_marker_band(const EmberChartScene *scene, guint lane, guint row)
{
  EmberBand band = ember_chart_get_band(scene, lane);
  if (row > 0) {
    band.y =
        ember_lane_layout_get_row_top(scene->layout, lane, row - 1) + ember_chart_get_shift(scene);
    band.height = scene->layout->row_height - 1;
  } else if (scene->layout->lanes->lanes[lane].kind == EMBER_LANE_THREAD) {
    band.y += band.height + 2;
    band.height = EMBER_MARKER_STRIP - 2;
  }
  return band;
}

EmberSweep
ember_chart_plan_sweep(const EmberChartScene *scene, guint lane, double height, guint32 first_level)
{
  const EmberLaneLayout *layout = scene->layout;
  guint track = layout->lanes->lanes[lane].track;
  double first_top =
      ember_lane_layout_get_level_top(layout, lane, 1) + ember_chart_get_shift(scene);
  double rows_to_bottom = ceil((height - first_top) / layout->row_height);
  return (EmberSweep){
      .timeline = layout->timeline,
      .hits = scene->hits,
      .track = track,
      .from = scene->ruler.from,
      .to = scene->ruler.to - 1,
      .grain = ember_ruler_get_grain(&scene->ruler),
      .first_level = first_level,
      .last_level = CLAMP(rows_to_bottom, 0, layout->timeline->tracks[track].depth),
  };
}

typedef struct {
  guint32 level;
  gint64 time;
  EmberPiece found;
} Finder;

static void
find_piece(const EmberPiece *piece, gpointer data)
{
  Finder *finder = data;
  if (piece->level == finder->level && piece->start <= finder->time && finder->time < piece->end)
    finder->found = *piece;
}

static void
pick_call(const EmberChartScene *scene, guint32 level, gint64 time, EmberChartSpot *spot)
{
  EmberSweep sweep = ember_chart_plan_sweep(scene, spot->lane, scene->height, level);
  Finder finder = {level, time};
  ember_sweep_calls(&sweep, find_piece, &finder);
  if (finder.found.level == 0 || finder.found.node == EMBER_NONE) {
    spot->call = ember_call_at(sweep.timeline, sweep.track, level, time, sweep.grain);
  } else {
    spot->call = ember_piece_get_call(&sweep, &finder.found, time);
    if (!ember_piece_is_call(&sweep, &finder.found, &spot->call))
      spot->crowd = finder.found;
  }
  spot->part = spot->call.level > 0 ? EMBER_PART_CALL : EMBER_PART_NONE;
}

static void
pick_in_row(const EmberChartScene *scene, const EmberStretches *row, double x, EmberChartPart part,
            EmberChartSpot *spot)
{
  spot->cluster = ember_band_pick(&scene->ruler, row, x);
  spot->part = spot->cluster.count > 0 ? part : spot->part;
}

static void
pick_in_header(const EmberChartScene *scene, double x, double y, EmberChartSpot *spot)
{
  const EmberLane *lane = &scene->layout->lanes->lanes[spot->lane];
  EmberBand band = ember_chart_get_band(scene, spot->lane);
  spot->part = EMBER_PART_HEADER;
  if (x < scene->ruler.left)
    return;
  if (lane->curve) {
    spot->part = EMBER_PART_COUNTER;
    spot->point = ember_band_pick_point(&scene->ruler, lane->curve, x);
  } else if (lane->markers && (lane->kind == EMBER_LANE_MARKERS || y >= band.y + band.height)) {
    pick_in_row(scene, lane->markers, x, EMBER_PART_MARKER, spot);
  } else if (lane->states) {
    pick_in_row(scene, lane->states, x, EMBER_PART_STATE, spot);
  } else if (lane->track != EMBER_NONE) {
    EmberSweep sweep = ember_chart_plan_sweep(scene, spot->lane, scene->height, 1);
    Finder finder = {1, ember_ruler_get_time(&scene->ruler, x)};
    ember_sweep_leaves(&sweep, find_piece, &finder);
    spot->crowd = finder.found;
    spot->part = finder.found.level > 0 ? EMBER_PART_LEAF : EMBER_PART_HEADER;
  }
}

EmberChartSpot
ember_chart_pick(const EmberChartScene *scene, double x, double y)
{
  const EmberLaneLayout *layout = scene->layout;
  double depth = y - ember_chart_get_shift(scene);
  EmberChartSpot spot = {EMBER_PART_NONE, ember_lane_layout_find(layout, depth)};
  if (depth < scene->scroll || spot.lane == layout->lanes->count)
    return (EmberChartSpot){EMBER_PART_NONE, EMBER_NONE};

  const EmberLane *lane = &layout->lanes->lanes[spot.lane];
  if (y <
      get_header_top(scene, spot.lane) + ember_lane_layout_get_header_height(layout, spot.lane)) {
    pick_in_header(scene, x, y, &spot);
  } else if (x >= scene->ruler.left) {
    double rows =
        (depth - ember_lane_layout_get_row_top(layout, spot.lane, 0)) / layout->row_height;
    guint row = (guint)MAX(rows, 0);
    spot.row = row + 1;
    if (row < lane->n_rows)
      pick_in_row(scene, lane->rows[row], x, EMBER_PART_MARKER, &spot);
    else if (lane->track != EMBER_NONE)
      pick_call(scene, row - lane->n_rows + 1, ember_ruler_get_time(&scene->ruler, x), &spot);
  }
  return spot;
}

EmberChartSpot
ember_chart_spot_of_call(const EmberLaneLayout *layout, EmberCall call)
{
  return (EmberChartSpot){EMBER_PART_CALL, layout->lanes->first_track + call.track, call};
}

EmberRange
ember_chart_spot_get_range(const EmberChartSpot *spot)
{
  if (spot->part == EMBER_PART_CALL)
    return (EmberRange){TRUE, spot->call.start, spot->call.end};
  if (spot->part == EMBER_PART_MARKER || spot->part == EMBER_PART_STATE)
    return (EmberRange){TRUE, spot->cluster.typical->start, spot->cluster.typical->end};
  return (EmberRange){0};
}

cairo_rectangle_t
ember_chart_locate(const EmberChartScene *scene, const EmberChartSpot *spot)
{
  const EmberLaneLayout *layout = scene->layout;
  const EmberRuler *ruler = &scene->ruler;
  EmberRange range = ember_chart_spot_get_range(spot);
  if (!range.is_set)
    return (cairo_rectangle_t){0, get_header_top(scene, spot->lane), ruler->left + ruler->width,
                               ember_lane_layout_get_header_height(layout, spot->lane)};

  EmberBand band = ember_chart_get_band(scene, spot->lane);
  if (spot->part == EMBER_PART_MARKER)
    band = ember_chart_get_marker_band(scene, spot->lane, spot->row);
  if (spot->part == EMBER_PART_CALL) {
    band.y = ember_lane_layout_get_level_top(layout, spot->lane, spot->call.level) +
             ember_chart_get_shift(scene);
    band.height = layout->row_height - 1;
  }
  double left = ember_ruler_get_x(ruler, range.from);
  double width = MAX(ember_ruler_get_x(ruler, range.to) - left, LEAST_PLACE_WIDTH);
  gboolean is_beside = range.to < ruler->from || range.from > ruler->to;
  return (cairo_rectangle_t){left, band.y, is_beside ? 0 : width, band.height};
}
