/* The filters that bytes pass on their way to a parser. Each pulls from the one before:
 *
 *   source ─▶ decompress ─▶ read ahead ─▶ decode ─▶ tidy ─▶ EmberInput
 *
 * A filter owns the filter that it reads. */
#pragma once

#include "model/base/ember-text.h"
#include "parsers/io/ember-load-options.h"

#include <gio/gio.h>

/* What the filters of one input share, from any thread. */
typedef struct {
  GCancellable *cancellable;
  EmberProgress *progress; /* may be NULL */
  EmberLimits limits;
  _Atomic guint64 file_bytes; /* read from the file as it lies on disk */
  guint64 file_size;          /* 0 if unknown */
  _Atomic gboolean is_cut_short;
  GAsyncQueue *warnings; /* of strings */
} EmberByteFilterContext;

typedef struct _EmberByteFilter EmberByteFilter;

struct _EmberByteFilter {
  /* Up to `size` bytes; 0 at the end, and -1 with an error. */
  gssize (*read)(EmberByteFilter *self, char *buffer, gsize size, GError **error);
  void (*free)(EmberByteFilter *self);
};

static inline gssize
ember_byte_filter_read(EmberByteFilter *self, char *buffer, gsize size, GError **error)
{
  return self->read(self, buffer, size, error);
}

/* Accepts NULL. */
static inline void
ember_byte_filter_free(EmberByteFilter *self)
{
  if (self)
    self->free(self);
}

/* ember-byte-source.c */

/* Opens a location, or standard input for NULL, so that a blocked read can be cancelled. */
GInputStream *ember_byte_source_open(GFile *file, GCancellable *cancellable, GError **error);
/* Reports progress, and warns if the file changes meanwhile. */
EmberByteFilter *ember_byte_source_new(GInputStream *stream, EmberByteFilterContext *context);
/* Gives a copy of `text` and then all of `rest`, which may be NULL. */
EmberByteFilter *ember_replay_new(EmberText text, EmberByteFilter *rest);

/* ember-decompress.c */

#define EMBER_COMPRESSION_MAGIC_SIZE 4
gboolean ember_is_compressed(EmberText head);
/* For gzip or zstd data that starts with `head`. */
EmberByteFilter *ember_decompress_new(EmberByteFilter *compressed, EmberText head,
                                      EmberByteFilterContext *context);

/* ember-read-ahead.c */

/* Runs `slow` on a thread of its own. Cancel what may block in it before freeing this. */
EmberByteFilter *ember_read_ahead_new(EmberByteFilter *slow);

/* ember-decode.c */

/* Turns text that starts with `head` into the form that ember-input.h describes. */
EmberByteFilter *ember_decode_new(EmberByteFilter *encoded, EmberText head);
/* The same for text in memory. EMBER_INPUT_PADDING zero bytes follow the result's length. */
GString *ember_decode_text(EmberText text);

/* ember-tidy.c */

/* Drops byte order marks from UTF-8, and makes its no-break spaces plain. Decoding ends with this.
 */
EmberByteFilter *ember_tidy_new(EmberByteFilter *untidy);
