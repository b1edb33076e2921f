/* Follows a program's allocations and frees, and turns them into samples: what each stack allocated
 * in each period, what it held at each period's high point and at the highest of all, and what it
 * never freed. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberHeapReplay EmberHeapReplay;

EmberHeapReplay *ember_heap_replay_new(EmberProfileBuilder *builder);
void ember_heap_replay_free(EmberHeapReplay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHeapReplay, ember_heap_replay_free)

/* Adds a kind of block. They are numbered from 0. */
void ember_heap_replay_define(EmberHeapReplay *self, EmberStackId stack, gint64 size);
/* These give FALSE for a kind that is not defined, and for freeing more than was allocated. */
gboolean ember_heap_replay_allocate(EmberHeapReplay *self, guint64 index);
gboolean ember_heap_replay_release(EmberHeapReplay *self, guint64 index);

/* All so far happened before `time`, in nanoseconds. FALSE if that is earlier than the last. */
gboolean ember_heap_replay_advance(EmberHeapReplay *self, gint64 time);
/* A reading of the process's resident memory, in bytes. */
void ember_heap_replay_set_resident(EmberHeapReplay *self, double bytes);

/* What is still held has leaked only if the program has ended. */
void ember_heap_replay_finish(EmberHeapReplay *self, gboolean has_ended);
