/* What the parts of the Trace Event reader share. */
#pragma once

#include "parsers/adapters/ember-json-fields.h"
#include "parsers/formats/v8/ember-v8.h"

/* A trace's times are in microseconds; this power of ten gives nanoseconds. */
#define EMBER_TRACE_POWER 3

/* Processes and threads. Some writers give names as ids; those get numbers below any real one. */

typedef struct _EmberTraceThreads EmberTraceThreads;

typedef struct {
  gint64 pid;
  gint64 tid;
} EmberTraceOwner;

#define EMBER_TRACE_NO_OWNER ((EmberTraceOwner){EMBER_UNKNOWN, EMBER_UNKNOWN})

EmberTraceThreads *ember_trace_threads_new(EmberProfileBuilder *builder);
void ember_trace_threads_free(EmberTraceThreads *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceThreads, ember_trace_threads_free)

/* Reads an id that is a number or any string. EMBER_UNKNOWN if it is neither. */
gint64 ember_trace_threads_read_id(EmberTraceThreads *self, EmberJson *json);
gint64 ember_trace_threads_id_from_text(EmberTraceThreads *self, EmberText text);
/* The id as a number to show; those that are names count from 1. */
gint64 ember_trace_threads_get_number(EmberTraceThreads *self, gint64 id);
EmberThreadId ember_trace_threads_get(EmberTraceThreads *self, EmberTraceOwner owner);
void ember_trace_threads_name_thread(EmberTraceThreads *self, EmberTraceOwner owner,
                                     const char *name);
void ember_trace_threads_name_process(EmberTraceThreads *self, gint64 pid, const char *name);
/* Gives the builder the names, which may come anywhere in a trace. */
void ember_trace_threads_finish(EmberTraceThreads *self);

/* Samples: V8's profiles, and the format's own over its dictionary of stack frames. */

typedef struct _EmberTraceSamples EmberTraceSamples;

EmberTraceSamples *ember_trace_samples_new(EmberProfileBuilder *builder,
                                           EmberTraceThreads *threads);
void ember_trace_samples_free(EmberTraceSamples *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceSamples, ember_trace_samples_free)

typedef enum {
  EMBER_TRACE_V8_START, /* a Profile event, which is on the thread that is profiled */
  EMBER_TRACE_V8_CHUNK,
  EMBER_TRACE_V8_WHOLE,
} EmberTraceV8Role;

/* Who asked for a profile, from the least preferred. */
typedef enum {
  EMBER_TRACE_V8_OTHER,
  EMBER_TRACE_V8_INSPECTOR,
  EMBER_TRACE_V8_INTERNAL,
} EmberTraceV8Source;

typedef struct {
  EmberV8Profile *data; /* taken over */
  EmberTraceV8Role role;
  EmberTraceOwner owner;
  gint64 id;
  gint64 time;
  EmberTraceV8Source source;
} EmberTraceV8Part;

typedef struct {
  EmberTraceOwner owner;
  gint64 time;
  gint64 frame_id;
  gint64 weight;
  guint64 line;
  EmberLabelSetId labels;
} EmberTraceSample;

void ember_trace_samples_add_v8(EmberTraceSamples *self, EmberTraceV8Part part);
void ember_trace_samples_add(EmberTraceSamples *self, EmberTraceSample sample);
/* Reads the value of "stackFrames". */
void ember_trace_samples_read_frames(EmberTraceSamples *self, EmberJson *json);
void ember_trace_samples_finish(EmberTraceSamples *self);

/* Markers and counters */

typedef struct _EmberTraceMarkers EmberTraceMarkers;

EmberTraceMarkers *ember_trace_markers_new(EmberProfileBuilder *builder,
                                           EmberTraceThreads *threads);
void ember_trace_markers_free(EmberTraceMarkers *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceMarkers, ember_trace_markers_free)

typedef struct {
  char phase;
  const char *name;
  const char *category;
  const char *id;
  gboolean has_local_id;     /* other processes may use it for something else */
  gboolean is_beyond_thread; /* an instant of the process or of all */
  EmberTraceOwner owner;
  gint64 time;
  const EmberJsonFields *arguments;
  guint64 line;
} EmberTraceMarker;

gboolean ember_trace_is_marker_phase(char phase);
void ember_trace_markers_add(EmberTraceMarkers *self, const EmberTraceMarker *event);
/* Once the samples are in, and before the threads are named. */
void ember_trace_markers_finish(EmberTraceMarkers *self);
