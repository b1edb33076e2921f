#include "parsers/formats/jfr/ember-jfr-batches.h"

#define N_BATCHES 6

struct _EmberJfrBatches {
  EmberJfrFillFunc fill;
  gpointer data;
  GThread *thread;    /* or NULL */
  GAsyncQueue *empty; /* of EmberJfrBatch; `self` stands for "stop" */
  GAsyncQueue *full;
  EmberJfrBatch *batches;
  EmberJfrBatch *current; /* NULL at first */
};

static gpointer
fill_batches(gpointer data)
{
  EmberJfrBatches *self = data;
  gboolean has_more = TRUE;

  while (has_more) {
    EmberJfrBatch *batch = g_async_queue_pop(self->empty);

    if (batch == data)
      break;
    self->fill(self->data, batch);
    has_more = !batch->is_last;
    g_async_queue_push(self->full, batch);
  }
  return NULL;
}

EmberJfrBatches *
ember_jfr_batches_new(EmberJfrFillFunc fill, gpointer data, gboolean runs_ahead)
{
  EmberJfrBatches *self = g_new(EmberJfrBatches, 1);

  *self = (EmberJfrBatches){fill, data, .empty = g_async_queue_new(), .full = g_async_queue_new(),
                            .batches = g_new(EmberJfrBatch, runs_ahead ? N_BATCHES : 1)};
  if (!runs_ahead)
    return self;
  for (guint i = 0; i < N_BATCHES; i++)
    g_async_queue_push(self->empty, &self->batches[i]);
  self->thread = g_thread_try_new("decode", fill_batches, self, NULL);
  return self;
}

void
ember_jfr_batches_free(EmberJfrBatches *self)
{
  g_async_queue_push_front(self->empty, self);
  if (self->thread)
    g_thread_join(self->thread);
  g_async_queue_unref(self->empty);
  g_async_queue_unref(self->full);
  g_free(self->batches);
  g_free(self);
}

const EmberJfrBatch *
ember_jfr_batches_next(EmberJfrBatches *self)
{
  if (self->current && self->current->is_last)
    return NULL;
  if (!self->thread) {
    self->fill(self->data, self->batches);
    return self->current = self->batches;
  }
  if (self->current)
    g_async_queue_push(self->empty, self->current);
  return self->current = g_async_queue_pop(self->full);
}
