#include "widgets/render/time/ember-bands.h"

#include "widgets/render/time/ember-time-words.h"

#include <math.h>

#define LEAST_MARKER_WIDTH 2
#define LEAST_WIDTH_WITH_GAP 5
#define FAINTEST_PAUSE 0.3
#define CURVE_STEP 1
#define CURVE_LINE 1.5
#define SWATCH 10

/* Waits that are meant, as in a pool, recede; those that hold work up stand out. The hues stay
 * apart without red or green vision. */
EmberColor
ember_color_of_state(const EmberStyle *style, EmberThreadState state)
{
  static const EmberColor colors[EMBER_N_THREAD_STATES][2] = {
      [EMBER_THREAD_RUNNING] = {{0, 150, 110}, {46, 194, 150}},
      [EMBER_THREAD_RUNNABLE] = {{240, 205, 70}, {226, 200, 80}},
      [EMBER_THREAD_BLOCKED] = {{232, 118, 0}, {255, 150, 50}},
      [EMBER_THREAD_IN_IO] = {{125, 178, 232}, {62, 116, 176}},
      [EMBER_THREAD_PARKED] = {{200, 182, 224}, {108, 88, 140}},
      [EMBER_THREAD_WAITING] = {{222, 204, 172}, {116, 100, 72}},
      [EMBER_THREAD_SLEEPING] = {{206, 208, 212}, {78, 80, 86}},
      [EMBER_THREAD_OTHER] = {{140, 140, 146}, {150, 150, 156}},
  };
  EmberColor color = colors[state][style->dark ? 1 : 0];
  return style->high_contrast ? ember_color_mix(color, ember_style_get_theme(style)->text, 0.2)
                              : color;
}

EmberColor
ember_color_of_pauses(const EmberStyle *style)
{
  return style->dark ? (EmberColor){255, 98, 112} : (EmberColor){208, 28, 60};
}

EmberColor
ember_color_of_counters(const EmberStyle *style)
{
  return style->dark ? (EmberColor){92, 200, 214} : (EmberColor){14, 116, 134};
}

static EmberColor
get_marker_color(const EmberStyle *style, const EmberMarker *marker)
{
  static const EmberColor colors[] = {{84, 98, 200},  {146, 84, 176}, {36, 126, 158},
                                      {150, 108, 56}, {176, 84, 140}, {100, 126, 52}};
  if (ember_marker_is_pause(marker))
    return ember_color_of_pauses(style);
  EmberColor color = colors[g_str_hash(marker->name) % G_N_ELEMENTS(colors)];
  return style->dark ? ember_color_mix(color, (EmberColor){255, 255, 255}, 0.3) : color;
}

typedef struct {
  const EmberBand *band;
  EmberDisplayList *list;
  float opacity;
  EmberItem held; /* the last area, which may yet grow, unless it has no width */
  char *label;    /* of that area */
} Artist;

static void
sweep(Artist *artist, const EmberStretches *row, EmberClusterFunc func)
{
  const EmberRuler *ruler = artist->band->ruler;
  ember_stretches_sweep(row, ruler->from, ruler->to, ember_ruler_get_grain(ruler), func, artist);
}

static EmberItem
place(const Artist *artist, const EmberCluster *cluster, double least, EmberColor color)
{
  const EmberBand *band = artist->band;
  double left = ember_ruler_get_x(band->ruler, cluster->start);
  double width = MAX(ember_ruler_get_x(band->ruler, cluster->end) - left, least);
  left = MIN(left, band->ruler->left + band->ruler->width - width);
  return (EmberItem){EMBER_ITEM_AREA, color, left, band->y, width, band->height};
}

/* Adds the held area. Its label ends before `next`, where another may cover it. */
static void
release(Artist *artist, double next)
{
  EmberDisplayList *list = artist->list;
  EmberItem *area = &artist->held;
  g_autofree char *label = g_steal_pointer(&artist->label);
  g_autofree char *tooltip = (char *)g_steal_pointer(&area->tooltip);
  if (area->width == 0)
    return;
  EmberItem item = *area;
  item.tooltip = tooltip;
  list->add(list, &item);
  double inset = round(list->style.font_size / 3);
  if (label) {
    g_autofree char *fitted =
        ember_fit_text(list, label, MIN(area->width, next - area->x) - 2 * inset);
    if (*fitted)
      ember_display_list_add_text(list, area->x + inset, area->y, EMBER_ANCHOR_START,
                                  ember_color_get_ink(area->color), fitted);
  }
  area->width = 0;
}

/* Takes `label` and `tooltip`. Slivers of one colour that touch become one area. */
static void
hold(Artist *artist, EmberItem area, char *label, char *tooltip)
{
  EmberItem *held = &artist->held;
  if (area.width < LEAST_WIDTH_WITH_GAP && held->width > 0 && !held->tooltip && !tooltip &&
      !artist->label && area.x <= held->x + held->width + 0.5 &&
      memcmp(&area.color, &held->color, sizeof area.color) == 0) {
    held->width = MAX(held->width, area.x + area.width - held->x);
    g_free(label);
    return;
  }
  release(artist, area.x);
  *held = area;
  held->tooltip = tooltip;
  artist->label = label;
}

static gboolean
has_room(const Artist *artist, const EmberItem *area)
{
  return area->height >= artist->list->style.row_height - 1 &&
         ember_display_list_has_room(artist->list, area->width / 2);
}

static void
add_marker(const EmberCluster *cluster, gpointer data)
{
  Artist *artist = data;
  EmberDisplayList *list = artist->list;
  const EmberProfile *profile = artist->band->profile;
  const EmberMarker *marker = &profile->markers[cluster->typical->item];
  EmberItem area =
      place(artist, cluster, LEAST_MARKER_WIDTH, get_marker_color(&list->style, marker));
  area.width -= area.width >= LEAST_WIDTH_WITH_GAP + 1;
  hold(artist, area, has_room(artist, &area) ? g_strdup(marker->name) : NULL,
       list->is_interactive ? ember_describe_markers(profile, cluster, list->numbers) : NULL);
}

void
ember_band_draw_markers(const EmberBand *band, const EmberStretches *row, EmberDisplayList *list)
{
  Artist artist = {band, list};
  sweep(&artist, row, add_marker);
  release(&artist, G_MAXDOUBLE);
}

static void
add_pause(const EmberCluster *cluster, gpointer data)
{
  Artist *artist = data;
  EmberItem area = place(artist, cluster, 1, ember_color_of_pauses(&artist->list->style));
  area.transparency = 1 - artist->opacity * (float)MAX(cluster->share, FAINTEST_PAUSE);
  artist->list->add(artist->list, &area);
}

void
ember_band_draw_pauses(const EmberBand *band, const EmberStretches *row, float opacity,
                       EmberDisplayList *list)
{
  sweep(&(Artist){band, list, opacity}, row, add_pause);
}

static void
add_state(const EmberCluster *cluster, gpointer data)
{
  Artist *artist = data;
  EmberDisplayList *list = artist->list;
  const EmberProfile *profile = artist->band->profile;
  EmberItem area =
      place(artist, cluster, 1, ember_color_of_state(&list->style, cluster->typical->kind));
  hold(artist, area,
       has_room(artist, &area) ? g_strdup(ember_thread_state_get_title(cluster->typical->kind))
                               : NULL,
       list->is_interactive ? ember_describe_states(profile, cluster, list->numbers) : NULL);
}

void
ember_band_draw_states(const EmberBand *band, const EmberStretches *row, EmberDisplayList *list)
{
  Artist artist = {band, list};
  sweep(&artist, row, add_state);
  release(&artist, G_MAXDOUBLE);
}

/* From the top of the band, in whole units; negative where there is no line. */
static double
get_depth(const EmberBand *band, const EmberCurve *curve, double x)
{
  double height = ember_curve_get_height(curve, ember_ruler_get_time(band->ruler, x),
                                         ember_ruler_get_time(band->ruler, x + CURVE_STEP));
  return height < 0 ? -1 : round((1 - height) * (band->height - CURVE_LINE));
}

void
ember_band_draw_curve(const EmberBand *band, const EmberCurve *curve, gboolean is_filled,
                      EmberDisplayList *list)
{
  EmberColor color = ember_color_of_counters(&list->style);
  EmberColor fill = ember_color_mix(list->theme->background, color, 0.22);
  int count = (int)(band->ruler->width / CURVE_STEP);
  double last = -1;
  for (int i = 0, end = 0; i < count; i = end) {
    double x = band->ruler->left + i * CURVE_STEP;
    double depth = get_depth(band, curve, x);
    for (end = i + 1; end < count && get_depth(band, curve, x + (end - i) * CURVE_STEP) == depth;)
      end++;
    double width = (end - i) * CURVE_STEP;
    if (depth >= 0 && is_filled)
      ember_display_list_add_area(list, x, band->y + depth, width, band->height - depth, fill);
    if (depth >= 0)
      ember_display_list_add_area(list, x, band->y + depth, width, CURVE_LINE, color);
    if (depth >= 0 && last >= 0 && fabs(depth - last) > 1)
      ember_display_list_add_area(list, x, band->y + MIN(depth, last), 1, fabs(depth - last) + 1,
                                  color);
    last = depth;
  }
}

EmberCluster
ember_band_pick(const EmberRuler *ruler, const EmberStretches *row, double x)
{
  return ember_stretches_pick(row, ruler->from, ruler->to, ember_ruler_get_grain(ruler),
                              ember_ruler_get_time(ruler, x));
}

guint
ember_band_pick_point(const EmberRuler *ruler, const EmberCurve *curve, double x)
{
  return ember_curve_pick(curve, ember_ruler_get_time(ruler, x - 2),
                          ember_ruler_get_time(ruler, x + 2));
}

double
ember_draw_key(EmberDisplayList *list, double x, double y, EmberColor color, const char *text)
{
  ember_display_list_add_area(list, x, round(y + (list->style.row_height - SWATCH) / 2), SWATCH,
                              SWATCH, color);
  ember_display_list_add_text(list, x + SWATCH * 1.5, y, EMBER_ANCHOR_START, list->theme->text,
                              text);
  return SWATCH * 2.75 + ember_display_list_measure(list, text);
}
