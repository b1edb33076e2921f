/* What the parts of the Trace Event reader share. */
#pragma once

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
} EmberTraceSample;

void ember_trace_samples_add_v8(EmberTraceSamples *self, EmberTraceV8Part part);
void ember_trace_samples_add(EmberTraceSamples *self, EmberTraceSample sample);
/* Reads the value of "stackFrames". */
void ember_trace_samples_read_frames(EmberTraceSamples *self, EmberJson *json);
void ember_trace_samples_finish(EmberTraceSamples *self);
