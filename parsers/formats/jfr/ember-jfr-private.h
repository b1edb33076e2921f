/* What the parts of the Flight Recorder reader share.
 *
 * A recording is a run of chunks. Each is a header and then events, among them the metadata, which
 * gives the layout of every type, and checkpoints, which hold the pools of constants. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/formats/jfr/ember-jfr-varint.h"
#include "parsers/syntax/ember-id-table.h"

#include <math.h>

/* The fields that are read, whichever type has them. */
typedef enum {
  JFR_UNUSED,
  JFR_ADDRESS,
  JFR_ALLOCATION_SIZE,
  JFR_CLASS, /* allocated, locked, parked on or thrown */
  JFR_DESCRIPTOR,
  JFR_DURATION,
  JFR_EVENT_THREAD,
  JFR_FRAMES,
  JFR_HOST,
  JFR_JAVA_NAME,
  JFR_JAVA_THREAD_ID,
  JFR_LINE_NUMBER,
  JFR_LOST_SAMPLES,
  JFR_METHOD,
  JFR_MODULE,
  JFR_NAME,
  JFR_OS_NAME,
  JFR_OS_THREAD_ID,
  JFR_PACKAGE,
  JFR_PATH,
  JFR_PREVIOUS_OWNER,
  JFR_SAMPLED_THREAD,
  JFR_SAMPLES,
  JFR_SAMPLING_PERIOD,
  JFR_SIZE,
  JFR_STACK_TRACE,
  JFR_START_TIME,
  JFR_STATE,
  JFR_TIME_SPAN,
  JFR_TLAB_SIZE,
  JFR_TRUNCATED,
  JFR_TYPE,
  JFR_VALUE,
  JFR_WEIGHT,
  JFR_N_ROLES,
} EmberJfrRole;

typedef enum {
  JFR_ENCODING_FIELDS,
  JFR_ENCODING_VARINT,
  JFR_ENCODING_BYTE,
  JFR_ENCODING_FLOAT,
  JFR_ENCODING_DOUBLE,
  JFR_ENCODING_STRING,
} EmberJfrEncoding;

typedef struct _EmberJfrType EmberJfrType;

#define JFR_TICKS (-1)

typedef struct {
  const char *name;
  guint64 type_id;
  EmberJfrType *type; /* NULL if the metadata lacks it */
  EmberJfrRole role;
  gboolean is_array;
  gboolean is_pooled;  /* the value is an id in its type's pool */
  gboolean is_varint;  /* and no array of them */
  int timespan;        /* for a length of time, the nanoseconds in its unit or JFR_TICKS; else 0 */
  guint64 timespan_id; /* of the annotation that says so */
} EmberJfrField;

struct _EmberJfrType {
  const char *name;
  EmberJfrEncoding encoding;
  GArray *fields; /* of EmberJfrField */
  gboolean is_all_varints;
  EmberIdTable pool;
  gboolean has_events;
  guint32 event_kind; /* for the reader of events; EMBER_NONE at first */
  guint marker_kind;  /* for the reader of markers; 0 if it has no use for the type */
};

/* The outermost frames of a stack trace, as they are written, and the stack that they make. */
typedef struct {
  gsize n_bytes;
  EmberStackId stack;
} EmberJfrCallers;

/* The stack trace that was read last. The next one mostly has the same callers. */
typedef struct {
  const EmberJfrField *field; /* of its frames */
  gboolean is_truncated;
  EmberText frames;
  GArray *callers; /* of EmberJfrCallers, by their number from 0; NULL at first */
} EmberJfrTrace;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  const EmberProfile *profile; /* so far */
  guint64 offset;              /* in the recording, for messages */
  EmberText bytes;             /* from the header on */
  EmberText events;            /* as far as they are sound */
  double start;                /* nanoseconds since the first chunk's */
  gint64 start_ticks;
  double ticks_per_nanosecond;
  GBytes *metadata; /* that the next three were read from, if it was sound */
  GPtrArray *strings;
  GPtrArray *types;
  EmberIdTable type_ids; /* results are indexes into `types` */
  EmberJfrTrace last_trace;
  guint cache_bits;               /* `known_frames` has 2 to this power slots */
  const EmberJfrType *frame_type; /* of those in `known_frames`; both are NULL at first */
  struct _EmberJfrKnownFrame *known_frames;
} EmberJfrChunk;

/* Takes the next event: its type, and what follows that. FALSE at the end and at damage. */
G_ALWAYS_INLINE static inline gboolean
ember_jfr_next_event(EmberCursor *events, guint64 *type, EmberCursor *body)
{
  EmberCursor ahead = *events;

  if (events->rest.length == 0)
    return FALSE;
  /* The size counts its own bytes. */
  *body = ember_cursor(ember_cursor_take(events, ember_jfr_read_varint(&ahead)));
  ember_jfr_read_varint(body);
  *type = ember_jfr_read_varint(body);
  if (body->failed)
    ember_cursor_fail(events);
  return !events->failed;
}

/* Metadata */

/* Also forgets the constants of the chunk before, whose place `chunk` takes. */
gboolean ember_jfr_read_metadata(EmberJfrChunk *chunk, EmberCursor body);
void ember_jfr_chunk_clear(EmberJfrChunk *chunk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberJfrChunk, ember_jfr_chunk_clear)
/* NULL if there is no such type. */
EmberJfrType *ember_jfr_find_type(EmberJfrChunk *chunk, guint64 id);

/* Pools and values */

typedef struct {
  const EmberJfrField *field; /* NULL if the record has no such field */
  guint64 number;             /* an integer, a flag or an id; else 0 */
  EmberText bytes;
} EmberJfrValue;

typedef struct {
  EmberJfrValue values[JFR_N_ROLES];
} EmberJfrRecord;

/* Indexes the constants of a checkpoint. FALSE if it is damaged. */
gboolean ember_jfr_read_checkpoint(EmberJfrChunk *chunk, EmberCursor body);
EmberJfrValue ember_jfr_read_value(const EmberJfrField *field, EmberCursor *cursor);
/* FALSE at damage. */
gboolean ember_jfr_read_record(const EmberJfrType *type, EmberCursor *cursor,
                               EmberJfrRecord *record);
/* The same, for a record that is all zero or of this type already, and so needs no clearing. */
gboolean ember_jfr_reread_record(const EmberJfrType *type, EmberCursor *cursor,
                                 EmberJfrRecord *record);

/* The constant that `value` refers to, or NULL. */
static inline EmberIdEntry *
ember_jfr_find_constant(const EmberJfrValue *value)
{
  const EmberJfrField *field = value->field;

  if (!field || !field->is_pooled || field->is_array || !field->type)
    return NULL;
  return ember_id_table_find(&field->type->pool, value->number);
}

/* Reads the constant that `value` refers to. Without one, the record has no fields. */
void ember_jfr_follow(EmberJfrChunk *chunk, EmberJfrValue value, EmberJfrRecord *record);
/* The same for the `entry` that `field` refers to. It clears nothing in `record`. */
void ember_jfr_read_constant(EmberJfrChunk *chunk, const EmberJfrField *field,
                             const EmberIdEntry *entry, EmberJfrRecord *record);
/* Appends a string to `text`, which may be NULL. If it is in the pool, gives its id instead. */
gboolean ember_jfr_read_string(EmberCursor *cursor, GString *text, guint64 *id);
/* The text of a string, a symbol or the like; empty if there is none. */
char *ember_jfr_dup_text(EmberJfrChunk *chunk, EmberJfrValue value);
/* What `make` gives for the constant, worked out once. It is less than `bound`. */
guint32 ember_jfr_resolve(EmberJfrChunk *chunk, const EmberJfrValue *value,
                          guint32 (*make)(EmberJfrChunk *, EmberJfrValue), guint32 bound);

/* Times. These give FALSE for one that is out of range. */

static inline gboolean
ember_jfr_is_time(double nanoseconds)
{
  const gint64 most = EMBER_MAX_TIME / 4;
  return fabs(nanoseconds) < (double)most;
}

static inline gboolean
ember_jfr_read_span(const EmberJfrChunk *chunk, const EmberJfrValue *ticks, gint64 *nanoseconds)
{
  double span = ticks->number ? (double)(gint64)ticks->number / chunk->ticks_per_nanosecond : 0;

  if (!ember_jfr_is_time(span))
    return FALSE;
  /* Clocks on different processors can disagree by a little. */
  *nanoseconds = (gint64)MAX(span, 0);
  return TRUE;
}

static inline gboolean
ember_jfr_read_time(const EmberJfrChunk *chunk, const EmberJfrValue *ticks, gint64 *nanoseconds)
{
  double since_start = (double)(gint64)(ticks->number - (guint64)chunk->start_ticks);
  double time = chunk->start + since_start / chunk->ticks_per_nanosecond;

  if (!ember_jfr_is_time(time))
    return FALSE;
  *nanoseconds = (gint64)time;
  return TRUE;
}

/* Stacks and threads */

/* EMBER_NONE if there is no stack. */
EmberStackId ember_jfr_find_stack(EmberJfrChunk *chunk, const EmberJfrValue *value);
/* Adds the stack trace that `field` refers to, as the entry's result. EMBER_ROOT if it has no
 * frames. */
EmberStackId ember_jfr_read_stack(EmberJfrChunk *chunk, const EmberJfrField *field,
                                  EmberIdEntry *entry);
/* `stack` with a call of `method` on top; as it is if there is no such method. */
EmberStackId ember_jfr_add_call(EmberJfrChunk *chunk, EmberStackId stack,
                                const EmberJfrValue *method);
/* A root frame that stands for callers that were not recorded. */
EmberStackId ember_jfr_placeholder(EmberProfileBuilder *builder, const char *name);
/* `owners` maps the system's thread ids to Java's, over the whole recording. */
EmberThreadId ember_jfr_find_thread(EmberJfrChunk *chunk, const EmberJfrValue *value,
                                    GHashTable *owners);

/* Labels */

char *ember_jfr_dup_class_name(EmberJfrChunk *chunk, EmberJfrValue value);
/* Running, unless a sample's `state` field says otherwise. */
EmberLabelId ember_jfr_find_sampled_state(EmberJfrChunk *chunk, const EmberJfrValue *state);
/* The JVM calls every thread in native code runnable, so this goes by the method. */
EmberLabelId ember_jfr_find_native_state(EmberJfrChunk *chunk, EmberSampleId sample);
/* `state` may be 0. */
void ember_jfr_set_labels(EmberJfrChunk *chunk, EmberSampleId sample, EmberLabelId state,
                          const EmberJfrValue *values, GHashTable *owners);

/* Markers and counters, of one chunk */

typedef struct _EmberJfrMarkers EmberJfrMarkers;

EmberJfrMarkers *ember_jfr_markers_new(EmberJfrChunk *chunk, GHashTable *owners);
/* For a type with a `marker_kind`. FALSE if the event is damaged. */
gboolean ember_jfr_markers_read(EmberJfrMarkers *self, const EmberJfrType *type, EmberCursor body);
/* Adds the markers that take several events to tell, and frees `self`. */
void ember_jfr_markers_finish(EmberJfrMarkers *self);
/* NaN unless it is a float or a double. */
double ember_jfr_get_real(const EmberJfrValue *value);
/* Sets `detail` to "endpoint=/orders, status=200". */
void ember_jfr_describe_event(EmberJfrChunk *chunk, const EmberJfrType *type, EmberCursor body,
                              GString *detail);

/* async-profiler's ways */

/* It writes wall-clock samples as jdk.ExecutionSample too, and tells those of the processor by a
 * state that the JDK does not have. Gives that state's id, or -1 if `type` has no such state. */
gint64 ember_jfr_find_cpu_state(const EmberJfrType *type);
/* What its execution samples measure, if this jdk.ActiveSetting says; else NULL. */
char *ember_jfr_dup_sampled_measure(EmberJfrChunk *chunk, const EmberJfrRecord *setting);

/* Events */

typedef struct _EmberJfrEvents EmberJfrEvents;

EmberJfrEvents *ember_jfr_events_new(EmberProfileBuilder *builder);
void ember_jfr_events_free(EmberJfrEvents *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJfrEvents, ember_jfr_events_free)
void ember_jfr_events_read(EmberJfrEvents *self, EmberJfrChunk *chunk);
/* FALSE if no event had a stack. */
gboolean ember_jfr_events_finish(EmberJfrEvents *self);
