/* The filters that bytes pass on their way to a parser. Each pulls from the one before:
 *
 *   source or archive entry ─▶ decompress ─▶ read ahead ─▶ decode ─▶ tidy ─▶ EmberInput
 *
 * A filter owns the filter that it reads. */
#pragma once

#include "model/base/ember-text.h"
#include "parsers/io/ember-load-options.h"

#include <gio/gio.h>

/* What the filters of one input share, from any thread. */
typedef struct _EmberByteFilterContext EmberByteFilterContext;

struct _EmberByteFilterContext {
  GCancellable *cancellable;
  EmberProgress *progress; /* may be NULL */
  EmberLimits limits;
  EmberByteFilterContext *file;   /* that of the outermost archive, or this one */
  _Atomic guint64 file_bytes;     /* read from the file as it lies on disk */
  _Atomic guint64 expanded_bytes; /* made of them, by all layers and entries */
  guint64 file_size;              /* 0 if unknown */
  _Atomic gboolean is_cut_short;
  GAsyncQueue *warnings; /* of strings */
};

typedef struct _EmberByteFilter EmberByteFilter;

/* Up to `size` bytes, which is at least EMBER_LEAST_READ; 0 at the end, and -1 with an error. */
typedef gssize (*EmberByteRead)(EmberByteFilter *self, char *buffer, gsize size, GError **error);
#define EMBER_LEAST_READ 64

struct _EmberByteFilter {
  EmberByteRead read;
  void (*clear)(EmberByteFilter *self); /* may be NULL */
  EmberByteFilter *before;              /* may be NULL */
  EmberByteFilterContext *context;
};

/* A zeroed struct of `size` that starts with a filter, which has the context of `before`. */
gpointer ember_byte_filter_new(gsize size, EmberByteRead read, void (*clear)(EmberByteFilter *),
                               EmberByteFilter *before);
/* Accepts NULL. */
void ember_byte_filter_free(EmberByteFilter *self);

static inline gssize
ember_byte_filter_read(EmberByteFilter *self, char *buffer, gsize size, GError **error)
{
  return self->read(self, buffer, size, error);
}

void ember_byte_filter_warn(EmberByteFilter *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Counts bytes that unpacking has made. FALSE past the limit, or once cancelled. */
gboolean ember_byte_filter_expand(EmberByteFilter *self, gsize count, GError **error);

/* Bytes that a filter has read and not yet used. It starts zeroed. */
typedef struct {
  EmberText unread;
  gboolean is_drained; /* no more will come */
  char block[64 * 1024];
} EmberByteWindow;

gboolean ember_byte_window_fill(EmberByteWindow *self, EmberByteFilter *from, gsize at_least,
                                GError **error);
/* Moves what fits of `text` into the buffer. */
gssize ember_text_pour(EmberText *text, char *buffer, gsize size);

/* ember-byte-source.c */

/* Opens a location, or standard input for NULL, so that a blocked read can be cancelled. */
GInputStream *ember_byte_source_open(GFile *file, GCancellable *cancellable, GError **error);
/* Reports progress, and warns if the file changes meanwhile. */
EmberByteFilter *ember_byte_source_new(GInputStream *stream, EmberByteFilterContext *context);
/* Gives a copy of `text` and then all of `rest`, which may be NULL. */
EmberByteFilter *ember_replay_new(EmberText text, EmberByteFilter *rest,
                                  EmberByteFilterContext *context);

/* ember-decompress.c */

/* Whether data that starts with `head` is gzip or zstd. */
gboolean ember_is_compressed(EmberText head);
EmberByteFilter *ember_decompress_new(EmberByteFilter *compressed, EmberText head);

/* ember-read-ahead.c */

/* Runs `slow` on a thread of its own. Cancel what may block in it before freeing this. */
EmberByteFilter *ember_read_ahead_new(EmberByteFilter *slow);

/* ember-decode.c */

/* Turns text that starts with `head` into the form that ember-input.h describes. */
EmberByteFilter *ember_decode_new(EmberByteFilter *encoded, EmberText head);
/* The same for text in memory. EMBER_INPUT_PADDING zero bytes follow the result, which ends where
 * an error is. */
GString *ember_decode_text(EmberText text, GError **error);

/* ember-tidy.c */

/* The last step of decoding. */
EmberByteFilter *ember_tidy_new(EmberByteFilter *untidy);
