/* The stages that bytes pass on their way to a parser. Each pulls from the one before:
 *
 *   source ─▶ decompress ─▶ read ahead ─▶ decode ─▶ tidy ─▶ EmberInput
 *
 * A stage owns the stage that it reads. */
#pragma once

#include "model/profile/ember-text.h"
#include "parsers/ember-loader.h"

/* What the stages of one input share, from any thread. */
typedef struct {
  GCancellable *cancellable;
  EmberProgress *progress; /* may be NULL */
  EmberLimits limits;
  _Atomic guint64 file_bytes; /* read from the file as it lies on disk */
  guint64 file_size;          /* 0 if unknown */
  _Atomic gboolean is_cut_short;
  GAsyncQueue *warnings; /* of strings */
} EmberStageContext;

typedef struct _EmberStage EmberStage;

struct _EmberStage {
  /* Up to `size` bytes; 0 at the end, and -1 with an error. */
  gssize (*read)(EmberStage *self, char *buffer, gsize size, GError **error);
  void (*free)(EmberStage *self);
};

static inline gssize
ember_stage_read(EmberStage *self, char *buffer, gsize size, GError **error)
{
  return self->read(self, buffer, size, error);
}

/* Accepts NULL. */
static inline void
ember_stage_free(EmberStage *self)
{
  if (self)
    self->free(self);
}

/* ember-byte-source.c */

/* Opens a location, or standard input for NULL, so that a blocked read can be cancelled. */
GInputStream *ember_byte_source_open(GFile *file, GCancellable *cancellable, GError **error);
/* Reports progress, and warns if the file changes meanwhile. */
EmberStage *ember_byte_source_new(GInputStream *stream, EmberStageContext *context);
/* Gives a copy of `text` and then all of `rest`, which may be NULL. */
EmberStage *ember_replay_new(EmberText text, EmberStage *rest);

/* ember-decompress.c */

#define EMBER_COMPRESSION_MAGIC_SIZE 4
gboolean ember_is_compressed(EmberText head);
/* For gzip or zstd data that starts with `head`. */
EmberStage *ember_decompress_new(EmberStage *compressed, EmberText head,
                                 EmberStageContext *context);

/* ember-read-ahead.c */

/* Runs `slow` on a thread of its own. Cancel what may block in it before freeing this. */
EmberStage *ember_read_ahead_new(EmberStage *slow);

/* ember-decode.c */

/* Turns text that starts with `head` into the form that ember-input.h describes. */
EmberStage *ember_decode_new(EmberStage *encoded, EmberText head);
/* The same for text in memory. EMBER_INPUT_PADDING zero bytes follow the result's length. */
GString *ember_decode_text(EmberText text);

/* ember-tidy.c */

/* Drops byte order marks from UTF-8, and makes its no-break spaces plain. Decoding ends with this.
 */
EmberStage *ember_tidy_new(EmberStage *untidy);
