/* The container of a perf recording: a file, a pipe's content, or the folder of `--threads`.
 * Linux describes it in tools/perf/Documentation/perf.data-file-format.txt. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-info.h"

/* Where the recording lies. It is read twice, and out of order. */
typedef struct {
  int fd;             /* of a regular file */
  const char *folder; /* that holds the rest of it, or NULL */
  const char *beside; /* the folder that the user keeps it in; NULL for a copy */
  gint64 written_at;  /* in seconds since 1970, or 0 */
} EmberPerfOrigin;

typedef struct _EmberPerfFile EmberPerfFile;

/* Reads what lies round the records into `info`. Borrows all its arguments. */
EmberPerfFile *ember_perf_file_open(const EmberPerfOrigin *origin, EmberInput *input,
                                    EmberProfileBuilder *builder, EmberPerfInfo *info,
                                    GError **error);
void ember_perf_file_free(EmberPerfFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfFile, ember_perf_file_free)

/* Returns whether to go on. */
typedef gboolean (*EmberPerfRecordFunc)(gpointer data, const struct perf_event_header *header,
                                        EmberText body);

/* Gives every whole record, decompressed, in the same order each time. That is `share` of the
 * load's progress. Errors are the input's. */
void ember_perf_file_read(EmberPerfFile *self, double share, EmberPerfRecordFunc func,
                          gpointer data);
/* Warns of what the last reading found cut off or damaged. */
void ember_perf_file_report(EmberPerfFile *self);
/* Whether there is any such thing. */
gboolean ember_perf_file_is_damaged(EmberPerfFile *self);
