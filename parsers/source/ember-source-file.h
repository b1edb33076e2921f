/* The text of a source file. Its name may come from a stranger, so only regular text files of a
 * bounded size are ever read. Immutable and reference counted. */
#pragma once

#include "model/symbols/ember-source-name.h"

#include <gio/gio.h>

#define EMBER_SOURCE_MAX_BYTES (16 * 1024 * 1024)
#define EMBER_SOURCE_MAX_LINE 1000

typedef struct {
  char *path; /* absolute; "ARCHIVE!/MEMBER" within an archive */
  gboolean is_in_archive;
  gint64 modified;   /* seconds since 1970; 0 within an archive */
  const char *doubt; /* a sentence on why it may not be the text that ran; or NULL */
  /* Of strings, sanitised but for their tabs, and cut after EMBER_SOURCE_MAX_LINE bytes. */
  GPtrArray *lines;
} EmberSourceFile;

/* Reads `path` or, unless that is NULL, the zip file's `member`. Fails with a G_IO_ERROR whose
 * message is for people. */
EmberSourceFile *ember_source_file_read(const char *path, const char *member, GError **error);
/* Text that came with a profile, and lies in no file of this machine. Takes `path`. */
EmberSourceFile *ember_source_file_new(char *path, const char *text);
EmberSourceFile *ember_source_file_ref(EmberSourceFile *self);
void ember_source_file_unref(EmberSourceFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceFile, ember_source_file_unref)

/* From 1, on one line and without its indentation; NULL if the file has no such line. */
char *ember_source_file_dup_line(const EmberSourceFile *self, guint32 line);

/* The package that a file for the JVM says it is in; "" if none. */
char *ember_source_file_dup_package(const EmberSourceFile *self);
/* Whether a class of that package with this name comes from the file. */
gboolean ember_source_file_declares(const EmberSourceFile *self, const char *class_name);
