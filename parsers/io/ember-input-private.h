/* The inside of EmberInput, for the loader and the rest of the input layer. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-byte-filter.h"
#include "parsers/io/ember-input.h"

struct _EmberInput {
  EmberLoadOptions options;
  EmberProfileBuilder *builder;
  EmberProfile *finished; /* from a parser whose file holds a profile that needs no building */
  GFile *file;            /* where the content lies just as it is read; else NULL */

  EmberByteFilterContext context;
  GCancellable *caller_cancellable;
  gulong cancelled_handler;
  EmberByteFilter *filter;
  guint64 credited_bytes;
  gboolean has_ended;
  GError *error;

  /* buffer[position, end) is yet to be consumed. */
  char *buffer;
  gsize capacity; /* without the padding */
  gsize position;
  gsize end;
  guint64 buffer_offset;

  guint64 line_number;
  gsize line_start;
};

/* `file` is where `stream` comes from, or NULL. The input borrows `builder`. */
EmberInput *ember_input_new(GInputStream *stream, GFile *file, const EmberLoadOptions *options,
                            EmberProfileBuilder *builder, GCancellable *cancellable);
/* For the current entry of an archive that `outer` has unpacked. */
EmberInput *ember_input_new_for_entry(EmberInput *outer, EmberProfileBuilder *builder);
void ember_input_free(EmberInput *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberInput, ember_input_free)

/* Undoes any compression. TRUE if that leaves an archive, which `filter` then is. */
gboolean ember_input_unpack(EmberInput *self, gboolean opens_archive);
/* Applies to all that is not yet consumed. */
void ember_input_decode(EmberInput *self);

/* Takes `error`, and keeps it if it is the first. */
void ember_input_fail(EmberInput *self, GError *error);
/* Hands over the rest of the content, after which the input seems to have ended. The filter still
 * belongs to the input. */
EmberByteFilter *ember_input_divert(EmberInput *self);
/* Widens the builder's memory limit for what has been read, and passes on the filters' warnings. */
void ember_input_settle(EmberInput *self);
