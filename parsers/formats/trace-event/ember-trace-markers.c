/* A trace's instants, marks and async slices as markers, and its counter events as counters. */
#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-counters.h"
#include "parsers/adapters/ember-markers.h"
#include "parsers/formats/trace-event/ember-trace-event.h"

struct _EmberTraceMarkers {
  EmberTraceThreads *threads;
  EmberMarkers *markers;
  EmberCounters *counters;
  GString *text;
  GString *id;
};

EmberTraceMarkers *
ember_trace_markers_new(EmberProfileBuilder *builder, EmberTraceThreads *threads)
{
  EmberTraceMarkers *self = g_new(EmberTraceMarkers, 1);

  *self = (EmberTraceMarkers){threads, ember_markers_new(builder), ember_counters_new(builder),
                              g_string_new(NULL), g_string_new(NULL)};
  return self;
}

void
ember_trace_markers_free(EmberTraceMarkers *self)
{
  ember_markers_free(self->markers);
  ember_counters_free(self->counters);
  g_string_free(self->text, TRUE);
  g_string_free(self->id, TRUE);
  g_free(self);
}

gboolean
ember_trace_is_marker_phase(char phase)
{
  return phase && strchr("iIRnbeSFC", phase);
}

/* Each argument is a series of its own. */
static void
add_counters(EmberTraceMarkers *self, const EmberTraceMarker *event)
{
  for (guint i = 0; i < event->arguments->items->len; i++) {
    const char *key = ember_json_fields_get_key(event->arguments, i);

    g_string_assign(self->text, event->name);
    if (*event->id)
      g_string_append_printf(self->text, "[%s]", event->id);
    if (*key && !g_str_equal(key, "value") && !g_str_equal(key, event->name))
      g_string_append(g_string_append_c(self->text, ' '), key);
    ember_counters_add(self->counters, self->text->str, "",
                       ember_trace_threads_get_number(self->threads, event->owner.pid), event->time,
                       ember_json_fields_get_number(event->arguments, i), event->line);
  }
}

/* DevTools reads each thread's heap from these instants. */
static gboolean
add_heap(EmberTraceMarkers *self, const EmberTraceMarker *event)
{
  for (guint i = 0; i < event->arguments->items->len; i++) {
    if (g_str_equal(ember_json_fields_get_key(event->arguments, i), "jsHeapSizeUsed")) {
      ember_counters_add(self->counters, EMBER_COUNTER_HEAP_USED, "bytes",
                         ember_trace_threads_get_number(self->threads, event->owner.tid),
                         event->time, ember_json_fields_get_number(event->arguments, i),
                         event->line);
      return TRUE;
    }
  }
  return FALSE;
}

static void
add_marker(EmberTraceMarkers *self, const EmberTraceMarker *event)
{
  EmberMarkerEvent marker = {.name = ember_text(event->name),
                             .thread = event->is_beyond_thread
                                           ? EMBER_NONE
                                           : ember_trace_threads_get(self->threads, event->owner),
                             .time = event->time,
                             .line = event->line,
                             .scope = event->owner.pid,
                             .is_global = !event->has_local_id};

  g_string_truncate(self->text, 0);
  for (guint i = 0; i < event->arguments->items->len; i++)
    ember_json_fields_describe(event->arguments, i, NULL, self->text);
  marker.detail = (EmberText){self->text->str, self->text->len};
  if (strchr("bSeF", event->phase)) {
    marker.part = strchr("bS", event->phase) ? EMBER_MARKER_START : EMBER_MARKER_END;
    g_string_append(g_string_append_c(g_string_assign(self->id, event->id), ' '), event->category);
    marker.id = (EmberText){self->id->str, self->id->len};
  }
  ember_markers_add(self->markers, &marker);
}

void
ember_trace_markers_add(EmberTraceMarkers *self, const EmberTraceMarker *event)
{
  if (event->phase == 'C')
    add_counters(self, event);
  else if (!g_str_equal(event->name, "UpdateCounters") || !add_heap(self, event))
    add_marker(self, event);
}

void
ember_trace_markers_finish(EmberTraceMarkers *self)
{
  ember_markers_finish(self->markers);
  ember_counters_finish(self->counters);
}
