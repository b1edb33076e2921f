/* What the parts of the Sysprof reader share. Layouts are those of sysprof-capture-types.h. */
#pragma once

#include "parsers/adapters/ember-addresses.h"
#include "parsers/adapters/ember-late-samples.h"
#include "parsers/syntax/ember-cursor.h"
#include "parsers/syntax/ember-id-map.h"

/* What Sysprof calls a frame. */
typedef struct {
  gint16 cpu;
  gint32 pid;
  gint64 time;
  EmberCursor body;
} EmberSysprofRecord;

/* These two wait for the end of the file, which has the names. */
typedef struct {
  gint64 time;
  guint64 block; /* its address and process */
  gint64 size;   /* 0 frees it */
  guint32 stack;
  gint32 tid;
} EmberSysprofAllocation;

typedef struct {
  gint64 time;
  gint32 pid;
  gint32 tid;
  guint64 addresses[2]; /* the innermost two, or 0 */
  gboolean is_entering;
} EmberSysprofCall;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberLateSamples *samples;
  GStringChunk *strings;
  GTree *processes;
  GTree *counters;
  GArray *allocations; /* of EmberSysprofAllocation */
  GArray *calls;       /* of EmberSysprofCall */
  EmberAddressTable maps;
  EmberAddressTable symbols;
  EmberAddressTable jit_names;
  GString *symbol_file; /* the embedded __symbols__ */
  gboolean is_symbol_file_packed;
  gint64 end;     /* the time of the last sample or reading of a counter */
  GArray *frames; /* scratch */
} EmberSysprof;

/* The string in a field of `size` bytes. */
EmberText ember_sysprof_take_string(EmberCursor *body, gsize size);

/* Each reads one type of record, and fails its cursor if it is damaged. */
typedef void EmberSysprofRead(EmberSysprof *self, EmberSysprofRecord *record);

/* ember-sysprof-events.c */

EmberSysprofRead ember_sysprof_read_sample, ember_sysprof_read_call, ember_sysprof_read_mark,
    ember_sysprof_read_log, ember_sysprof_define_counters, ember_sysprof_read_counters;
void ember_sysprof_add_calls(EmberSysprof *self);

/* ember-sysprof-heap.c */

EmberSysprofRead ember_sysprof_read_allocation;
void ember_sysprof_add_allocations(EmberSysprof *self);

/* ember-sysprof-stacks.c */

EmberSysprofRead ember_sysprof_read_map, ember_sysprof_read_process, ember_sysprof_read_fork,
    ember_sysprof_read_jit_names, ember_sysprof_read_file_chunk;
/* After the last record: names the samples, and adds them to the builder. */
void ember_sysprof_name_samples(EmberSysprof *self);
/* These work from then on. */
EmberThreadId ember_sysprof_name_thread(EmberSysprof *self, gint64 pid, gint64 tid);
EmberFrameId ember_sysprof_name_frame(EmberSysprof *self, gint64 pid, guint64 address,
                                      gboolean is_kernel);
EmberStackId ember_sysprof_name_stack(EmberSysprof *self, guint32 stack, EmberThreadId *thread);
