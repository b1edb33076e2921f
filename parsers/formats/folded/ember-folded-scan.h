/* Takes a chunk of folded stacks apart. This needs no builder, so it runs on every core. */
#pragma once

#include "parsers/formats/folded/ember-folded-line.h"
#include "parsers/io/ember-digest-cache.h"

typedef struct {
  EmberFoldedLineType type;
  guint32 index;    /* among the chunk's lines */
  guint32 n_shared; /* callers that are the same as on the stack before */
  guint32 n_new;    /* callers after those: the next so many of the scan's `callers` */
  EmberText leaf;
  EmberDecimal count;
} EmberFoldedLine;

typedef struct {
  const EmberDigestCache *frames; /* by name */
  GArray *lines;                  /* of EmberFoldedLine */
  EmberDigestBatch callers;       /* with their frames, where `frames` has them */
  EmberText *caller_names;
  EmberDigestBatch leaves; /* likewise, one for each stack */

  /*< private >*/
  gsize names_capacity;
  gsize *starts; /* where each name but the first starts in the stack before */
  gsize n_starts;
  gsize starts_capacity;
} EmberFoldedScan;

EmberFoldedScan *ember_folded_scan_new(const EmberDigestCache *frames);
/* These two fit EmberChunkFuncs. */
void ember_folded_scan_free(gpointer scan);
guint64 ember_folded_scan_chunk(gpointer scan, EmberText chunk);
