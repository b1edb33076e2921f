/* A running `perf script`. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberPerfProcess EmberPerfProcess;

/* Runs the perf on PATH, with no shell and no look-ups over the network. `stdin_fd` may be -1. */
EmberPerfProcess *ember_perf_process_start(const char *path, int stdin_fd, GError **error);
/* Ends the process if it is still running. */
void ember_perf_process_free(EmberPerfProcess *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfProcess, ember_perf_process_free)

GInputStream *ember_perf_process_get_output(EmberPerfProcess *self);

/* Waits for it, once its output has ended. What it complained of becomes warnings, or the error if
 * it failed or gave no samples. */
gboolean ember_perf_process_finish(EmberPerfProcess *self, EmberProfileBuilder *builder,
                                   gboolean has_samples, GCancellable *cancellable, GError **error);
