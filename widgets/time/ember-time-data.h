/* What one picture of time needs of an analysis. It does not depend on the query's range. */
#pragma once

#include "model/session/ember-analysis.h"
#include "model/time/ember-heat-map.h"
#include "model/time/ember-lanes.h"

typedef enum {
  EMBER_TIME_DATA_STRIP,
  EMBER_TIME_DATA_THREADS,
  EMBER_TIME_DATA_CHART,
  EMBER_TIME_DATA_HEAT_MAP,
} EmberTimeDataKind;

/* Reference counted. */
typedef struct {
  EmberTimeDataKind kind;
  EmberCallTree *tree;
  EmberSearch *search; /* nullable */
  EmberFunctionId function;

  /* Each kind computes its own of these. */
  EmberActivity *activity;          /* the strip's, or the threads' */
  EmberActivity *hit_activity;      /* with a search */
  EmberActivity *function_activity; /* with a selection */
  gint64 ceiling;                   /* see ember_activity_find_ceiling() */
  gboolean omits_idle;
  EmberStretches *pauses;
  EmberStretches *markers;
  EmberCurve *heap; /* all that the strip has, if the metric has no times */
  EmberLanes *lanes;
  EmberTimeline *timeline; /* theirs */
  EmberMinima *hits;       /* with a search */
  EmberHeatMap *heat_map;
} EmberTimeData;

/* Cheap; NULL if the profile cannot give it. `previous` (nullable) must have been computed. It is
 * returned, with a new reference, if it still holds, and else lends what it can. */
EmberTimeData *ember_time_data_new(EmberAnalysis *analysis, EmberTimeDataKind kind,
                                   EmberTimeData *previous);
/* Whether both come to the same. Either may be NULL, or still be computing. */
gboolean ember_time_data_agrees(const EmberTimeData *a, const EmberTimeData *b);
/* Does the work, once and on any thread. */
void ember_time_data_compute(gpointer pointer, GCancellable *cancellable);
void ember_time_data_unref(gpointer data);

/* Whether there is activity or a heap to plot. */
gboolean ember_time_data_has_strip(EmberAnalysis *analysis);
/* EMBER_TIMING_NONE while there is no tree. */
EmberTiming ember_time_data_get_timing(EmberAnalysis *analysis);
