/* Decodes a chunk's events in order, and looks up their constants. In a large chunk it runs ahead
 * on a thread of its own, so it touches neither the builder nor the results of constants. */
#pragma once

#include "parsers/formats/jfr/ember-jfr-private.h"

#define JFR_BATCH_SIZE 2048
#define JFR_CACHE_LINE 64

typedef struct {
  const char *start; /* in the chunk's bytes */
  /* Most events are no more than these, and need not be read again. Else `trace` is NULL. */
  EmberIdEntry *trace;
  const EmberJfrField *trace_field;
  const EmberIdEntry *thread;
  const EmberIdEntry *label;
  gint64 time;
  gint64 duration;
  gint64 weight;
  guint kind;
} EmberJfrEvent;

typedef struct {
  guint length;
  gboolean is_last;
  EmberJfrEvent events[JFR_BATCH_SIZE];
} EmberJfrBatch;

typedef struct _EmberJfrDecoder EmberJfrDecoder;

/* For `cpu_state`, see ember_jfr_find_cpu_state(). */
EmberJfrDecoder *ember_jfr_decoder_new(EmberJfrChunk *chunk, gint64 cpu_state);
void ember_jfr_decoder_free(EmberJfrDecoder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJfrDecoder, ember_jfr_decoder_free)

/* It holds until the next call. NULL after the last. */
const EmberJfrBatch *ember_jfr_decoder_next(EmberJfrDecoder *self);
