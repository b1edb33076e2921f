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
} EmberPerfCollapseOptions;

/* Folds each profile by itself and adds up the lines. Fails with EMBER_ERROR_QUERY if one has no
 * such event, or if their weights are not of one measure and unit. */
gboolean ember_perf_collapse(EmberProfile *const *profiles, guint n_profiles,
                             const EmberPerfCollapseOptions *options, EmberSink *sink,
                             GError **error);
