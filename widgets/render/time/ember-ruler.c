/* A stretch of an axis laid over a stretch of pixels. */
#include "widgets/render/time/ember-ruler.h"

#include "model/profile/ember-units.h"
#include "widgets/render/time/ember-time-words.h"

#include <math.h>

#define GRAIN_PIXELS 2
#define LABEL_INSET 4
#define VEIL_OPACITY 0.55f

double
ember_ruler_get_x(const EmberRuler *self, gint64 time)
{
  gint64 offset = CLAMP(time, self->from, self->to) - self->from;
  return self->left + self->width * (double)offset / (double)(self->to - self->from);
}

gint64
ember_ruler_get_time(const EmberRuler *self, double x)
{
  double share = CLAMP((x - self->left) / MAX(self->width, 1), 0, 1);
  return MIN(self->from + (gint64)(share * (double)(self->to - self->from)), self->to);
}

static double
get_time_per_pixel(const EmberRuler *self)
{
  return (double)(self->to - self->from) / MAX(self->width, 1);
}

gint64
ember_ruler_get_grain(const EmberRuler *self)
{
  return MAX((gint64)(get_time_per_pixel(self) * GRAIN_PIXELS), 1);
}

gint64
ember_ruler_get_round_time(const EmberRuler *self, double x)
{
  gint64 unit = 1;
  while ((double)unit * 10 <= get_time_per_pixel(self))
    unit *= 10;
  gint64 time = ember_ruler_get_time(self, x);
  return time == self->to ? time : MIN((time + unit / 2) / unit * unit, self->to);
}

gint64
ember_ruler_choose_step(const EmberRuler *self, double pixels)
{
  double least = MIN(get_time_per_pixel(self) * pixels, (double)(self->to - self->from));
  gint64 step = 1;
  for (guint i = 0; (double)step < least; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  return step;
}

static char *
format_tick(const EmberRuler *self, EmberDisplayList *list, EmberTimeUnit unit,
            const EmberMetric *metric, gint64 time)
{
  if (metric)
    return ember_format_exact(metric, time, list->numbers);
  return ember_format_moment(time, self->to, unit, list->numbers);
}

void
ember_ruler_draw(const EmberRuler *self, EmberDisplayList *list, double y, double height,
                 EmberTimeUnit unit, const EmberMetric *metric)
{
  /* The further in, the more digits a label needs. */
  gint64 step = ember_ruler_choose_step(self, list->style.font_size * 6);
  g_autofree char *longest = format_tick(self, list, unit, metric, (self->to / step | 1) * step);
  double room = ember_display_list_measure(list, longest) + 6 * LABEL_INSET;
  step = MAX(step, ember_ruler_choose_step(self, room));

  EmberColor rule = ember_color_of_rule(&list->style);
  for (gint64 time = (self->from + step - 1) / step * step; time < self->to; time += step) {
    double x = floor(ember_ruler_get_x(self, time));
    ember_display_list_add_area(list, x, y, 1, height, rule);
    g_autofree char *label = format_tick(self, list, unit, metric, time);
    if (x + LABEL_INSET + ember_display_list_measure(list, label) <= list->width)
      ember_display_list_add_text(list, x + LABEL_INSET, y, EMBER_ANCHOR_START,
                                  list->theme->faint_text, label);
  }
}

static void
veil(const EmberRuler *self, EmberDisplayList *list, double y, double height, gint64 from,
     gint64 to)
{
  double left = ember_ruler_get_x(self, from);
  double width = ember_ruler_get_x(self, to) - left;
  if (width > 0)
    ember_display_list_add_veil(list, left, y, width, height, list->theme->background,
                                VEIL_OPACITY);
}

static void
mark_range(const EmberRuler *self, EmberDisplayList *list, double y, double height,
           EmberRange range, EmberColor color)
{
  if (!range.is_set || range.to <= self->from || range.from >= self->to)
    return;
  double left = ember_ruler_get_x(self, range.from);
  double right = ember_ruler_get_x(self, range.to);
  ember_display_list_add_area(list, left, y, right - left, 2, color);
  if (range.from >= self->from)
    ember_display_list_add_area(list, left, y, 1, height, color);
  if (range.to <= self->to)
    ember_display_list_add_area(list, right - 1, y, 1, height, color);
}

void
ember_ruler_draw_ranges(const EmberRuler *self, EmberDisplayList *list, double y, double height,
                        const EmberQuery *query)
{
  EmberRange range = query->range;
  EmberRange other = query->baseline_range.is_set ? query->baseline_range : range;
  if (range.is_set) {
    veil(self, list, y, height, self->from, MIN(range.from, other.from));
    veil(self, list, y, height, MIN(range.to, other.to), MAX(range.from, other.from));
    veil(self, list, y, height, MAX(range.to, other.to), self->to);
  }
  mark_range(self, list, y, height, query->baseline_range, ember_color_of_baseline(&list->style));
  mark_range(self, list, y, height, range, ember_color_of_range(&list->style));
}
