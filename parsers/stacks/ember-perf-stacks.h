/* Turns the frames of `perf script` samples into a profile's stacks. */
#pragma once

#include "parsers/stacks/ember-perf-scan.h"

typedef struct _EmberPerfStacks EmberPerfStacks;

/* Borrows `builder` and `layout`. */
EmberPerfStacks *ember_perf_stacks_new(EmberProfileBuilder *builder, const EmberPerfLayout *layout,
                                       gboolean keep_addresses);
void ember_perf_stacks_free(EmberPerfStacks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfStacks, ember_perf_stacks_free)

/* Looks up the frames that adding `records` will need, and keeps them in `batch`. Unlike the rest,
 * this may run on any thread at any time. */
void ember_perf_stacks_look_ahead(const EmberPerfStacks *self, GArray *records,
                                  EmberDigestBatch *batch);
/* EMBER_ROOT for a sample without frames. The record's line 0 is `first_line` of the file. */
EmberStackId ember_perf_stacks_add(EmberPerfStacks *self, const EmberPerfRecord *record,
                                   guint64 first_line);
/* Whether any frame so far came with its module. */
gboolean ember_perf_stacks_have_modules(const EmberPerfStacks *self);
