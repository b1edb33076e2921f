/* Events whose weight depends on others, and so is settled at the end of the recording. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberJfrCalls EmberJfrCalls;

EmberJfrCalls *ember_jfr_calls_new(EmberProfileBuilder *builder);
void ember_jfr_calls_free(EmberJfrCalls *self);
/* A call of malloc(), or of free() when `sample` is EMBER_NONE. */
void ember_jfr_calls_add_heap(EmberJfrCalls *self, EmberSampleId sample, guint64 address,
                              gint64 time, gint64 size);
/* A traced method's call, whose sample has its whole duration in `metric`. */
void ember_jfr_calls_add_traced(EmberJfrCalls *self, EmberSampleId sample, guint metric,
                                gint64 start, gint64 end);
/* Takes callees' time off their callers, and adds a metric of what was not freed. */
void ember_jfr_calls_finish(EmberJfrCalls *self);
