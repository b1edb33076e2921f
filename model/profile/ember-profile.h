/* A profile: immutable columns, filled by EmberProfileBuilder and safe to share between threads.
 *
 * Invariants, checked by ember_profile_check():
 * - Function, frame and stack 0 are the root, "all". A stack's parent precedes it.
 * - Label, label set, file, mapping and address 0 stand for none.
 * - Every sample and span has a thread.
 * - Each metric's magnitudes add up to at most EMBER_MAX_WEIGHT, so no sum can overflow.
 * Every string is non-NULL unless noted, and has been through ember_text_sanitize(). */
#pragma once

#include "model/base/ember-absent.h"
#include "model/symbols/ember-kind.h"
#include "model/symbols/ember-symbol-gap.h"

#include <gio/gio.h>

typedef guint32 EmberFunctionId;
typedef guint32 EmberFrameId;
typedef guint32 EmberStackId;
typedef guint32 EmberThreadId;
typedef guint32 EmberSampleId;
typedef guint32 EmberLabelId;
typedef guint32 EmberLabelSetId;

#define EMBER_ROOT 0u
#define EMBER_MAX_WEIGHT (G_MAXINT64 / 4)
/* The bound on the magnitude of times and durations: about 73 years, in nanoseconds. */
#define EMBER_MAX_TIME (G_MAXINT64 / 4)

#define EMBER_NO_MODULE "(no module)"
#define EMBER_NO_PACKAGE "(no package)"

typedef struct {
  const char *name;   /* demangled */
  const char *symbol; /* as the file spells it */
  const char *module; /* "" if unknown */
  const char *file;   /* "" if unknown */
  guint32 line;       /* of its definition; 0 if unknown */
  /* Rows that stand for its module and its package; those without one share a row. */
  EmberFunctionId module_row;
  EmberFunctionId package_row;
  guint8 kind;         /* EmberKind: stated by the file, else guessed */
  guint8 is_row;       /* made by us to head a group, so not listed among the functions */
  guint8 is_ambiguous; /* another function has the same name */
} EmberFunction;

typedef struct {
  EmberFunctionId function;
  guint32 line;     /* being executed; 0 if unknown */
  guint32 kind : 8; /* EmberKind as the file states it for this frame, else EMBER_KIND_UNKNOWN */
  /* In EmberProfile.files, where `line` is outside the function's file, as in an #included body. */
  guint32 file : 24;
  guint32 address; /* in EmberProfile.addresses */
} EmberFrame;

#define EMBER_MOST_FILES (1u << 24)

/* A file of code, and where a process had it in memory; the numbers are 0 if unknown. */
typedef struct {
  const char *path;
  const char *build_id; /* in hexadecimal, or "" */
  guint64 start;
  guint64 end;
  guint64 offset;            /* in the file, of `start` */
  gboolean counts_from_base; /* `offset` is from the binary's lowest address, not in its file */
  EmberSymbolGap gap;        /* why some of its frames lack names or lines */
} EmberMapping;

typedef struct {
  guint64 address; /* in the process */
  guint32 mapping;
} EmberAddress;

/* The keys of the labels that samples have through their thread. */
#define EMBER_KEY_THREAD "thread"
#define EMBER_KEY_PROCESS "process"
#define EMBER_KEY_FILE "file"

/* A key is the label that has its name and the value "". That one is in no set: it stands for the
 * samples that lack the key. As in pprof, a sample may have several values of one key. */
typedef struct {
  const char *name; /* of its key */
  const char *value;
  const char *unit; /* of a number, maybe ""; NULL for text */
  EmberLabelId key;
  gboolean is_of_threads;   /* of a key: only threads have it */
  EmberFunctionId head_row; /* what it puts before a stack, and after; EMBER_ROOT for nothing */
  EmberFunctionId leaf_row;
} EmberLabel;

/* What heads each stack. */
typedef enum {
  EMBER_GROUP_NONE,
  EMBER_GROUP_COMMAND, /* the thread's name alone, perf's `comm` */
  EMBER_GROUP_PROCESS,
  EMBER_GROUP_THREAD,
  EMBER_N_GROUPINGS,
  EMBER_GROUP_DEFAULT = EMBER_N_GROUPINGS, /* in a query: the profile's own choice */
} EmberGrouping;

typedef enum {
  EMBER_THREAD_RECORDED,   /* the file says which thread took each sample */
  EMBER_THREAD_FRAME,      /* a root frame that names a thread, such as `java-11033` */
  EMBER_THREAD_ROOT_FRAME, /* no thread: all samples under one root frame */
} EmberThreadOrigin;

typedef struct {
  const char *name;
  const char *label;   /* name and ids, unique to the thread: "java [4200/4207]" */
  const char *process; /* "" if unknown */
  const char *source;  /* the file it came from in a merged profile, else "" */
  gint64 pid;          /* or EMBER_UNKNOWN */
  gint64 tid;          /* or EMBER_UNKNOWN */
  EmberThreadOrigin origin;
  /* A thread that changes its name, as on exec(), has an entry per name. They share a label, and
   * this is the last of them, under which their weight is listed. Otherwise its own id. */
  EmberThreadId latest;
  EmberFunctionId row[EMBER_N_GROUPINGS]; /* what heads its stacks; EMBER_ROOT for nothing */
  EmberLabelSetId labels; /* what all its samples have: its thread, process and file */
} EmberThread;

typedef enum {
  EMBER_UNIT_SAMPLES,
  EMBER_UNIT_COUNT,
  EMBER_UNIT_NANOSECONDS,
  EMBER_UNIT_BYTES,
} EmberUnit;

typedef enum {
  EMBER_TIMING_NONE,
  EMBER_TIMING_ORDER, /* samples are listed in the order they were taken */
  EMBER_TIMING_TIMES,
} EmberTiming;

/* What a profile's times count. The others take the place of nanoseconds. */
typedef enum {
  EMBER_TIME_REAL,
  EMBER_TIME_INSTRUCTIONS,
  EMBER_TIME_BYTES, /* allocated and freed */
} EmberTimeUnit;

/* What metrics measure, where profilers have different names for one thing. */
#define EMBER_MEASURE_UNSTATED ""           /* the file has bare numbers */
#define EMBER_MEASURE_CPU "cpu"             /* running, as samples, time or cycles */
#define EMBER_MEASURE_WALL "wall"           /* elapsed, running or not */
#define EMBER_MEASURE_OFF_CPU "off-cpu"     /* not running, for any reason */
#define EMBER_MEASURE_LOCKS "locks"         /* waiting for a lock */
#define EMBER_MEASURE_ALLOCATED "allocated" /* memory, whether or not it was freed */
#define EMBER_MEASURE_IN_USE "in use"       /* memory not yet freed */

typedef struct _EmberHistory EmberHistory;

typedef struct {
  const char *name;
  /* One of the above, or the profiler's word for something else, such as "page-faults". Metrics of
   * different measures are never compared or added. */
  const char *measure;
  EmberUnit unit;
  /* The file's own word for the unit, or "". For a count, what is counted ("cache misses"). For
   * time, "s", "ms", "us" or "ns" keeps values displayed in that unit. */
  const char *label;
  guint decimals; /* a value stands for value / 10^decimals */
  /* A sample's value builds up over its duration, so a time range takes its share. Otherwise the
   * value falls at the sample's time. */
  gboolean is_spread;
  gboolean has_negatives;
  gint64 total;
  EmberTiming timing; /* less than the profile's if some of its samples lack a time */
  /* Per sample; 0 where the sample belongs to another metric. Always there for the default and
   * baseline metrics and for a call tree's. For any other, use the functions below. */
  gint64 *values;
  /* Per function, where the file gives exact figures that the stacks only estimate; else NULL. */
  gint64 *exact_self;
  gint64 *exact_total;
  EmberHistory *history; /* of a state, whose values then have no times; else NULL */

  /*< private >*/
  GArray *sparse_samples; /* of EmberSampleId, ascending; NULL if it has had `values` all along */
  GArray *sparse_values;  /* of gint64 */
} EmberMetric;

/* Whether a range of time can be chosen, and its weight be plotted over time. */
static inline gboolean
ember_metric_has_times(const EmberMetric *metric)
{
  return metric->timing == EMBER_TIMING_TIMES || metric->history;
}

/* Formats differ on whether samples are a unit or a count. */
gboolean ember_metric_counts_samples(const EmberMetric *metric);

typedef enum {
  EMBER_STRUCTURE_EXACT,
  EMBER_STRUCTURE_ESTIMATED, /* a call graph unfolded into a tree */
  EMBER_STRUCTURE_NONE,      /* a list of frames: each sample is one, weighing its total */
} EmberStructure;

/* One call in an event trace, its callees included. */
typedef struct {
  EmberStackId stack;
  EmberThreadId thread;
  gint64 start;
  gint64 end;
} EmberSpan;

/* A named instant or interval. It may reach beyond the samples, at either end. */
typedef struct {
  const char *name;
  const char *detail;
  gint64 start;
  gint64 end;
  EmberThreadId thread; /* or EMBER_NONE */
  guint32 owner;        /* see EmberProfile.sample_owner; EMBER_NONE without a thread */
  guint run;            /* it says nothing of other runs, and so of the other side */
} EmberMarker;

typedef struct {
  gint64 time;
  double value;
} EmberCounterPoint;

typedef struct {
  const char *name; /* each run may have a counter of this name */
  const char *unit;
  guint run;
  GArray *points; /* of EmberCounterPoint, by time */
} EmberCounter;

typedef struct {
  const char *message;
  guint64 line; /* from 1; 0 if it has none */
} EmberWarning;

/* The sides of a comparison. */
enum {
  EMBER_BEFORE,
  EMBER_AFTER
};

typedef struct _EmberRecording EmberRecording;

#define EMBER_TYPE_PROFILE (ember_profile_get_type())
G_DECLARE_FINAL_TYPE(EmberProfile, ember_profile, EMBER, PROFILE, GObject)

/* Read the fields freely; never write them. */
struct _EmberProfile {
  GObject parent_instance;

  const char *format; /* the format's id */
  const char *title;  /* the file's own, or "" */
  EmberStructure structure;
  EmberTiming timing;
  EmberTimeUnit time_unit;
  EmberGrouping default_grouping;
  gboolean may_be_reversed; /* a picture that does not record which way its stacks run */
  gboolean has_perf_events; /* its metrics and names follow perf's conventions */
  gboolean is_cut_short;    /* the file ends too early, and a warning says so */

  guint n_metrics;
  EmberMetric *metrics;
  guint default_metric;
  guint baseline_metric; /* in a comparison, the "before" of the default metric; or EMBER_NONE */

  guint32 n_functions;
  EmberFunction *functions;
  gint64 *exact_calls; /* per function, beside EmberMetric.exact_total; or NULL */

  guint32 n_frames;
  EmberFrame *frames;
  guint32 n_files; /* 0 if every line is in its function's file */
  const char **files;

  guint32 n_mappings; /* these two are 0 for a format without them */
  EmberMapping *mappings;
  guint32 n_addresses;
  EmberAddress *addresses;

  guint32 n_stacks;
  EmberStackId *stack_parent;
  EmberFrameId *stack_frame;

  guint32 n_threads;
  EmberThread *threads;

  /* A set is one label added to an earlier set, as a stack is a frame added to its parent. */
  guint32 n_labels;
  EmberLabel *labels;
  guint32 n_label_sets;
  EmberLabelSetId *label_set_parent;
  EmberLabelId *label_set_label;

  /* Samples are in file order, which need not be time order. */
  guint32 n_samples;
  EmberStackId *sample_stack;
  EmberThreadId *sample_thread;
  EmberLabelSetId *sample_labels; /* beside those of its thread; NULL if no sample has any */
  /* A number for the thread that really took it, where a comparison has joined threads that markers
   * tell apart. If NULL, that is its thread's `latest`. */
  guint32 *sample_owner;
  gint64 *sample_time;     /* nanoseconds since the first sample; NULL if no metric has times */
  gint64 *sample_duration; /* NULL if every sample is an instant */
  gint64 *sample_calls;    /* calls of the stack's last frame, or EMBER_UNKNOWN; may be NULL */
  /* The self weight that the file states, in the default metric, where that is less than the
   * derived one because children were left out; else EMBER_UNKNOWN. May be NULL. */
  gint64 *sample_stated_self;
  gint64 duration; /* every sample and span lies within [0, duration) */
  /* The length of time that a server was asked for, averaged over the runs; 0 if none was. */
  gint64 asked_duration;

  /* The calls behind the samples of `span_metric`. Within a thread they are sorted by start,
   * callers before callees, and nest properly. Each counts as one call. */
  guint32 n_spans;
  EmberSpan *spans;
  EmberLabelSetId *span_labels; /* may be NULL */
  guint span_metric;

  guint32 n_markers;
  EmberMarker *markers; /* by start */
  guint32 n_counters;
  EmberCounter *counters;

  /* The files that it was merged from: the first sample of each. NULL for one file. */
  guint n_runs;
  EmberSampleId *run_starts;
  EmberRecording *sides; /* in a comparison of two profiles, how each was recorded; else NULL */

  GArray *warnings; /* of EmberWarning: what was skipped or repaired */
  GPtrArray *notes; /* of strings: what to know when reading the figures */

  /*< private >*/
  GStringChunk *strings;
  guint8 *origins;
};

/* For the loader alone, before it hands the profile on. `text` is sanitised already. */
void ember_profile_add_remark(EmberProfile *self, const char *text, gboolean is_warning);

/* The metric called `name`, or EMBER_NONE. */
guint ember_profile_find_metric(const EmberProfile *self, const char *name);

/* A metric may store only the samples that weigh in it, so that a file of many events takes memory
 * in proportion. */
typedef struct {
  guint32 length;
  gint64 *values;
  const EmberSampleId *samples; /* NULL if it has every sample, in order */
} EmberValues;

EmberValues ember_profile_get_column(const EmberProfile *self, const EmberMetric *metric);
gint64 ember_metric_get_value(const EmberMetric *metric, EmberSampleId sample);
/* Makes `metric->values` if it is not there yet. Safe on any thread. */
const gint64 *ember_profile_get_values(const EmberProfile *self, const EmberMetric *metric);

/* The key called `name`; else 0, and an EMBER_ERROR_QUERY that lists the keys. */
EmberLabelId ember_profile_find_key(const EmberProfile *self, const char *name, GError **error);
/* Per label set, its label of `key`, or 0. */
EmberLabelId *ember_profile_pick_labels(const EmberProfile *self, EmberLabelId key);

/* An item is a sample or, from `n_samples` on, a span. */
static inline EmberThreadId
ember_profile_get_thread(const EmberProfile *self, guint32 item)
{
  return item < self->n_samples ? self->sample_thread[item]
                                : self->spans[item - self->n_samples].thread;
}

static inline EmberLabelSetId
ember_profile_get_labels(const EmberProfile *self, guint32 item)
{
  if (item < self->n_samples)
    return self->sample_labels ? self->sample_labels[item] : 0;
  return self->span_labels ? self->span_labels[item - self->n_samples] : 0;
}

static inline guint32
ember_profile_get_owner(const EmberProfile *self, guint32 item)
{
  return self->sample_owner && item < self->n_samples
             ? self->sample_owner[item]
             : self->threads[ember_profile_get_thread(self, item)].latest;
}

/* The source file that a frame's line is in; "" if unknown. */
static inline const char *
ember_profile_get_file(const EmberProfile *self, const EmberFrame *frame)
{
  return frame->file ? self->files[frame->file] : self->functions[frame->function].file;
}

/* FALSE for a list of frames, which has no callers, callees or self weights. */
static inline gboolean
ember_profile_has_stacks(const EmberProfile *self)
{
  return self->structure != EMBER_STRUCTURE_NONE;
}

/* Whether any thread is a real one: recorded, or named by a root frame. */
gboolean ember_profile_has_threads(const EmberProfile *self);
gboolean ember_thread_is_real(const EmberThread *thread);

/* The sample after the last of a run. */
EmberSampleId ember_profile_get_run_end(const EmberProfile *self, guint run);

gboolean ember_profile_check(const EmberProfile *self, GError **error);

static inline gboolean
ember_function_heads_thread(const EmberFunction *function)
{
  return function->is_row && function->kind == EMBER_KIND_GROUP;
}

/* Text that picks out a function in any profile of the same program: its name or, where that is
 * ambiguous, "symbol`module`file:line". */
char *ember_function_dup_key(const EmberFunction *function);
char *ember_function_dup_identity(const EmberFunction *function);
gboolean ember_function_has_key(const EmberFunction *function, const char *key);

/* The words that `report --json` uses. */
/* Real threads; one that changed its name counts once. */
guint ember_profile_count_threads(const EmberProfile *self);

const char *ember_unit_to_string(EmberUnit unit);
const char *ember_structure_to_string(EmberStructure structure);
