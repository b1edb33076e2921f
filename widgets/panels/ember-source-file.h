/* Finds and reads the source files that a profile names. A profile may come from a stranger, so
 * only regular text files of a bounded size are ever read. Needs no GTK, and blocks. */
#pragma once

#include <gio/gio.h>

#define EMBER_SOURCE_MAX_BYTES (16 * 1024 * 1024)
#define EMBER_SOURCE_MAX_LINE 400

typedef struct {
  char *path;       /* absolute */
  GPtrArray *lines; /* of strings, sanitized, trimmed and cut at EMBER_SOURCE_MAX_LINE bytes */
} EmberSourceFile;

/* `name` is a path or file: URI as the profile gives it. Under `folder` (nullable) the file that
 * shares the longest ending with it is taken, else `name` itself. Fails with a G_IO_ERROR whose
 * message is for people; G_IO_ERROR_NOT_FOUND means that another folder may help. */
EmberSourceFile *ember_source_file_find(const char *name, const char *folder,
                                        GCancellable *cancellable, GError **error);
void ember_source_file_free(EmberSourceFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceFile, ember_source_file_free)

/* From 1; NULL if the file has no such line. */
const char *ember_source_file_get_line(const EmberSourceFile *self, guint32 line);

/* Opens it in the default editor for plain text, never in the handler for its own type, which
 * would run a script or a desktop file. `context` may be NULL. */
gboolean ember_source_file_open(const EmberSourceFile *self, GAppLaunchContext *context,
                                GError **error);
