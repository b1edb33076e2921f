/* From a location to a profile. Errors name the file and the cause. */
#pragma once

#include "model/profile/ember-limits.h"
#include "model/profile/ember-profile.h"

/* Written by the loader and polled from any thread. Reference counted. */
typedef struct _EmberProgress EmberProgress;

EmberProgress *ember_progress_new(void);
EmberProgress *ember_progress_ref(EmberProgress *self);
void ember_progress_unref(EmberProgress *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberProgress, ember_progress_unref)
/* From 0 to 1, or negative while the size is unknown. */
double ember_progress_get_fraction(EmberProgress *self);
guint64 ember_progress_get_bytes(EmberProgress *self);

/* All zero, or NULL, gives the defaults. */
typedef struct {
  const char *format; /* a format's id, instead of detection */
  const EmberLimits *limits;
  guint n_threads;          /* 0 for every core */
  gboolean stacks_reversed; /* the file's stacks run leaf first: turn them round */
  gboolean keep_addresses;  /* frames with no symbol stay apart by address: collapse --addrs */
  gboolean no_subprocesses; /* refuse what needs another program: for thumbnails and fuzzing */
  EmberProgress *progress;
} EmberLoadOptions;

/* `name` stands for the stream in messages. */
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
