/* The syntax of the lines that `perf script` prints. Nearly every field is optional (-F):
 *
 *   comm pid/tid [cpu] misc time: period event: details       a header
 *   <tab> address symbol+0xoffset (module)                    a frame
 *     file.c:12                                               the source of the frame above
 *
 * Without call chains, a sample's one frame ends its header. Lines have no trailing blanks here. */
#pragma once

#include "model/base/ember-scan.h"
#include "model/profile/ember-profile.h"

typedef struct {
  EmberText comm;
  gint64 pid; /* these four may be EMBER_UNKNOWN */
  gint64 tid;
  gint64 time;
  gint64 period;
  gboolean has_cpu;
  guint32 cpu;             /* EMBER_NONE if it is not printed or not known */
  gboolean has_bad_number; /* a time or period too large to hold */
  gboolean is_sum;         /* of `perf record --off-cpu`, whose time is a placeholder */
  EmberText event;
  EmberText details;
} EmberPerfHeader;

/* A header with a time or an event, which nothing else looks like. Unless `has_ids`, a number
 * before them is part of the command's name. */
gboolean ember_perf_parse_header(EmberText line, gboolean has_ids, EmberPerfHeader *header);
/* A header with neither, which anything may be. */
void ember_perf_parse_bare_header(EmberText line, gboolean has_ids, EmberPerfHeader *header);
/* The frame among a header's details, or the empty text. */
EmberText ember_perf_find_frame(EmberText details);

typedef struct {
  EmberText address;
  EmberText symbol; /* these two are empty if they are not printed */
  EmberText module;
  gboolean is_inlined;
} EmberPerfFrame;

gboolean ember_perf_parse_frame(EmberText line, EmberPerfFrame *frame);

typedef struct {
  EmberText file; /* empty if perf did not know */
  guint32 line;
  gboolean is_inlined;
} EmberPerfSource;

gboolean ember_perf_parse_source(EmberText line, EmberPerfSource *source);

/* Whether the line holds only registers, instructions, branches or source code. */
gboolean ember_perf_is_extra(EmberText line);

static inline gboolean
ember_perf_is_inlined(EmberText line)
{
  return ember_text_has_suffix(line, " (inlined)");
}
