/* The fields of the kernel's records, as perf_event_open(2) lays them out. */
#pragma once

#include "parsers/formats/perf/ember-perf-info.h"

/* Its bytes are borrowed from the record. */
typedef struct {
  const EmberPerfAttr *attr;
  guint mode; /* PERF_RECORD_MISC_USER and so on */
  gint32 pid; /* these three are -1 if unknown */
  gint32 tid;
  gint32 cpu;
  guint64 time;
  guint64 ip;
  guint64 period;
  /* The counts of a group, each followed by its id at `id_offset`, in entries of `count_size` */
  EmberText counts;
  guint count_size;
  guint id_offset;
  EmberText chain;
  EmberText raw;
  EmberText branches;
  guint64 abi;
  EmberText registers;
  EmberText stack;
} EmberPerfSample;

/* FALSE if the record is too short or of no known event. */
gboolean ember_perf_sample_read(EmberPerfSample *self, const EmberPerfInfo *info,
                                const struct perf_event_header *header, EmberText body);
/* Reads the thread, time and processor that end every other record, and takes them off `body`. */
gboolean ember_perf_sample_read_trailer(EmberPerfSample *self, const EmberPerfInfo *info,
                                        EmberText *body);

/* The register that perf numbers `number`. FALSE if it was not recorded. */
gboolean ember_perf_sample_get_register(const EmberPerfSample *self, guint number, guint64 *value);
/* 0 if the raw data has no such field. */
guint64 ember_perf_sample_get_field(const EmberPerfSample *self, EmberPerfField field);

static inline guint64
ember_perf_word(EmberText words, gsize index)
{
  guint64 word;

  memcpy(&word, words.data + index * sizeof word, sizeof word);
  return word;
}
