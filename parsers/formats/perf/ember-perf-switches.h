/* When threads were off the processor, where and why, from context switches and the scheduler's
 * tracepoints. */
#pragma once

#include "parsers/formats/perf/ember-perf-sample.h"
#include "parsers/formats/perf/ember-perf-tasks.h"

typedef struct _EmberPerfSwitches EmberPerfSwitches;

/* Borrows its arguments. `info` must have all its events. */
EmberPerfSwitches *ember_perf_switches_new(const EmberPerfInfo *info, EmberProfileBuilder *builder);
void ember_perf_switches_free(EmberPerfSwitches *self);

/* These two take any record, in any order. The first returns whether it was the scheduler's. */
gboolean ember_perf_switches_add_sample(EmberPerfSwitches *self, const EmberPerfSample *sample,
                                        gint64 time, EmberStackId stack);
void ember_perf_switches_add_record(EmberPerfSwitches *self, const struct perf_event_header *header,
                                    const EmberPerfSample *trailer, gint64 time);

/* Pairs them up; what is still open ends at `end`. Returns whether threads' states are known. */
gboolean ember_perf_switches_settle(EmberPerfSwitches *self, gint64 end);
/* Adds the metric "off-cpu", and a sample with a duration for each stretch of one state. Those of
 * running threads weigh nothing. */
void ember_perf_switches_add_samples(EmberPerfSwitches *self, EmberPerfTasks *tasks);
