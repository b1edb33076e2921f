/* Runs an owner's jobs on another thread, one at a time. Of those waiting only the latest is kept,
 * so that a drag shows steady progress without piling up work. Main thread only. */
#pragma once

#include <gio/gio.h>

typedef struct {
  void (*work)(gpointer job, GCancellable *cancellable); /* on another thread */
  void (*finish)(gpointer owner, gpointer job);          /* not for a job that was cancelled */
  GDestroyNotify free;
} EmberJobType;

typedef struct EmberJob EmberJob;

/* Embed it, zeroed. A job holds no reference to the owner, which can therefore go at any time. */
typedef struct {
  EmberJob *running;
  EmberJob *waiting;
} EmberJobRunner;

/* Takes `job`. */
void ember_job_runner_run(EmberJobRunner *self, const EmberJobType *type, gpointer job,
                          gpointer owner);
/* Abandons the running and the waiting job. The next starts when the running one has stopped. */
void ember_job_runner_cancel(EmberJobRunner *self);
/* The same, for a runner that is about to be freed. */
void ember_job_runner_clear(EmberJobRunner *self);
/* Whether a job is yet to finish. Within `finish`, that is a later one. */
gboolean ember_job_runner_is_busy(const EmberJobRunner *self);
