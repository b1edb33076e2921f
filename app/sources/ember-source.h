/* Where a profile comes from, for the commands and the window alike. A source opens, describes
 * itself, may reload, and can be stopped keeping what it has. Immutable and reference counted. */
#pragma once

#include "parsers/loader/ember-loader.h"

typedef struct _EmberSource EmberSource;

typedef struct {
  EmberProfile *(*open)(const EmberSource *self, const EmberLoadOptions *options,
                        GCancellable *cancellable, GError **error);
  gboolean can_reload;
  gboolean can_stop; /* once `stop` is cancelled, `open` returns what has arrived */
  GBoxedCopyFunc ref_data;
  GDestroyNotify unref_data;
  /* What stands for it once it has been opened, as its file does for a recording. Nullable. */
  EmberSource *(*settle)(const EmberSource *self);
} EmberSourceKind;

/* `load.limits` and `load.progress` are not used. */
typedef struct {
  EmberLoadOptions load;
  EmberLimits limits;
  gboolean is_whole; /* the view and baseline that a .ember file was saved with do not apply */
} EmberSourceOptions;

struct _EmberSource {
  const EmberSourceKind *kind;
  gpointer data;    /* the kind's own; nullable */
  GPtrArray *files; /* of GFile: those that it reads, if any */
  char *name;
  char *location;
  EmberSourceOptions options;
  GCancellable *stop;
};

EmberSourceOptions ember_source_options_default(void);

/* For a kind in a file of its own. */
EmberSource *ember_source_new(const EmberSourceKind *kind, gpointer data, const char *name,
                              const EmberSourceOptions *options);
/* Several files are merged, and a NULL one is this process's standard input. `options` may be NULL.
 */
EmberSource *ember_source_new_for_files(GFile *const *files, guint n_files,
                                        const EmberSourceOptions *options);
EmberSource *ember_source_new_for_stream(GInputStream *stream, const char *name,
                                         const EmberSourceOptions *options);
EmberSource *ember_source_new_for_text(const char *text);
/* The same, with the stacks read the other way round. It must be able to reload. */
EmberSource *ember_source_new_reversed(const EmberSource *source);
/* The same, with symbols also from `folder` or, if that is NULL, from debuginfod. */
EmberSource *ember_source_new_with_symbols(const EmberSource *source, const char *folder);
/* One profile of an archive. */
EmberSource *ember_source_new_for_entry(const EmberSource *archive, const char *path);
/* Only names a profile that came inside another, and cannot be opened. */
EmberSource *ember_source_new_for_name(const char *name);
/* What to name a file after that is made from it: "run-1.4" for run-1.4.folded.gz. */
char *ember_source_dup_stem(const EmberSource *self);

EmberSource *ember_source_ref(EmberSource *self);
void ember_source_unref(EmberSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSource, ember_source_unref)

/* Blocks, on any thread. `progress` is nullable. */
EmberProfile *ember_source_open(const EmberSource *self, EmberProgress *progress,
                                GCancellable *cancellable, GError **error);
/* The same. An archive's profiles, if it has several, are also put in `offers` by their paths. */
EmberProfile *ember_source_open_offering(const EmberSource *self, GHashTable *offers,
                                         EmberProgress *progress, GCancellable *cancellable,
                                         GError **error);
/* Makes open() return with what has arrived. FALSE if it cannot, or has been told to already. */
gboolean ember_source_stop(EmberSource *self);

/* Whether any of its files is on a server. */
gboolean ember_source_is_remote(const EmberSource *self);
/* Opening it again reads a server's last reply, unless this has been called since. */
void ember_source_expire(const EmberSource *self);

/* Whether both read the same files in the same way. */
gboolean ember_source_equal(const EmberSource *a, const EmberSource *b);
/* The words that name it on a command line; none if there is no way to. */
GPtrArray *ember_source_list_arguments(const EmberSource *self);

/* For display, with ~ for the home folder. */
char *ember_file_dup_location(GFile *file);
/* "12.5 MB read", or what it waits for. */
char *ember_describe_progress(EmberProgress *progress);
