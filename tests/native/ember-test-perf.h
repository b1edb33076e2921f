/* Writing perf.data, so that tests need no perf. */
#pragma once

#include "tests/support/ember-test-formats.h"

#include <linux/perf_event.h>

/* Every event's samples have an id, an address, a thread, a time, a processor, a period and a call
 * chain. Times are in nanoseconds. */
typedef struct {
  const char *arch; /* "x86_64" unless set */
  gboolean compresses;
  guint32 cpu; /* of the records that follow */

  /*< private >*/
  GArray *attrs;
  GPtrArray *names;
  GByteArray *records;
  GByteArray *build_ids;
  GString *formats;
} EmberTestPerf;

EmberTestPerf *ember_test_perf_new(void);
void ember_test_perf_free(EmberTestPerf *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTestPerf, ember_test_perf_free)

/* Returns its number. `attr.sample_type` adds to the usual fields. */
guint ember_test_perf_event(EmberTestPerf *self, const char *name, struct perf_event_attr attr);
/* "cpu-clock", with copies of the stack if `registers` has a bit. */
guint ember_test_perf_clock(EmberTestPerf *self, guint64 registers);
void ember_test_perf_build_id(EmberTestPerf *self, const char *path, const char *id);

/* Any record but a sample. */
void ember_test_perf_record(EmberTestPerf *self, guint32 type, guint16 misc, guint32 pid,
                            guint32 tid, guint64 time, EmberText body);
/* For the kernel, `pid` is -1. */
void ember_test_perf_map(EmberTestPerf *self, gint32 pid, guint64 time, const char *path,
                         guint64 start, guint64 size, guint64 offset, guint64 inode);
void ember_test_perf_exec(EmberTestPerf *self, guint32 pid, guint64 time, const char *name);
void ember_test_perf_fork(EmberTestPerf *self, guint32 pid, guint32 tid, guint32 parent,
                          guint64 time);

typedef struct {
  guint event;
  guint32 pid;
  guint32 tid; /* the pid unless set */
  guint64 time;
  guint64 period;       /* 1000 unless set */
  const guint64 *chain; /* innermost first, up to a 0; the marks are added */
  EmberText counts;     /* these two as they lie in the record */
  EmberText raw;
  EmberText branches;
  EmberText registers;
  EmberText stack;
} EmberTestSample;

#define CHAIN(...) .chain = ((const guint64[]){__VA_ARGS__, 0})
#define BYTES(value) ((EmberText){(const char *)&(value), sizeof(value)})

void ember_test_perf_sample(EmberTestPerf *self, EmberTestSample sample);

GBytes *ember_test_perf_to_file(EmberTestPerf *self);
GBytes *ember_test_perf_to_pipe(EmberTestPerf *self);
/* Takes out the records so far, as a file of a `--threads` folder holds them. */
GBytes *ember_test_perf_steal_records(EmberTestPerf *self);
/* Loads the file, asserting success. `options` may be NULL. */
EmberProfile *ember_test_perf_load(EmberTestPerf *self, const EmberLoadOptions *options);

/* Writes a file below the test's home, with its folders. The path holds for good. */
const char *ember_test_save(const char *name, EmberText content);
const char *ember_test_home_path(const char *name);
void ember_test_assert_noted(const EmberProfile *profile, const char *words);
EmberSymbolGap ember_test_get_gap(const EmberProfile *profile, const char *path);
