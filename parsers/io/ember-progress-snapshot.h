/* Looking at what a load has read so far. A builder is for one thread at a time, so the loader
 * lends it to its progress whenever it has no use for it, as while it waits for input. */
#pragma once

#include "model/combine/ember-snapshot.h"

typedef struct _EmberProgress EmberProgress;

/* For any thread. NULL if the loader has not gone on since the last one, or if it is at work: then
 * it leaves one at its next pause, for the next call. Files that are being merged give none. */
EmberSnapshot *ember_progress_take_snapshot(EmberProgress *self);

/* The loader's side. Both accept NULL for `self`. */
void ember_progress_lend_builder(EmberProgress *self, EmberProfileBuilder *builder);
/* Waits if a snapshot is being taken. */
void ember_progress_reclaim_builder(EmberProgress *self);
