/* What a perf.data file says of itself: its events, and the machine and binaries it was made with.
 * A file has this round its records; a pipe has it among them. */
#pragma once

#include "parsers/syntax/ember-cursor.h"

#include <linux/perf_event.h>

/* The records that perf adds to the kernel's. */
enum {
  EMBER_PERF_RECORD_DEFERRED_CHAIN = 22, /* the kernel's, since Linux 6.19 */
  EMBER_PERF_RECORD_ATTR = 64,
  EMBER_PERF_RECORD_TRACING_DATA = 66,
  EMBER_PERF_RECORD_BUILD_ID = 67,
  EMBER_PERF_RECORD_AUXTRACE_INFO = 70,
  EMBER_PERF_RECORD_AUXTRACE = 71,
  EMBER_PERF_RECORD_EVENT_UPDATE = 78,
  EMBER_PERF_RECORD_FEATURE = 80,
  EMBER_PERF_RECORD_COMPRESSED = 81,
  EMBER_PERF_RECORD_COMPRESSED2 = 83,
};

enum {
  EMBER_PERF_FEATURE_TRACING_DATA = 1,
  EMBER_PERF_FEATURE_BUILD_ID = 2,
  EMBER_PERF_FEATURE_RELEASE = 4,
  EMBER_PERF_FEATURE_ARCH = 6,
  EMBER_PERF_FEATURE_EVENT_DESC = 12,
  EMBER_PERF_FEATURE_DIR_FORMAT = 24,
};

/* One of the events that were opened. */
typedef struct {
  struct perf_event_attr attr;
  guint index;
  char *name; /* NULL until it is stated, or ember_perf_info_settle() makes one */
} EmberPerfAttr;

/* Where a number lies in a tracepoint's raw data. `size` is 0 if it has no such field. */
typedef struct {
  guint offset;
  guint size;
} EmberPerfField;

typedef struct {
  GPtrArray *attrs;
  GHashTable *attrs_by_id;
  GHashTable *build_ids; /* by path; "" where one path had several */
  char *arch;            /* these three may be NULL */
  char *release;
  GBytes *tracing_data;
} EmberPerfInfo;

void ember_perf_info_init(EmberPerfInfo *self);
void ember_perf_info_clear(EmberPerfInfo *self);

/* `ids` are those by which records refer to it. */
void ember_perf_info_add_attr(EmberPerfInfo *self, EmberText attr, EmberText ids);
void ember_perf_info_add_feature(EmberPerfInfo *self, guint64 feature, EmberText content);
/* Takes in a record of a pipe, if it is one that belongs here. */
void ember_perf_info_add_record(EmberPerfInfo *self, const struct perf_event_header *header,
                                EmberText body);
/* Names the events that the file does not, as when its end is cut off. */
void ember_perf_info_settle(EmberPerfInfo *self);

EmberPerfAttr *ember_perf_info_find_attr(const EmberPerfInfo *self, guint64 id);
EmberPerfField ember_perf_info_find_field(const EmberPerfInfo *self, const EmberPerfAttr *attr,
                                          const char *name);
/* EM_X86_64 or EM_AARCH64; EM_NONE for any other. */
guint ember_perf_info_get_machine(const EmberPerfInfo *self);

/* Up to the first zero byte. */
static inline EmberText
ember_perf_string(EmberText field)
{
  return (EmberText){field.data, field.length ? strnlen(field.data, field.length) : 0};
}
