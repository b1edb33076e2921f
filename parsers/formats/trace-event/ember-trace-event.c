/* The Trace Event Format of Chrome, Node.js, Clang, PyTorch and many others. */
#include "parsers/formats/trace-event/ember-trace-event.h"

#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-slices.h"
#include "parsers/ember-format.h"
#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>

/* More than any tracer gives one event. */
#define MOST_ARGUMENTS 4096

/* Members come in any order, so all are gathered before the event is understood. Numbers are
 * EMBER_UNKNOWN when absent. */
typedef struct {
  char phase;
  gboolean has_average; /* among its arguments */
  gboolean has_local_id;
  gboolean is_beyond_thread;
  EmberTraceOwner owner;
  gint64 time;
  gint64 duration;
  gint64 thread_duration;
  gint64 frame_id;
  gint64 weight;
  gint64 profile_start;
  EmberV8Profile *profile;
  EmberTraceV8Source source;
  guint64 line;
} Event;

typedef struct {
  EmberProfileBuilder *builder;
  EmberJson *json;
  EmberScripts *scripts;
  EmberTraceThreads *threads;
  EmberTraceSamples *samples;
  EmberTraceMarkers *markers;
  EmberSlices *calls; /* NULL until there is a slice */
  gint64 last_time;
  gboolean has_events;
  EmberFaultCount incomplete;
  GString *last_category;
  EmberLabelSetId last_labels;
  /* The current event's text. */
  EmberJsonFields *arguments;
  GString *category;
  GString *name;
  GString *id;
  GString *name_argument;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {"traceEvents", "ph", "stackFrames", "samples/sf", NULL};
  /* These may come first and be longer than any head. */
  static const char *const hints[] = {"metadata", "otherData", "systemTraceEvents", NULL};

  if (ember_json_sniff_any(head, marks))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_json_sniff_any(head, hints) ? EMBER_CONFIDENCE_WEAK : EMBER_CONFIDENCE_NONE;
}

/* Reading an event */

static EmberTraceV8Source
read_source(EmberJson *json)
{
  EmberText text;

  if (!ember_json_read_string(json, &text))
    return EMBER_TRACE_V8_OTHER;
  if (ember_text_is(text, "Internal"))
    return EMBER_TRACE_V8_INTERNAL;
  return ember_text_is(text, "Inspector") ? EMBER_TRACE_V8_INSPECTOR : EMBER_TRACE_V8_OTHER;
}

/* The phase may come last, so arguments are kept until it is known not to need them. */
static void
read_argument(Reader *self, const Event *event, EmberText key)
{
  if ((!event->phase || ember_trace_is_marker_phase(event->phase)) &&
      self->arguments->items->len < MOST_ARGUMENTS)
    ember_json_fields_read(self->arguments, self->json, key);
  else
    ember_json_skip(self->json);
}

static void
read_data(Reader *self, Event *event)
{
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_key(self->json, &key)) {
    gboolean is_profile = ember_text_is(key, "cpuProfile");
    if (ember_text_is(key, "startTime")) {
      ember_json_read_scaled(self->json, EMBER_TRACE_POWER, &event->profile_start);
    } else if (ember_text_is(key, "source")) {
      event->source = read_source(self->json);
    } else if (is_profile || ember_text_is(key, "timeDeltas") || ember_text_is(key, "lines") ||
               ember_text_is(key, "endTime")) {
      if (!event->profile)
        event->profile = ember_v8_profile_new(self->scripts);
      if (is_profile)
        ember_v8_profile_read(event->profile, self->json);
      else
        ember_v8_profile_read_member(event->profile, self->json, key);
    } else {
      read_argument(self, event, key);
    }
  }
}

static void
read_arguments(Reader *self, Event *event)
{
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_key(self->json, &key)) {
    event->has_average |= ember_text_is(key, "avg ms");
    if (ember_text_is(key, "name") && event->phase == 'M')
      ember_json_read_into(self->json, self->name_argument);
    else if (ember_text_is(key, "data"))
      read_data(self, event);
    else
      read_argument(self, event, key);
  }
}

/* Most ids belong to events that are not read, so they are kept as text until needed. */
static void
read_event_id(Reader *self)
{
  gint64 number;

  if (ember_json_peek(self->json) == EMBER_JSON_STRING)
    ember_json_read_into(self->json, self->id);
  else if (ember_json_read_int(self->json, &number))
    g_string_printf(self->id, "%" G_GINT64_FORMAT, number);
}

static void
read_scoped_id(Reader *self, Event *event)
{
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_key(self->json, &key)) {
    event->has_local_id = ember_text_is(key, "local");
    read_event_id(self);
  }
}

static void
read_member(Reader *self, Event *event, EmberText key)
{
  EmberJson *json = self->json;
  EmberText text;

  if (ember_text_is(key, "name")) {
    ember_json_read_into(json, self->name);
  } else if (ember_text_is(key, "ph")) {
    if (ember_json_read_string(json, &text) && text.length == 1)
      event->phase = text.data[0];
  } else if (ember_text_is(key, "ts")) {
    ember_json_read_scaled(json, EMBER_TRACE_POWER, &event->time);
  } else if (ember_text_is(key, "dur")) {
    ember_json_read_scaled(json, EMBER_TRACE_POWER, &event->duration);
  } else if (ember_text_is(key, "pid")) {
    event->owner.pid = ember_trace_threads_read_id(self->threads, json);
  } else if (ember_text_is(key, "tid")) {
    event->owner.tid = ember_trace_threads_read_id(self->threads, json);
  } else if (ember_text_is(key, "cat")) {
    ember_json_read_into(json, self->category);
  } else if (ember_text_is(key, "tdur")) {
    ember_json_read_scaled(json, EMBER_TRACE_POWER, &event->thread_duration);
  } else if (ember_text_is(key, "args")) {
    read_arguments(self, event);
  } else if (ember_text_is(key, "id")) {
    read_event_id(self);
  } else if (ember_text_is(key, "id2")) {
    read_scoped_id(self, event);
  } else if (ember_text_is(key, "s")) {
    event->is_beyond_thread = ember_json_read_string(json, &text) &&
                              (ember_text_is(text, "g") || ember_text_is(text, "p"));
  } else if (ember_text_is(key, "sf")) {
    event->frame_id = ember_trace_threads_read_id(self->threads, json);
  } else if (ember_text_is(key, "weight")) {
    if (!ember_json_read_int(json, &event->weight))
      event->weight = EMBER_UNKNOWN;
  } else {
    ember_json_skip(json);
  }
}

/* Understanding it */

static EmberFrameId
get_frame(Reader *self, const Event *event)
{
  EmberText name = {self->name->str, self->name->len};

  if (name.length == 0 && event->phase == 'E')
    return EMBER_NONE;
  return ember_scripts_frame(self->scripts, name.length ? name : ember_text("(unnamed)"),
                             (EmberText){0}, 0, 0);
}

static EmberLabelSetId
get_labels(Reader *self)
{
  if (!g_string_equal(self->category, self->last_category)) {
    EmberLabelId label = ember_profile_builder_label(self->builder, ember_text(EMBER_KEY_CATEGORY),
                                                     ember_text(self->category->str));

    self->last_labels = ember_profile_builder_label_set(self->builder, &label, 1);
    g_string_assign(self->last_category, self->category->str);
  }
  return self->last_labels;
}

static void
add_slice(Reader *self, const Event *event)
{
  gint64 duration = event->duration != EMBER_UNKNOWN ? event->duration : event->thread_duration;
  gint64 end;

  if (event->time == EMBER_UNKNOWN || (event->phase == 'X' && duration == EMBER_UNKNOWN)) {
    ember_fault_count_add(&self->incomplete, event->line);
    return;
  }
  if (!self->calls)
    self->calls = ember_slices_new(
        self->builder,
        ember_add_metric(self->builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL));

  EmberSliceEvent call = {ember_trace_threads_get(self->threads, event->owner),
                          get_frame(self, event), event->time, event->line,
                          event->phase == 'E' ? 0 : get_labels(self)};
  if (event->phase == 'B')
    ember_slices_enter(self->calls, call);
  else if (event->phase == 'E')
    ember_slices_leave(self->calls, call);
  else
    ember_slices_complete(self->calls, call, duration);

  if (!__builtin_add_overflow(event->time, event->phase == 'X' ? duration : 0, &end) &&
      end <= EMBER_MAX_TIME)
    self->last_time = MAX(self->last_time, end);
}

static void
add_metadata(Reader *self, const Event *event)
{
  for (guint i = 0; i < self->arguments->items->len; i++)
    if (g_str_equal(ember_json_fields_get_key(self->arguments, i), "name") &&
        ember_json_fields_get_string(self->arguments, i))
      g_string_assign(self->name_argument, ember_json_fields_get_string(self->arguments, i));
  if (self->name_argument->len == 0)
    return;
  if (g_str_equal(self->name->str, "thread_name"))
    ember_trace_threads_name_thread(self->threads, event->owner, self->name_argument->str);
  else if (g_str_equal(self->name->str, "process_name"))
    ember_trace_threads_name_process(self->threads, event->owner.pid, self->name_argument->str);
}

static void
add_v8_part(Reader *self, Event *event, EmberTraceV8Role role)
{
  EmberTraceV8Part part = {
      event->profile ? g_steal_pointer(&event->profile) : ember_v8_profile_new(self->scripts),
      role,
      event->owner,
      ember_trace_threads_id_from_text(self->threads, ember_text(self->id->str)),
      event->time,
      event->source};

  if (part.data->start == EMBER_UNKNOWN)
    part.data->start = event->profile_start;
  ember_trace_samples_add_v8(self->samples, part);
}

static void
add_sample(Reader *self, const Event *event)
{
  ember_trace_samples_add(self->samples,
                          (EmberTraceSample){event->owner, event->time, event->frame_id,
                                             event->weight, event->line, get_labels(self)});
}

static void
add_marker(Reader *self, const Event *event)
{
  ember_trace_markers_add(self->markers,
                          &(EmberTraceMarker){event->phase, self->name->str, self->category->str,
                                              self->id->str, event->has_local_id,
                                              event->is_beyond_thread, event->owner, event->time,
                                              self->arguments, event->line});
}

/* LLVM ends a trace with each name's total time, as a slice on a thread of its own. */
static gboolean
is_summary(const Reader *self, const Event *event)
{
  return event->has_average && event->phase == 'X' && event->time == 0 &&
         g_str_has_prefix(self->name->str, "Total ");
}

/* From version 19, Clang writes the time in headers as async pairs, although they nest. */
static gboolean
is_header_pair(const Reader *self, const Event *event)
{
  return (event->phase == 'b' || event->phase == 'e') && g_str_equal(self->name->str, "Source") &&
         g_str_equal(self->id->str, "0");
}

static void
add_event(Reader *self, Event *event)
{
  if (is_header_pair(self, event))
    event->phase = g_ascii_toupper(event->phase);
  if (is_summary(self, event))
    ember_profile_builder_note(
        self->builder,
        _("The compiler’s “Total …” rows are left out, as they count the same time again."));
  else if (event->phase == 'B' || event->phase == 'E' || event->phase == 'X')
    add_slice(self, event);
  else if (event->phase == 'M')
    add_metadata(self, event);
  else if (event->phase == 'P' && g_str_equal(self->name->str, "Profile"))
    add_v8_part(self, event, EMBER_TRACE_V8_START);
  else if (event->profile && g_str_equal(self->name->str, "ProfileChunk"))
    add_v8_part(self, event, EMBER_TRACE_V8_CHUNK);
  else if (event->profile && g_str_equal(self->name->str, "CpuProfile"))
    add_v8_part(self, event, EMBER_TRACE_V8_WHOLE);
  else if (event->phase == 'P' && event->frame_id != EMBER_UNKNOWN)
    add_sample(self, event);
  else if (ember_trace_is_marker_phase(event->phase))
    add_marker(self, event);
  else if (!event->phase && self->name->len > 0)
    ember_fault_count_add(&self->incomplete, event->line);
}

/* Reads an array of events, or of the samples that have the same members. */
static void
read_events(Reader *self, gboolean are_samples)
{
  EmberText key;

  if (!ember_json_enter_array(self->json))
    return;
  self->has_events = TRUE;
  while (ember_json_next_element(self->json)) {
    if (!ember_json_enter_object(self->json)) {
      if (!ember_json_has_stopped(self->json))
        ember_fault_count_add(&self->incomplete, ember_json_get_line(self->json));
      continue;
    }

    Event event = {.owner = EMBER_TRACE_NO_OWNER,
                   .time = EMBER_UNKNOWN,
                   .duration = EMBER_UNKNOWN,
                   .thread_duration = EMBER_UNKNOWN,
                   .frame_id = EMBER_UNKNOWN,
                   .weight = 1,
                   .profile_start = EMBER_UNKNOWN,
                   .line = ember_json_get_line(self->json)};
    g_string_truncate(self->name, 0);
    g_string_truncate(self->id, 0);
    g_string_truncate(self->category, 0);
    ember_json_fields_truncate(self->arguments, 0);
    g_string_truncate(self->name_argument, 0);
    while (ember_json_next_key(self->json, &key))
      read_member(self, &event, key);

    if (!ember_json_has_stopped(self->json) && are_samples)
      add_sample(self, &event);
    else if (!ember_json_has_stopped(self->json))
      add_event(self, &event);
    g_clear_pointer(&event.profile, ember_v8_profile_free);
  }
}

/* The whole file */

/* Writers put a command line among the metadata without escaping it, after the events are safe. */
static gboolean
forgive_damage(Reader *self)
{
  g_autoptr(GError) damage = NULL;

  if (ember_json_is_cut_short(self->json) || ember_json_check(self->json, &damage) ||
      !g_error_matches(damage, EMBER_ERROR, EMBER_ERROR_MALFORMED))
    return FALSE;
  ember_json_warn_of_numbers(self->json, self->builder);
  ember_profile_builder_warn(self->builder, ember_json_get_line(self->json),
                             _("The JSON is damaged after the events; the rest was not read."));
  return TRUE;
}

static gboolean
read_trace(Reader *self, GError **error)
{
  EmberJson *json = self->json;
  EmberText key;

  if (ember_json_peek(json) == EMBER_JSON_ARRAY) {
    read_events(self, FALSE);
    /* The format lets a bare array go unclosed, so that a process need not exit cleanly. */
    if (ember_json_is_cut_short(json) && ember_json_get_depth(json) == 1) {
      ember_json_warn_of_numbers(json, self->builder);
      return TRUE;
    }
  } else if (ember_json_enter_object(json)) {
    gboolean has_whole_events = FALSE;

    while (ember_json_next_key(json, &key)) {
      if (ember_text_is(key, "traceEvents") || ember_text_is(key, "samples")) {
        read_events(self, ember_text_is(key, "samples"));
      } else if (ember_text_is(key, "stackFrames")) {
        ember_trace_samples_read_frames(self->samples, json);
      } else {
        ember_json_skip(json);
        continue;
      }
      has_whole_events = self->has_events && !ember_json_has_stopped(json);
    }
    if (has_whole_events && forgive_damage(self))
      return TRUE;
  }
  return ember_json_finish(json, self->builder, error) &&
         (self->has_events || ember_json_lacks(json, "traceEvents", error));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_auto(EmberScripts) scripts = ember_scripts_init(builder);
  g_autoptr(EmberTraceThreads) threads = ember_trace_threads_new(builder);
  g_autoptr(EmberTraceSamples) samples = ember_trace_samples_new(builder, threads);
  g_autoptr(GString) name = g_string_new(NULL);
  g_autoptr(GString) id = g_string_new(NULL);
  g_autoptr(GString) name_argument = g_string_new(NULL);
  g_autoptr(GString) category = g_string_new(NULL);
  g_autoptr(GString) last_category = g_string_new(NULL);
  g_auto(EmberJsonFields) arguments = ember_json_fields_init();
  g_autoptr(EmberTraceMarkers) markers = ember_trace_markers_new(builder, threads);
  Reader reader = {builder,
                   json,
                   &scripts,
                   threads,
                   samples,
                   markers,
                   .last_time = EMBER_UNKNOWN,
                   .last_category = last_category,
                   .arguments = &arguments,
                   .category = category,
                   .name = name,
                   .id = id,
                   .name_argument = name_argument};

  ember_json_set_lenient(json);
  gboolean is_read = read_trace(&reader, error);
  g_autoptr(EmberSlices) calls = reader.calls;
  if (!is_read || !ember_input_check(input, error))
    return FALSE;

  /* In a file that is cut short, other threads say nothing of how long a call went on. */
  if (calls)
    ember_slices_finish(calls, ember_json_is_cut_short(json) ? EMBER_UNKNOWN : reader.last_time);
  ember_trace_samples_finish(samples);
  ember_trace_markers_finish(markers);
  ember_trace_threads_finish(threads);
  ember_fault_count_warn(&reader.incomplete, builder,
                         ngettext("Skipped %lu event that has no usable phase, time or duration.",
                                  "Skipped %lu events that have no usable phase, time or duration.",
                                  reader.incomplete.count));
  ember_group_several_threads(builder);
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_trace_event = {"trace-event", N_("Trace Event JSON"), sniff, parse};
