/* The time-order chart: a ruler, and under it the lanes that are in view. */
#include "widgets/render/time/ember-chart-picture-private.h"
#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define HIT_HEIGHT 5
#define IDLE_HEIGHT 2
#define PAUSE_OPACITY 0.13f
#define ARROW_SIZE 4
#define MARGIN 8
#define CROWD_FADE 0.35
#define LEAST_OUTLINED_WIDTH 4

typedef struct {
  const EmberChartScene *scene;
  const EmberTimeline *timeline;
  EmberDisplayList *list;
  EmberKeptColor *colors;
  guint lane;
  EmberSweep sweep;
  EmberBand band;
  double calls_top;
} Artist;

static EmberItem
place(const Artist *artist, EmberItemType type, const EmberPiece *piece, double y, EmberColor color)
{
  double left = ember_ruler_get_x(&artist->scene->ruler, piece->start);
  double right = ember_ruler_get_x(&artist->scene->ruler, piece->end);
  return (EmberItem){type, color, left, y, MAX(right - left, 1)};
}

static EmberColor
get_fill(const Artist *artist, EmberNodeId node)
{
  const EmberStyle *style = &artist->list->style;
  const EmberCallTree *tree = artist->timeline->tree;
  const guint8 *matches = artist->scene->matches;
  EmberFunctionId id = tree->shape->function[node];
  EmberColor fill = ember_color_recall(artist->colors, style, tree, id, tree->shape->kind[node]);
  if (!matches)
    return fill;
  return ember_color_emphasize(style, fill,
                               matches[id] ? EMBER_EMPHASIS_HIT : EMBER_EMPHASIS_DIMMED);
}

static char *
describe_piece(const Artist *artist, const EmberPiece *piece)
{
  EmberDisplayList *list = artist->list;
  EmberCall call =
      ember_call_of_slice(artist->timeline, artist->sweep.track, piece->slice, piece->level);
  if (ember_piece_is_call(&artist->sweep, piece, &call))
    return ember_describe_call(artist->timeline, &call, list->style.raw_names, list->numbers);
  return ember_describe_crowd(artist->timeline, piece, list->style.raw_names, list->numbers);
}

static void
add_calls(Artist *artist, const EmberPiece *piece, double y)
{
  EmberDisplayList *list = artist->list;
  const EmberStyle *style = &list->style;
  const EmberCallTree *tree = artist->timeline->tree;
  EmberFunctionId id = tree->shape->function[piece->node];
  EmberColor fill = get_fill(artist, piece->node);

  /* In a trace a box is one call, so a crowd must not pass for one. */
  if (piece->is_crowd && artist->timeline->axis == EMBER_AXIS_EXACT && !artist->scene->matches &&
      !style->high_contrast)
    fill = ember_color_mix(fill, list->theme->background, CROWD_FADE);
  g_autofree char *tooltip = list->is_interactive ? describe_piece(artist, piece) : NULL;
  EmberItem box = place(artist, EMBER_ITEM_BOX, piece, y, fill);
  box.tooltip = tooltip;
  list->add(list, &box);
  ember_display_list_add_border(list, &box);
  if (ember_display_list_has_room(list, box.width))
    ember_display_list_add_label(list, &box, ember_color_get_ink(fill),
                                 style->raw_names ? tree->profile->functions[id].symbol
                                                  : tree->profile->functions[id].name);
  if (id == artist->scene->selected && box.width >= LEAST_OUTLINED_WIDTH)
    list->add(list, &(EmberItem){EMBER_ITEM_OUTLINE, list->theme->text, box.x, y, box.width});
}

static void
add_piece(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  if (piece->end == artist->scene->ruler.from && piece->start < piece->end)
    return;
  double y = artist->calls_top + (piece->level - 1) * artist->scene->layout->row_height;
  if (piece->node != EMBER_NONE) {
    add_calls(artist, piece, y);
    return;
  }
  EmberItem box = place(artist, EMBER_ITEM_BOX, piece, y, artist->list->theme->muted);
  artist->list->add(artist->list, &box);
  ember_display_list_add_border(artist->list, &box);
}

static void
add_body(Artist *artist)
{
  const EmberChartScene *scene = artist->scene;
  const EmberLaneLayout *layout = scene->layout;
  const EmberLane *lane = &layout->lanes->lanes[artist->lane];
  for (guint row = 0; row < lane->n_rows; row++) {
    EmberBand band = ember_chart_get_marker_band(scene, artist->lane, row + 1);
    if (band.y + band.height > 0 && band.y < artist->list->height)
      ember_band_draw_markers(&band, lane->rows[row], artist->list);
  }
  if (lane->track == EMBER_NONE)
    return;
  double top = ember_lane_layout_get_level_top(layout, artist->lane, 1);
  double hidden = scene->scroll + ember_lane_layout_get_header_height(layout, artist->lane) - top;
  artist->calls_top = top + ember_chart_get_shift(scene);
  artist->sweep = ember_chart_plan_sweep(scene, artist->lane, artist->list->height,
                                         (guint32)MAX(hidden / layout->row_height, 0) + 1);
  ember_sweep_calls(&artist->sweep, add_piece, artist);
}

static void
add_leaf(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  const EmberLanes *lanes = artist->scene->layout->lanes;
  const EmberStyle *style = &artist->list->style;
  EmberItem area = place(artist, EMBER_ITEM_AREA, piece, artist->band.y, (EmberColor){0});
  area.height = artist->band.height;
  /* A function's colour must not pass for a state of the legend. */
  area.color = lanes->seen_states ? ember_color_of_state(style, EMBER_THREAD_OTHER)
                                  : get_fill(artist, piece->node);
  /* A line, since the runtime's code is grey too. */
  if (lanes->is_idle && lanes->is_idle[piece->node]) {
    area.color = ember_color_of_state(style, EMBER_THREAD_SLEEPING);
    area.y += (area.height - IDLE_HEIGHT) / 2;
    area.height = IDLE_HEIGHT;
  }
  artist->list->add(artist->list, &area);
}

static void
add_hit(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  EmberItem area =
      place(artist, EMBER_ITEM_AREA, piece, artist->band.y + artist->band.height - HIT_HEIGHT,
            ember_color_of_hits(&artist->list->style));
  area.height = HIT_HEIGHT;
  artist->list->add(artist->list, &area);
}

static void
add_header(Artist *artist)
{
  const EmberChartScene *scene = artist->scene;
  EmberDisplayList *list = artist->list;
  const EmberLane *lane = &scene->layout->lanes->lanes[artist->lane];
  cairo_rectangle_t area =
      ember_chart_locate(scene, &(EmberChartSpot){EMBER_PART_HEADER, artist->lane});
  EmberBand markers = ember_chart_get_marker_band(scene, artist->lane, 0);
  artist->band = ember_chart_get_band(scene, artist->lane);

  if (scene->layout->is_expanded[artist->lane])
    ember_display_list_add_area(list, 0, area.y, area.width, area.height, list->theme->background);
  ember_display_list_add_area(list, 0, area.y + area.height - 1, area.width, 1,
                              ember_color_mix(list->theme->background, list->theme->text,
                                              list->style.high_contrast ? 0.4 : 0.08));
  if (lane->curve)
    ember_band_draw_curve(&artist->band, lane->curve, TRUE, list);
  ember_band_draw_states(&artist->band, lane->states, list);
  ember_band_draw_markers(&markers, lane->markers, list);
  if (lane->track == EMBER_NONE)
    return;
  EmberSweep sweep = ember_chart_plan_sweep(scene, artist->lane, list->height, 1);
  if (!lane->states)
    ember_sweep_leaves(&sweep, add_leaf, artist);
  ember_sweep_hits(&sweep, add_hit, artist);
}

/* A triangle in steps, which needs no font and no item of its own. */
static void
add_arrow(EmberDisplayList *list, double x, double y, gboolean points_down)
{
  for (int step = 0; step < ARROW_SIZE; step++) {
    int half = ARROW_SIZE - step;
    int along = step - ARROW_SIZE / 2;
    if (points_down)
      ember_display_list_add_area(list, x - half, y + along, 2 * half, 1, list->theme->text);
    else
      ember_display_list_add_area(list, x + along, y - half, 1, 2 * half, list->theme->text);
  }
}

static void
add_name(Artist *artist)
{
  const EmberLaneLayout *layout = artist->scene->layout;
  const EmberLane *lane = &layout->lanes->lanes[artist->lane];
  EmberDisplayList *list = artist->list;
  double x = 2 * ARROW_SIZE + MARGIN + MARGIN / 2.0, y = artist->band.y;
  double room = artist->scene->ruler.left - x - MARGIN / 2.0;
  g_autofree char *name = ember_describe_lane(layout->lanes, artist->lane);
  const char *shown = name;

  /* A thread's ids go before its name is cut. */
  if (lane->kind == EMBER_LANE_THREAD && ember_display_list_measure(list, name) > room) {
    const EmberThread *thread = &layout->timeline->tree->profile->threads[lane->thread];
    shown = ember_thread_is_real(thread) && *thread->name ? thread->name : name;
  }
  g_autofree char *fitted = ember_fit_text(list, shown, room);
  if (ember_lane_layout_get_body_height(layout, artist->lane) > 0)
    add_arrow(list, MARGIN + ARROW_SIZE, round(y + layout->row_height / 2),
              layout->is_expanded[artist->lane]);
  ember_display_list_add_text(list, x, y, EMBER_ANCHOR_START, list->theme->text, fitted);
  if (!lane->curve)
    return;
  g_autofree char *scale = ember_describe_scale(lane->curve, list->numbers);
  g_autofree char *fitted_scale = ember_fit_text(list, scale, room);
  ember_display_list_add_text(list, x, y + layout->row_height - 2, EMBER_ANCHOR_START,
                              list->theme->faint_text, fitted_scale);
}

static void
add_legend(const EmberLanes *lanes, EmberDisplayList *list)
{
  double x = MARGIN;
  for (EmberThreadState state = 0; state < EMBER_N_THREAD_STATES; state++) {
    if (lanes->seen_states >> state & 1)
      x += ember_draw_key(list, x, 0, ember_color_of_state(&list->style, state),
                          ember_thread_state_get_title(state));
  }
  const char *blank = _("Blank: nothing recorded");
  if (x + ember_display_list_measure(list, blank) <= list->width)
    ember_display_list_add_text(list, x, 0, EMBER_ANCHOR_START, list->theme->faint_text, blank);
}

static void
add_ruler(const EmberChartScene *scene, EmberDisplayList *list, double height)
{
  const EmberLanes *lanes = scene->layout->lanes;
  gboolean is_order = lanes->timeline->axis == EMBER_AXIS_ORDER;
  double top = is_order || lanes->seen_states ? ceil(list->style.row_height) + 2 : 2;
  ember_display_list_add_area(list, 0, 0, list->width, height, list->theme->background);
  if (is_order)
    ember_display_list_add_text(list, 4, 0, EMBER_ANCHOR_START, list->theme->text,
                                _("Order of each thread’s samples, not time"));
  if (lanes->seen_states)
    add_legend(lanes, list);
  ember_ruler_draw(&scene->ruler, list, top, height - top,
                   lanes->timeline->tree->profile->time_unit,
                   is_order ? lanes->timeline->tree->metric : NULL);
  ember_display_list_add_area(list, 0, height - 1, list->width, 1,
                              ember_color_of_rule(&list->style));
}

void
ember_chart_draw(const EmberChartScene *scene, EmberDisplayList *list)
{
  const EmberLaneLayout *layout = scene->layout;
  const EmberProfile *profile = layout->timeline->tree->profile;
  double ruler_height = ember_chart_get_ruler_height(layout);
  double shift = ember_chart_get_shift(scene);
  g_autofree EmberKeptColor *colors = g_new0(EmberKeptColor, profile->n_functions);
  Artist artist = {scene, layout->timeline, list, colors};

  guint last = ember_lane_layout_find(layout, list->height - shift - 1) + 1;
  for (artist.lane = ember_lane_layout_find(layout, scene->scroll);
       artist.lane < MIN(last, layout->lanes->count); artist.lane++) {
    if (layout->is_expanded[artist.lane])
      add_body(&artist);
    add_header(&artist);
    add_name(&artist);
  }

  double bottom = MIN(list->height, ember_lane_layout_get_height(layout) + shift);
  EmberBand all = {profile, &scene->ruler, ruler_height, bottom - ruler_height};
  ember_band_draw_pauses(&all, layout->lanes->pauses, PAUSE_OPACITY, list);
  if (layout->timeline->axis != EMBER_AXIS_ORDER)
    ember_ruler_draw_ranges(&scene->ruler, list, ruler_height, list->height - ruler_height,
                            scene->query);
  add_ruler(scene, list, ruler_height);
  if (layout->lanes->n_threads == 0)
    ember_display_list_add_text(list, list->width / 2, (bottom + list->height) / 2,
                                EMBER_ANCHOR_MIDDLE, list->theme->faint_text,
                                _("The filters leave no calls to show"));
}
