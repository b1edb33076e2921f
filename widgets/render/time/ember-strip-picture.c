/* Activity as bars along a ruler. */
#include "widgets/render/time/ember-strip-picture.h"

#include "widgets/render/time/ember-time-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define HANDLE_WIDTH 5
#define HANDLE_HEIGHT 14
#define BREAK_DEPTH 5
#define PAUSE_OPACITY 0.85f
#define KEY_MARGIN 10
#define KEY_EXTRA 18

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

/* A bar that is cut short has a gap under a dark tip, as a broken axis has. */
static void
add_breaks(const Plot *plot, EmberDisplayList *list, const gint64 *weights)
{
  for (guint i = 0; i < plot->buckets.count; i++) {
    if (ABS(weights[i]) <= plot->peak)
      continue;
    EmberRange range = ember_buckets_get_range(plot->buckets, i);
    double left = ember_ruler_get_x(&plot->ruler, range.from);
    double width = ember_ruler_get_x(&plot->ruler, range.to) - left;
    double top = list->height - plot->height;
    ember_display_list_add_area(list, left, top + BREAK_DEPTH, width, 2, list->theme->background);
    for (int step = 0; step < BREAK_DEPTH; step++) {
      double half = (step + 1) * (width + 4) / BREAK_DEPTH / 2;
      ember_display_list_add_area(list, left + width / 2 - half, top + step, 2 * half, 1,
                                  list->theme->text);
    }
  }
}

static EmberColor
get_bar_color(EmberDisplayList *list)
{
  return ember_color_mix(list->theme->background, list->theme->text,
                         list->style.high_contrast ? 0.65 : 0.33);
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
  ember_display_list_add_veil(list, left, 0, width, list->height, color, 0.15f);

  const char *label = _("Baseline");
  double needed = ember_display_list_measure(list, label) + 8;
  if (needed > width)
    return;
  ember_display_list_add_area(list, left, top, needed, list->style.row_height, color);
  ember_display_list_add_text(list, left + needed / 2, top, EMBER_ANCHOR_MIDDLE,
                              ember_color_get_ink(color), label);
}

static const char *
get_pause_title(void)
{
  return _("GC pause");
}

static const char *
get_heap_title(void)
{
  return _("In use");
}

double
ember_strip_get_key_width(const EmberStripScene *scene, const EmberStyle *style)
{
  double letter = style->font_size * 0.62;
  double pauses =
      scene->pauses ? ember_measure_by_average(ember_text(get_pause_title()), &letter) : 0;
  double heap = scene->heap ? ember_measure_by_average(ember_text(get_heap_title()), &letter) : 0;
  return scene->pauses || scene->heap ? ceil(MAX(pauses, heap)) + KEY_MARGIN + KEY_EXTRA : 0;
}

static void
add_keys(const EmberStripScene *scene, EmberDisplayList *list)
{
  double x = scene->ruler.left + scene->ruler.width + KEY_MARGIN;
  double row = MIN(list->style.row_height, list->height / 2);
  double y = (list->height - list->style.row_height - (scene->pauses && scene->heap ? row : 0)) / 2;
  if (scene->pauses)
    ember_draw_key(list, x, y, ember_color_of_pauses(&list->style), get_pause_title());
  if (scene->heap)
    ember_draw_key(list, x, y + (scene->pauses ? row : 0), ember_color_of_counters(&list->style),
                   get_heap_title());
}

static void
add_activity(const EmberStripScene *scene, EmberDisplayList *list, double height)
{
  Plot plot = {scene->ruler, scene->all->buckets, scene->ceiling, height};
  add_bars(&plot, list, scene->all->weights, get_bar_color(list));
  if (scene->hits)
    add_bars(&plot, list, scene->hits->weights, ember_color_of_hits(&list->style));
  /* Over hits the selection is only a line, so that neither hides the other. */
  plot.thickness = scene->hits ? 2 : 0;
  if (scene->selected)
    add_bars(&plot, list, scene->selected->weights, (EmberColor){237, 125, 25});
  add_breaks(&plot, list, scene->all->weights);
}

static void
add_hint(const EmberStripScene *scene, EmberDisplayList *list)
{
  g_autofree char *text = ember_fit_text(list, scene->hint, scene->ruler.width - 8);
  double width = ember_display_list_measure(list, text) + 8;
  double middle = scene->ruler.left + scene->ruler.width / 2;
  ember_display_list_add_veil(list, middle - width / 2, 0, width, list->style.row_height,
                              list->theme->background, 0.85f);
  ember_display_list_add_text(list, middle, 0, EMBER_ANCHOR_MIDDLE, list->theme->text, text);
}

void
ember_strip_draw(const EmberStripScene *scene, EmberDisplayList *list)
{
  double top = scene->markers ? EMBER_STRIP_MARKER_HEIGHT : 5;
  EmberBand plot = {scene->profile, &scene->ruler, top, MAX(list->height - top, 1)};
  EmberBand markers = {scene->profile, &scene->ruler, 1, EMBER_STRIP_MARKER_HEIGHT - 3};

  ember_display_list_add_area(list, scene->ruler.left, list->height - 1, scene->ruler.width, 1,
                              ember_color_of_rule(&list->style));
  ember_band_draw_pauses(&plot, scene->pauses, PAUSE_OPACITY, list);
  if (scene->all)
    add_activity(scene, list, plot.height);
  if (scene->heap)
    ember_band_draw_curve(&plot, scene->heap, !scene->all, list);
  ember_band_draw_markers(&markers, scene->markers, list);
  add_keys(scene, list);

  ember_ruler_draw_ranges(&scene->ruler, list, 0, list->height, scene->query);
  add_baseline_label(scene, list, list->height - ceil(list->style.row_height));
  add_handles(scene, list, list->height / 2);
  if (scene->hint)
    add_hint(scene, list);
}

void
ember_strip_draw_series(const EmberActivity *activity, guint series, EmberDisplayList *list)
{
  EmberRuler ruler = {0, activity->buckets.length * activity->buckets.count, 0, list->width};
  Plot plot = {ruler, activity->buckets, activity->peak, list->height};
  ember_display_list_add_veil(list, 0, list->height - 1, list->width, 1, list->theme->text, 0.12f);
  add_bars(&plot, list, ember_activity_get_series(activity, series), list->theme->faint_text);
}
