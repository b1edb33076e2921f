/* Turns the samples of `perf script` text into a profile's stacks. */
#pragma once

#include "parsers/formats/perf/ember-perf-scan.h"
#include "parsers/io/ember-digest-cache.h"

typedef struct _EmberPerfStacks EmberPerfStacks;

/* Borrows `builder` and `layout`. */
EmberPerfStacks *ember_perf_stacks_new(EmberProfileBuilder *builder, const EmberPerfLayout *layout,
                                       gboolean keep_addresses);
void ember_perf_stacks_free(EmberPerfStacks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfStacks, ember_perf_stacks_free)

/* A piece of text, cut into records, with what was already known of their stacks. */
typedef struct {
  EmberLineIndex lines;
  GArray *records; /* of EmberPerfRecord */

  /*< private >*/
  const EmberPerfStacks *stacks;
  GArray *plans;            /* one per record */
  EmberDigestBatch callers; /* likewise */
  EmberDigestBatch tails;
  EmberDigestBatch frames;
} EmberPerfChunk;

EmberPerfChunk *ember_perf_chunk_new(const EmberPerfStacks *stacks);
void ember_perf_chunk_free(gpointer chunk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfChunk, ember_perf_chunk_free)
/* Borrows `text`, and returns the number of its lines. This may run on any thread at any time. */
guint64 ember_perf_chunk_scan(gpointer chunk, EmberText text);

/* Starts fetching the memory that adding the chunk's records will touch first. */
void ember_perf_stacks_expect(EmberPerfStacks *self, const EmberPerfChunk *chunk);
/* The stack of the record at `index`, or EMBER_ROOT if it has no frames. The chunk's line 0 is
 * `first_line` of the file. */
EmberStackId ember_perf_stacks_add(EmberPerfStacks *self, const EmberPerfChunk *chunk, guint index,
                                   guint64 first_line);
/* Whether any frame so far came with its module. */
gboolean ember_perf_stacks_have_modules(const EmberPerfStacks *self);
