/* Moments, stretches of time calls, markers, states and counters in words, for rulers, the status
 * line and titles. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/time/ember-calls.h"
#include "model/time/ember-lanes.h"
#include "widgets/render/ember-display-list.h"

/* Unrounded, in the unit that suits `magnitude`: "1.2405 s". */
char *ember_format_moment(gint64 time, gint64 magnitude, EmberTimeUnit unit,
                          EmberNumberStyle numbers);
/* "1.2 s to 1.45 s" */
char *ember_describe_range(EmberRange range, EmberTimeUnit unit, EmberNumberStyle numbers);
/* "1.2 s to 1.45 s: 25 samples", with the ends rounded. */
char *ember_describe_stretch(EmberRange range, const EmberMetric *metric, gint64 weight,
                             EmberTimeUnit unit, EmberNumberStyle numbers);
/* "name (starts at 1.2 s, lasts 35 ms)", or as much of that as the axis tells. */
char *ember_describe_call(const EmberTimeline *timeline, const EmberCall *call, gboolean raw_names,
                          EmberNumberStyle numbers);
/* "name (brief calls from 1.2 s to 1.45 s, merged with their neighbours at this zoom)" */
char *ember_describe_crowd(const EmberTimeline *timeline, const EmberPiece *crowd,
                           gboolean raw_names, EmberNumberStyle numbers);
/* What ran in a piece from ember_sweep_leaves(). */
char *ember_describe_leaf(const EmberTimeline *timeline, const EmberPiece *leaf,
                          gboolean raw_names);
/* Its name, cut to a length that fits a line. */
char *ember_describe_lane(const EmberLanes *lanes, guint lane);

/* "GC pause, 48 ms at 1.2 s: G1 Young" */
char *ember_describe_markers(const EmberProfile *profile, const EmberCluster *cluster,
                             EmberNumberStyle numbers);
/* "Blocked, 48 ms at 1.2 s, on Ledger, held by flusher" */
char *ember_describe_states(const EmberProfile *profile, const EmberCluster *cluster,
                            EmberNumberStyle numbers);
const char *ember_thread_state_get_title(EmberThreadState state);
/* "heap used: 38.5 MiB at 1.2 s" */
char *ember_describe_point(const EmberCurve *curve, guint point, EmberTimeUnit unit,
                           EmberNumberStyle numbers);
/* "up to 197 MiB" */
char *ember_describe_scale(const EmberCurve *curve, EmberNumberStyle numbers);

/* `text`, or its two ends round an ellipsis, or "" if hardly any of it fits. */
char *ember_fit_text(EmberDisplayList *list, const char *text, double width);
