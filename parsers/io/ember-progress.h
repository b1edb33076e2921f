/* How far a load has come. */
#pragma once

#include <glib.h>

/* Written by the loader and polled from any thread. Reference counted. */
typedef struct _EmberProgress EmberProgress;

EmberProgress *ember_progress_new(void);
EmberProgress *ember_progress_ref(EmberProgress *self);
void ember_progress_unref(EmberProgress *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberProgress, ember_progress_unref)
/* From 0 to 1, or negative while the size is unknown. */
double ember_progress_get_fraction(EmberProgress *self);
guint64 ember_progress_get_bytes(EmberProgress *self);
/* How many more seconds a server needs, rounded up: 0 if it could answer at any moment, and
 * negative if none is waited for. */
int ember_progress_get_wait(EmberProgress *self);

/* The loader's side. Each function accepts NULL for `self`. */

/* Starts again from nothing, for a load of `n_files`. */
void ember_progress_start(EmberProgress *self, guint n_files);
/* `bytes` more were read, which are `share` of one file, or 0 if its size is unknown.
 * A negative share takes back what was reported. */
void ember_progress_advance(EmberProgress *self, guint64 bytes, double share);
/* These enclose the wait for a server, which is expected to take `seconds` if that is not 0. */
void ember_progress_begin_wait(EmberProgress *self, guint seconds);
void ember_progress_end_wait(EmberProgress *self);
