/* Runs a filter on its own thread, a few blocks ahead of its reader. */
#include "parsers/io/ember-byte-filter.h"

#define N_BLOCKS 8
#define BLOCK_SIZE (256 * 1024)

typedef struct {
  gssize length; /* as ember_byte_filter_read() gave it */
  gsize position;
  GError *error;
  char data[BLOCK_SIZE];
} Block;

typedef struct {
  EmberByteFilter filter;
  GThread *thread;
  GAsyncQueue *empty; /* of Block; the filter itself stands for "stop" */
  GAsyncQueue *full;
  Block *blocks[N_BLOCKS];
  Block *current;
} ReadAhead;

static gpointer
fill_blocks(gpointer data)
{
  ReadAhead *self = data;
  gboolean has_more = TRUE;

  while (has_more) {
    Block *block = g_async_queue_pop(self->empty);

    if (block == data)
      break;
    block->position = 0;
    block->length =
        ember_byte_filter_read(self->filter.before, block->data, BLOCK_SIZE, &block->error);
    has_more = block->length > 0;
    g_async_queue_push(self->full, block);
  }
  return NULL;
}

static gssize
read_ahead_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  ReadAhead *self = (ReadAhead *)filter;
  Block *block;
  gsize count;

  if (!self->current)
    self->current = g_async_queue_pop(self->full);
  block = self->current;
  if (block->error)
    g_propagate_error(error, g_error_copy(block->error));
  if (block->length <= 0)
    return block->length;

  count = MIN(size, block->length - block->position);
  memcpy(buffer, block->data + block->position, count);
  block->position += count;
  if (block->position == (gsize)block->length)
    g_async_queue_push(self->empty, g_steal_pointer(&self->current));
  return (gssize)count;
}

static void
read_ahead_clear(EmberByteFilter *filter)
{
  ReadAhead *self = (ReadAhead *)filter;

  g_async_queue_push_front(self->empty, self);
  g_thread_join(self->thread);
  for (guint i = 0; i < N_BLOCKS; i++) {
    g_clear_error(&self->blocks[i]->error);
    g_free(self->blocks[i]);
  }
  g_async_queue_unref(self->empty);
  g_async_queue_unref(self->full);
}

EmberByteFilter *
ember_read_ahead_new(EmberByteFilter *slow)
{
  ReadAhead *self =
      ember_byte_filter_new(sizeof(ReadAhead), read_ahead_read, read_ahead_clear, slow);

  self->empty = g_async_queue_new();
  self->full = g_async_queue_new();
  for (guint i = 0; i < N_BLOCKS; i++) {
    self->blocks[i] = g_new(Block, 1);
    self->blocks[i]->error = NULL;
    g_async_queue_push(self->empty, self->blocks[i]);
  }
  self->thread = g_thread_new("read-ahead", fill_blocks, self);
  return &self->filter;
}
