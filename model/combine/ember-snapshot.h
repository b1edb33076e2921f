/* What a builder holds at one moment, to show while the rest is read: stacks, threads and weights,
 * without times, labels, markers or source lines. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberSnapshot EmberSnapshot;

/* Only copies memory, so the parser is hardly held up. NULL if there is nothing to show yet. */
EmberSnapshot *ember_snapshot_new(EmberProfileBuilder *builder);
void ember_snapshot_free(EmberSnapshot *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSnapshot, ember_snapshot_free)

/* The slow part, for any thread, whatever has become of the builder. NULL if nothing has weight. */
EmberProfile *ember_snapshot_to_profile(const EmberSnapshot *self);
