/* Activity as bars along a ruler. */
#include "widgets/render/time/ember-strip-sketch.h"

#include <glib/gi18n.h>
#include <math.h>

#define HANDLE_WIDTH 5
#define HANDLE_HEIGHT 14

typedef struct {
  EmberRuler ruler;
  EmberBuckets buckets;
  gint64 peak;
  double height; /* of a bar that weighs `peak` */
} Plot;

/* Where several buckets fall on one pixel, the heaviest shows. */
static void
add_bars(const Plot *plot, EmberSketch *sketch, const gint64 *weights, EmberColor color)
{
  for (guint i = 0; i < plot->buckets.count; i++) {
    if (weights[i] == 0)
      continue;
    EmberRange range = ember_buckets_get_range(plot->buckets, i);
    double left = ember_ruler_get_x(&plot->ruler, range.from);
    double width = ember_ruler_get_x(&plot->ruler, range.to) - left;
    double share = (double)ABS(weights[i]) / (double)MAX(plot->peak, 1);
    double height = CLAMP(share * plot->height, 1, plot->height);
    ember_sketch_add_area(sketch, left, sketch->height - height, width, height, color);
  }
}

static EmberColor
get_bar_color(const EmberSketch *sketch)
{
  return ember_color_mix(sketch->theme->background, sketch->theme->text,
                         sketch->style.high_contrast ? 0.65 : 0.45);
}

static void
add_handles(const EmberStripScene *scene, EmberSketch *sketch, double middle)
{
  EmberRange range = scene->query->range;
  for (int side = 0; range.is_set && side < 2; side++) {
    double x = ember_ruler_get_x(&scene->ruler, side ? range.to : range.from) - side;
    ember_sketch_add_area(sketch, x - (HANDLE_WIDTH - 1) / 2.0, middle - HANDLE_HEIGHT / 2.0,
                          HANDLE_WIDTH, HANDLE_HEIGHT,
                          ember_sketch_get_range_color(&sketch->style));
  }
}

static void
add_baseline_label(const EmberStripScene *scene, EmberSketch *sketch, double top)
{
  EmberRange range = scene->query->baseline_range;
  if (!range.is_set)
    return;
  EmberColor color = ember_sketch_get_baseline_color(&sketch->style);
  double left = ember_ruler_get_x(&scene->ruler, range.from);
  double width = ember_ruler_get_x(&scene->ruler, range.to) - left;
  ember_sketch_add_area(sketch, left, top, width, sketch->height - top, color)->opacity = 0.15f;

  const char *label = _("Baseline");
  double needed = ember_sketch_guess_width(sketch, label) + 8;
  if (needed > width)
    return;
  ember_sketch_add_area(sketch, left, top, needed, sketch->style.row_height, color);
  ember_sketch_add_text(sketch, left + needed / 2, top, EMBER_ANCHOR_MIDDLE,
                        ember_color_get_ink(color), g_strdup(label));
}

void
ember_strip_sketch(const EmberStripScene *scene, EmberSketch *sketch)
{
  const EmberStyle *style = &sketch->style;
  double top = ceil(style->row_height);
  Plot plot = {scene->ruler, scene->all->buckets, scene->all->peak,
               MAX(sketch->height - top - 2, 1)};

  if (scene->hint)
    ember_sketch_add_text(sketch, scene->ruler.left, 0, EMBER_ANCHOR_START, sketch->theme->text,
                          g_strdup(scene->hint));
  else
    ember_ruler_sketch(&scene->ruler, sketch, 0, sketch->height, NULL);

  add_bars(&plot, sketch, scene->all->weights, get_bar_color(sketch));
  if (scene->hits)
    add_bars(&plot, sketch, scene->hits->weights, ember_sketch_get_hit_color(style));
  if (scene->selected) {
    guint first = sketch->items->len;
    add_bars(&plot, sketch, scene->selected->weights, (EmberColor){237, 125, 25});
    /* Over hits it is only a line, so that neither hides the other. */
    for (guint i = first; scene->hits && i < sketch->items->len; i++) {
      EmberItem *bar = &g_array_index(sketch->items, EmberItem, i);
      bar->height = MIN(bar->height, 2);
    }
  }

  ember_ruler_sketch_ranges(&scene->ruler, sketch, top, sketch->height - top, scene->query);
  add_baseline_label(scene, sketch, top);
  add_handles(scene, sketch, (top + sketch->height) / 2);
}

void
ember_sparkline_sketch(const EmberActivity *activity, guint series, EmberSketch *sketch)
{
  EmberRuler ruler = {0, activity->buckets.length * activity->buckets.count, 0, sketch->width};
  Plot plot = {ruler, activity->buckets, activity->peak, sketch->height};
  ember_sketch_add_area(sketch, 0, sketch->height - 1, sketch->width, 1, sketch->theme->text)
      ->opacity = 0.12f;
  add_bars(&plot, sketch, ember_activity_get_series(activity, series), sketch->theme->faint_text);
}
