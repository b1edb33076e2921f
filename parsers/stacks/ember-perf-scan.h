/* Cuts `perf script` text into samples. This needs no builder, so it runs on every core. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/input/ember-digest-cache.h"
#include "parsers/stacks/ember-perf-line.h"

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

/* A run of lines up to a blank line or the next header. */
typedef struct {
  gboolean has_header;
  guint64 line;       /* from 0 */
  guint64 body_line;  /* likewise */
  gboolean is_closed; /* something follows that ends it */
  EmberText text;     /* all of its lines */
  EmberPerfHeader header;
  EmberText body; /* the lines below the header */
  /* The end of the body, after the innermost function. It repeats far more often than the whole. */
  EmberText callers;
  EmberDigest callers_digest;

  /* What ember_perf_stacks_look_ahead() found, or else EMBER_NONE */
  EmberStackId known_callers;
  const EmberFrameId *known_frames; /* per line of the body, up to known callers; may be NULL */
  guint32 n_known_frames;           /* how many that is, if each is a plain, known frame; else 0 */
} EmberPerfRecord;

/* Fills `records` and returns the number of lines. The first record has no header: it holds the
 * lines, if any, that may continue a sample from the text before. */
guint64 ember_perf_scan(const EmberPerfLayout *layout, EmberText text, GArray *records);
