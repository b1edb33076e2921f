/* Cuts `perf script` text into samples. This needs no builder, so it runs on every core. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-line.h"
#include "parsers/io/ember-line-index.h"

/* Which fields a file has, as far as single lines cannot tell. */
typedef struct {
  EmberConfidence confidence;
  gboolean is_bare; /* headers have neither time nor event, and may be empty */
  gboolean has_ids;
  gboolean has_call_chains;
  gboolean is_double_spaced; /* a blank line does not end a sample */
} EmberPerfLayout;

EmberPerfLayout ember_perf_survey(EmberText head);

typedef enum {
  EMBER_PERF_BLANK,
  EMBER_PERF_COMMENT,
  EMBER_PERF_HEADER,
  EMBER_PERF_FRAME,
  EMBER_PERF_DETAIL, /* belongs to the frame or sample above */
  EMBER_PERF_OTHER,
} EmberPerfLineType;

/* Fills `header` for EMBER_PERF_HEADER. */
EmberPerfLineType ember_perf_classify(const EmberPerfLayout *layout, EmberText line,
                                      EmberPerfHeader *header);

/* A run of lines up to a blank line or the next header. Lines are counted from 0. */
typedef struct {
  gsize line;
  gsize body_line; /* the first below the header */
  /* The first after the innermost function, or `end_line`. What follows repeats far more often than
   * the whole. */
  gsize callers_line;
  gsize end_line;
  gboolean is_closed; /* something follows that ends it */
  EmberPerfHeader header;
} EmberPerfRecord;

static inline gboolean
ember_perf_record_has_header(const EmberPerfRecord *record)
{
  return record->body_line > record->line;
}

/* Fills `records`. The first has no header: it holds the lines, if any, that may continue a sample
 * from the text before. */
void ember_perf_scan(const EmberPerfLayout *layout, const EmberLineIndex *lines, GArray *records);
