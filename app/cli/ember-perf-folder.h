/* Folding a perf profile as stackcollapse-perf.pl does, with its spelling of every name. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/profile/ember-profile.h"

typedef struct {
  gboolean with_pid;
  gboolean with_tid;
  gboolean marks_kernel;
  gboolean marks_jit;
  const char *event; /* NULL for the first */
} EmberPerfFolding;

/* Fails with EMBER_ERROR_QUERY if the profile has no such event. */
gboolean ember_perf_fold(const EmberProfile *profile, const EmberPerfFolding *folding,
                         EmberSink *sink, GError **error);
