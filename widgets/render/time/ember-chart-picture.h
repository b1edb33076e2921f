/* The time-order chart: a ruler, and under it the lanes that are in view, with their names to the
 * left of it. */
#pragma once

#include "model/time/ember-calls.h"
#include "widgets/render/time/ember-lane-layout.h"
#include "widgets/render/time/ember-ruler.h"

typedef struct {
  const EmberLaneLayout *layout;
  EmberRuler ruler;
  double scroll;
  const EmberQuery *query;  /* for its ranges */
  const guint8 *matches;    /* per function: whether it is a hit of the search; nullable */
  const EmberMinima *hits;  /* the same, from ember_timeline_find_hits() */
  EmberFunctionId selected; /* its calls are outlined; or EMBER_NONE */
  double height;            /* of the picture; only for picking */
} EmberChartScene;

/* Over what the names leave of a picture's width. */
EmberRuler ember_chart_make_ruler(EmberRange window, double width);
/* Of the ruler, with the legend of states or the caption of an axis that is not time. */
double ember_chart_get_ruler_height(const EmberLaneLayout *layout);
void ember_chart_draw(const EmberChartScene *scene, EmberDisplayList *list);

typedef enum {
  EMBER_PART_NONE,
  EMBER_PART_HEADER,  /* a lane's name, or a blank in its header */
  EMBER_PART_LEAF,    /* of a thread without states: `crowd` */
  EMBER_PART_STATE,   /* `cluster` */
  EMBER_PART_MARKER,  /* `cluster` */
  EMBER_PART_COUNTER, /* `point` */
  EMBER_PART_CALL,    /* `call` */
} EmberChartPart;

typedef struct {
  EmberChartPart part;
  guint lane; /* EMBER_NONE over the ruler and under the last lane */
  EmberCall call;
  EmberPiece crowd; /* the box that the call is drawn in with others, unless its level is 0 */
  EmberCluster cluster;
  guint row; /* of a marker: 0 in the header, else 1 + its row */
  guint point;
} EmberChartSpot;

EmberChartSpot ember_chart_pick(const EmberChartScene *scene, double x, double y);
EmberChartSpot ember_chart_spot_of_call(const EmberLaneLayout *layout, EmberCall call);
/* The time of a call, marker or state; not set for anything else. */
EmberRange ember_chart_spot_get_range(const EmberChartSpot *spot);
/* The place of such a spot, or else of its lane's header. It may lie above or below the view, and
 * has no width if it is off to one side. */
cairo_rectangle_t ember_chart_locate(const EmberChartScene *scene, const EmberChartSpot *spot);
