/* A sample's stack, from the kernel's call chain, a copy of the stack or the processor's record of
 * branches. */
#pragma once

#include "parsers/formats/perf/ember-perf-locations.h"
#include "parsers/formats/perf/ember-perf-sample.h"

typedef struct _EmberPerfChains EmberPerfChains;

/* Borrows its arguments. `longest_chain` is the most addresses in any of the recording's. */
EmberPerfChains *ember_perf_chains_new(EmberPerfLocations *locations, EmberProfileBuilder *builder,
                                       guint machine, guint longest_chain);
void ember_perf_chains_free(EmberPerfChains *self);

EmberStackId ember_perf_chains_add(EmberPerfChains *self, const EmberPerfSample *sample,
                                   gint64 time);
/* Says in notes why stacks lack their outer frames, if any do. */
void ember_perf_chains_explain(EmberPerfChains *self);

/* Without the marks that say whose the next ones are. */
guint ember_perf_count_addresses(EmberText chain);
/* A stack of one frame that is no function. */
EmberStackId ember_perf_placeholder(EmberProfileBuilder *builder, const char *name);
