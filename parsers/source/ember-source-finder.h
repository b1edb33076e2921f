/* Finds the source files of a profile's functions, and keeps what it has read. Its calls block, and
 * are for one thread at a time. Reference counted. */
#pragma once

#include "model/profile/ember-saved.h"
#include "parsers/source/ember-source-file.h"

typedef struct _EmberSourceFinder EmberSourceFinder;

/* `given` folders come before a file's own path, and `remembered` ones after it; both have one path
 * to a line. `profile` is where the profile lies. Each may be NULL. */
EmberSourceFinder *ember_source_finder_new(const char *given, const char *remembered,
                                           GFile *profile);
EmberSourceFinder *ember_source_finder_ref(EmberSourceFinder *self);
void ember_source_finder_unref(EmberSourceFinder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceFinder, ember_source_finder_unref)

/* If `profile` is a .ember file's, the text that was saved in it comes before any folder. */
void ember_source_finder_use_saved(EmberSourceFinder *self, EmberProfile *profile);
/* Adds to `saved` the text of each file that is found for a line of `profile`. */
void ember_source_finder_collect(EmberSourceFinder *self, const EmberProfile *profile,
                                 EmberSaved *saved, GCancellable *cancellable);

/* Fails with a G_IO_ERROR whose message is for people: G_IO_ERROR_NOT_FOUND if another folder may
 * help, and G_IO_ERROR_INVALID_FILENAME if nothing names a file. */
EmberSourceFile *ember_source_finder_find(EmberSourceFinder *self, const EmberFunction *function,
                                          GCancellable *cancellable, GError **error);

/* The same for the file of a frame's line. */
EmberSourceFile *ember_source_finder_find_frame(EmberSourceFinder *self,
                                                const EmberProfile *profile,
                                                const EmberFrame *frame, GCancellable *cancellable,
                                                GError **error);

/* A byte for each of the profile's frames, set if it shares a file with `frame`. `file` (nullable)
 * is that file. */
guint8 *ember_source_mark_frames(const EmberProfile *profile, const EmberFrame *frame,
                                 const EmberSourceFile *file);
