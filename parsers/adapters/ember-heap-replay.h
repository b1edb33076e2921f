/* Follows a program's allocations and frees, and turns them into samples: what each site allocated
 * in each period, what it held at each period's high point and at the highest of all, and what it
 * never freed. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberHeapReplay EmberHeapReplay;

/* Adds the metrics. Times are in nanoseconds, and the first is `start`. */
EmberHeapReplay *ember_heap_replay_new(EmberProfileBuilder *builder, gint64 start);
void ember_heap_replay_free(EmberHeapReplay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHeapReplay, ember_heap_replay_free)

/* Where blocks are allocated. Equal arguments give the same number. */
guint32 ember_heap_replay_site(EmberHeapReplay *self, EmberStackId stack, EmberThreadId thread,
                               EmberLabelSetId labels);

typedef struct {
  gint64 bytes; /* negative for a free, which names the site that allocated the block */
  guint32 site;
  guint16 is_allocation;
  guint16 is_temporary; /* it frees what the event before it allocated */
} EmberHeapEvent;

/* No block may be larger than EMBER_MAX_WEIGHT, or be freed without being allocated. */
void ember_heap_replay_run(EmberHeapReplay *self, const EmberHeapEvent *events, gsize n_events);

/* For a file of dumps, which know the heap only now and then: say what each site has allocated
 * since the dump before, and how much more or less it holds, then end the dump. */
void ember_heap_replay_add_allocated(EmberHeapReplay *self, guint32 site, gint64 bytes,
                                     gint64 count, gint64 start, gint64 end);
void ember_heap_replay_adjust(EmberHeapReplay *self, guint32 site, gint64 bytes);
void ember_heap_replay_end_dump(EmberHeapReplay *self, gint64 time);

/* For a file that stamps the time now and then: all so far happened before `time`. FALSE if that is
 * earlier than the last. */
gboolean ember_heap_replay_advance(EmberHeapReplay *self, gint64 time);
/* For a file that times each event: nothing has happened between the last one and `time`. */
void ember_heap_replay_wait(EmberHeapReplay *self, gint64 time);
/* A reading of the process's resident memory, in bytes. */
void ember_heap_replay_set_resident(EmberHeapReplay *self, double bytes);

/* For a reader that knows when each leaked block was allocated. */
void ember_heap_replay_add_leak(EmberHeapReplay *self, guint32 site, gint64 bytes, gint64 time);
/* With `adds_leaks`, what is still held has leaked. */
void ember_heap_replay_finish(EmberHeapReplay *self, gboolean adds_leaks);
