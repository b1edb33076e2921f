#include "parsers/io/ember-progress.h"

#include "parsers/io/ember-progress-snapshot.h"

struct _EmberProgress {
  GMutex lock;
  guint64 bytes;
  _Atomic guint n_files;
  double files_done;
  guint n_waits;
  gint64 wait_start, wait_end; /* of the wait that ends last */

  GMutex builder_lock;          /* apart, as the main thread must not wait for a snapshot */
  EmberProfileBuilder *builder; /* while it is lent, until a snapshot of it is taken */
  gboolean wants_snapshot;
  EmberSnapshot *snapshot;
};

EmberProgress *
ember_progress_new(void)
{
  EmberProgress *self = g_atomic_rc_box_new0(EmberProgress);

  g_mutex_init(&self->lock);
  g_mutex_init(&self->builder_lock);
  return self;
}

EmberProgress *
ember_progress_ref(EmberProgress *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_progress(gpointer data)
{
  EmberProgress *self = data;

  g_mutex_clear(&self->lock);
  g_mutex_clear(&self->builder_lock);
  g_clear_pointer(&self->snapshot, ember_snapshot_free);
}

void
ember_progress_unref(EmberProgress *self)
{
  g_atomic_rc_box_release_full(self, clear_progress);
}

double
ember_progress_get_fraction(EmberProgress *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gint64 now = g_get_monotonic_time();

  if (self->n_waits > 0 && now < self->wait_end)
    return (double)(now - self->wait_start) / (double)(self->wait_end - self->wait_start);
  return self->files_done > 1e-9 ? MIN(self->files_done / self->n_files, 1) : -1;
}

guint64
ember_progress_get_bytes(EmberProgress *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return self->bytes;
}

int
ember_progress_get_wait(EmberProgress *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gint64 left = MAX(self->wait_end - g_get_monotonic_time(), 0);

  return self->n_waits > 0 ? (int)((left + G_TIME_SPAN_SECOND - 1) / G_TIME_SPAN_SECOND) : -1;
}

void
ember_progress_start(EmberProgress *self, guint n_files)
{
  if (!self)
    return;
  g_mutex_lock(&self->lock);
  self->bytes = 0;
  self->n_files = n_files;
  self->files_done = 0;
  g_mutex_unlock(&self->lock);
}

void
ember_progress_advance(EmberProgress *self, guint64 bytes, double share)
{
  if (!self)
    return;
  g_mutex_lock(&self->lock);
  self->bytes += bytes;
  self->files_done += share;
  g_mutex_unlock(&self->lock);
}

void
ember_progress_begin_wait(EmberProgress *self, guint seconds)
{
  gint64 now = g_get_monotonic_time(), end = now + seconds * G_TIME_SPAN_SECOND;

  if (!self)
    return;
  g_mutex_lock(&self->lock);
  if (self->n_waits++ == 0 || end > self->wait_end) {
    self->wait_start = now;
    self->wait_end = end;
  }
  g_mutex_unlock(&self->lock);
}

void
ember_progress_end_wait(EmberProgress *self)
{
  if (!self)
    return;
  g_mutex_lock(&self->lock);
  self->n_waits--;
  g_mutex_unlock(&self->lock);
}

/* With the lock held. */
static void
serve_snapshot(EmberProgress *self)
{
  if (!self->wants_snapshot || !self->builder)
    return;
  self->snapshot = ember_snapshot_new(g_steal_pointer(&self->builder));
  self->wants_snapshot = FALSE;
}

EmberSnapshot *
ember_progress_take_snapshot(EmberProgress *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->builder_lock);

  self->wants_snapshot = !self->snapshot;
  serve_snapshot(self);
  return g_steal_pointer(&self->snapshot);
}

void
ember_progress_lend_builder(EmberProgress *self, EmberProfileBuilder *builder)
{
  if (!self || self->n_files > 1)
    return;
  g_mutex_lock(&self->builder_lock);
  self->builder = builder;
  serve_snapshot(self);
  g_mutex_unlock(&self->builder_lock);
}

void
ember_progress_reclaim_builder(EmberProgress *self)
{
  if (!self)
    return;
  g_mutex_lock(&self->builder_lock);
  self->builder = NULL;
  g_mutex_unlock(&self->builder_lock);
}
