/* The time-order chart: a ruler, and under it the tracks that are in view. */
#include "widgets/render/time/ember-chart-picture.h"

#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define GRAIN_PIXELS 2
#define RULER_PADDING 4
#define BAND_HEIGHT 4
#define ARROW_SIZE 4
#define MARGIN 8
#define CROWD_FADE 0.35
#define LEAST_OUTLINED_WIDTH 4

typedef struct {
  const EmberChartScene *scene;
  const EmberTimeline *timeline;
  EmberDisplayList *list;
  EmberKeptColor *colors;
  guint track;
  EmberSweep sweep;
  EmberColor band_color;
  double shift; /* from the track list's coordinates to the picture's */
  double band_top;
} Artist;

double
ember_chart_get_ruler_height(const EmberTrackList *tracks)
{
  guint rows = tracks->timeline->axis == EMBER_AXIS_ORDER ? 2 : 1;
  return ceil(tracks->row_height * rows) + RULER_PADDING;
}

static gint64
get_grain(const EmberRuler *ruler)
{
  return MAX((gint64)((double)(ruler->to - ruler->from) / MAX(ruler->width, 1) * GRAIN_PIXELS), 1);
}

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
  EmberCall call = ember_call_of_slice(artist->timeline, artist->track, piece->slice, piece->level);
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
  const EmberTrackList *tracks = artist->scene->tracks;
  if (piece->end == artist->scene->ruler.from && piece->start < piece->end)
    return;
  double y = ember_track_list_get_row_top(tracks, artist->track, piece->level) + artist->shift;
  if (piece->node != EMBER_NONE) {
    add_calls(artist, piece, y);
    return;
  }
  EmberItem box = place(artist, EMBER_ITEM_BOX, piece, y, artist->list->theme->muted);
  artist->list->add(artist->list, &box);
  ember_display_list_add_border(artist->list, &box);
}

static void
add_band(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  EmberItem band = place(artist, EMBER_ITEM_AREA, piece, artist->band_top, artist->band_color);
  band.height = BAND_HEIGHT;
  artist->list->add(artist->list, &band);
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

static double
get_header_top(const Artist *artist)
{
  const EmberChartScene *scene = artist->scene;
  return ember_track_list_get_header_top(scene->tracks, artist->track, scene->scroll) +
         artist->shift;
}

static void
add_header(Artist *artist)
{
  const EmberTheme *theme = artist->list->theme;
  double y = get_header_top(artist);
  double height = artist->scene->tracks->header_height - 1;
  ember_display_list_add_area(artist->list, 0, y, artist->list->width, height,
                              ember_color_mix(theme->background, theme->text, 0.05));
  artist->band_top = y + height - BAND_HEIGHT;
  artist->band_color = ember_color_mix(theme->muted, theme->faint_text, 0.4);
  ember_sweep_busy(&artist->sweep, add_band, artist);
  artist->band_color = ember_color_of_hits(&artist->list->style);
  ember_sweep_hits(&artist->sweep, add_band, artist);
}

static void
add_track_name(Artist *artist)
{
  const EmberTrackList *tracks = artist->scene->tracks;
  EmberDisplayList *list = artist->list;
  double y = get_header_top(artist) + 1;
  g_autofree char *name = ember_describe_track(artist->timeline, artist->track);
  add_arrow(list, MARGIN + ARROW_SIZE, round(y + tracks->row_height / 2),
            tracks->is_expanded[artist->track]);
  ember_display_list_add_text(list, 2 * (MARGIN + ARROW_SIZE), y, EMBER_ANCHOR_START,
                              list->theme->text, name);
}

static EmberSweep
plan_sweep(const EmberChartScene *scene, guint track, double height, guint32 first_level)
{
  const EmberTrackList *tracks = scene->tracks;
  double first_top = ember_track_list_get_row_top(tracks, track, 1) - scene->scroll +
                     ember_chart_get_ruler_height(tracks);
  double rows_to_bottom = ceil((height - first_top) / tracks->row_height);
  return (EmberSweep){
      .timeline = tracks->timeline,
      .hits = scene->hits,
      .track = track,
      .from = scene->ruler.from,
      .to = scene->ruler.to - 1,
      .grain = get_grain(&scene->ruler),
      .first_level = first_level,
      .last_level = CLAMP(rows_to_bottom, 0, tracks->timeline->tracks[track].depth),
  };
}

static void
add_track(Artist *artist)
{
  const EmberChartScene *scene = artist->scene;
  const EmberTrackList *tracks = scene->tracks;
  double first_top = ember_track_list_get_row_top(tracks, artist->track, 1);
  double rows_above = (scene->scroll + tracks->header_height - first_top) / tracks->row_height;
  artist->sweep =
      plan_sweep(scene, artist->track, artist->list->height, (guint32)MAX(rows_above, 0) + 1);
  if (tracks->is_expanded[artist->track])
    ember_sweep_calls(&artist->sweep, add_piece, artist);
  add_header(artist);
}

static void
add_ruler(const EmberChartScene *scene, EmberDisplayList *list, double height)
{
  const EmberTimeline *timeline = scene->tracks->timeline;
  gboolean is_order = timeline->axis == EMBER_AXIS_ORDER;
  double top = is_order ? ceil(list->style.row_height) + 2 : 2;
  ember_display_list_add_area(list, 0, 0, list->width, height, list->theme->background);
  if (is_order)
    ember_display_list_add_text(list, 4, 0, EMBER_ANCHOR_START, list->theme->text,
                                _("Order of each thread’s samples, not time"));
  ember_ruler_draw(&scene->ruler, list, top, height - top,
                   is_order ? timeline->tree->metric : NULL);
  ember_display_list_add_area(list, 0, height - 1, list->width, 1,
                              ember_color_of_rule(&list->style));
}

void
ember_chart_draw(const EmberChartScene *scene, EmberDisplayList *list)
{
  const EmberTrackList *tracks = scene->tracks;
  double ruler_height = ember_chart_get_ruler_height(tracks);
  g_autofree EmberKeptColor *colors =
      g_new0(EmberKeptColor, tracks->timeline->tree->profile->n_functions);
  Artist artist = {scene, tracks->timeline, list, colors};
  artist.shift = ruler_height - scene->scroll;

  guint first = ember_track_list_find(tracks, scene->scroll);
  guint last = ember_track_list_find(tracks, list->height - artist.shift - 1) + 1;
  last = MIN(last, tracks->timeline->n_tracks);
  for (artist.track = first; artist.track < last; artist.track++)
    add_track(&artist);
  if (tracks->timeline->axis != EMBER_AXIS_ORDER)
    ember_ruler_draw_ranges(&scene->ruler, list, ruler_height, list->height - ruler_height,
                            scene->query);
  for (artist.track = first; artist.track < last; artist.track++)
    add_track_name(&artist);
  add_ruler(scene, list, ruler_height);
  if (tracks->timeline->n_tracks == 0)
    ember_display_list_add_text(list, list->width / 2, (ruler_height + list->height) / 2,
                                EMBER_ANCHOR_MIDDLE, list->theme->faint_text,
                                _("The filters leave no calls to show"));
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

/* Sweeps as the picture did, so that what is picked is what was drawn there. */
static void
pick_call(const EmberChartScene *scene, guint32 level, gint64 time, EmberChartSpot *spot)
{
  EmberSweep sweep = plan_sweep(scene, spot->track, scene->height, level);
  Finder finder = {level, time};
  ember_sweep_calls(&sweep, find_piece, &finder);
  if (finder.found.level == 0 || finder.found.node == EMBER_NONE) {
    spot->call = ember_call_at(sweep.timeline, spot->track, level, time, sweep.grain);
    return;
  }
  spot->call = ember_piece_get_call(&sweep, &finder.found, time);
  if (!ember_piece_is_call(&sweep, &finder.found, &spot->call))
    spot->crowd = finder.found;
}

EmberChartSpot
ember_chart_pick(const EmberChartScene *scene, double x, double y)
{
  const EmberTrackList *tracks = scene->tracks;
  y += scene->scroll - ember_chart_get_ruler_height(tracks);
  guint track = ember_track_list_find(tracks, y);
  if (y < scene->scroll || track == tracks->timeline->n_tracks)
    return (EmberChartSpot){EMBER_NONE};

  double header_top = ember_track_list_get_header_top(tracks, track, scene->scroll);
  EmberChartSpot spot = {track, y < header_top + tracks->header_height, {track}};
  if (!spot.is_header) {
    double row = (y - ember_track_list_get_row_top(tracks, track, 1)) / tracks->row_height;
    pick_call(scene, (guint32)row + 1, ember_ruler_get_time(&scene->ruler, x), &spot);
  }
  return spot;
}

cairo_rectangle_t
ember_chart_locate(const EmberChartScene *scene, const EmberCall *call)
{
  const EmberTrackList *tracks = scene->tracks;
  const EmberRuler *ruler = &scene->ruler;
  double shift = ember_chart_get_ruler_height(tracks) - scene->scroll;
  if (call->level == 0) {
    double top = ember_track_list_get_header_top(tracks, call->track, scene->scroll);
    return (cairo_rectangle_t){ruler->left, top + shift, ruler->width, tracks->header_height - 1};
  }

  double left = ember_ruler_get_x(ruler, call->start);
  gboolean is_beside = call->end < ruler->from || call->start > ruler->to;
  return (cairo_rectangle_t){
      left,
      ember_track_list_get_row_top(tracks, call->track, call->level) + shift,
      is_beside ? 0 : MAX(ember_ruler_get_x(ruler, call->end) - left, GRAIN_PIXELS),
      tracks->row_height - 1,
  };
}
