/* A Perfetto trace's tracks. Slices on a thread's track are calls, and those on others markers. */
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-counters.h"
#include "parsers/adapters/ember-markers.h"
#include "parsers/adapters/ember-slices.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

/* Writers draw uuids at random or count from 1. */
#define OWN_UUIDS G_GUINT64_CONSTANT(0xE3BE500000000000)
#define OWN_COUNTERS G_GUINT64_CONSTANT(0x100000000)
#define MOST_ANCESTORS 8

enum {
  TRACK_UUID = 1,
  TRACK_NAME,
  TRACK_PROCESS,
  TRACK_THREAD,
  TRACK_PARENT,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,
  TRACK_N_FIELDS
};
enum {
  THREAD_PID = 1,
  THREAD_TID,
  THREAD_NAME = 5,
  THREAD_TIME_US,
  THREAD_N_FIELDS
};
enum {
  PROCESS_PID = 1,
  PROCESS_COMMAND,
  PROCESS_NAME = 6
};
enum {
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER,
  COUNTER_IS_INCREMENTAL,
  COUNTER_UNIT_NAME,
  COUNTER_N_FIELDS
};
enum {
  TREE_PROCESS = 1,
  TREE_THREAD,
  TASK_ID = 1,
  TASK_NAME,
  TASK_PID,
  TASK_COMMAND = 3
};
enum {
  UNIT_NANOSECONDS = 1,
  UNIT_BYTES = 3
};

/* A thread or a process. */
typedef struct {
  guint64 id;
  const char *name;
  gint64 pid;
} Task;

typedef struct {
  EmberPerfetto *trace;
  EmberSlices *slices;
  EmberMarkers *markers;
  EmberCounters *counters;
  gboolean has_threads; /* without, each track stands for one */
} Outputs;

/* Descriptors */

static Task *
name_task(EmberPerfetto *self, GTree *tasks, gint64 id, EmberText name)
{
  Task *task = ember_id_map_get(tasks, self->builder, id, sizeof *task);

  if (name.length)
    task->name = ember_perfetto_keep(self, name);
  return task;
}

/* Threads of different pid namespaces may share a tid. */
static gint64
thread_key(gint64 pid, gint64 tid)
{
  return (gint64)((guint64)pid << 32 ^ (guint64)tid);
}

static void
name_thread(EmberPerfetto *self, gint64 pid, gint64 tid, EmberText name)
{
  name_task(self, self->threads, thread_key(pid, tid), name);
  if (pid)
    name_task(self, self->threads, thread_key(0, tid), ember_text(""))->pid = pid;
}

static void
name_process(EmberPerfetto *self, gint64 pid, EmberText name, EmberText record,
             guint32 command_field)
{
  EmberCursor cursor = ember_cursor(record);
  EmberProtobufField command;
  g_autofree char *plain = ember_text_sanitize(name);
  g_autofree char *safe = name.length ? ember_redact_caption(plain)
                          : ember_protobuf_find(&cursor, command_field, &command)
                              ? ember_redact_command(command.bytes)
                              : NULL;

  name_task(self, self->processes, pid, ember_text(safe));
}

EmberPerfettoTrack *
ember_perfetto_get_track(EmberPerfetto *self, guint64 uuid)
{
  return ember_id_map_get(self->tracks, self->builder, uuid, sizeof(EmberPerfettoTrack));
}

EmberPerfettoTrack *
ember_perfetto_get_thread_track(EmberPerfetto *self, gint64 pid, gint64 tid)
{
  EmberPerfettoTrack *track = ember_perfetto_get_track(self, OWN_UUIDS ^ (guint64)tid);

  track->pid = pid ? pid : track->pid;
  track->tid = tid;
  return track;
}

EmberPerfettoTrack *
ember_perfetto_get_counter_track(EmberPerfetto *self, gint64 pid)
{
  EmberPerfettoTrack *track =
      ember_perfetto_get_track(self, OWN_UUIDS ^ OWN_COUNTERS ^ (guint64)pid);

  track->pid = pid;
  return track;
}

void
ember_perfetto_name_task(EmberPerfetto *self, gint64 tid, EmberText name)
{
  name_task(self, self->threads, thread_key(0, tid), name);
}

void
ember_perfetto_read_process(EmberPerfetto *self, EmberText descriptor)
{
  name_process(self, (guint32)ember_protobuf_get(descriptor, PROCESS_PID).value,
               ember_protobuf_get(descriptor, PROCESS_NAME).bytes, descriptor, PROCESS_COMMAND);
}

static void
describe_thread(EmberPerfetto *self, EmberText descriptor, EmberPerfettoTrack *track)
{
  track->pid = (guint32)ember_protobuf_get(descriptor, THREAD_PID).value;
  track->tid = (gint64)(ember_protobuf_get(descriptor, THREAD_TID).value & G_MAXINT64);
  name_thread(self, track->pid, track->tid, ember_protobuf_get(descriptor, THREAD_NAME).bytes);
}

void
ember_perfetto_read_thread(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                           EmberText descriptor)
{
  sequence->track = ~OWN_UUIDS ^ sequence->id;
  sequence->thread_time = ember_protobuf_get(descriptor, THREAD_TIME_US).value * 1000;
  describe_thread(self, descriptor, ember_perfetto_get_track(self, sequence->track));
}

static void
describe_counter(EmberPerfetto *self, EmberText descriptor, EmberPerfettoTrack *track)
{
  EmberProtobufField fields[COUNTER_N_FIELDS];

  ember_protobuf_read_fields(descriptor, fields, COUNTER_N_FIELDS);
  track->unit = fields[COUNTER_UNIT].value == UNIT_NANOSECONDS ? "nanoseconds"
                : fields[COUNTER_UNIT].value == UNIT_BYTES
                    ? "bytes"
                    : ember_perfetto_keep(self, fields[COUNTER_UNIT_NAME].bytes);
  track->multiplier = (double)(gint64)fields[COUNTER_MULTIPLIER].value;
  track->is_incremental = fields[COUNTER_IS_INCREMENTAL].value != 0;
}

void
ember_perfetto_read_track(EmberPerfetto *self, EmberText descriptor)
{
  static const guint names[] = {TRACK_ATRACE_NAME, TRACK_STATIC_NAME, TRACK_NAME};
  EmberProtobufField fields[TRACK_N_FIELDS];

  self->n_damaged += !ember_protobuf_read_fields(descriptor, fields, TRACK_N_FIELDS);
  EmberPerfettoTrack *track = ember_perfetto_get_track(self, fields[TRACK_UUID].value);
  if (fields[TRACK_PARENT].number)
    track->parent = fields[TRACK_PARENT].value;
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (fields[names[i]].bytes.length)
      track->name = ember_perfetto_keep(self, fields[names[i]].bytes);
  if (fields[TRACK_PROCESS].number) {
    track->pid = (guint32)ember_protobuf_get(fields[TRACK_PROCESS].bytes, PROCESS_PID).value;
    ember_perfetto_read_process(self, fields[TRACK_PROCESS].bytes);
  }
  if (fields[TRACK_THREAD].number)
    describe_thread(self, fields[TRACK_THREAD].bytes, track);
  if (fields[TRACK_COUNTER].number)
    describe_counter(self, fields[TRACK_COUNTER].bytes, track);
}

void
ember_perfetto_read_process_tree(EmberPerfetto *self, EmberText tree)
{
  EmberCursor cursor = ember_cursor(tree);

  for (EmberProtobufField task; ember_protobuf_next(&cursor, &task);) {
    gint64 id = (guint32)ember_protobuf_get(task.bytes, TASK_ID).value;

    if (task.number == TREE_PROCESS)
      name_process(self, id, ember_text(""), task.bytes, TASK_COMMAND);
    else if (task.number == TREE_THREAD)
      name_thread(self, (guint32)ember_protobuf_get(task.bytes, TASK_PID).value, id,
                  ember_protobuf_get(task.bytes, TASK_NAME).bytes);
  }
}

EmberThreadId
ember_perfetto_add_thread(EmberPerfetto *self, gint64 pid, gint64 tid)
{
  const Task *task = ember_id_map_find(self->threads, thread_key(0, tid));

  if (!pid)
    pid = task && task->pid ? task->pid : ember_id_map_find(self->processes, tid) ? tid : 0;

  const Task *thread = ember_id_map_find(self->threads, thread_key(pid, tid));
  const Task *process = ember_id_map_find(self->processes, pid);
  const char *name = thread && thread->name ? thread->name : NULL;

  if (!name && process && (pid == tid || tid == EMBER_UNKNOWN))
    name = process->name;
  if (!name && task)
    name = task->name;

  EmberThreadId id =
      ember_profile_builder_thread(self->builder, ember_text(name), pid ? pid : EMBER_UNKNOWN, tid);

  if (process && process->name)
    ember_profile_builder_name_process(self->builder, id, ember_text(process->name));
  return id;
}

/* Events */

/* The track itself, or the nearest above it that is a thread's or a process's. */
static EmberPerfettoTrack *
find_owner(EmberPerfetto *self, EmberPerfettoTrack *track)
{
  for (guint i = 0; i < MOST_ANCESTORS && !track->pid && !track->tid && track->parent; i++)
    track = ember_perfetto_get_track(self, track->parent);
  return track;
}

static EmberThreadId
get_thread(EmberPerfetto *self, EmberPerfettoTrack *track)
{
  if (!track->thread)
    track->thread =
        1 + (track->tid ? ember_perfetto_add_thread(self, track->pid, track->tid)
                        : ember_profile_builder_thread(
                              self->builder, ember_text(track->name ? track->name : "track"),
                              EMBER_UNKNOWN, (gint64)(track->uuid & G_MAXINT64)));
  return track->thread - 1;
}

static void
add_slice(Outputs *outputs, const EmberPerfettoEvent *event, EmberPerfettoTrack *track)
{
  EmberProfileBuilder *builder = outputs->trace->builder;
  EmberSliceEvent slice = {get_thread(outputs->trace, track), EMBER_NONE, event->time,
                           .labels = event->labels};

  if (!outputs->slices)
    outputs->slices = ember_slices_new(
        builder, ember_add_metric(builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL));
  if (event->type == PERFETTO_END) {
    ember_slices_leave(outputs->slices, slice);
    return;
  }

  EmberFunctionInfo info = {ember_text(*event->name ? event->name : "(unnamed)")};
  slice.frame = ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info),
                                            0, EMBER_KIND_UNKNOWN);
  if (event->type == PERFETTO_BEGIN)
    ember_slices_enter(outputs->slices, slice);
  else
    ember_slices_complete(outputs->slices, slice, event->duration);
}

static void
add_point(Outputs *outputs, const EmberPerfettoEvent *event, EmberPerfettoTrack *track)
{
  const EmberPerfettoTrack *owner = find_owner(outputs->trace, track);
  gint64 id = owner->tid && !*event->name ? owner->tid : owner->pid;
  double value = event->value * (track->multiplier != 0 ? track->multiplier : 1);

  track->sum += value;
  ember_counters_add(outputs->counters,
                     *event->name  ? event->name
                     : track->name ? track->name
                                   : "(unnamed)",
                     track->unit ? track->unit : "", id ? id : EMBER_UNKNOWN, event->time,
                     track->is_incremental ? track->sum : value, 0);
}

static void
add_marker(Outputs *outputs, const EmberPerfettoEvent *event, EmberPerfettoTrack *track)
{
  EmberPerfettoTrack *owner = find_owner(outputs->trace, track);
  gboolean is_async = event->type == PERFETTO_ASYNC_BEGIN || event->type == PERFETTO_ASYNC_END;
  char id[24];

  g_snprintf(id, sizeof id, "%c%" G_GINT64_MODIFIER "x", is_async ? 'a' : 't',
             is_async ? event->async_id : event->track);
  EmberMarkerEvent marker = {
      event->type == PERFETTO_BEGIN || event->type == PERFETTO_ASYNC_BEGIN ? EMBER_MARKER_START
      : event->type == PERFETTO_END || event->type == PERFETTO_ASYNC_END   ? EMBER_MARKER_END
                                                                           : EMBER_MARKER_WHOLE,
      ember_text(event->name),
      ember_text(event->detail),
      owner->tid ? get_thread(outputs->trace, owner) : EMBER_NONE,
      event->time,
      event->type == PERFETTO_COMPLETE ? event->duration : 0,
      .id = ember_text(id),
      .scope = owner->pid,
      .is_global = TRUE};
  ember_markers_add(outputs->markers, &marker);
}

static gboolean
is_slice(const EmberPerfettoEvent *event)
{
  return event->type == PERFETTO_BEGIN || event->type == PERFETTO_END ||
         event->type == PERFETTO_COMPLETE;
}

void
ember_perfetto_add_events(EmberPerfetto *self)
{
  g_autoptr(EmberMarkers) markers = ember_markers_new(self->builder);
  g_autoptr(EmberCounters) counters = ember_counters_new(self->builder);
  Outputs outputs = {self, NULL, markers, counters,
                     self->has_switches || self->heaps ||
                         ember_profile_builder_peek(self->builder)->n_samples > 0};
  gint64 end = EMBER_UNKNOWN;

  for (guint i = 0; i < self->events->len && !outputs.has_threads; i++) {
    const EmberPerfettoEvent *event = &g_array_index(self->events, EmberPerfettoEvent, i);
    outputs.has_threads = is_slice(event) && ember_perfetto_get_track(self, event->track)->tid;
  }
  for (guint i = 0; i < self->events->len && ember_input_check(self->input, NULL); i++) {
    const EmberPerfettoEvent *event = &g_array_index(self->events, EmberPerfettoEvent, i);
    EmberPerfettoTrack *track = ember_perfetto_get_track(self, event->track);

    end = MAX(end, event->time);
    if (event->type == PERFETTO_COUNTER)
      add_point(&outputs, event, track);
    else if (is_slice(event) && (track->tid || !outputs.has_threads))
      add_slice(&outputs, event, track);
    else
      add_marker(&outputs, event, track);
  }
  g_array_set_size(self->events, 0);
  if (outputs.slices)
    ember_slices_finish(outputs.slices, end);
  g_clear_pointer(&outputs.slices, ember_slices_free);
  ember_markers_finish(markers);
  ember_counters_finish(counters);
}
