/* Writing a .ember file: the whole profile, whatever its view leaves out. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/profile/ember-saved.h"

/* These only read their arguments, so they can run on a worker. */
gboolean ember_write_saved(const EmberProfile *profile, const EmberSaved *saved, EmberSink *sink,
                           GError **error);
/* As ember_export_to_file() does. */
gboolean ember_save_to_file(const EmberProfile *profile, const EmberSaved *saved, GFile *file,
                            GCancellable *cancellable, GError **error);

/* When the profile was recorded, for EmberSaved. `file` (nullable) is what it was read from. */
gint64 ember_find_recording_time(const EmberProfile *profile, GFile *file);
