/* Gathers a trace's counters. Where several processes or threads have one of the same name, each
 * gets its id after the name: "malloc [4200]". */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberCounters EmberCounters;

EmberCounters *ember_counters_new(EmberProfileBuilder *builder);
void ember_counters_free(EmberCounters *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCounters, ember_counters_free)

/* `unit` must outlive `self`. A `time` of EMBER_UNKNOWN or a `value` of NaN has the point skipped
 * with a warning. */
void ember_counters_add(EmberCounters *self, const char *name, const char *unit, gint64 owner,
                        gint64 time, double value, guint64 line);
void ember_counters_finish(EmberCounters *self);
