#include "parsers/io/ember-progress.h"

struct _EmberProgress {
  GMutex lock;
  guint64 bytes;
  guint n_files;
  double files_done;
};

EmberProgress *
ember_progress_new(void)
{
  EmberProgress *self = g_atomic_rc_box_new0(EmberProgress);

  g_mutex_init(&self->lock);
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

  return self->files_done > 1e-9 ? MIN(self->files_done / self->n_files, 1) : -1;
}

guint64
ember_progress_get_bytes(EmberProgress *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  return self->bytes;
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
