/* Deals chunks of lines out to threads, and commits them in order. */
#include "parsers/io/ember-chunks.h"

#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress-snapshot.h"

/* Small enough to stay in a core's cache from the read to the commit. */
#define CHUNK_SIZE (256 * 1024)
/* Reads and commits take turns, so further threads would only wait. */
#define MOST_THREADS 16
/* A thread scans on while an earlier chunk holds up the commit of its last. */
#define CHUNKS_PER_THREAD 2
#define MOST_CHUNKS (MOST_THREADS * CHUNKS_PER_THREAD)

typedef struct {
  char *data;
  gsize length;
  gsize capacity; /* without the padding */
  GError *error;
  gpointer scan; /* made on first use */
  guint64 n_lines;
  guint64 index;
  gboolean is_waiting; /* scanned, but not yet committed */
} Chunk;

typedef struct {
  EmberInput *input;
  const EmberChunkFuncs *funcs;
  gpointer parser;

  GMutex read_lock;
  EmberByteFilter *filter;
  GByteArray *partial_line; /* left over from the last chunk */
  guint64 n_read;
  _Atomic gboolean has_ended;

  GMutex commit_lock;
  GCond committed;
  guint64 n_committed;
  Chunk *queue[MOST_CHUNKS]; /* scanned ones, by index */
} Pipeline;

static void
reserve(Chunk *chunk, gsize capacity)
{
  if (capacity <= chunk->capacity)
    return;
  chunk->capacity = MAX(capacity, chunk->capacity * 2);
  chunk->data = g_realloc(chunk->data, chunk->capacity + EMBER_INPUT_PADDING);
}

/* Strides by the limit, so it costs next to nothing. */
static gboolean
has_line_over(EmberText text, guint64 most)
{
  while (text.length > most) {
    const char *newline = memrchr(text.data, '\n', most + 1);

    if (!newline)
      return TRUE;
    text = ember_text_after(text, newline + 1 - text.data);
  }
  return FALSE;
}

/* Reads up to the last line end of the first read that has one. */
static void
fill_chunk(Pipeline *self, Chunk *chunk)
{
  EmberByteFilterContext *context = &self->input->context;
  guint64 most = context->limits.most[EMBER_LIMIT_LINE];
  const char *newline = NULL;
  gssize count = 1;

  chunk->length = self->partial_line->len;
  reserve(chunk, chunk->length + CHUNK_SIZE);
  if (chunk->length)
    memcpy(chunk->data, self->partial_line->data, chunk->length);
  while (!newline && count > 0 && chunk->length <= most) {
    reserve(chunk, chunk->length + CHUNK_SIZE);
    count = ember_byte_filter_read(self->filter, chunk->data + chunk->length, CHUNK_SIZE,
                                   &chunk->error);
    if (count > 0) {
      newline = memrchr(chunk->data + chunk->length, '\n', count);
      chunk->length += count;
    }
  }
  if (!chunk->error && has_line_over((EmberText){chunk->data, chunk->length}, most))
    ember_limits_refuse(&context->limits, EMBER_LIMIT_LINE, &chunk->error);

  if (chunk->error || !newline) {
    self->has_ended = TRUE;
    if (chunk->error || context->is_cut_short)
      chunk->length = 0;
  } else {
    gsize n_whole = newline + 1 - chunk->data;

    g_byte_array_set_size(self->partial_line, 0);
    g_byte_array_append(self->partial_line, (const guint8 *)newline + 1, chunk->length - n_whole);
    chunk->length = n_whole;
  }
  memset(chunk->data + chunk->length, 0, EMBER_INPUT_PADDING);
}

/* One of a thread's own chunks that is committed. The first is preferred, as its cache has that. */
static Chunk *
wait_for_chunk(Pipeline *self, Chunk *own)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->commit_lock);

  for (;;) {
    for (guint i = 0; i < CHUNKS_PER_THREAD; i++)
      if (!own[i].is_waiting)
        return &own[i];
    g_cond_wait(&self->committed, &self->commit_lock);
  }
}

static gboolean
take_chunk(Pipeline *self, Chunk *chunk)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->read_lock);

  if (self->has_ended)
    return FALSE;
  chunk->index = self->n_read++;
  fill_chunk(self, chunk);
  return TRUE;
}

static void
commit_chunk(Pipeline *self, Chunk *chunk)
{
  EmberInput *input = self->input;

  ember_progress_reclaim_builder(input->options.progress);
  ember_input_settle(input);
  if (chunk->error)
    ember_input_fail(input, g_steal_pointer(&chunk->error));
  if (ember_input_check(input, NULL))
    self->funcs->commit(self->parser, chunk->scan, input->line_number + 1);
  input->line_number += chunk->n_lines;
  ember_input_settle(input);
  if (!ember_input_check(input, NULL)) {
    self->has_ended = TRUE;
    /* Another thread may be waiting on a pipe. */
    g_cancellable_cancel(input->context.cancellable);
  }
  ember_progress_lend_builder(input->options.progress, input->builder);
}

/* Commits every chunk whose turn has come, unless another thread is at it and will do so. */
static void
hand_in(Pipeline *self, Chunk *chunk)
{
  g_mutex_lock(&self->commit_lock);
  chunk->is_waiting = TRUE;
  self->queue[chunk->index % MOST_CHUNKS] = chunk;
  /* While a chunk is being committed, its place in the queue is empty. */
  while ((chunk = g_steal_pointer(&self->queue[self->n_committed % MOST_CHUNKS]))) {
    g_mutex_unlock(&self->commit_lock);
    commit_chunk(self, chunk);
    g_mutex_lock(&self->commit_lock);
    chunk->is_waiting = FALSE;
    self->n_committed++;
    g_cond_broadcast(&self->committed);
  }
  g_mutex_unlock(&self->commit_lock);
}

static void
parse_chunks(Pipeline *self, guint64 most_chunks)
{
  Chunk own[CHUNKS_PER_THREAD] = {0};

  for (guint64 i = 0; i < most_chunks; i++) {
    Chunk *chunk = wait_for_chunk(self, own);

    if (!take_chunk(self, chunk))
      break;
    if (!chunk->scan)
      chunk->scan = self->funcs->new_scan(self->parser);
    chunk->n_lines = self->funcs->scan(chunk->scan, (EmberText){chunk->data, chunk->length});
    hand_in(self, chunk);
  }

  g_mutex_lock(&self->commit_lock);
  for (guint i = 0; i < CHUNKS_PER_THREAD; i++) {
    while (own[i].is_waiting)
      g_cond_wait(&self->committed, &self->commit_lock);
    g_clear_pointer(&own[i].scan, self->funcs->free_scan);
    g_free(own[i].data);
  }
  g_mutex_unlock(&self->commit_lock);
}

static gpointer
parse_all_chunks(gpointer pipeline)
{
  parse_chunks(pipeline, G_MAXUINT64);
  return NULL;
}

void
ember_input_parse_chunks(EmberInput *self, const EmberChunkFuncs *funcs, gpointer parser)
{
  g_autoptr(GByteArray) partial_line = g_byte_array_new();
  g_autoptr(GPtrArray) helpers = g_ptr_array_new();
  Pipeline pipeline = {self, funcs, parser, .partial_line = partial_line};
  guint n_threads = self->options.n_threads ? self->options.n_threads : g_get_num_processors();

  if (!ember_input_check(self, NULL))
    return;
  n_threads = MIN(n_threads, MOST_THREADS);
  pipeline.filter = ember_input_divert(self);
  g_mutex_init(&pipeline.read_lock);
  g_mutex_init(&pipeline.commit_lock);
  g_cond_init(&pipeline.committed);

  /* A small file is done before threads would pay off. */
  parse_chunks(&pipeline, 2);
  for (guint i = 1; i < n_threads && !pipeline.has_ended; i++) {
    GThread *helper = g_thread_try_new("parse", parse_all_chunks, &pipeline, NULL);

    if (helper)
      g_ptr_array_add(helpers, helper);
  }
  parse_all_chunks(&pipeline);
  for (guint i = 0; i < helpers->len; i++)
    g_thread_join(helpers->pdata[i]);
  ember_progress_reclaim_builder(self->options.progress);

  g_mutex_clear(&pipeline.read_lock);
  g_mutex_clear(&pipeline.commit_lock);
  g_cond_clear(&pipeline.committed);
}
