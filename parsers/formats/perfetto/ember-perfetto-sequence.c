/* What a writer's packets leave for its later ones: interned data, defaults and clocks. */
#include "parsers/formats/perfetto/ember-perfetto.h"

#define CLOCK_BOOT 6
#define LAST_SEQUENCE_CLOCK 127

enum {
  DEFAULTS_EVENT = 11,
  DEFAULTS_SAMPLE,
  DEFAULTS_CLOCK = 58,
  EVENT_TRACK = 11,
  SAMPLE_TIMEBASE = 1
};
enum {
  TIMEBASE_TRACEPOINT = 3,
  TIMEBASE_COUNTER,
  TIMEBASE_RAW,
  TIMEBASE_NAME = 10,
  TIMEBASE_N_FIELDS
};
enum {
  CLOCK_ID = 1,
  CLOCK_TIME,
  CLOCK_IS_INCREMENTAL,
  CLOCK_UNIT,
  CLOCK_N_FIELDS
};

typedef struct {
  guint64 id;
  guint64 unit; /* in nanoseconds */
  guint64 last; /* in its own unit */
  guint64 offset;
  guint64 base; /* the built-in clock that `offset` leads to */
  gboolean is_incremental;
} Clock;

const char *
ember_perfetto_keep(EmberPerfetto *self, EmberText text)
{
  const EmberInternEntry *entry =
      text.length ? ember_intern_find(&self->known_strings, text) : NULL;

  if (!entry && text.length && ember_profile_builder_charge(self->builder, 64 + text.length))
    entry = ember_intern_add(&self->known_strings, text, 0);
  return entry ? entry->key : "";
}

void
ember_perfetto_pass_over(EmberPerfetto *self, const char *name)
{
  if (!g_ptr_array_find_with_equal_func(self->passed_over, name, g_str_equal, NULL))
    g_ptr_array_add(self->passed_over, (gpointer)name);
}

void
ember_perfetto_sequence_clear(EmberPerfettoSequence *sequence)
{
  for (guint i = 0; i < PERFETTO_N_TABLES; i++)
    g_clear_pointer(&sequence->tables[i], g_tree_unref);
  *sequence =
      (EmberPerfettoSequence){sequence->id, .clocks = sequence->clocks, .dump = sequence->dump};
}

void
ember_perfetto_sequence_free(gpointer sequence)
{
  GString *dump = ((EmberPerfettoSequence *)sequence)->dump;

  if (dump)
    g_string_free(dump, TRUE);
  ember_perfetto_sequence_clear(sequence);
  g_clear_pointer(&((EmberPerfettoSequence *)sequence)->clocks, g_tree_unref);
  g_free(sequence);
}

/* As perf spells it; NULL for a clock or cycles. */
static const char *
name_event(EmberPerfetto *self, EmberText timebase)
{
  static const char *const counters[] = {
      [2] = "page-faults",
      [4] = "context-switches",
      [5] = "cpu-migrations",
      [6] = "minor-faults",
      [7] = "major-faults",
      [8] = "alignment-faults",
      [9] = "emulation-faults",
      [11] = "instructions",
      [12] = "cache-references",
      [13] = "cache-misses",
      [14] = "branches",
      [15] = "branch-misses",
      [16] = "bus-cycles",
      [17] = "stalled-cycles-frontend",
      [18] = "stalled-cycles-backend",
  };
  EmberProtobufField fields[TIMEBASE_N_FIELDS];

  ember_protobuf_read_fields(timebase, fields, TIMEBASE_N_FIELDS);
  if (fields[TIMEBASE_TRACEPOINT].number || fields[TIMEBASE_RAW].number) {
    g_autofree char *name =
        ember_text_sanitize(fields[TIMEBASE_RAW].number
                                ? fields[TIMEBASE_NAME].bytes
                                : ember_protobuf_get(fields[TIMEBASE_TRACEPOINT].bytes, 1).bytes);
    return *name ? ember_perfetto_keep(self, ember_text(name)) : "events";
  }
  return fields[TIMEBASE_COUNTER].value < G_N_ELEMENTS(counters)
             ? counters[fields[TIMEBASE_COUNTER].value]
             : NULL;
}

void
ember_perfetto_read_defaults(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                             EmberText defaults)
{
  sequence->clock = ember_protobuf_get(defaults, DEFAULTS_CLOCK).value;
  sequence->track =
      ember_protobuf_get(ember_protobuf_get(defaults, DEFAULTS_EVENT).bytes, EVENT_TRACK).value;
  sequence->event = name_event(
      self, ember_protobuf_get(ember_protobuf_get(defaults, DEFAULTS_SAMPLE).bytes, SAMPLE_TIMEBASE)
                .bytes);
}

void
ember_perfetto_intern(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                      EmberPerfettoTable table, EmberText record)
{
  GTree **entries = &sequence->tables[table];
  guint64 iid = ember_protobuf_get(record, 1).value;

  if (!*entries)
    *entries = ember_id_map_new(g_free);
  ember_id_map_remove(*entries, iid);

  EmberPerfettoEntry *entry =
      ember_id_map_get(*entries, self->builder, iid, sizeof *entry + record.length);
  entry->result = EMBER_NONE;
  entry->length = record.length;
  memcpy(entry->bytes, record.data, record.length);
}

void
ember_perfetto_read_interned(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText data)
{
  EmberCursor cursor = ember_cursor(data);

  for (EmberProtobufField field;
       ember_protobuf_next(&cursor, &field) && ember_profile_builder_check(self->builder, NULL);)
    if (field.number < PERFETTO_N_TABLES)
      ember_perfetto_intern(self, sequence, field.number, field.bytes);
  self->n_damaged += cursor.failed;
}

EmberPerfettoEntry *
ember_perfetto_find(const EmberPerfettoSequence *sequence, EmberPerfettoTable table, guint64 iid)
{
  return sequence->tables[table] ? ember_id_map_find(sequence->tables[table], iid) : NULL;
}

EmberText
ember_perfetto_find_string(const EmberPerfettoSequence *sequence, EmberPerfettoTable table,
                           guint64 iid)
{
  const EmberPerfettoEntry *entry = ember_perfetto_find(sequence, table, iid);

  return entry ? ember_protobuf_get((EmberText){entry->bytes, entry->length}, 2).bytes
               : ember_text("");
}

/* Clocks. Their arithmetic is unsigned, so that a negative offset wraps. */

static gboolean
next_clock(EmberCursor *snapshot, Clock *clock)
{
  EmberProtobufField field;
  guint64 fields[CLOCK_N_FIELDS];

  if (!ember_protobuf_find(snapshot, 1, &field))
    return FALSE;
  ember_protobuf_read_numbers(field.bytes, fields, CLOCK_N_FIELDS);
  *clock = (Clock){fields[CLOCK_ID], MAX(fields[CLOCK_UNIT], 1), fields[CLOCK_TIME],
                   .is_incremental = fields[CLOCK_IS_INCREMENTAL] != 0};
  return TRUE;
}

void
ember_perfetto_read_clocks(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText snapshot)
{
  EmberCursor cursor = ember_cursor(snapshot);
  Clock base = {0}, clock;

  while (next_clock(&cursor, &clock))
    if (clock.id < PERFETTO_N_BUILTIN_CLOCKS && (!base.id || clock.id == CLOCK_BOOT))
      base = clock;

  for (cursor = ember_cursor(snapshot); next_clock(&cursor, &clock);) {
    clock.base = base.id;
    clock.offset = base.id ? base.last * base.unit - clock.last * clock.unit : 0;
    /* Less than one tick apart, it is the same clock rounded down. */
    if (clock.offset < clock.unit)
      clock.offset = 0;
    if (clock.id >= PERFETTO_N_BUILTIN_CLOCKS) {
      /* Those past a sequence's own are for all, and are kept by one that no packet can name. */
      EmberPerfettoSequence *owner =
          clock.id <= LAST_SEQUENCE_CLOCK
              ? sequence
              : ember_id_map_get(self->sequences, self->builder, G_MAXUINT64, sizeof *owner);

      if (!owner->clocks)
        owner->clocks = ember_id_map_new(g_free);
      *(Clock *)ember_id_map_get(owner->clocks, self->builder, clock.id, sizeof clock) = clock;
    } else if (base.id == CLOCK_BOOT && !self->is_clock_fixed[clock.id]) {
      self->clock_offsets[clock.id] = clock.offset;
      self->is_clock_fixed[clock.id] = TRUE;
    }
  }
}

gint64
ember_perfetto_convert_time(EmberPerfetto *self, EmberPerfettoSequence *sequence, guint64 id,
                            guint64 timestamp)
{
  if (id >= PERFETTO_N_BUILTIN_CLOCKS) {
    const EmberPerfettoSequence *owner =
        id <= LAST_SEQUENCE_CLOCK ? sequence : ember_id_map_find(self->sequences, G_MAXUINT64);
    Clock *clock = owner && owner->clocks ? ember_id_map_find(owner->clocks, id) : NULL;

    if (!clock)
      return EMBER_UNKNOWN;
    if (clock->is_incremental)
      timestamp = clock->last += timestamp;
    timestamp = timestamp * clock->unit + clock->offset;
    id = clock->base;
  }
  self->is_clock_fixed[id] = TRUE;
  timestamp += self->clock_offsets[id];
  return timestamp <= EMBER_MAX_TIME ? (gint64)timestamp : EMBER_UNKNOWN;
}
