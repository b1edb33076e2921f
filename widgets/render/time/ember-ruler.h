/* A stretch of an axis laid over a stretch of pixels, with its ticks and the query's ranges. */
#pragma once

#include "widgets/render/ember-display-list.h"

typedef struct {
  gint64 from;
  gint64 to; /* after `from` */
  double left;
  double width;
} EmberRuler;

/* Cut to the ruler's own pixels. */
double ember_ruler_get_x(const EmberRuler *self, gint64 time);
/* Cut to the ruler's own stretch. */
gint64 ember_ruler_get_time(const EmberRuler *self, double x);
/* The same, rounded to a power of ten of about a pixel, so that it reads well as a bound. */
gint64 ember_ruler_get_round_time(const EmberRuler *self, double x);
/* The time of the few pixels within which things are not told apart; at least 1. */
gint64 ember_ruler_get_grain(const EmberRuler *self);
/* The least of 1, 2, 5, 10, 20… that covers `pixels`. */
gint64 ember_ruler_choose_step(const EmberRuler *self, double pixels);

/* Ticks from `y` down for `height`, labelled in their first row: with times, or with amounts of
 * `metric` if that is not NULL. */
void ember_ruler_draw(const EmberRuler *self, EmberDisplayList *list, double y, double height,
                      EmberTimeUnit unit, const EmberMetric *metric);
/* Veils what lies outside the query's ranges, and marks their edges. */
void ember_ruler_draw_ranges(const EmberRuler *self, EmberDisplayList *list, double y,
                             double height, const EmberQuery *query);
