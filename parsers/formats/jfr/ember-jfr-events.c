/* Turns the events that have stacks into samples, with a metric for each type of event. */
#include "model/profile/ember-label-names.h"
#include "model/profile/ember-rare-durations.h"
#include "parsers/formats/jfr/ember-jfr-batches.h"

#include <glib/gi18n.h>

/* A smaller chunk is read before a thread would pay off. */
#define LEAST_SHARED_BYTES (256 * 1024)
#define PREFETCH_DISTANCE 8
#define MOST_PREFETCHED 2048
#define CACHE_LINE 64

typedef enum {
  EXTRA_NONE,
  EXTRA_CPU_TIME,   /* also weighs its sampling period */
  EXTRA_ALLOCATION, /* is a part of all allocation */
  EXTRA_MALLOC,
  EXTRA_CALL,    /* its stack ends at the caller, and it may lie within another */
  EXTRA_SETTING, /* no sample: how the recording was made */
  EXTRA_FREE,    /* no sample: ends an earlier allocation */
  EXTRA_LOST,    /* no sample: counts those that were missed */
} Extra;

typedef struct {
  const char *name;
  EmberUnit unit;
  EmberJfrRole weight; /* where the event has no such field, it weighs one */
  Extra extra;
  const char *measure; /* NULL for a thing of its own */
  const char *state;   /* of the thread for the event's duration, or NULL */
} EventKind;

enum {
  KIND_EXECUTION,
  KIND_CPU_TIME,
  KIND_WALL_CLOCK,
  KIND_NATIVE,
};

/* The earliest that a recording has is its default metric. */
static const EventKind kinds[] = {
    [KIND_EXECUTION] = {"jdk.ExecutionSample", EMBER_UNIT_SAMPLES, .measure = EMBER_MEASURE_CPU},
    [KIND_CPU_TIME] = {"jdk.CPUTimeSample", EMBER_UNIT_SAMPLES, JFR_UNUSED, EXTRA_CPU_TIME,
                       .measure = EMBER_MEASURE_CPU},
    [KIND_WALL_CLOCK] = {"profiler.WallClockSample", EMBER_UNIT_SAMPLES, JFR_SAMPLES,
                         .measure = EMBER_MEASURE_WALL},
    [KIND_NATIVE] = {"jdk.NativeMethodSample", EMBER_UNIT_SAMPLES},
    {"jdk.ObjectAllocationSample", EMBER_UNIT_BYTES, JFR_WEIGHT,
     .measure = EMBER_MEASURE_ALLOCATED},
    /* The one object that is recorded stands for the whole buffer that it began. */
    {"jdk.ObjectAllocationInNewTLAB", EMBER_UNIT_BYTES, JFR_TLAB_SIZE, EXTRA_ALLOCATION},
    {"jdk.ObjectAllocationOutsideTLAB", EMBER_UNIT_BYTES, JFR_ALLOCATION_SIZE, EXTRA_ALLOCATION},
    {"profiler.LiveObject", EMBER_UNIT_BYTES, JFR_ALLOCATION_SIZE, .measure = EMBER_MEASURE_IN_USE},
    {"profiler.Malloc", EMBER_UNIT_BYTES, JFR_SIZE, EXTRA_MALLOC},
    {"jdk.JavaMonitorEnter", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .measure = EMBER_MEASURE_LOCKS,
     .state = EMBER_STATE_BLOCKED},
    {"jdk.ThreadPark", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_PARKED},
    {"profiler.NativeLock", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_BLOCKED},
    {"jdk.JavaMonitorWait", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_WAITING},
    {"jdk.ThreadSleep", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_SLEEPING},
    {"jdk.VirtualThreadPinned", EMBER_UNIT_NANOSECONDS, JFR_DURATION},
    {"jdk.SocketRead", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.SocketWrite", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileRead", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileWrite", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.FileForce", EMBER_UNIT_NANOSECONDS, JFR_DURATION, .state = EMBER_STATE_IO},
    {"jdk.MethodTrace", EMBER_UNIT_NANOSECONDS, JFR_DURATION, EXTRA_CALL},
    {"jdk.JavaExceptionThrow", EMBER_UNIT_COUNT},
    {"jdk.JavaErrorThrow", EMBER_UNIT_COUNT},
    {"jdk.ActiveSetting", .extra = EXTRA_SETTING},
    {"profiler.Free", .extra = EXTRA_FREE},
    {"jdk.CPUTimeSamplesLost", .extra = EXTRA_LOST},
};

/* A call of malloc(), or of free() when `sample` is EMBER_NONE. */
typedef struct {
  guint64 address;
  gint64 time;
  gint64 size;
  EmberSampleId sample;
} HeapCall;

typedef struct {
  EmberThreadId thread;
  EmberSampleId sample;
  gint64 start;
  gint64 end;
  guint metric;
} TracedCall;

struct _EmberJfrEvents {
  EmberProfileBuilder *builder;
  guint metrics[G_N_ELEMENTS(kinds)];       /* for the kinds that have been seen */
  guint extra_metrics[G_N_ELEMENTS(kinds)]; /* likewise, where they have one */
  EmberLabelId states[G_N_ELEMENTS(kinds)]; /* likewise, once they have been needed */
  guint default_kind;
  GHashTable *thread_owners;
  GArray *heap_calls;
  GArray *traced_calls;
  gint64 cpu_state;      /* of this chunk: see ember_jfr_find_cpu_state() */
  char *sampled_measure; /* or NULL */
  gboolean has_frees;
  gboolean has_stacks;
  guint64 n_unresolved;
  guint64 n_lost;
};

EmberJfrEvents *
ember_jfr_events_new(EmberProfileBuilder *builder)
{
  EmberJfrEvents *self = g_new0(EmberJfrEvents, 1);

  ember_profile_builder_expect_rare_durations(builder);
  self->builder = builder;
  self->default_kind = EMBER_NONE;
  self->thread_owners = g_hash_table_new(NULL, NULL);
  self->heap_calls = g_array_new(FALSE, FALSE, sizeof(HeapCall));
  self->traced_calls = g_array_new(FALSE, FALSE, sizeof(TracedCall));
  return self;
}

void
ember_jfr_events_free(EmberJfrEvents *self)
{
  g_hash_table_unref(self->thread_owners);
  g_array_unref(self->heap_calls);
  g_array_unref(self->traced_calls);
  g_free(self->sampled_measure);
  g_free(self);
}

/* Metrics */

static guint
add_metric(EmberJfrEvents *self, const char *name, EmberUnit unit, const char *measure)
{
  guint metric = ember_profile_builder_metric(self->builder, name, unit,
                                              unit == EMBER_UNIT_COUNT ? "events" : NULL);

  if (measure)
    ember_profile_builder_set_measure(self->builder, metric, measure);
  return metric;
}

static void
add_metrics(EmberJfrEvents *self, guint index)
{
  const EventKind *kind = &kinds[index];

  if (kind->extra >= EXTRA_SETTING)
    return;
  if (kind->extra == EXTRA_ALLOCATION)
    self->extra_metrics[index] =
        add_metric(self, "jdk.ObjectAllocation", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  self->metrics[index] = add_metric(self, kind->name, kind->unit, kind->measure);
  if (kind->extra == EXTRA_CPU_TIME)
    self->extra_metrics[index] =
        add_metric(self, "jdk.CPUTime", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_CPU);
  if (kind->weight == JFR_DURATION || kind->weight == JFR_SAMPLES)
    ember_profile_builder_set_spread(self->builder, self->metrics[index]);
}

static guint
find_kind(const EmberJfrEvents *self, const EmberJfrType *type, const EmberJfrRecord *event)
{
  gboolean is_wall_clock = type->event_kind == KIND_EXECUTION && self->cpu_state >= 0 &&
                           (gint64)event->values[JFR_STATE].number != self->cpu_state;
  return is_wall_clock ? KIND_WALL_CLOCK : type->event_kind;
}

/* Adds a metric only for the kinds of sample that there are. */
static void
add_execution_metrics(EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrType *type)
{
  EmberCursor events = ember_cursor(chunk->events), body;
  gboolean is_present[KIND_WALL_CLOCK + 1] = {FALSE};
  EmberJfrRecord event;
  guint64 id;

  self->cpu_state = ember_jfr_find_cpu_state(type);
  is_present[KIND_EXECUTION] = self->cpu_state < 0;
  while (self->cpu_state >= 0 && ember_jfr_next_event(&events, &id, &body))
    if (ember_jfr_find_type(chunk, id) == type && ember_jfr_read_record(type, &body, &event))
      is_present[find_kind(self, type, &event)] = TRUE;
  for (guint index = 0; index < G_N_ELEMENTS(is_present); index++)
    if (is_present[index])
      add_metrics(self, index);
}

static void
match_types(EmberJfrEvents *self, EmberJfrChunk *chunk)
{
  for (guint index = 0; index < G_N_ELEMENTS(kinds); index++) {
    for (guint i = 0; i < chunk->types->len; i++) {
      EmberJfrType *type = g_ptr_array_index(chunk->types, i);
      if (type->has_events && g_str_equal(type->name, kinds[index].name)) {
        type->event_kind = index;
        if (index != KIND_EXECUTION) {
          add_metrics(self, index);
          continue;
        }
        add_execution_metrics(self, chunk, type);
        break;
      }
    }
  }
}

/* Events */

static gint64
read_weight(const EventKind *kind, const EmberJfrValue *values, gint64 duration)
{
  if (kind->weight == JFR_DURATION)
    return duration;
  if (kind->weight == JFR_TLAB_SIZE && values[JFR_TLAB_SIZE].number == 0)
    return values[JFR_ALLOCATION_SIZE].number;
  return values[kind->weight].field ? (gint64)values[kind->weight].number : 1;
}

/* FALSE if they are out of range. */
static gboolean
read_times(const EmberJfrChunk *chunk, const EventKind *kind, const EmberJfrValue *values,
           gint64 *time, gint64 *duration)
{
  return ember_jfr_read_time(chunk, &values[JFR_START_TIME], time) &&
         ember_jfr_read_span(
             chunk, &values[kind->weight == JFR_SAMPLES ? JFR_TIME_SPAN : JFR_DURATION], duration);
}

static const EmberJfrValue *
get_thread(const EmberJfrValue *values)
{
  return &values[values[JFR_SAMPLED_THREAD].field ? JFR_SAMPLED_THREAD : JFR_EVENT_THREAD];
}

static EmberSampleId
add_sample(EmberJfrEvents *self, EmberJfrChunk *chunk, guint index, const EmberJfrValue *values)
{
  const EmberJfrValue *trace = &values[JFR_STACK_TRACE];
  EmberStackId stack = ember_jfr_find_stack(chunk, trace);

  if (stack == EMBER_NONE) {
    self->n_unresolved += trace->number != 0 && !ember_jfr_find_constant(trace);
    stack = ember_jfr_placeholder(self->builder, "[no stack]");
  } else {
    self->has_stacks = TRUE;
    self->default_kind = MIN(self->default_kind, index);
  }
  if (kinds[index].extra == EXTRA_CALL)
    stack = ember_jfr_add_call(chunk, stack, &values[JFR_METHOD]);
  return ember_profile_builder_sample(
      self->builder, stack, ember_jfr_find_thread(chunk, get_thread(values), self->thread_owners));
}

static EmberLabelId
find_state(EmberJfrEvents *self, EmberJfrChunk *chunk, guint index, const EmberJfrValue *values,
           EmberSampleId sample)
{
  if (index == KIND_NATIVE)
    return ember_jfr_find_native_state(chunk, sample);
  if (index <= KIND_WALL_CLOCK)
    return ember_jfr_find_sampled_state(chunk, &values[JFR_STATE]);
  if (kinds[index].state && !self->states[index])
    self->states[index] = ember_profile_builder_label(chunk->builder, ember_text(EMBER_KEY_STATE),
                                                      ember_text(kinds[index].state));
  return self->states[index];
}

static void
add_heap_call(EmberJfrEvents *self, HeapCall call)
{
  if (ember_profile_builder_charge(self->builder, sizeof call))
    g_array_append_val(self->heap_calls, call);
  self->has_frees |= call.sample == EMBER_NONE;
}

static void
add_traced_call(EmberJfrEvents *self, TracedCall call)
{
  if (!ember_profile_builder_charge(self->builder, sizeof call))
    return;
  call.thread = ember_profile_builder_peek(self->builder)->sample_thread[call.sample];
  g_array_append_val(self->traced_calls, call);
}

static gboolean
add_event(EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrType *type,
          const EmberJfrRecord *event)
{
  const EmberJfrValue *values = event->values;
  gint64 time, duration, period;

  const guint index = find_kind(self, type, event);
  const EventKind *kind = &kinds[index];
  if (kind->extra == EXTRA_SETTING) {
    if (!self->sampled_measure)
      self->sampled_measure = ember_jfr_dup_sampled_measure(chunk, event);
    return TRUE;
  }
  if (!read_times(chunk, kind, values, &time, &duration) ||
      !ember_jfr_read_span(chunk, &values[JFR_SAMPLING_PERIOD], &period))
    return FALSE;

  if (kind->extra == EXTRA_LOST) {
    self->n_lost += (guint32)values[JFR_LOST_SAMPLES].number;
    return TRUE;
  }
  if (kind->extra == EXTRA_FREE) {
    add_heap_call(self, (HeapCall){values[JFR_ADDRESS].number, time, 0, EMBER_NONE});
    return TRUE;
  }

  gint64 weight = read_weight(kind, values, duration);
  if (weight < 0)
    return FALSE;
  EmberSampleId sample = add_sample(self, chunk, index, values);
  ember_profile_builder_set_time(self->builder, sample, time, duration);
  ember_profile_builder_add_value(self->builder, sample, self->metrics[index], weight);
  ember_jfr_set_labels(chunk, sample, find_state(self, chunk, index, values, sample), values,
                       self->thread_owners);
  if (kind->extra == EXTRA_MALLOC)
    add_heap_call(self, (HeapCall){values[JFR_ADDRESS].number, time, weight, sample});
  else if (kind->extra == EXTRA_CALL)
    add_traced_call(self, (TracedCall){0, sample, time, time + duration, self->metrics[index]});
  else if (kind->extra != EXTRA_NONE)
    ember_profile_builder_add_value(self->builder, sample, self->extra_metrics[index],
                                    kind->extra == EXTRA_CPU_TIME ? period : weight);
  return TRUE;
}

/* A record that is kept from one event to the next. */
typedef struct {
  const EmberJfrType *type;
  EmberJfrRecord record;
} EventRecord;

G_ALWAYS_INLINE static inline gboolean
read_event(EventRecord *event, const EmberJfrType *type, EmberCursor *body)
{
  const EmberJfrType *last = type == event->type ? NULL : event->type;

  /* Clearing the last type's fields is cheaper than clearing all of it. */
  if (last && last->fields->len > JFR_N_ROLES)
    event->record = (EmberJfrRecord){0};
  else
    for (guint i = 0; last && i < last->fields->len; i++)
      event->record.values[g_array_index(last->fields, EmberJfrField, i).role] = (EmberJfrValue){0};
  event->type = type;
  return ember_jfr_read_fields(type, type->fields->len, body, &event->record);
}

/* Decoding, which may run ahead on another thread. It touches neither the builder nor the results
 * of constants. */

typedef struct {
  _Alignas(CACHE_LINE) const EmberJfrEvents *events; /* shares no line with the other thread */
  EmberJfrChunk *chunk;
  EmberCursor rest;
  EventRecord event;
} Decoder;

/* The event's state or class, if that is a constant and its only label; else NULL. */
static const EmberIdEntry *
find_only_label(guint index, const EmberJfrValue *values)
{
  if (index == KIND_NATIVE || kinds[index].state || values[JFR_PREVIOUS_OWNER].field ||
      values[JFR_PATH].field || values[JFR_HOST].field)
    return NULL;
  if (index > KIND_WALL_CLOCK)
    return ember_jfr_find_constant(&values[JFR_CLASS]);
  return values[JFR_CLASS].field ? NULL : ember_jfr_find_constant(&values[JFR_STATE]);
}

static void
decode_event(Decoder *decoder, EmberCursor body, EmberJfrEvent *event)
{
  const EmberJfrValue *values = decoder->event.record.values;
  const EmberJfrType *type = event->type;

  if (type->marker_kind ||
      (kinds[type->event_kind].extra != EXTRA_NONE &&
       kinds[type->event_kind].extra != EXTRA_ALLOCATION) ||
      !read_event(&decoder->event, type, &body) || values[JFR_SAMPLING_PERIOD].field)
    return;
  event->kind = find_kind(decoder->events, type, &decoder->event.record);
  if (!read_times(decoder->chunk, &kinds[event->kind], values, &event->time, &event->duration))
    return;
  event->weight = read_weight(&kinds[event->kind], values, event->duration);
  event->label = find_only_label(event->kind, values);
  event->thread = ember_jfr_find_constant(get_thread(values));
  if (event->weight >= 0 && event->label && event->thread)
    event->trace = ember_jfr_find_constant(&values[JFR_STACK_TRACE]);
}

static void
decode_batch(gpointer data, EmberJfrBatch *batch)
{
  Decoder *decoder = data;
  const EmberJfrType *type = NULL;
  guint64 id, last_id = 0;

  batch->length = 0;
  for (guint i = 0; i < JFR_BATCH_SIZE; i++) {
    const char *start = decoder->rest.rest.data;
    EmberCursor body;

    batch->is_last = !ember_jfr_next_event(&decoder->rest, &id, &body);
    if (batch->is_last)
      return;
    /* Events come in runs of one type. */
    if (i == 0 || id != last_id)
      type = ember_jfr_find_type(decoder->chunk, id);
    last_id = id;
    if (!type || (type->event_kind == EMBER_NONE && !type->marker_kind))
      continue;

    EmberJfrEvent *event = &batch->events[batch->length++];
    *event = (EmberJfrEvent){type, start};
    decode_event(decoder, body, event);
  }
}

/* Adding what was decoded */

/* What add_event() would do. FALSE if the event has more to it, or a constant that is new. */
static gboolean
add_decoded(EmberJfrEvents *self, const EmberProfile *profile, const EmberJfrEvent *event)
{
  EmberProfileBuilder *builder = self->builder;

  if (!event->trace || event->trace->result >= profile->n_stacks ||
      event->trace->result == EMBER_ROOT || event->thread->result >= profile->n_threads ||
      event->label->result >= profile->n_labels)
    return FALSE;
  self->has_stacks = TRUE;
  self->default_kind = MIN(self->default_kind, event->kind);

  EmberLabelId label = event->label->result;
  EmberSampleId sample =
      ember_profile_builder_sample(builder, event->trace->result, event->thread->result);
  ember_profile_builder_set_time(builder, sample, event->time, event->duration);
  ember_profile_builder_add_value(builder, sample, self->metrics[event->kind], event->weight);
  ember_profile_builder_set_labels(builder, sample,
                                   ember_profile_builder_label_set(builder, &label, 1));
  if (kinds[event->kind].extra == EXTRA_ALLOCATION)
    ember_profile_builder_add_value(builder, sample, self->extra_metrics[event->kind],
                                    event->weight);
  return TRUE;
}

static void
add_from_bytes(EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrEvent *event,
               EmberJfrMarkers *markers, EventRecord *scratch)
{
  EmberCursor body,
      rest = ember_cursor(ember_text_after(chunk->events, event->start - chunk->events.data));
  const EmberJfrType *type = event->type;
  guint64 id;

  if (ember_jfr_next_event(&rest, &id, &body) &&
      !(type->marker_kind
            ? ember_jfr_markers_read(markers, type, ember_cursor(body.rest))
            : read_event(scratch, type, &body) && add_event(self, chunk, type, &scratch->record)))
    ember_profile_builder_warn(self->builder, 0, _("Skipped the damaged event at byte %llu."),
                               (unsigned long long)chunk->offset +
                                   (event->start - chunk->bytes.data));
}

/* An event leads to its stack trace's entry, and a new one to its bytes, each a wait for memory. */
G_ALWAYS_INLINE static inline void
prefetch_after(const EmberJfrBatch *batch, guint i)
{
  if (i + 2 * PREFETCH_DISTANCE >= batch->length)
    return;

  const EmberJfrEvent *near = &batch->events[i + PREFETCH_DISTANCE];
  const EmberJfrEvent *far = near + PREFETCH_DISTANCE;
  if (far->trace)
    __builtin_prefetch(&far->trace->result);
  if (near->trace && near->trace->result == EMBER_NONE) {
    EmberText bytes = near->trace->bytes;

    __builtin_prefetch(near->start);
    for (gsize at = 0; at < MIN(bytes.length, MOST_PREFETCHED); at += CACHE_LINE)
      __builtin_prefetch(bytes.data + at);
    __builtin_prefetch(bytes.data + bytes.length);
  }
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

void
ember_jfr_events_read(EmberJfrEvents *self, EmberJfrChunk *chunk)
{
  EmberJfrMarkers *markers = ember_jfr_markers_new(chunk, self->thread_owners);
  Decoder decoder = {self, chunk, ember_cursor(chunk->events)};
  EventRecord scratch = {0};
  const EmberJfrBatch *batch;

  match_types(self, chunk);
  g_autoptr(EmberJfrBatches) batches =
      ember_jfr_batches_new(decode_batch, &decoder, share_chunk(chunk));
  while (ember_input_check(chunk->input, NULL) && (batch = ember_jfr_batches_next(batches))) {
    for (guint i = 0; i < batch->length && (i % 256 || ember_input_check(chunk->input, NULL));
         i++) {
      prefetch_after(batch, i);
      if (!add_decoded(self, chunk->profile, &batch->events[i]))
        add_from_bytes(self, chunk, &batch->events[i], markers, &scratch);
    }
  }
  ember_jfr_markers_finish(markers);
}

/* The end of the recording */

static int
compare_heap_calls(gconstpointer a, gconstpointer b)
{
  const HeapCall *left = a, *right = b;

  if (left->address != right->address)
    return left->address < right->address ? -1 : 1;
  return (left->time > right->time) - (left->time < right->time);
}

/* Events are not in time order, so what became of an address is known only at the end. */
static void
add_unfreed(EmberJfrEvents *self)
{
  guint metric =
      ember_profile_builder_metric(self->builder, "profiler.Unfreed", EMBER_UNIT_BYTES, NULL);

  g_array_sort(self->heap_calls, compare_heap_calls);
  for (guint i = 0; i < self->heap_calls->len; i++) {
    const HeapCall *call = &g_array_index(self->heap_calls, HeapCall, i);
    gboolean is_last = i + 1 == self->heap_calls->len || call[1].address != call->address;

    if (is_last && call->sample != EMBER_NONE)
      ember_profile_builder_add_value(self->builder, call->sample, metric, call->size);
  }
}

/* Callers first. An event is written when its call ends, so of two equals the later is the caller.
 */
static int
compare_traced_calls(gconstpointer a, gconstpointer b)
{
  const TracedCall *left = a, *right = b;

  if (left->thread != right->thread)
    return left->thread < right->thread ? -1 : 1;
  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  if (left->end != right->end)
    return left->end > right->end ? -1 : 1;
  return (left->sample < right->sample) - (left->sample > right->sample);
}

/* A call's duration includes the traced calls that it makes, which have samples of their own. */
static void
subtract_traced_callees(EmberJfrEvents *self)
{
  g_autofree const TracedCall **open = g_new(const TracedCall *, self->traced_calls->len);
  guint depth = 0;

  g_array_sort(self->traced_calls, compare_traced_calls);
  for (guint i = 0; i < self->traced_calls->len; i++) {
    TracedCall *call = &g_array_index(self->traced_calls, TracedCall, i);

    while (depth > 0 &&
           (open[depth - 1]->thread != call->thread || open[depth - 1]->end <= call->start))
      depth--;
    if (depth > 0) {
      call->end = MIN(call->end, open[depth - 1]->end);
      ember_profile_builder_add_value(self->builder, open[depth - 1]->sample, call->metric,
                                      call->start - call->end);
    }
    open[depth++] = call;
  }
}

gboolean
ember_jfr_events_finish(EmberJfrEvents *self)
{
  if (!self->has_stacks)
    return FALSE;

  const guint *metrics =
      kinds[self->default_kind].extra == EXTRA_ALLOCATION ? self->extra_metrics : self->metrics;
  ember_profile_builder_set_default_metric(self->builder, metrics[self->default_kind]);
  if (self->sampled_measure && self->default_kind == KIND_EXECUTION)
    ember_profile_builder_set_measure(self->builder, metrics[KIND_EXECUTION],
                                      self->sampled_measure);
  subtract_traced_callees(self);
  if (self->has_frees)
    add_unfreed(self);
  if (self->n_unresolved)
    ember_profile_builder_warn(
        self->builder, 0,
        ngettext("The stack of %llu event is missing; it is counted under “[no stack]”.",
                 "The stacks of %llu events are missing; they are counted under “[no stack]”.",
                 self->n_unresolved),
        (unsigned long long)self->n_unresolved);
  if (self->n_lost)
    ember_profile_builder_warn(self->builder, 0,
                               ngettext("The recorder lost %llu CPU-time sample.",
                                        "The recorder lost %llu CPU-time samples.", self->n_lost),
                               (unsigned long long)self->n_lost);
  return TRUE;
}
