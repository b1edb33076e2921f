/* Markers and counters: collections, safepoints, the application's own events, heap and load.
 *
 * The JDK's events are read only by name, as others hold the environment, the system properties
 * and command lines. */
#include "model/profile/ember-label-names.h"
#include "parsers/formats/jfr/ember-jfr-private.h"

typedef enum {
  KIND_NONE,
  KIND_PAUSE,
  KIND_COLLECTION,
  KIND_SAFEPOINT_BEGIN,
  KIND_OPERATION,
  KIND_SAFEPOINT_END,
  KIND_HEAP,
  KIND_LOAD,
  KIND_APPLICATION,
} Kind;

/* One of the events that tell of a collection or a safepoint, which they name by `id`. */
typedef struct {
  Kind kind;
  guint64 id;
  gint64 start;
  gint64 end;
  char *text; /* may be NULL */
} Part;

struct _EmberJfrMarkers {
  EmberJfrChunk *chunk;
  GHashTable *owners;
  GArray *collections; /* of Part */
  GArray *safepoints;
  GString *detail;
};

static Kind
find_kind(const EmberJfrType *type)
{
  static const char *const names[] = {
      [KIND_PAUSE] = "jdk.GCPhasePause",
      [KIND_COLLECTION] = "jdk.GarbageCollection",
      [KIND_SAFEPOINT_BEGIN] = "jdk.SafepointBegin",
      [KIND_OPERATION] = "jdk.ExecuteVMOperation",
      [KIND_SAFEPOINT_END] = "jdk.SafepointEnd",
      [KIND_HEAP] = "jdk.GCHeapSummary",
      [KIND_LOAD] = "jdk.CPULoad",
      [KIND_APPLICATION] = "profiler.Span",
  };

  for (Kind kind = KIND_PAUSE; kind < G_N_ELEMENTS(names); kind++)
    if (g_str_equal(type->name, names[kind]))
      return kind;
  return g_str_has_prefix(type->name, "jdk.") || g_str_has_prefix(type->name, "profiler.")
             ? KIND_NONE
             : KIND_APPLICATION;
}

static void
clear_part(gpointer data)
{
  g_free(((Part *)data)->text);
}

EmberJfrMarkers *
ember_jfr_markers_new(EmberJfrChunk *chunk, GHashTable *owners)
{
  EmberJfrMarkers *self = g_new(EmberJfrMarkers, 1);

  *self = (EmberJfrMarkers){chunk, owners, g_array_new(FALSE, FALSE, sizeof(Part)),
                            g_array_new(FALSE, FALSE, sizeof(Part)), g_string_new(NULL)};
  g_array_set_clear_func(self->collections, clear_part);
  g_array_set_clear_func(self->safepoints, clear_part);
  for (guint i = 0; i < chunk->types->len; i++) {
    EmberJfrType *type = g_ptr_array_index(chunk->types, i);

    if (type->has_events)
      type->marker_kind = find_kind(type);
  }
  return self;
}

/* Events */

typedef struct {
  EmberJfrChunk *chunk;
  const EmberJfrType *type;
  EmberCursor body;
  gint64 time;
  gint64 duration;
} Event;

/* These events are few, so their fields need no roles, which every record would pay for. */
static EmberJfrValue
find_value(const Event *event, const char *name)
{
  EmberCursor body = event->body;

  for (guint i = 0; i < event->type->fields->len; i++) {
    const EmberJfrField *field = &g_array_index(event->type->fields, EmberJfrField, i);
    EmberJfrValue value = ember_jfr_read_value(field, &body);

    if (g_str_equal(field->name, name))
      return value;
  }
  return (EmberJfrValue){0};
}

static char *
dup_text(const Event *event, const char *name)
{
  return ember_jfr_dup_text(event->chunk, find_value(event, name));
}

static void
add_part(GArray *parts, const Event *event, const char *id, char *text)
{
  Part part = {event->type->marker_kind, find_value(event, id).number, event->time,
               event->time + event->duration, text};

  if (ember_profile_builder_charge(event->chunk->builder, sizeof part + ember_text(text).length))
    g_array_append_val(parts, part);
  else
    g_free(text);
}

static char *
describe_collection(const Event *event)
{
  g_autofree char *collector = dup_text(event, "name");
  g_autofree char *cause = dup_text(event, "cause");

  return g_strconcat(collector, *collector && *cause ? ": " : "", cause, NULL);
}

static void
add_point(const Event *event, const char *name, const char *unit, double value)
{
  EmberProfileBuilder *builder = event->chunk->builder;

  ember_profile_builder_add_point(
      builder, ember_profile_builder_counter(builder, ember_text(name), ember_text(unit)),
      event->time, value);
}

static double
read_load(const Event *event)
{
  EmberJfrValue user = find_value(event, "jvmUser"), system = find_value(event, "jvmSystem");

  return 100 * (ember_jfr_get_real(&user) + ember_jfr_get_real(&system));
}

static void
add_application_event(EmberJfrMarkers *self, const Event *event, const EmberJfrValue *thread)
{
  ember_jfr_describe_event(self->chunk, event->type, event->body, self->detail);
  ember_profile_builder_marker(self->chunk->builder, ember_text(event->type->name),
                               (EmberText){self->detail->str, self->detail->len},
                               ember_jfr_find_constant(thread)
                                   ? ember_jfr_find_thread(self->chunk, thread, self->owners)
                                   : EMBER_NONE,
                               event->time, event->duration);
}

gboolean
ember_jfr_markers_read(EmberJfrMarkers *self, const EmberJfrType *type, EmberCursor body)
{
  Event event = {self->chunk, type, body};
  EmberJfrRecord record;

  if (!ember_jfr_read_record(type, &body, &record) ||
      !ember_jfr_read_time(self->chunk, &record.values[JFR_START_TIME], &event.time) ||
      !ember_jfr_read_span(self->chunk, &record.values[JFR_DURATION], &event.duration))
    return FALSE;
  if (!record.values[JFR_START_TIME].field)
    return TRUE;

  switch (type->marker_kind) {
  case KIND_PAUSE:
    add_part(self->collections, &event, "gcId", dup_text(&event, "name"));
    break;
  case KIND_COLLECTION:
    add_part(self->collections, &event, "gcId", describe_collection(&event));
    break;
  case KIND_OPERATION:
    if (find_value(&event, "safepoint").number)
      add_part(self->safepoints, &event, "safepointId", dup_text(&event, "operation"));
    break;
  case KIND_SAFEPOINT_BEGIN:
  case KIND_SAFEPOINT_END:
    add_part(self->safepoints, &event, "safepointId", NULL);
    break;
  case KIND_HEAP:
    add_point(&event, EMBER_COUNTER_HEAP_USED, "bytes",
              (double)find_value(&event, "heapUsed").number);
    break;
  case KIND_LOAD:
    add_point(&event, EMBER_COUNTER_CPU_LOAD, "percent", read_load(&event));
    break;
  default:
    add_application_event(self, &event, &record.values[JFR_EVENT_THREAD]);
  }
  return TRUE;
}

/* The end of the chunk. These markers stop every thread, so they belong to none. */

static int
compare_parts(gconstpointer a, gconstpointer b)
{
  const Part *left = a, *right = b;

  if (left->id != right->id)
    return left->id < right->id ? -1 : 1;
  return (int)left->kind - (int)right->kind;
}

static void
add_marker(EmberJfrMarkers *self, const char *name, const char *detail, const Part *part)
{
  ember_profile_builder_marker(self->chunk->builder, ember_text(name), ember_text(detail),
                               EMBER_NONE, part->start, part->end - part->start);
}

static void
add_pauses(EmberJfrMarkers *self)
{
  const Part *collection = NULL;

  g_array_sort(self->collections, compare_parts);
  for (guint i = self->collections->len; i-- > 0;) {
    const Part *part = &g_array_index(self->collections, Part, i);

    if (part->kind == KIND_COLLECTION) {
      collection = part;
      continue;
    }
    g_string_assign(self->detail, collection && collection->id == part->id ? collection->text : "");
    /* A concurrent collection has several pauses, each with a name. */
    if (*part->text && !g_str_equal(part->text, "GC Pause"))
      g_string_append_printf(self->detail, self->detail->len ? " (%s)" : "%s", part->text);
    add_marker(self, EMBER_MARKER_GC_PAUSE, self->detail->str, part);
  }
}

/* jdk.SafepointBegin lasts only until the threads have stopped. They stay so to the last part. */
static void
add_safepoints(EmberJfrMarkers *self)
{
  g_array_sort(self->safepoints, compare_parts);
  for (guint i = 0; i < self->safepoints->len;) {
    Part whole = g_array_index(self->safepoints, Part, i++);

    for (; i < self->safepoints->len && g_array_index(self->safepoints, Part, i).id == whole.id;
         i++) {
      const Part *part = &g_array_index(self->safepoints, Part, i);

      whole.end = MAX(whole.end, part->end);
      whole.text = whole.text ? whole.text : part->text;
    }
    if (whole.kind != KIND_SAFEPOINT_END)
      add_marker(self, EMBER_MARKER_SAFEPOINT, whole.text, &whole);
  }
}

void
ember_jfr_markers_finish(EmberJfrMarkers *self)
{
  add_pauses(self);
  add_safepoints(self);
  g_array_unref(self->collections);
  g_array_unref(self->safepoints);
  g_string_free(self->detail, TRUE);
  g_free(self);
}
