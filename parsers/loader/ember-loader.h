/* From a location to a profile. Errors name the file and the cause. */
#pragma once

#include "model/profile/ember-profile.h"
#include "parsers/io/ember-load-options.h"

/* `name` stands for the stream in messages, unless it is NULL. */
EmberProfile *ember_load_stream(GInputStream *stream, const char *name,
                                const EmberLoadOptions *options, GCancellable *cancellable,
                                GError **error);
/* A NULL `file` is standard input. */
EmberProfile *ember_load_file(GFile *file, const EmberLoadOptions *options,
                              GCancellable *cancellable, GError **error);
/* Loads the files in parallel and merges them; one file is loaded as it is. */
EmberProfile *ember_load_files(GFile *const *files, guint n_files, const EmberLoadOptions *options,
                               GCancellable *cancellable, GError **error);

/* The public name of each file. */
GStrv ember_load_dup_short_names(GFile *const *files, guint n_files);

/* What stands for a file in thread names and pictures, which get passed on: no folder, host or
 * user. NULL is standard input. */
char *ember_file_dup_public_name(GFile *file);

/* The sentence that ends the error about a file that is no profile. */
char *ember_dup_supported_formats(void);
