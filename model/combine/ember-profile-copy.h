/* Copying one profile into the builder of another, table by table. Each step returns an array
 * from the old ids to the new. */
#pragma once

#include "model/profile/ember-profile-builder-private.h"

EmberFunctionId ember_copy_function(EmberProfileBuilder *to, const EmberFunction *function);
/* Leaves out the rows that finishing makes anew. */
EmberFunctionId *ember_copy_functions(EmberProfileBuilder *to, const EmberProfile *from);
EmberFrameId *ember_copy_frames(EmberProfileBuilder *to, const EmberProfile *from,
                                const EmberFunctionId *functions);
EmberThreadId *ember_copy_threads(EmberProfileBuilder *to, const EmberProfile *from,
                                  const char *source);
guint ember_copy_metric(EmberProfileBuilder *to, const EmberMetric *metric, const char *name);
/* All of them, joined by name. */
guint *ember_copy_metrics(EmberProfileBuilder *to, const EmberProfile *from);

/* Adds the sample with its time and the metrics that `metrics` does not map to EMBER_NONE. */
EmberSampleId ember_copy_sample(EmberProfileBuilder *to, const EmberProfile *from,
                                EmberSampleId sample, EmberStackId stack, EmberThreadId thread,
                                const guint *metrics);
/* Copies stacks, samples, calls, spans and exact figures. */
void ember_copy_contents(EmberProfileBuilder *to, const EmberProfile *from,
                         const EmberFunctionId *functions, const EmberThreadId *threads,
                         const guint *metrics);
void ember_copy_exact_figures(EmberProfileBuilder *to, const EmberProfile *from,
                              const EmberFunctionId *functions, const guint *metrics);
/* The samples from here on are one more run; see EmberProfile.run_starts. */
void ember_copy_begin_run(EmberProfileBuilder *to);
/* Notes and warnings, the latter after `source` if that is not NULL. */
void ember_copy_remarks(EmberProfileBuilder *to, const EmberProfile *from, const char *source);

/* A builder without limits, for what is no larger than profiles that were already admitted. */
EmberProfileBuilder *ember_copy_builder_new(void);
