/* Activity as bars along a ruler: the card above the views, and sparklines. The card has no ticks,
 * which would pass for the axis of the view under it. */
#pragma once

#include "model/time/ember-activity.h"
#include "widgets/render/time/ember-bands.h"

/* The card's top, which is for markers. */
#define EMBER_STRIP_MARKER_HEIGHT 7

/* Its pointers are nullable, but for the profile and the query. */
typedef struct {
  EmberRuler ruler;
  const EmberProfile *profile;
  const EmberQuery *query; /* for its ranges */
  const EmberActivity *all;
  const EmberActivity *hits;     /* in the same buckets */
  const EmberActivity *selected; /* likewise */
  gint64 ceiling;                /* heavier bars are drawn broken */
  const EmberStretches *pauses;
  const EmberStretches *markers;
  const EmberCurve *heap;
  const char *hint;
} EmberStripScene;

/* Of the legend, which goes after the ruler; 0 if there is none. */
double ember_strip_get_key_width(const EmberStripScene *scene, const EmberStyle *style);
void ember_strip_draw(const EmberStripScene *scene, EmberDisplayList *list);
/* One series over the whole picture, on the scale of them all. */
void ember_strip_draw_series(const EmberActivity *activity, guint series, EmberDisplayList *list);
