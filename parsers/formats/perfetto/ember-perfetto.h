/* What the parts of the Perfetto reader share. Field numbers are perfetto_trace.proto's. */
#pragma once

#include "model/base/ember-intern.h"
#include "parsers/adapters/ember-late-samples.h"
#include "parsers/syntax/ember-id-map.h"
#include "parsers/syntax/ember-protobuf.h"

#define PERFETTO_CLOCK_MONOTONIC 3
#define PERFETTO_N_BUILTIN_CLOCKS 64

typedef struct _EmberPerfettoHeaps EmberPerfettoHeaps;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GStringChunk *strings;
  EmberIntern known_strings;
  GString *text;   /* scratch */
  GArray *numbers; /* scratch, of guint64 */
  GTree *sequences;
  /* What to add to a clock's time to have the time since boot. It is fixed once it is used. */
  guint64 clock_offsets[PERFETTO_N_BUILTIN_CLOCKS];
  gboolean is_clock_fixed[PERFETTO_N_BUILTIN_CLOCKS];
  GTree *tracks;
  GTree *threads; /* names by tid */
  GTree *processes;
  GArray *events; /* of EmberPerfettoEvent */
  EmberLateSamples *samples;
  GArray *frames;            /* those that samples use */
  GTree *symbols;            /* by address, from a later symbolization */
  GArray *switches;          /* of EmberPerfettoSwitch */
  gboolean has_switches;     /* and not only wakings */
  EmberPerfettoHeaps *heaps; /* NULL until there is one */
  gulong n_open_dumps;
  GPtrArray *passed_over; /* the names of fields */
  gulong n_damaged;
  gulong n_lost;
  const char *unread; /* says how to convert what is not read, or NULL */
} EmberPerfetto;

/* ember-perfetto-sequence.c: the state that a writer's packets build up */

/* By their numbers in InternedData. */
typedef enum {
  PERFETTO_CATEGORIES = 1,
  PERFETTO_EVENT_NAMES,
  PERFETTO_ANNOTATION_NAMES,
  PERFETTO_FUNCTION_NAMES = 5,
  PERFETTO_FRAMES,
  PERFETTO_CALLSTACKS,
  PERFETTO_MAPPING_PATHS = 17,
  PERFETTO_SOURCE_PATHS,
  PERFETTO_MAPPINGS,
  PERFETTO_ANNOTATION_STRINGS = 29,
  PERFETTO_N_TABLES,
} EmberPerfettoTable;

typedef struct {
  guint64 iid;
  guint32 result; /* what the reader made of it; EMBER_NONE at first */
  gsize length;
  char bytes[];
} EmberPerfettoEntry;

typedef struct {
  guint64 id;
  GTree *tables[PERFETTO_N_TABLES]; /* NULL while empty */
  GTree *clocks;
  GString *dump;       /* the packets of a heap dump that goes on; else NULL */
  guint64 clock;       /* for packets that name none; 0 for the time since boot */
  guint64 track;       /* for events that name none */
  const char *event;   /* what its samples count; NULL for the processor's time */
  guint64 thread_time; /* older writers count from their thread's descriptor */
} EmberPerfettoSequence;

void ember_perfetto_sequence_free(gpointer sequence);
void ember_perfetto_sequence_clear(EmberPerfettoSequence *sequence);
void ember_perfetto_read_defaults(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                  EmberText defaults);
void ember_perfetto_intern(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                           EmberPerfettoTable table, EmberText record);
void ember_perfetto_read_interned(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                  EmberText data);
void ember_perfetto_read_clocks(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                EmberText snapshot);
/* In nanoseconds since boot, or EMBER_UNKNOWN. Advances the clock `id` if it is incremental. */
gint64 ember_perfetto_convert_time(EmberPerfetto *self, EmberPerfettoSequence *sequence, guint64 id,
                                   guint64 timestamp);
/* NULL if there is none. */
EmberPerfettoEntry *ember_perfetto_find(const EmberPerfettoSequence *sequence,
                                        EmberPerfettoTable table, guint64 iid);
/* The second field of an entry, which is its string; or empty. */
EmberText ember_perfetto_find_string(const EmberPerfettoSequence *sequence,
                                     EmberPerfettoTable table, guint64 iid);
/* A copy that lasts. Equal texts give the same one. */
const char *ember_perfetto_keep(EmberPerfetto *self, EmberText text);
/* Has it reported that data of this kind is not shown. `name` must outlive the reader. */
void ember_perfetto_pass_over(EmberPerfetto *self, const char *name);

/* ember-perfetto-events.c */

typedef enum {
  PERFETTO_BEGIN = 1,
  PERFETTO_END,
  PERFETTO_INSTANT,
  PERFETTO_COUNTER,
  PERFETTO_COMPLETE = 16, /* from here on, ours for legacy events */
  PERFETTO_ASYNC_BEGIN,
  PERFETTO_ASYNC_END,
} EmberPerfettoEventType;

/* Events wait for the end of the file, as a track may be described after them. */
typedef struct {
  guint64 track;
  gint64 time;
  const char *name;
  const char *detail;
  union {
    double value;
    gint64 duration;
    guint64 async_id;
  };
  EmberLabelSetId labels;
  EmberPerfettoEventType type;
} EmberPerfettoEvent;

void ember_perfetto_read_event(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                               EmberText message, gint64 time);
void ember_perfetto_add_event(EmberPerfetto *self, const EmberPerfettoEvent *event);

/* ember-perfetto-kernel.c */

/* The scheduler gives a processor to another task, or wakes one. */
typedef struct {
  gint64 time;
  gint64 previous; /* a tid, 0 for the idle task, or EMBER_UNKNOWN for the one started last */
  guint32 next;
  guint32 cpu;
  guint32 state; /* in which the previous one is left */
  gboolean is_waking;
} EmberPerfettoSwitch;

void ember_perfetto_read_ftrace(EmberPerfetto *self, EmberText bundle);
void ember_perfetto_read_process_stats(EmberPerfetto *self, EmberText stats, gint64 time);

/* ember-perfetto-scheduling.c */

/* The samples from `first_slice` on are the self time of slices. */
void ember_perfetto_add_scheduling(EmberPerfetto *self, EmberSampleId first_slice);

/* ember-perfetto-heaps.c */

void ember_perfetto_read_heap(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                              EmberText profile);
void ember_perfetto_add_heaps(EmberPerfetto *self);

/* ember-perfetto-tracks.c */

typedef struct {
  guint64 uuid;
  guint64 parent;
  const char *name; /* or NULL */
  gint64 pid;       /* these two are 0 unless it is a process's or a thread's */
  gint64 tid;
  guint32 thread;   /* one more than its EmberThreadId; 0 until that is needed */
  const char *unit; /* the rest is a counter's */
  double multiplier;
  double sum;
  gboolean is_incremental;
} EmberPerfettoTrack;

EmberPerfettoTrack *ember_perfetto_get_track(EmberPerfetto *self, guint64 uuid);
/* For formats within the trace that know threads and no tracks. */
EmberPerfettoTrack *ember_perfetto_get_thread_track(EmberPerfetto *self, gint64 pid, gint64 tid);
/* For the kernel's readings of a process or, with 0, of the machine. */
EmberPerfettoTrack *ember_perfetto_get_counter_track(EmberPerfetto *self, gint64 pid);
/* The kernel's short name, for a thread that has no other. */
void ember_perfetto_name_task(EmberPerfetto *self, gint64 tid, EmberText name);
void ember_perfetto_read_track(EmberPerfetto *self, EmberText descriptor);
void ember_perfetto_read_process(EmberPerfetto *self, EmberText descriptor);
/* Makes it the thread of the sequence. */
void ember_perfetto_read_thread(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                EmberText descriptor);
void ember_perfetto_read_process_tree(EmberPerfetto *self, EmberText tree);
/* Once all names are in. `pid` is 0 if it is not known, and `tid` EMBER_UNKNOWN for a process. */
EmberThreadId ember_perfetto_add_thread(EmberPerfetto *self, gint64 pid, gint64 tid);
void ember_perfetto_add_events(EmberPerfetto *self);

/* ember-perfetto-samples.c */

typedef struct {
  const char *function;
  const char *file;
  const char *path;
  guint32 line;
  guint64 offset; /* in the module */
} EmberPerfettoFrame;

/* An interned call stack's id in EmberPerfetto.samples, or EMBER_NONE if it is damaged. */
guint32 ember_perfetto_find_stack(EmberPerfetto *self, const EmberPerfettoSequence *sequence,
                                  gint64 pid, gint64 tid, guint64 iid);
/* Once all names are in. */
EmberStackId ember_perfetto_name_stack(EmberPerfetto *self, guint32 stack, EmberThreadId *thread);
void ember_perfetto_read_sample(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                EmberText sample, gint64 time);
/* Chromium's sampler. */
void ember_perfetto_read_sample_run(EmberPerfetto *self, EmberPerfettoSequence *sequence,
                                    EmberText run);
void ember_perfetto_read_symbols(EmberPerfetto *self, EmberText module);
void ember_perfetto_symbol_free(gpointer symbol);
void ember_perfetto_add_samples(EmberPerfetto *self);
