/* Turns the events that have stacks into samples, with a metric for each type of event. */
#include "model/profile/ember-label-names.h"
#include "model/profile/ember-rare-durations.h"
#include "parsers/formats/jfr/ember-jfr-calls.h"
#include "parsers/formats/jfr/ember-jfr-decoder.h"
#include "parsers/formats/jfr/ember-jfr-kinds.h"

#include <glib/gi18n.h>

#define PREFETCH_DISTANCE 8
#define MOST_PREFETCHED 2048
#define MOST_ROWS 256
#define N_KNOWN_SETS 512

struct _EmberJfrEvents {
  EmberProfileBuilder *builder;
  guint metrics[JFR_N_KINDS];       /* for the kinds that have been seen */
  guint extra_metrics[JFR_N_KINDS]; /* likewise; EMBER_NONE where they have none */
  EmberLabelId states[JFR_N_KINDS]; /* likewise, once they have been needed */
  guint default_kind;               /* EMBER_NONE until an event has a stack */
  GHashTable *thread_owners;
  EmberJfrCalls *calls;
  gint64 cpu_state;      /* of this chunk: see ember_jfr_find_cpu_state() */
  char *sampled_measure; /* or NULL */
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
  self->calls = ember_jfr_calls_new(builder);
  return self;
}

void
ember_jfr_events_free(EmberJfrEvents *self)
{
  g_hash_table_unref(self->thread_owners);
  ember_jfr_calls_free(self->calls);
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
  const EmberJfrKind *kind = &ember_jfr_kinds[index];

  if (kind->extra >= JFR_EXTRA_SETTING)
    return;
  self->extra_metrics[index] = EMBER_NONE;
  if (kind->extra == JFR_EXTRA_ALLOCATION)
    self->extra_metrics[index] =
        add_metric(self, "jdk.ObjectAllocation", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  self->metrics[index] = add_metric(self, kind->name, kind->unit, kind->measure);
  if (kind->extra == JFR_EXTRA_CPU_TIME)
    self->extra_metrics[index] =
        add_metric(self, "jdk.CPUTime", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_CPU);
  if (kind->weight == JFR_DURATION || kind->weight == JFR_SAMPLES)
    ember_profile_builder_set_spread(self->builder, self->metrics[index]);
}

/* Adds a metric only for the kinds of sample that there are. */
static void
add_execution_metrics(EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrType *type)
{
  EmberCursor events = ember_cursor(chunk->events), body;
  gboolean is_present[JFR_KIND_WALL_CLOCK + 1] = {FALSE};
  EmberJfrRecord event;
  guint64 id;

  self->cpu_state = ember_jfr_find_cpu_state(type);
  is_present[JFR_KIND_EXECUTION] = self->cpu_state < 0;
  while (self->cpu_state >= 0 && ember_jfr_next_event(&events, &id, &body))
    if (ember_jfr_find_type(chunk, id) == type && ember_jfr_read_record(type, &body, &event))
      is_present[ember_jfr_find_kind(type, event.values, self->cpu_state)] = TRUE;
  for (guint index = 0; index < G_N_ELEMENTS(is_present); index++)
    if (is_present[index])
      add_metrics(self, index);
}

static void
match_types(EmberJfrEvents *self, EmberJfrChunk *chunk)
{
  for (guint index = 0; index < JFR_N_KINDS; index++) {
    for (guint i = 0; i < chunk->types->len; i++) {
      EmberJfrType *type = g_ptr_array_index(chunk->types, i);
      if (type->has_events && g_str_equal(type->name, ember_jfr_kinds[index].name)) {
        type->event_kind = index;
        if (index != JFR_KIND_EXECUTION) {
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

static EmberSampleId
add_sample(EmberJfrEvents *self, EmberJfrChunk *chunk, guint index, const EmberJfrValue *values)
{
  const EmberJfrValue *trace = &values[JFR_STACK_TRACE];
  EmberStackId stack = ember_jfr_find_stack(chunk, trace);

  if (stack == EMBER_NONE) {
    self->n_unresolved += trace->number != 0 && !ember_jfr_find_constant(trace);
    stack = ember_jfr_placeholder(self->builder, "[no stack]");
  } else {
    self->default_kind = MIN(self->default_kind, index);
  }
  if (ember_jfr_kinds[index].extra == JFR_EXTRA_CALL)
    stack = ember_jfr_add_call(chunk, stack, &values[JFR_METHOD]);
  return ember_profile_builder_sample(
      self->builder, stack,
      ember_jfr_find_thread(chunk, ember_jfr_get_thread(values), self->thread_owners));
}

static EmberLabelId
find_state(EmberJfrEvents *self, EmberJfrChunk *chunk, guint index, const EmberJfrValue *values,
           EmberSampleId sample)
{
  if (index == JFR_KIND_NATIVE)
    return ember_jfr_find_native_state(chunk, sample);
  if (index <= JFR_KIND_WALL_CLOCK)
    return ember_jfr_find_sampled_state(chunk, &values[JFR_STATE]);
  if (ember_jfr_kinds[index].state && !self->states[index])
    self->states[index] = ember_profile_builder_label(chunk->builder, ember_text(EMBER_KEY_STATE),
                                                      ember_text(ember_jfr_kinds[index].state));
  return self->states[index];
}

static gboolean
add_event(EmberJfrEvents *self, EmberJfrChunk *chunk, const EmberJfrType *type,
          const EmberJfrRecord *event)
{
  const EmberJfrValue *values = event->values;
  gint64 time, duration, period;

  const guint index = ember_jfr_find_kind(type, values, self->cpu_state);
  const EmberJfrKind *kind = &ember_jfr_kinds[index];
  if (kind->extra == JFR_EXTRA_SETTING) {
    if (!self->sampled_measure)
      self->sampled_measure = ember_jfr_dup_sampled_measure(chunk, event);
    return TRUE;
  }
  if (!ember_jfr_read_times(chunk, kind, values, &time, &duration) ||
      !ember_jfr_read_span(chunk, &values[JFR_SAMPLING_PERIOD], &period))
    return FALSE;

  if (kind->extra == JFR_EXTRA_LOST) {
    self->n_lost += (guint32)values[JFR_LOST_SAMPLES].number;
    return TRUE;
  }
  if (kind->extra == JFR_EXTRA_FREE) {
    ember_jfr_calls_add_heap(self->calls, EMBER_NONE, values[JFR_ADDRESS].number, time, 0);
    return TRUE;
  }

  gint64 weight = ember_jfr_read_weight(kind, values, duration);
  if (weight < 0)
    return FALSE;
  EmberSampleId sample = add_sample(self, chunk, index, values);
  ember_profile_builder_set_time(self->builder, sample, time, duration);
  ember_profile_builder_add_value(self->builder, sample, self->metrics[index], weight);
  ember_jfr_set_labels(chunk, sample, find_state(self, chunk, index, values, sample), values,
                       self->thread_owners);
  if (kind->extra == JFR_EXTRA_MALLOC)
    ember_jfr_calls_add_heap(self->calls, sample, values[JFR_ADDRESS].number, time, weight);
  else if (kind->extra == JFR_EXTRA_CALL)
    ember_jfr_calls_add_traced(self->calls, sample, self->metrics[index], time, time + duration);
  else if (kind->extra != JFR_EXTRA_NONE)
    ember_profile_builder_add_value(self->builder, sample, self->extra_metrics[index],
                                    kind->extra == JFR_EXTRA_CPU_TIME ? period : weight);
  return TRUE;
}

/* Adding what was decoded */

typedef struct {
  EmberLabelId state;
  EmberLabelId label;
  EmberLabelSetId set;
} KnownSet;

typedef struct {
  EmberJfrEvents *events;
  EmberJfrChunk *chunk;
  EmberJfrMarkers *markers;
  const EmberJfrType *type; /* of `record`; NULL at first */
  EmberJfrRecord record;
  KnownSet sets[N_KNOWN_SETS];
  guint n_rows;
  EmberSampleRow rows[MOST_ROWS]; /* that the builder has yet to get */
} Adder;

static void
flush_rows(Adder *adder)
{
  ember_profile_builder_add_rows(adder->chunk->builder, adder->rows, adder->n_rows);
  adder->n_rows = 0;
}

static inline EmberLabelSetId
find_label_set(Adder *adder, EmberLabelId state, EmberLabelId label)
{
  KnownSet *known = &adder->sets[(state + label) % N_KNOWN_SETS];

  if (G_UNLIKELY(known->state != state || known->label != label))
    *known = (KnownSet){
        state, label,
        ember_profile_builder_label_set(adder->chunk->builder, (EmberLabelId[]){state, label}, 2)};
  return known->set;
}

/* What add_event() would do. FALSE if the event has more to it, or a thread or label that is new.
 */
static inline gboolean
add_decoded(Adder *adder, const EmberJfrEvent *event)
{
  EmberJfrEvents *self = adder->events;
  const EmberProfile *profile = adder->chunk->profile;

  if (!event->trace || event->thread->result >= profile->n_threads ||
      event->label->result >= profile->n_labels ||
      (ember_jfr_kinds[event->kind].state && !self->states[event->kind]))
    return FALSE;

  EmberSampleRow row = {.time = event->time,
                        .duration = event->duration,
                        .weight = event->weight,
                        .stack = event->trace->result,
                        .thread = event->thread->result,
                        .metric = self->metrics[event->kind],
                        .sum_metric = self->extra_metrics[event->kind]};
  if (row.stack >= profile->n_stacks)
    row.stack = ember_jfr_read_stack(adder->chunk, event->trace_field, event->trace);
  if (row.stack == EMBER_ROOT)
    return FALSE;
  self->default_kind = MIN(self->default_kind, event->kind);
  row.labels = find_label_set(adder, self->states[event->kind], event->label->result);
  adder->rows[adder->n_rows++] = row;
  return TRUE;
}

static gboolean
read_event(Adder *adder, const EmberJfrType *type, EmberCursor *body)
{
  const EmberJfrType *last = type == adder->type ? NULL : adder->type;

  /* Clearing the last type's fields is cheaper than clearing all of it. */
  if (last && last->fields->len > JFR_N_ROLES)
    adder->record = (EmberJfrRecord){0};
  else
    for (guint i = 0; last && i < last->fields->len; i++)
      adder->record.values[g_array_index(last->fields, EmberJfrField, i).role] = (EmberJfrValue){0};
  adder->type = type;
  return ember_jfr_reread_record(type, body, &adder->record);
}

static void
add_from_bytes(Adder *adder, const char *start)
{
  EmberJfrChunk *chunk = adder->chunk;
  EmberCursor body,
      rest = ember_cursor(ember_text_after(chunk->events, start - chunk->events.data));
  guint64 id;

  if (adder->n_rows > 0)
    flush_rows(adder);
  if (!ember_jfr_next_event(&rest, &id, &body))
    return;

  const EmberJfrType *type = ember_jfr_find_type(chunk, id);
  if (!(type->marker_kind ? ember_jfr_markers_read(adder->markers, type, ember_cursor(body.rest))
                          : read_event(adder, type, &body) &&
                                add_event(adder->events, chunk, type, &adder->record)))
    ember_profile_builder_warn(chunk->builder, 0, _("Skipped the damaged event at byte %llu."),
                               (unsigned long long)chunk->offset + (start - chunk->bytes.data));
}

/* An event leads to its stack trace's entry, and a new one to its bytes, each a wait for memory. */
G_ALWAYS_INLINE static inline void
prefetch_after(const EmberJfrBatch *batch, guint i)
{
  if (i + 2 * PREFETCH_DISTANCE >= batch->length)
    return;

  const EmberJfrEvent *near = &batch->events[i + PREFETCH_DISTANCE];
  const EmberJfrEvent *far = near + PREFETCH_DISTANCE;
  __builtin_prefetch(&batch->events[MIN(i + 4 * PREFETCH_DISTANCE, JFR_BATCH_SIZE - 1)]);
  if (far->trace)
    __builtin_prefetch(&far->trace->result);
  if (near->trace && near->trace->result == EMBER_NONE) {
    EmberText bytes = near->trace->bytes;

    for (gsize at = 0; at < MIN(bytes.length, MOST_PREFETCHED); at += JFR_CACHE_LINE)
      __builtin_prefetch(bytes.data + at);
    __builtin_prefetch(bytes.data + bytes.length);
  }
}

static void
add_batch(Adder *adder, const EmberJfrBatch *batch)
{
  for (guint first = 0; first < batch->length && ember_input_check(adder->chunk->input, NULL);
       first += MOST_ROWS) {
    for (guint i = first; i < MIN(first + MOST_ROWS, batch->length); i++) {
      prefetch_after(batch, i);
      if (!add_decoded(adder, &batch->events[i]))
        add_from_bytes(adder, batch->events[i].start);
    }
    flush_rows(adder);
  }
}

void
ember_jfr_events_read(EmberJfrEvents *self, EmberJfrChunk *chunk)
{
  Adder adder = {self, chunk, ember_jfr_markers_new(chunk, self->thread_owners)};
  const EmberJfrBatch *batch;

  match_types(self, chunk);
  g_autoptr(EmberJfrDecoder) decoder = ember_jfr_decoder_new(chunk, self->cpu_state);
  while (ember_input_check(chunk->input, NULL) && (batch = ember_jfr_decoder_next(decoder)))
    add_batch(&adder, batch);
  ember_jfr_markers_finish(adder.markers);
}

gboolean
ember_jfr_events_finish(EmberJfrEvents *self)
{
  if (self->default_kind == EMBER_NONE)
    return FALSE;

  const guint *metrics = ember_jfr_kinds[self->default_kind].extra == JFR_EXTRA_ALLOCATION
                             ? self->extra_metrics
                             : self->metrics;
  ember_profile_builder_set_default_metric(self->builder, metrics[self->default_kind]);
  if (self->sampled_measure && self->default_kind == JFR_KIND_EXECUTION)
    ember_profile_builder_set_measure(self->builder, metrics[JFR_KIND_EXECUTION],
                                      self->sampled_measure);
  ember_jfr_calls_finish(self->calls);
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
