#include "model/base/ember-job-runner.h"

struct EmberJob {
  const EmberJobType *type;
  gpointer data;
  gpointer owner;
  EmberJobRunner *runner;    /* NULL once it is cleared */
  GCancellable *cancellable; /* NULL once the work is done */
};

static void
free_job(EmberJob *job)
{
  job->type->free(job->data);
  g_clear_object(&job->cancellable);
  g_free(job);
}

static void
work(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const EmberJob *job = data;

  job->type->work(job->data, cancellable);
  g_task_return_boolean(task, TRUE);
}

static void start_waiting_job(EmberJobRunner *self);

static void
on_done(GObject *source, GAsyncResult *result, gpointer data)
{
  EmberJob *job = data;

  g_clear_object(&job->cancellable);
  /* It still counts as running, so a job that `finish` asks for waits until that has returned. */
  if (g_task_propagate_boolean(G_TASK(result), NULL))
    job->type->finish(job->owner, job->data);
  if (job->runner) {
    job->runner->running = NULL;
    start_waiting_job(job->runner);
  }
  free_job(job);
}

static void
start_waiting_job(EmberJobRunner *self)
{
  if (self->running || !self->waiting)
    return;
  self->running = g_steal_pointer(&self->waiting);

  g_autoptr(GTask) task = g_task_new(NULL, self->running->cancellable, on_done, self->running);
  g_task_set_task_data(task, self->running, NULL);
  g_task_run_in_thread(task, work);
}

void
ember_job_runner_run(EmberJobRunner *self, const EmberJobType *type, gpointer job, gpointer owner)
{
  g_clear_pointer(&self->waiting, free_job);
  self->waiting = g_new(EmberJob, 1);
  *self->waiting = (EmberJob){type, job, owner, self, g_cancellable_new()};
  start_waiting_job(self);
}

void
ember_job_runner_cancel(EmberJobRunner *self)
{
  g_clear_pointer(&self->waiting, free_job);
  if (self->running)
    g_cancellable_cancel(self->running->cancellable);
}

void
ember_job_runner_clear(EmberJobRunner *self)
{
  ember_job_runner_cancel(self);
  if (self->running)
    self->running->runner = NULL;
  self->running = NULL;
}

gboolean
ember_job_runner_is_busy(const EmberJobRunner *self)
{
  GCancellable *running = self->running ? self->running->cancellable : NULL;

  return self->waiting || (running && !g_cancellable_is_cancelled(running));
}
