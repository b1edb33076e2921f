/* The time-order chart: a ruler, and under it the tracks that are in view. */
#include "widgets/render/time/ember-chart-sketch.h"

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
  EmberSketch *sketch;
  EmberKeptColor *colors;
  guint track;
  EmberSweep sweep;
  EmberColor band_color;
  double shift; /* from the track list's coordinates to the sketch's */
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

static EmberItem *
add_stretch(Artist *artist, const EmberPiece *piece, double y, double height, EmberColor color)
{
  double left = ember_ruler_get_x(&artist->scene->ruler, piece->start);
  double right = ember_ruler_get_x(&artist->scene->ruler, piece->end);
  return ember_sketch_add_area(artist->sketch, left, y, MAX(right - left, 1), height, color);
}

static EmberColor
get_fill(const Artist *artist, EmberNodeId node)
{
  const EmberStyle *style = &artist->sketch->style;
  const EmberCallTree *tree = artist->timeline->tree;
  const guint8 *matches = artist->scene->matches;
  EmberFunctionId id = tree->shape->function[node];
  EmberColor fill =
      ember_color_recall(artist->colors, style, tree->profile, id, tree->shape->kind[node]);
  if (!matches)
    return fill;
  return ember_color_emphasize(style, fill,
                               matches[id] ? EMBER_EMPHASIS_HIT : EMBER_EMPHASIS_DIMMED);
}

static char *
describe_piece(const Artist *artist, const EmberPiece *piece)
{
  const EmberSketch *sketch = artist->sketch;
  EmberCall call = ember_call_of_slice(artist->timeline, artist->track, piece->slice, piece->level);
  if (ember_piece_is_call(&artist->sweep, piece, &call))
    return ember_describe_call(artist->timeline, &call, sketch->style.raw_names, sketch->numbers);
  return ember_describe_crowd(artist->timeline, piece, sketch->style.raw_names, sketch->numbers);
}

static void
add_calls(Artist *artist, const EmberPiece *piece, double y)
{
  EmberSketch *sketch = artist->sketch;
  const EmberStyle *style = &sketch->style;
  const EmberCallTree *tree = artist->timeline->tree;
  EmberFunctionId id = tree->shape->function[piece->node];
  EmberColor fill = get_fill(artist, piece->node);

  /* In a trace a box is one call, so a crowd must not pass for one. */
  if (piece->is_crowd && artist->timeline->axis == EMBER_AXIS_EXACT && !artist->scene->matches &&
      !style->high_contrast)
    fill = ember_color_mix(fill, sketch->theme->background, CROWD_FADE);
  EmberItem *box = add_stretch(artist, piece, y, style->row_height, fill);
  box->type = EMBER_ITEM_BOX;
  box->text =
      style->raw_names ? tree->profile->functions[id].symbol : tree->profile->functions[id].name;
  if (sketch->wants_titles)
    box->title = ember_sketch_keep(sketch, describe_piece(artist, piece));
  if (id == artist->scene->selected && box->width >= LEAST_OUTLINED_WIDTH)
    add_stretch(artist, piece, y, style->row_height, sketch->theme->text)->type =
        EMBER_ITEM_OUTLINE;
}

static void
add_piece(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  const EmberTrackList *tracks = artist->scene->tracks;
  if (piece->end == artist->scene->ruler.from && piece->start < piece->end)
    return;
  double y = ember_track_list_get_row_top(tracks, artist->track, piece->level) + artist->shift;
  if (piece->node != EMBER_NONE)
    add_calls(artist, piece, y);
  else
    add_stretch(artist, piece, y, tracks->row_height, artist->sketch->theme->muted)->type =
        EMBER_ITEM_BOX;
}

static void
add_band(const EmberPiece *piece, gpointer data)
{
  Artist *artist = data;
  add_stretch(artist, piece, artist->band_top, BAND_HEIGHT, artist->band_color);
}

/* A triangle in steps, which needs no font and no item of its own. */
static void
add_arrow(EmberSketch *sketch, double x, double y, gboolean points_down)
{
  for (int step = 0; step < ARROW_SIZE; step++) {
    int half = ARROW_SIZE - step;
    int along = step - ARROW_SIZE / 2;
    if (points_down)
      ember_sketch_add_area(sketch, x - half, y + along, 2 * half, 1, sketch->theme->text);
    else
      ember_sketch_add_area(sketch, x + along, y - half, 1, 2 * half, sketch->theme->text);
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
  const EmberTheme *theme = artist->sketch->theme;
  double y = get_header_top(artist);
  double height = artist->scene->tracks->header_height - 1;
  ember_sketch_add_area(artist->sketch, 0, y, artist->sketch->width, height,
                        ember_color_mix(theme->background, theme->text, 0.05));
  artist->band_top = y + height - BAND_HEIGHT;
  artist->band_color = ember_color_mix(theme->muted, theme->faint_text, 0.4);
  ember_sweep_busy(&artist->sweep, add_band, artist);
  artist->band_color = ember_sketch_get_hit_color(&artist->sketch->style);
  ember_sweep_hits(&artist->sweep, add_band, artist);
}

static void
add_track_name(Artist *artist)
{
  const EmberTrackList *tracks = artist->scene->tracks;
  EmberSketch *sketch = artist->sketch;
  double y = get_header_top(artist) + 1;
  add_arrow(sketch, MARGIN + ARROW_SIZE, round(y + tracks->row_height / 2),
            tracks->is_expanded[artist->track]);
  ember_sketch_add_text(sketch, 2 * (MARGIN + ARROW_SIZE), y, EMBER_ANCHOR_START,
                        sketch->theme->text, ember_describe_track(artist->timeline, artist->track));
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
      plan_sweep(scene, artist->track, artist->sketch->height, (guint32)MAX(rows_above, 0) + 1);
  if (tracks->is_expanded[artist->track])
    ember_sweep_calls(&artist->sweep, add_piece, artist);
  add_header(artist);
}

static void
add_ruler(const EmberChartScene *scene, EmberSketch *sketch, double height)
{
  const EmberTimeline *timeline = scene->tracks->timeline;
  gboolean is_order = timeline->axis == EMBER_AXIS_ORDER;
  double top = is_order ? ceil(sketch->style.row_height) + 2 : 2;
  ember_sketch_add_area(sketch, 0, 0, sketch->width, height, sketch->theme->background);
  if (is_order)
    ember_sketch_add_text(sketch, 4, 0, EMBER_ANCHOR_START, sketch->theme->text,
                          g_strdup(_("Order of each thread’s samples, not time")));
  ember_ruler_sketch(&scene->ruler, sketch, top, height - top,
                     is_order ? timeline->tree->metric : NULL);
  ember_sketch_add_area(sketch, 0, height - 1, sketch->width, 1,
                        ember_sketch_get_rule_color(&sketch->style));
}

void
ember_chart_sketch(const EmberChartScene *scene, EmberSketch *sketch)
{
  const EmberTrackList *tracks = scene->tracks;
  double ruler_height = ember_chart_get_ruler_height(tracks);
  g_autofree EmberKeptColor *colors =
      g_new0(EmberKeptColor, tracks->timeline->tree->profile->n_functions);
  Artist artist = {scene, tracks->timeline, sketch, colors};
  artist.shift = ruler_height - scene->scroll;

  guint first = ember_track_list_find(tracks, scene->scroll);
  guint last = ember_track_list_find(tracks, sketch->height - artist.shift - 1) + 1;
  last = MIN(last, tracks->timeline->n_tracks);
  for (artist.track = first; artist.track < last; artist.track++)
    add_track(&artist);
  if (tracks->timeline->axis != EMBER_AXIS_ORDER)
    ember_ruler_sketch_ranges(&scene->ruler, sketch, ruler_height, sketch->height - ruler_height,
                              scene->query);
  for (artist.track = first; artist.track < last; artist.track++)
    add_track_name(&artist);
  add_ruler(scene, sketch, ruler_height);
  if (tracks->timeline->n_tracks == 0)
    ember_sketch_add_text(sketch, sketch->width / 2, (ruler_height + sketch->height) / 2,
                          EMBER_ANCHOR_MIDDLE, sketch->theme->faint_text,
                          g_strdup(_("The filters leave no calls to show")));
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
