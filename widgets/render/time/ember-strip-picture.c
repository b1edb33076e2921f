/* Activity as bars along a ruler. */
#include "widgets/render/time/ember-strip-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define HANDLE_WIDTH 5
#define HANDLE_HEIGHT 14

typedef struct {
  EmberRuler ruler;
  EmberBuckets buckets;
  gint64 peak;
  double height;    /* of a bar that weighs `peak` */
  double thickness; /* if not 0, only so much of the top of each bar shows */
} Plot;

/* Where several buckets fall on one pixel, the heaviest shows. */
static void
add_bars(const Plot *plot, EmberDisplayList *list, const gint64 *weights, EmberColor color)
{
  for (guint i = 0; i < plot->buckets.count; i++) {
    if (weights[i] == 0)
      continue;
    EmberRange range = ember_buckets_get_range(plot->buckets, i);
    double left = ember_ruler_get_x(&plot->ruler, range.from);
    double width = ember_ruler_get_x(&plot->ruler, range.to) - left;
    double share = (double)ABS(weights[i]) / (double)MAX(plot->peak, 1);
    double height = CLAMP(share * plot->height, 1, plot->height);
    ember_display_list_add_area(list, left, list->height - height, width,
                                plot->thickness ? MIN(height, plot->thickness) : height, color);
  }
}

static EmberColor
get_bar_color(EmberDisplayList *list)
{
  return ember_color_mix(list->theme->background, list->theme->text,
                         list->style.high_contrast ? 0.65 : 0.45);
}

static void
add_handles(const EmberStripScene *scene, EmberDisplayList *list, double middle)
{
  EmberRange range = scene->query->range;
  for (int side = 0; range.is_set && side < 2; side++) {
    double x = ember_ruler_get_x(&scene->ruler, side ? range.to : range.from) - side;
    ember_display_list_add_area(list, x - (HANDLE_WIDTH - 1) / 2.0, middle - HANDLE_HEIGHT / 2.0,
                                HANDLE_WIDTH, HANDLE_HEIGHT, ember_color_of_range(&list->style));
  }
}

static void
add_baseline_label(const EmberStripScene *scene, EmberDisplayList *list, double top)
{
  EmberRange range = scene->query->baseline_range;
  if (!range.is_set)
    return;
  EmberColor color = ember_color_of_baseline(&list->style);
  double left = ember_ruler_get_x(&scene->ruler, range.from);
  double width = ember_ruler_get_x(&scene->ruler, range.to) - left;
  ember_display_list_add_veil(list, left, top, width, list->height - top, color, 0.15f);

  const char *label = _("Baseline");
  double needed = ember_display_list_measure(list, label) + 8;
  if (needed > width)
    return;
  ember_display_list_add_area(list, left, top, needed, list->style.row_height, color);
  ember_display_list_add_text(list, left + needed / 2, top, EMBER_ANCHOR_MIDDLE,
                              ember_color_get_ink(color), label);
}

void
ember_strip_draw(const EmberStripScene *scene, EmberDisplayList *list)
{
  const EmberStyle *style = &list->style;
  double top = ceil(style->row_height);
  Plot plot = {scene->ruler, scene->all->buckets, scene->all->peak, MAX(list->height - top - 2, 1)};

  if (scene->hint)
    ember_display_list_add_text(list, scene->ruler.left, 0, EMBER_ANCHOR_START, list->theme->text,
                                scene->hint);
  else
    ember_ruler_draw(&scene->ruler, list, 0, list->height, NULL);

  add_bars(&plot, list, scene->all->weights, get_bar_color(list));
  if (scene->hits)
    add_bars(&plot, list, scene->hits->weights, ember_color_of_hits(style));
  /* Over hits the selection is only a line, so that neither hides the other. */
  plot.thickness = scene->hits ? 2 : 0;
  if (scene->selected)
    add_bars(&plot, list, scene->selected->weights, (EmberColor){237, 125, 25});

  ember_ruler_draw_ranges(&scene->ruler, list, top, list->height - top, scene->query);
  add_baseline_label(scene, list, top);
  add_handles(scene, list, (top + list->height) / 2);
}

void
ember_strip_draw_series(const EmberActivity *activity, guint series, EmberDisplayList *list)
{
  EmberRuler ruler = {0, activity->buckets.length * activity->buckets.count, 0, list->width};
  Plot plot = {ruler, activity->buckets, activity->peak, list->height};
  ember_display_list_add_veil(list, 0, list->height - 1, list->width, 1, list->theme->text, 0.12f);
  add_bars(&plot, list, ember_activity_get_series(activity, series), list->theme->faint_text);
}
