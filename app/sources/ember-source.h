/* Where a tab's profile comes from, and how it is read. Immutable and reference counted. */
#pragma once

#include "app/sources/ember-file-state.h"
#include "parsers/loader/ember-loader.h"

typedef struct {
  GPtrArray *files;     /* of GFile; empty for the next two */
  GInputStream *stream; /* can be read only once */
  GBytes *text;
  char *name;
  char *location;
  EmberLoadOptions options;

  /*< private >*/
  EmberLimits limits;
} EmberSource;

/* Several files are merged. `options` may be NULL. */
EmberSource *ember_source_new_for_files(GFile *const *files, guint n_files,
                                        const EmberLoadOptions *options);
EmberSource *ember_source_new_for_stream(GInputStream *stream, const EmberLoadOptions *options);
EmberSource *ember_source_new_for_text(const char *text);
/* The same, with `options.stacks_reversed` changed. */
EmberSource *ember_source_new_reversed(const EmberSource *source, gboolean stacks_reversed);
EmberSource *ember_source_ref(EmberSource *self);
void ember_source_unref(EmberSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSource, ember_source_unref)

/* Whether both read the same files in the same way. */
gboolean ember_source_equal(const EmberSource *a, const EmberSource *b);

/* Cancelling calls back at once. */
void ember_source_load_async(EmberSource *self, EmberProgress *progress, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
/* `state` gets that of the files while they were read. */
EmberProfile *ember_source_load_finish(GAsyncResult *result, EmberFileState *state, GError **error);

/* For display: its last part, and the whole with ~ for the home folder. */
char *ember_file_dup_name(GFile *file);
char *ember_file_dup_location(GFile *file);
