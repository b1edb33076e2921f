/* Decodes what a Perfetto trace has from the kernel: ftrace's events, among them the lines of
 * Android's atrace, and the memory of processes. */
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

enum {
  BUNDLE_CPU = 1,
  BUNDLE_EVENT,
  BUNDLE_HAS_LOST,
  BUNDLE_COMPACT,
  BUNDLE_N_FIELDS
};
enum {
  FTRACE_TIME = 1,
  FTRACE_TID,
  FTRACE_PRINT,
  FTRACE_SWITCH,
  FTRACE_FLAGS,
  FTRACE_FREQUENCY = 11,
  FTRACE_WAKEUP = 17,
  FTRACE_WAKING = 20
};
enum {
  SWITCH_PREVIOUS_NAME = 1,
  SWITCH_PREVIOUS,
  SWITCH_STATE = 4,
  SWITCH_NEXT_NAME,
  SWITCH_NEXT,
  SWITCH_N_FIELDS
};
enum {
  COMPACT_TIMES = 1,
  COMPACT_STATES,
  COMPACT_TIDS,
  COMPACT_NAME = 5,
  COMPACT_NAME_INDEXES,
  COMPACT_WAKING_TIMES,
  COMPACT_WAKING_TIDS
};
enum {
  PRINT_TEXT = 2,
  WAKING_TID = 2,
  FREQUENCY_KHZ = 1,
  FREQUENCY_CPU
};
enum {
  STATS_PROCESS = 1,
  PROCESS_PID = 1,
  PROCESS_RESIDENT_KB = 3
};

static gint64
to_time(guint64 number)
{
  return number <= EMBER_MAX_TIME ? (gint64)number : EMBER_UNKNOWN;
}

/* "B|pid|name", "E|pid", "I|pid|name", "C|pid|name|value", and "S" or "F|pid|name|cookie". */
static void
read_atrace(EmberPerfetto *self, EmberText line, gint64 tid, gint64 time)
{
  static const char phases[] = "BEICSF";
  static const EmberPerfettoEventType types[] = {PERFETTO_BEGIN,       PERFETTO_END,
                                                 PERFETTO_INSTANT,     PERFETTO_COUNTER,
                                                 PERFETTO_ASYNC_BEGIN, PERFETTO_ASYNC_END};
  const char *phase = line.length ? memchr(phases, line.data[0], G_N_ELEMENTS(types)) : NULL;
  EmberText name = ember_text_after(line, 1), last = {0};
  EmberDecimal value = {0};
  gint64 pid = 0;

  if (!phase || (name.length && !ember_dump_skip(&name, "|"))) {
    ember_perfetto_pass_over(self, "ftrace_events");
    return;
  }
  ember_dump_number(&name, &pid);
  ember_dump_skip(&name, "|");
  if (strchr("CSF", *phase) &&
      !(ember_dump_split_last(name, "|", &name, &last) && ember_text_to_decimal(last, &value))) {
    self->n_damaged++;
    return;
  }

  EmberPerfettoEvent event = {ember_perfetto_get_thread_track(self, pid, tid)->uuid, time,
                              *phase == 'E' ? "" : ember_perfetto_keep(self, name), "",
                              .type = types[phase - phases]};
  if (*phase == 'C')
    event.value = ember_decimal_to_double(value);
  else
    event.async_id = (guint64)value.digits ^ (guint64)pid << 32;
  ember_perfetto_add_event(self, &event);
}

static void
add_switch(EmberPerfetto *self, EmberPerfettoSwitch event)
{
  if (event.time == EMBER_UNKNOWN)
    self->n_damaged++;
  else if (ember_profile_builder_charge(self->builder, 2 * sizeof event))
    g_array_append_val(self->switches, event);
}

static void
read_switch(EmberPerfetto *self, EmberText message, guint32 cpu, gint64 time)
{
  EmberProtobufField fields[SWITCH_N_FIELDS];

  self->n_damaged += !ember_protobuf_read_fields(message, fields, SWITCH_N_FIELDS);

  EmberPerfettoSwitch event = {time, (guint32)fields[SWITCH_PREVIOUS].value,
                               fields[SWITCH_NEXT].value, cpu, fields[SWITCH_STATE].value};
  ember_perfetto_name_task(self, event.previous, fields[SWITCH_PREVIOUS_NAME].bytes);
  ember_perfetto_name_task(self, event.next, fields[SWITCH_NEXT_NAME].bytes);
  add_switch(self, event);
  self->has_switches = TRUE;
}

static GArray *
collect(EmberPerfetto *self, EmberText message, guint32 number)
{
  GArray *column = g_array_new(FALSE, TRUE, sizeof(guint64));

  self->n_damaged += !ember_protobuf_collect(message, number, column);
  return column;
}

/* The same events as columns. Each time counts from the one before, and a switch does not say which
 * task it stops. */
static void
read_compact(EmberPerfetto *self, EmberText message, guint32 cpu, gboolean is_waking)
{
  g_autoptr(GArray) times =
      collect(self, message, is_waking ? COMPACT_WAKING_TIMES : COMPACT_TIMES);
  g_autoptr(GArray) tids = collect(self, message, is_waking ? COMPACT_WAKING_TIDS : COMPACT_TIDS);
  g_autoptr(GArray) states = collect(self, is_waking ? ember_text("") : message, COMPACT_STATES);
  g_autoptr(GArray) indexes =
      collect(self, is_waking ? ember_text("") : message, COMPACT_NAME_INDEXES);
  g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(EmberText));
  EmberCursor cursor = ember_cursor(message);
  guint64 time = 0;

  if (tids->len != times->len || (!is_waking && states->len != times->len)) {
    self->n_damaged++;
    return;
  }
  for (EmberProtobufField name; ember_protobuf_find(&cursor, COMPACT_NAME, &name);)
    g_array_append_val(names, name.bytes);
  for (guint i = 0; i < times->len; i++) {
    guint64 name = i < indexes->len ? g_array_index(indexes, guint64, i) : G_MAXUINT64;
    guint32 tid = g_array_index(tids, guint64, i);

    time += g_array_index(times, guint64, i);
    if (name < names->len)
      ember_perfetto_name_task(self, tid, g_array_index(names, EmberText, name));
    add_switch(self,
               (EmberPerfettoSwitch){to_time(time), EMBER_UNKNOWN, tid, cpu,
                                     is_waking ? 0 : g_array_index(states, guint64, i), is_waking});
    self->has_switches |= !is_waking;
  }
}

static void
add_reading(EmberPerfetto *self, const char *name, const char *unit, gint64 pid, gint64 time,
            double value)
{
  EmberPerfettoTrack *track = ember_perfetto_get_counter_track(self, pid);

  track->unit = unit;
  ember_perfetto_add_event(
      self, &(EmberPerfettoEvent){track->uuid, time, ember_perfetto_keep(self, ember_text(name)),
                                  "", .value = value, .type = PERFETTO_COUNTER});
}

static void
read_frequency(EmberPerfetto *self, EmberText message, gint64 time)
{
  char name[32];

  g_snprintf(name, sizeof name, "cpu %u frequency",
             (guint32)ember_protobuf_get(message, FREQUENCY_CPU).value);
  add_reading(self, name, "kHz", 0, time, (double)ember_protobuf_get(message, FREQUENCY_KHZ).value);
}

static void
read_event(EmberPerfetto *self, EmberText event, guint32 cpu)
{
  EmberCursor cursor = ember_cursor(event);
  guint64 head[FTRACE_PRINT];

  self->n_damaged += !ember_protobuf_read_numbers(event, head, G_N_ELEMENTS(head));

  gint64 time = to_time(head[FTRACE_TIME]);
  for (EmberProtobufField field; ember_protobuf_next(&cursor, &field);) {
    if (field.type != EMBER_WIRE_BYTES)
      continue;
    if (field.number == FTRACE_PRINT)
      read_atrace(self, ember_text_trim(ember_protobuf_get(field.bytes, PRINT_TEXT).bytes),
                  (guint32)head[FTRACE_TID], time);
    else if (field.number == FTRACE_SWITCH)
      read_switch(self, field.bytes, cpu, time);
    else if (field.number == FTRACE_WAKING || field.number == FTRACE_WAKEUP)
      add_switch(self, (EmberPerfettoSwitch){
                           time, .next = ember_protobuf_get(field.bytes, WAKING_TID).value,
                           .is_waking = TRUE});
    else if (field.number == FTRACE_FREQUENCY)
      read_frequency(self, field.bytes, time);
    else
      ember_perfetto_pass_over(self, "ftrace_events");
  }
}

void
ember_perfetto_read_ftrace(EmberPerfetto *self, EmberText bundle)
{
  EmberCursor cursor = ember_cursor(bundle);
  EmberProtobufField fields[BUNDLE_N_FIELDS];
  const guint first = self->switches->len;

  self->n_damaged += !ember_protobuf_read_fields(bundle, fields, BUNDLE_N_FIELDS);
  for (EmberProtobufField event; ember_protobuf_find(&cursor, BUNDLE_EVENT, &event);)
    read_event(self, event.bytes, fields[BUNDLE_CPU].value);
  if (fields[BUNDLE_COMPACT].number) {
    read_compact(self, fields[BUNDLE_COMPACT].bytes, fields[BUNDLE_CPU].value, FALSE);
    read_compact(self, fields[BUNDLE_COMPACT].bytes, fields[BUNDLE_CPU].value, TRUE);
  }
  self->n_lost += fields[BUNDLE_HAS_LOST].value != 0;

  /* After a loss, the first switch may stop another task than the last one started. */
  for (guint i = first; fields[BUNDLE_HAS_LOST].value && i < self->switches->len; i++) {
    EmberPerfettoSwitch *event = &g_array_index(self->switches, EmberPerfettoSwitch, i);

    if (!event->is_waking) {
      event->previous = 0;
      break;
    }
  }
}

void
ember_perfetto_read_process_stats(EmberPerfetto *self, EmberText stats, gint64 time)
{
  EmberCursor cursor = ember_cursor(stats);

  for (EmberProtobufField process; ember_protobuf_find(&cursor, STATS_PROCESS, &process);) {
    EmberProtobufField resident = ember_protobuf_get(process.bytes, PROCESS_RESIDENT_KB);
    guint32 pid = ember_protobuf_get(process.bytes, PROCESS_PID).value;

    if (resident.number && pid)
      add_reading(self, "resident", "bytes", pid, time, (double)resident.value * 1024);
  }
}
