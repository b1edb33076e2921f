/* Hands a chunk's events, in order, from the thread that decodes them to the one that adds them. */
#pragma once

#include "parsers/formats/jfr/ember-jfr-private.h"

#define JFR_BATCH_SIZE 2048

typedef struct {
  const EmberJfrType *type;
  const char *start; /* in the chunk's bytes */
  /* Most events are no more than these, and need not be read again. Else `trace` is NULL. */
  const EmberIdEntry *trace;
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

typedef void (*EmberJfrFillFunc)(gpointer data, EmberJfrBatch *batch);
typedef struct _EmberJfrBatches EmberJfrBatches;

/* With `runs_ahead`, `fill` is called on a thread of its own. */
EmberJfrBatches *ember_jfr_batches_new(EmberJfrFillFunc fill, gpointer data, gboolean runs_ahead);
void ember_jfr_batches_free(EmberJfrBatches *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJfrBatches, ember_jfr_batches_free)

/* It holds until the next call. NULL after the last. */
const EmberJfrBatch *ember_jfr_batches_next(EmberJfrBatches *self);
