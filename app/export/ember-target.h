/* Where output goes: a file that is replaced atomically, or a device or pipe. */
#pragma once

#include <gio/gio.h>

typedef struct _EmberTarget EmberTarget;

/* A NULL `file` is standard output. Errors name the file. */
EmberTarget *ember_target_open(GFile *file, GCancellable *cancellable, GError **error);
/* Discards what was written, where it can, unless it was committed. */
void ember_target_free(EmberTarget *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTarget, ember_target_free)

GOutputStream *ember_target_get_stream(EmberTarget *self);
gboolean ember_target_commit(EmberTarget *self, GCancellable *cancellable, GError **error);
/* Sets `error` to `cause` with the target's name before it. */
void ember_target_explain(EmberTarget *self, const GError *cause, GError **error);

/* Fails if `output` is one of `inputs`, under any name. NULL stands for the standard streams. */
gboolean ember_target_check_inputs(GFile *output, GFile *const *inputs, guint n_inputs,
                                   GError **error);
