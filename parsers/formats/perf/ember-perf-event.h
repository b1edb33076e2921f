/* How perf spells events: "cycles:u", "cycles/period=1000/", "cpu_core/cycles/P", "sched:wakeup".
 */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* One spelling for all kinds of core, as a hybrid processor has an event opened once for each:
 * "cycles:P" for "cpu_atom/cycles/P". Other events are spelled as they are. */
char *ember_perf_event_join_cores(const char *event);

/* See EmberMetric.measure. `event` is "" where perf printed none. */
char *ember_perf_event_dup_measure(const char *event);

/* Adds the metric that holds the event's periods. */
guint ember_perf_event_add_periods(const char *event, EmberProfileBuilder *builder);
