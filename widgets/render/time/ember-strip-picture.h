/* Activity as bars along a ruler: the strip above the views, and sparklines. */
#pragma once

#include "model/time/ember-activity.h"
#include "widgets/render/time/ember-ruler.h"

typedef struct {
  EmberRuler ruler;
  const EmberActivity *all;
  const EmberActivity *hits;     /* in the same buckets; nullable */
  const EmberActivity *selected; /* likewise */
  const EmberQuery *query;       /* for its ranges */
  const char *hint;              /* takes the place of the ticks; nullable */
} EmberStripScene;

void ember_strip_draw(const EmberStripScene *scene, EmberDisplayList *list);
/* One series over the whole picture, on the scale of them all. */
void ember_strip_draw_series(const EmberActivity *activity, guint series, EmberDisplayList *list);
