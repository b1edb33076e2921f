/* The time-order chart: a ruler, and under it the tracks that are in view. */
#pragma once

#include "model/time/ember-calls.h"
#include "widgets/render/time/ember-ruler.h"
#include "widgets/render/time/ember-track-list.h"

typedef struct {
  const EmberTrackList *tracks;
  EmberRuler ruler;
  double scroll;
  const EmberQuery *query;  /* for its ranges */
  const guint8 *matches;    /* per function: whether it is a hit of the search; nullable */
  const EmberMinima *hits;  /* the same, from ember_timeline_find_hits() */
  EmberFunctionId selected; /* its calls are outlined; or EMBER_NONE */
  double height;            /* of the picture; only for picking */
} EmberChartScene;

/* Of the ruler, and of the caption of an axis that is not time. */
double ember_chart_get_ruler_height(const EmberTrackList *tracks);
void ember_chart_draw(const EmberChartScene *scene, EmberDisplayList *list);

typedef struct {
  guint track; /* EMBER_NONE over the ruler and under the last track */
  gboolean is_header;
  EmberCall call;   /* if there is one */
  EmberPiece crowd; /* the box that it is drawn in with others, unless its level is 0 */
} EmberChartSpot;

EmberChartSpot ember_chart_pick(const EmberChartScene *scene, double x, double y);
/* The place of a call or, if its level is 0, of its track's header. It may lie above or below the
 * view, and has no width if it is off to one side. */
cairo_rectangle_t ember_chart_locate(const EmberChartScene *scene, const EmberCall *call);
