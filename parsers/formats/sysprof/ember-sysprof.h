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

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberLateSamples *samples;
  GStringChunk *strings;
  GTree *processes;
  GTree *counters;
  GTree *blocks; /* allocated and not yet freed */
  guint64 heap_used;
  gint64 heap_time; /* of its last point */
  EmberAddressTable maps;
  EmberAddressTable symbols;
  EmberAddressTable jit_names;
  GString *symbol_file; /* the embedded __symbols__ */
  gboolean is_symbol_file_packed;
  GArray *frames; /* scratch */
} EmberSysprof;

/* The string in a field of `size` bytes. */
EmberText ember_sysprof_take_string(EmberCursor *body, gsize size);

/* Each reads one type of record, and fails its cursor if it is damaged. */
typedef void EmberSysprofRead(EmberSysprof *self, EmberSysprofRecord *record);

/* ember-sysprof-events.c */

EmberSysprofRead ember_sysprof_read_sample, ember_sysprof_read_allocation, ember_sysprof_read_mark,
    ember_sysprof_read_log, ember_sysprof_define_counters, ember_sysprof_read_counters;
void ember_sysprof_add_leaks(EmberSysprof *self);

/* ember-sysprof-stacks.c */

EmberSysprofRead ember_sysprof_read_map, ember_sysprof_read_process, ember_sysprof_read_fork,
    ember_sysprof_read_jit_names, ember_sysprof_read_file_chunk;
/* After the last record: names the samples, and adds them to the builder. */
void ember_sysprof_name_samples(EmberSysprof *self);
