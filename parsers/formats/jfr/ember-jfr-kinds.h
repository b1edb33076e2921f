/* The types of event that make samples, and where each has its time, weight and thread. */
#pragma once

#include "parsers/formats/jfr/ember-jfr-private.h"

#define JFR_N_KINDS 26

typedef enum {
  JFR_EXTRA_NONE,
  JFR_EXTRA_CPU_TIME,   /* also weighs its sampling period */
  JFR_EXTRA_ALLOCATION, /* is a part of all allocation */
  JFR_EXTRA_MALLOC,
  JFR_EXTRA_CALL,    /* its stack ends at the caller, and it may lie within another */
  JFR_EXTRA_SETTING, /* no sample: how the recording was made */
  JFR_EXTRA_FREE,    /* no sample: ends an earlier allocation */
  JFR_EXTRA_LOST,    /* no sample: counts those that were missed */
} EmberJfrExtra;

typedef struct {
  const char *name;
  EmberUnit unit;
  EmberJfrRole weight; /* where the event has no such field, it weighs one */
  EmberJfrExtra extra;
  const char *measure; /* NULL for a thing of its own */
  const char *state;   /* of the thread for the event's duration, or NULL */
} EmberJfrKind;

enum {
  JFR_KIND_EXECUTION,
  JFR_KIND_CPU_TIME,
  JFR_KIND_WALL_CLOCK,
  JFR_KIND_NATIVE,
};

extern const EmberJfrKind ember_jfr_kinds[];

/* Its index among the kinds. For `cpu_state`, see ember_jfr_find_cpu_state(). */
static inline guint
ember_jfr_find_kind(const EmberJfrType *type, const EmberJfrValue *values, gint64 cpu_state)
{
  gboolean is_wall_clock = type->event_kind == JFR_KIND_EXECUTION && cpu_state >= 0 &&
                           (gint64)values[JFR_STATE].number != cpu_state;
  return is_wall_clock ? JFR_KIND_WALL_CLOCK : type->event_kind;
}

static inline gint64
ember_jfr_read_weight(const EmberJfrKind *kind, const EmberJfrValue *values, gint64 duration)
{
  if (kind->weight == JFR_DURATION)
    return duration;
  if (kind->weight == JFR_TLAB_SIZE && values[JFR_TLAB_SIZE].number == 0)
    return values[JFR_ALLOCATION_SIZE].number;
  return values[kind->weight].field ? (gint64)values[kind->weight].number : 1;
}

/* FALSE if they are out of range. */
static inline gboolean
ember_jfr_read_times(const EmberJfrChunk *chunk, const EmberJfrKind *kind,
                     const EmberJfrValue *values, gint64 *time, gint64 *duration)
{
  return ember_jfr_read_time(chunk, &values[JFR_START_TIME], time) &&
         ember_jfr_read_span(
             chunk, &values[kind->weight == JFR_SAMPLES ? JFR_TIME_SPAN : JFR_DURATION], duration);
}

static inline const EmberJfrValue *
ember_jfr_get_thread(const EmberJfrValue *values)
{
  return &values[values[JFR_SAMPLED_THREAD].field ? JFR_SAMPLED_THREAD : JFR_EVENT_THREAD];
}
