#include "parsers/formats/jfr/ember-jfr-decoder.h"

#include "parsers/formats/jfr/ember-jfr-kinds.h"

/* A smaller chunk is read before a thread would pay off. */
#define LEAST_SHARED_BYTES (256 * 1024)
#define N_BATCHES 6
#define WRITE_AHEAD 16

/* The last event of one kind. The next has the same fields, and mostly the same thread. */
typedef struct {
  const EmberJfrType *type; /* NULL at first */
  EmberJfrRecord record;
  EmberJfrRole label; /* JFR_UNUSED if there is more to such an event than EmberJfrEvent holds */
  guint64 thread_id;
  const EmberIdEntry *thread;
} Layout;

struct _EmberJfrDecoder {
  GThread *thread;    /* or NULL */
  GAsyncQueue *empty; /* of EmberJfrBatch; `self` stands for "stop" */
  GAsyncQueue *full;
  EmberJfrBatch *batches;
  EmberJfrBatch *current; /* NULL at first */

  /* The rest is the decoding thread's. */
  _Alignas(JFR_CACHE_LINE) EmberJfrChunk *chunk;
  gint64 cpu_state;
  EmberCursor rest;
  Layout layouts[JFR_N_KINDS];
  guint64 trace_ids[JFR_BATCH_SIZE];
};

/* Events */

/* The field that holds the event's state or class, if no other holds a label. */
static EmberJfrRole
find_only_label(guint index, const EmberJfrValue *values)
{
  const EmberJfrKind *kind = &ember_jfr_kinds[index];

  if (index == JFR_KIND_NATIVE ||
      (kind->extra != JFR_EXTRA_NONE && kind->extra != JFR_EXTRA_ALLOCATION) ||
      values[JFR_SAMPLING_PERIOD].field || values[JFR_PREVIOUS_OWNER].field ||
      values[JFR_PATH].field || values[JFR_HOST].field)
    return JFR_UNUSED;
  if (index > JFR_KIND_WALL_CLOCK)
    return JFR_CLASS;
  return values[JFR_CLASS].field ? JFR_UNUSED : JFR_STATE;
}

/* FALSE if the event is damaged, or there is more to it than EmberJfrEvent holds. */
static inline gboolean
read_event(Layout *layout, const EmberJfrType *type, EmberCursor body)
{
  if (G_UNLIKELY(type != layout->type)) {
    EmberCursor copy = body;

    layout->thread = NULL;
    layout->type = ember_jfr_read_record(type, &copy, &layout->record) ? type : NULL;
    layout->label = find_only_label(type->event_kind, layout->record.values);
  }
  if (layout->label == JFR_UNUSED)
    return FALSE;
  if (!type->is_all_varints) {
    EmberCursor copy = body;

    return ember_jfr_reread_record(type, &copy, &layout->record);
  }

  const EmberJfrField *fields = (const EmberJfrField *)type->fields->data;
  for (guint i = 0, n_fields = type->fields->len; i < n_fields; i++) {
    guint64 number = ember_jfr_read_varint(&body);

    if (fields[i].role != JFR_UNUSED)
      layout->record.values[fields[i].role].number = number;
  }
  return !body.failed;
}

static inline void
decode_event(EmberJfrDecoder *self, const EmberJfrType *type, EmberCursor body,
             EmberJfrEvent *event, guint64 *trace_id)
{
  Layout *layout = &self->layouts[type->event_kind];
  const EmberJfrValue *values = layout->record.values;

  if (!read_event(layout, type, body))
    return;
  event->kind = ember_jfr_find_kind(type, values, self->cpu_state);

  const EmberJfrKind *kind = &ember_jfr_kinds[event->kind];
  const EmberJfrValue *thread = ember_jfr_get_thread(values);
  if (!ember_jfr_read_times(self->chunk, kind, values, &event->time, &event->duration))
    return;
  if (!layout->thread || layout->thread_id != thread->number) {
    layout->thread = ember_jfr_find_constant(thread);
    layout->thread_id = thread->number;
  }
  event->thread = layout->thread;
  event->weight = ember_jfr_read_weight(kind, values, event->duration);
  event->label = ember_jfr_find_constant(&values[layout->label]);
  if (event->weight >= 0 && event->label && event->thread)
    event->trace_field = values[JFR_STACK_TRACE].field;
  *trace_id = values[JFR_STACK_TRACE].number;
}

static void
decode_batch(EmberJfrDecoder *self, EmberJfrBatch *batch)
{
  EmberCursor rest = self->rest, body;
  const EmberJfrType *type = NULL;
  guint64 id, last_id = 0;
  guint length = 0;

  for (guint i = 0; i < JFR_BATCH_SIZE; i++) {
    const char *start = rest.rest.data;

    if (!ember_jfr_next_event(&rest, &id, &body))
      break;
    /* Events come in runs of one type. */
    if (i == 0 || id != last_id)
      type = ember_jfr_find_type(self->chunk, id);
    last_id = id;
    if (!type || (type->event_kind == EMBER_NONE && !type->marker_kind))
      continue;

    /* The other thread's cache has the batch. */
    __builtin_prefetch(&batch->events[MIN(length + WRITE_AHEAD, JFR_BATCH_SIZE - 1)], 1);
    batch->events[length].start = start;
    batch->events[length].trace_field = NULL;
    if (!type->marker_kind)
      decode_event(self, type, body, &batch->events[length], &self->trace_ids[length]);
    length++;
  }
  self->rest = rest;
  batch->length = length;
  batch->is_last = rest.rest.length == 0;

  /* In a loop of their own, the waits for memory overlap. */
  for (guint i = 0; i < length; i++)
    batch->events[i].trace =
        ember_jfr_find_constant(&(EmberJfrValue){batch->events[i].trace_field, self->trace_ids[i]});
}

/* Running ahead */

static gpointer
decode_batches(gpointer data)
{
  EmberJfrDecoder *self = data;
  gboolean has_more = TRUE;

  while (has_more) {
    EmberJfrBatch *batch = g_async_queue_pop(self->empty);

    if (batch == data)
      break;
    decode_batch(self, batch);
    has_more = !batch->is_last;
    g_async_queue_push(self->full, batch);
  }
  return NULL;
}

/* Readies the chunk for a second thread, if one pays off. */
static gboolean
share_chunk(EmberJfrChunk *chunk)
{
  guint n_threads = ember_input_get_options(chunk->input)->n_threads;

  if (chunk->events.length < LEAST_SHARED_BYTES ||
      (n_threads ? n_threads : g_get_num_processors()) < 2)
    return FALSE;
  ember_id_table_share(&chunk->type_ids);
  for (guint i = 0; i < chunk->types->len; i++)
    ember_id_table_share(&((EmberJfrType *)chunk->types->pdata[i])->pool);
  return TRUE;
}

EmberJfrDecoder *
ember_jfr_decoder_new(EmberJfrChunk *chunk, gint64 cpu_state)
{
  EmberJfrDecoder *self = g_aligned_alloc0(1, sizeof *self, JFR_CACHE_LINE);
  gboolean runs_ahead = share_chunk(chunk);

  self->empty = g_async_queue_new();
  self->full = g_async_queue_new();
  self->batches = g_new(EmberJfrBatch, runs_ahead ? N_BATCHES : 1);
  self->chunk = chunk;
  self->cpu_state = cpu_state;
  self->rest = ember_cursor(chunk->events);
  if (!runs_ahead)
    return self;
  for (guint i = 0; i < N_BATCHES; i++)
    g_async_queue_push(self->empty, &self->batches[i]);
  self->thread = g_thread_try_new("decode", decode_batches, self, NULL);
  return self;
}

void
ember_jfr_decoder_free(EmberJfrDecoder *self)
{
  g_async_queue_push_front(self->empty, self);
  if (self->thread)
    g_thread_join(self->thread);
  g_async_queue_unref(self->empty);
  g_async_queue_unref(self->full);
  g_free(self->batches);
  g_aligned_free(self);
}

const EmberJfrBatch *
ember_jfr_decoder_next(EmberJfrDecoder *self)
{
  if (self->current && self->current->is_last)
    return NULL;
  if (!self->thread) {
    decode_batch(self, self->batches);
    return self->current = self->batches;
  }
  if (self->current)
    g_async_queue_push(self->empty, self->current);
  return self->current = g_async_queue_pop(self->full);
}
