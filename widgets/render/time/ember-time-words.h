/* Moments, stretches of time and calls in words, for rulers, the status line and titles. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/time/ember-calls.h"

/* Unrounded, in the unit that suits `magnitude`: "1.2405 s". */
char *ember_format_moment(gint64 time, gint64 magnitude, EmberNumberStyle numbers);
/* "1.2 s to 1.45 s" */
char *ember_describe_range(EmberRange range, EmberNumberStyle numbers);
/* "1.2 s to 1.45 s: 25 samples", with the ends rounded. */
char *ember_describe_stretch(EmberRange range, const EmberMetric *metric, gint64 weight,
                             EmberNumberStyle numbers);
/* "name (starts at 1.2 s, lasts 35 ms)", or as much of that as the axis tells. */
char *ember_describe_call(const EmberTimeline *timeline, const EmberCall *call, gboolean raw_names,
                          EmberNumberStyle numbers);
/* "name (brief calls from 1.2 s to 1.45 s, merged with their neighbours at this zoom)" */
char *ember_describe_crowd(const EmberTimeline *timeline, const EmberPiece *crowd,
                           gboolean raw_names, EmberNumberStyle numbers);
/* The label of the track's thread, cut to a length that fits a line. */
char *ember_describe_track(const EmberTimeline *timeline, guint track);
