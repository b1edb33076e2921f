/* The metrics of perf's events, as ember-perf-profile.h describes them. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberPerfMetrics EmberPerfMetrics;

/* Borrows `builder`, which has no metrics yet, and makes its profile one of perf's. */
EmberPerfMetrics *ember_perf_metrics_new(EmberProfileBuilder *builder);
void ember_perf_metrics_free(EmberPerfMetrics *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfMetrics, ember_perf_metrics_free)

/* `event` may be empty, and `period` EMBER_UNKNOWN. */
void ember_perf_metrics_weigh(EmberPerfMetrics *self, EmberSampleId sample, EmberText event,
                              gint64 period);
/* After the last sample. */
void ember_perf_metrics_finish(EmberPerfMetrics *self);
