/* The lanes stacked one under another: which are expanded, and where each lies. A lane is a header
 * and, if expanded, its rows of markers and then of calls. */
#pragma once

#include "model/session/ember-style.h"
#include "model/time/ember-lanes.h"

#define EMBER_LANE_PADDING 2
#define EMBER_MARKER_STRIP 7 /* under a thread's band, if it has markers */

typedef struct {
  EmberLanes *lanes;
  EmberTimeline *timeline; /* theirs */
  double row_height;
  guint8 *is_expanded; /* per lane; call ember_lane_layout_arrange() after changing it */
  double *tops;        /* per lane, and then the height of them all */
} EmberLaneLayout;

/* All are collapsed, but for a thread that is the only one. */
EmberLaneLayout *ember_lane_layout_new(EmberLanes *lanes, const EmberStyle *style);
void ember_lane_layout_free(EmberLaneLayout *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLaneLayout, ember_lane_layout_free)

void ember_lane_layout_arrange(EmberLaneLayout *self, const EmberStyle *style);
double ember_lane_layout_get_height(const EmberLaneLayout *self);
/* The lane at `y`, or the number of lanes if that is under the last. */
guint ember_lane_layout_find(const EmberLaneLayout *self, double y);
/* What expanding a lane adds to its height; 0 if it has nothing more to show. */
double ember_lane_layout_get_body_height(const EmberLaneLayout *self, guint lane);
double ember_lane_layout_get_header_height(const EmberLaneLayout *self, guint lane);
/* A header stays at the top of the view for as long as its lane is in it. */
double ember_lane_layout_get_header_top(const EmberLaneLayout *self, guint lane, double scroll);
/* The top of a row of markers, counted from 0, and of a level of calls, from 1. */
double ember_lane_layout_get_row_top(const EmberLaneLayout *self, guint lane, guint row);
double ember_lane_layout_get_level_top(const EmberLaneLayout *self, guint lane, guint32 level);
