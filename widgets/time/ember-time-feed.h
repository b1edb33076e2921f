/* Keeps the data of one picture of time up to date with an analysis. It computes on a worker, only
 * while a widget watches, and not when only the range changes. Signal: "changed". */
#pragma once

#include "model/session/ember-analysis.h"
#include "model/time/ember-heat-map.h"
#include "model/time/ember-timeline.h"

typedef enum {
  EMBER_FEED_STRIP,
  EMBER_FEED_THREADS,
  EMBER_FEED_CHART,
  EMBER_FEED_HEAT_MAP,
  EMBER_N_FEEDS,
} EmberFeedKind;

/* Each kind fills in its own fields. Always of the same profile as the analysis's tree. */
typedef struct {
  EmberCallTree *tree;
  EmberSearch *search; /* nullable */
  EmberFunctionId function;

  EmberActivity *activity;          /* the strip's, or the threads' */
  EmberActivity *hit_activity;      /* with a search */
  EmberActivity *function_activity; /* with a selection */
  EmberTimeline *timeline;
  EmberMinima *hits; /* with a search */
  EmberHeatMap *heat_map;
} EmberTimeData;

#define EMBER_TYPE_TIME_FEED (ember_time_feed_get_type())
G_DECLARE_FINAL_TYPE(EmberTimeFeed, ember_time_feed, EMBER, TIME_FEED, GObject)

/* A new reference to the analysis's one feed of this kind. */
EmberTimeFeed *ember_time_feed_obtain(EmberAnalysis *analysis, EmberFeedKind kind);

void ember_time_feed_watch(EmberTimeFeed *self);
void ember_time_feed_unwatch(EmberTimeFeed *self);
/* Holds until "changed". NULL until it is ready, or if the profile cannot give it. */
const EmberTimeData *ember_time_feed_get_data(EmberTimeFeed *self);

/* EMBER_TIMING_NONE while there is no tree. */
EmberTiming ember_time_feed_get_timing(EmberAnalysis *analysis);
