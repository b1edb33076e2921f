/* The events of a .NET trace. The runtime's own carry no description of their fields; the layouts
 * are those of ClrEtwAll.man. */
#include "model/profile/ember-label-names.h"
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-addresses.h"
#include "parsers/adapters/ember-late-samples.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/nettrace/ember-nettrace.h"
#include "parsers/syntax/ember-id-map.h"

#include <glib/gi18n.h>

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define RUNDOWN RUNTIME "Rundown"
#define SAMPLE_MANAGED 2
#define SUSPEND_FOR_GC 1
#define SUSPEND_FOR_GC_PREPARATION 6

typedef struct _Type Type;
typedef void Read(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event);

struct _Type {
  guint64 id;
  Read *read; /* NULL to pass it over */
  guint version;
  const char *provider;
  const char *name;
  gboolean is_increment; /* of a counter */
};

typedef struct {
  guint64 id;
  const char *name;
} Module;

typedef struct {
  guint64 tid;
  gint64 pause_start;         /* 0 unless it has stopped the others for a collection */
  EmberLateSample contention; /* its time is 0 unless it waits for a lock */
} Thread;

struct _EmberNettraceEvents {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint pointer_size;
  gint64 pid;
  const char *process;
  EmberLateSamples *samples;
  GTree *types;
  GTree *modules;
  GTree *threads;
  EmberAddressTable methods; /* the detail is the module's id */
  GStringChunk *strings;
  gulong n_unshown; /* of the runtime's events */
  GString *text;    /* scratch */
  GArray *frames;   /* scratch */
};

EmberNettraceEvents *
ember_nettrace_events_new(EmberInput *input, EmberProfileBuilder *builder, guint pointer_size,
                          gint64 pid)
{
  EmberNettraceEvents *self = g_new(EmberNettraceEvents, 1);

  *self = (EmberNettraceEvents){input,
                                builder,
                                pointer_size,
                                pid,
                                "",
                                ember_late_samples_new(input, builder),
                                ember_id_map_new(g_free),
                                ember_id_map_new(g_free),
                                ember_id_map_new(g_free),
                                .strings = g_string_chunk_new(4096),
                                .text = g_string_new(NULL),
                                .frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId))};
  return self;
}

void
ember_nettrace_events_free(EmberNettraceEvents *self)
{
  ember_late_samples_free(self->samples);
  g_tree_unref(self->types);
  g_tree_unref(self->modules);
  g_tree_unref(self->threads);
  ember_address_table_clear(&self->methods);
  g_string_chunk_free(self->strings);
  g_string_free(self->text, TRUE);
  g_array_unref(self->frames);
  g_free(self);
}

/* Takes UTF-16 up to its zero. The result holds until the next call. */
static const char *
take_string(EmberNettraceEvents *self, EmberCursor *payload)
{
  g_autoptr(GArray) units = g_array_new(TRUE, FALSE, sizeof(gunichar2));

  for (gunichar2 unit; (unit = ember_cursor_little_endian(payload, 2));)
    g_array_append_val(units, unit);

  g_autofree char *text = g_utf16_to_utf8((gpointer)units->data, -1, NULL, NULL, NULL);
  if (!text)
    ember_cursor_fail(payload);
  return g_string_assign(self->text, text ? text : "")->str;
}

static const char *
keep(EmberNettraceEvents *self, const char *text)
{
  return ember_profile_builder_charge(self->builder, strlen(text))
             ? g_string_chunk_insert(self->strings, text)
             : "";
}

static Thread *
get_thread(EmberNettraceEvents *self, const EmberNettraceEvent *event)
{
  return ember_id_map_get(self->threads, self->builder, event->tid, sizeof(Thread));
}

/* Samples */

static EmberLateSample
make_sample(EmberNettraceEvents *self, const EmberNettraceEvent *event, const char *key,
            const char *value)
{
  EmberLabelId label =
      ember_profile_builder_label(self->builder, ember_text(key), ember_text(value));

  return (EmberLateSample){
      ember_late_samples_stack(self->samples,
                               (EmberLateStack){self->pid, event->tid, event->stack}),
      .value = 1, .time = event->time,
      .labels = ember_profile_builder_label_set(self->builder, &label, 1)};
}

/* Every thread is sampled, and one outside managed code may or may not be waiting. */
static void
read_sample(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  gboolean is_managed = ember_cursor_little_endian(&event->payload, 4) == SAMPLE_MANAGED;
  EmberLateSample sample =
      make_sample(self, event, EMBER_KEY_STATE, is_managed ? EMBER_STATE_RUNNING : "external");

  if (event->payload.failed)
    return;
  sample.metric =
      ember_add_metric(self->builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL);
  if (is_managed)
    sample.count_metric =
        1 + ember_add_metric(self->builder, "managed", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU);
  ember_profile_builder_set_default_metric(self->builder, sample.metric);
  ember_late_samples_add(self->samples, &sample);
}

/* About every 100 KB, for all that was allocated since the last. */
static void
read_allocation(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  guint64 amount = ember_cursor_little_endian(&event->payload, 4);
  const char *class = "";

  if (type->version >= 2) {
    ember_cursor_take(&event->payload, 6);
    amount = ember_cursor_little_endian(&event->payload, 8);
    ember_cursor_take(&event->payload, self->pointer_size);
    class = take_string(self, &event->payload);
  }
  if (amount > G_MAXINT64)
    ember_cursor_fail(&event->payload);
  if (event->payload.failed)
    return;

  EmberLateSample sample = make_sample(self, event, EMBER_KEY_CLASS, class);
  sample.metric =
      ember_add_metric(self->builder, "allocated", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  sample.value = (gint64)amount;
  ember_late_samples_add(self->samples, &sample);
}

static void
read_exception(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  EmberLateSample sample = make_sample(self, event, EMBER_KEY_CLASS,
                                       type->version ? take_string(self, &event->payload) : "");

  sample.metric = ember_add_metric(self->builder, "exceptions", EMBER_UNIT_COUNT, "exceptions");
  if (!event->payload.failed)
    ember_late_samples_add(self->samples, &sample);
}

static void
start_contention(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  get_thread(self, event)->contention =
      make_sample(self, event, EMBER_KEY_STATE, EMBER_STATE_BLOCKED);
}

static void
stop_contention(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  EmberLateSample *wait = &get_thread(self, event)->contention;

  if (wait->time && event->time >= wait->time) {
    wait->value = wait->duration = event->time - wait->time;
    wait->metric =
        ember_add_metric(self->builder, "contention", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_LOCKS);
    ember_profile_builder_set_spread(self->builder, wait->metric);
    ember_late_samples_add(self->samples, wait);
  }
  wait->time = 0;
}

/* Markers and counters */

/* The sampler suspends the runtime too, for another reason. */
static void
start_pause(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  guint64 reason = ember_cursor_little_endian(&event->payload, 2);

  get_thread(self, event)->pause_start =
      reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION ? event->time : 0;
}

static void
stop_pause(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  Thread *thread = get_thread(self, event);

  if (thread->pause_start && event->time >= thread->pause_start)
    ember_profile_builder_marker(self->builder, ember_text(EMBER_MARKER_GC_PAUSE), ember_text(""),
                                 EMBER_NONE, thread->pause_start,
                                 event->time - thread->pause_start);
  thread->pause_start = 0;
}

static void
add_point(EmberNettraceEvents *self, const EmberNettraceEvent *event, const char *name,
          const char *unit, double value)
{
  if (!event->payload.failed)
    ember_profile_builder_add_point(
        self->builder,
        ember_profile_builder_counter(self->builder, ember_text(name), ember_text(unit)),
        event->time, value);
}

/* After a collection: each generation's size and what it promoted. The pinned heap came later. */
static void
read_heap(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  double used = 0;

  for (guint generation = 0; generation < (type->version >= 2 ? 5u : 4u); generation++) {
    ember_cursor_take(&event->payload, generation == 4 ? 30 : 0);
    used += (double)ember_cursor_little_endian(&event->payload, 8);
    ember_cursor_take(&event->payload, 8);
  }
  add_point(self, event, EMBER_COUNTER_HEAP_USED, "bytes", used);
}

/* Its name, a name to display and, for an increment, a time scale come before the value. */
static void
read_counter(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  g_autofree char *name = g_strdup(take_string(self, &event->payload));

  take_string(self, &event->payload);
  if (type->is_increment)
    take_string(self, &event->payload);
  add_point(self, event, name, "", ember_cursor_double(&event->payload));
}

static void
read_own_event(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  ember_profile_builder_marker(
      self->builder, ember_text(type->name), ember_text(type->provider),
      ember_profile_builder_thread(self->builder, ember_text(""), self->pid, event->tid),
      event->time, 0);
}

/* Names */

static void
read_process(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  g_autofree char *name = ember_redact_command(ember_text(take_string(self, &event->payload)));

  self->process = keep(self, name ? name : "");
}

static void
read_module(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  guint64 id = ember_cursor_little_endian(&event->payload, 8);

  ember_cursor_take(&event->payload, 16);
  const char *name = take_string(self, &event->payload);
  for (const char *slash; (slash = strpbrk(name, "/\\"));)
    name = slash + 1;
  ((Module *)ember_id_map_get(self->modules, self->builder, id, sizeof(Module)))->name =
      keep(self, name);
}

/* A signature such as "void  (int32)" tells overloads apart. */
static void
read_method(EmberNettraceEvents *self, const Type *type, EmberNettraceEvent *event)
{
  EmberCursor *payload = &event->payload;
  EmberAddressRange method = {0};

  ember_cursor_take(payload, 8);
  method.detail = ember_cursor_little_endian(payload, 8);
  method.start = ember_cursor_little_endian(payload, 8);
  method.end = method.start + ember_cursor_little_endian(payload, 4);
  ember_cursor_take(payload, 8);

  g_autoptr(GString) name = g_string_new(take_string(self, payload));
  g_string_append(name, name->len ? "." : "");
  g_string_append(name, take_string(self, payload));
  const char *arguments = strstr(take_string(self, payload), " (");
  method.name = keep(self, g_string_append(name, arguments ? arguments + 1 : "")->str);
  if (!payload->failed)
    ember_address_table_add(&self->methods, self->builder, method);
}

static Read *
find_reader(const Type *type, guint event)
{
  static const struct {
    const char *provider;
    guint event;
    Read *read;
  } known[] = {
      {"Microsoft-DotNETCore-SampleProfiler", 0, read_sample},
      {"Microsoft-DotNETCore-EventPipe", 1, read_process},
      {RUNTIME, 3, stop_pause},
      {RUNTIME, 4, read_heap},
      {RUNTIME, 9, start_pause},
      {RUNTIME, 10, read_allocation},
      {RUNTIME, 80, read_exception},
      {RUNTIME, 81, start_contention},
      {RUNTIME, 91, stop_contention},
      {RUNTIME, 143, read_method},
      {RUNTIME, 152, read_module},
      {RUNDOWN, 143, read_method},
      {RUNDOWN, 144, read_method},
      {RUNDOWN, 153, read_module},
      {RUNDOWN, 154, read_module},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
    if (known[i].event == event && g_str_equal(known[i].provider, type->provider))
      return known[i].read;
  if (g_str_has_prefix(type->provider, RUNTIME) ||
      g_str_has_prefix(type->provider, "Microsoft-DotNETCore-") || !*type->name)
    return NULL;
  return g_str_equal(type->name, "EventCounters") ? read_counter : read_own_event;
}

gboolean
ember_nettrace_events_define(EmberNettraceEvents *self, EmberText metadata)
{
  static const char increment[] = "I\0n\0c\0r\0e\0m\0e\0n\0t\0\0";
  EmberCursor cursor = ember_cursor(metadata);
  Type type = {ember_cursor_little_endian(&cursor, 4)};

  type.provider = keep(self, take_string(self, &cursor));
  guint event = ember_cursor_little_endian(&cursor, 4);
  type.name = keep(self, take_string(self, &cursor));
  ember_cursor_take(&cursor, 8);
  type.version = ember_cursor_little_endian(&cursor, 4);
  if (cursor.failed)
    return FALSE;
  type.read = find_reader(&type, event);
  type.is_increment =
      memmem(cursor.rest.data, cursor.rest.length, increment, sizeof increment) != NULL;
  *(Type *)ember_id_map_get(self->types, self->builder, type.id, sizeof type) = type;
  return TRUE;
}

gboolean
ember_nettrace_events_add(EmberNettraceEvents *self, EmberNettraceEvent *event)
{
  const Type *type = ember_id_map_find(self->types, event->type);

  if (type && type->read)
    type->read(self, type, event);
  else if (type && g_str_equal(type->provider, RUNTIME))
    self->n_unshown++;
  return type && !event->payload.failed;
}

static EmberFrameId
name_frame(EmberNettraceEvents *self, guint64 address)
{
  const EmberAddressRange *method = ember_address_table_find(&self->methods, 0, address);
  const Module *module = method ? ember_id_map_find(self->modules, method->detail) : NULL;
  EmberFunctionInfo info = {ember_text(method ? method->name : NULL),
                            ember_text(module ? module->name : NULL), .kind = EMBER_KIND_JIT};

  return ember_profile_builder_frame(
      self->builder,
      method ? ember_profile_builder_function(self->builder, &info)
             : ember_unnamed_function(self->builder, info.module, address),
      0, EMBER_KIND_UNKNOWN);
}

static EmberStackId
name_stack(gpointer reader, EmberLateStack stack, EmberThreadId *thread)
{
  EmberNettraceEvents *self = reader;
  EmberCursor addresses = ember_cursor(stack.frames);

  *thread = ember_profile_builder_thread(self->builder, ember_text(""), stack.pid, stack.tid);
  if (*self->process)
    ember_profile_builder_name_process(self->builder, *thread, ember_text(self->process));
  while (addresses.rest.length >= self->pointer_size)
    ember_dump_push(self->input, self->frames,
                    name_frame(self, ember_cursor_little_endian(&addresses, self->pointer_size)));
  return ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
}

void
ember_nettrace_events_finish(EmberNettraceEvents *self)
{
  ember_late_samples_finish(self->samples, name_stack, self);
  if (self->n_unshown > 0) {
    g_autofree char *note = g_strdup_printf(
        ngettext("%lu other event of the .NET runtime is not shown.",
                 "%lu other events of the .NET runtime are not shown.", self->n_unshown),
        self->n_unshown);

    ember_profile_builder_note(self->builder, note);
  }
}
