/* Finds the files of the modules that a profile names. One with another build id is never used. */
#pragma once

#include "parsers/io/ember-load-options.h"
#include "parsers/native/ember-binary.h"

#include <gio/gio.h>

#define EMBER_VDSO "[vdso]"

/* What was recorded of a module. Leave unknown fields zero. */
typedef struct {
  const char *path;
  const char *build_id; /* in hexadecimal */
  /* Without a build id, the file at `path` is used only if this is set, and these two fit it. */
  gboolean may_trust_path;
  guint64 inode;
  gint64 recorded_at; /* seconds since 1970 by which it had been recorded */
  gboolean has_code_offset;
  guint64 code_offset; /* where in the file its executable mapping starts */
} EmberModuleId;

typedef struct _EmberFinder EmberFinder;

/* Takes `symbol_folders` and `use_debuginfod` from `options`. `beside` is the folder that the
 * profile lies in; it and `cancellable` may be NULL. Use a finder from one thread at a time. */
EmberFinder *ember_finder_new(const EmberLoadOptions *options, const char *beside,
                              GCancellable *cancellable);
void ember_finder_free(EmberFinder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFinder, ember_finder_free)

/* NULL, with the reason in `gap`, if neither the binary nor its debug file is found. */
EmberBinary *ember_finder_open(EmberFinder *self, const EmberModuleId *id, EmberSymbolGap *gap);
/* The same for a mapping of a profile. */
EmberBinary *ember_finder_open_mapping(EmberFinder *self, const EmberMapping *mapping,
                                       EmberSymbolGap *gap);

/* The content of a file that a runtime wrote for the profiler: that of its name in the user's
 * folders or beside the profile, or else the one at `path`. NULL if there is none. */
GBytes *ember_finder_read_companion(EmberFinder *self, const char *path);
/* The content of `name` in a build-id cache's entry, such as "kallsyms". NULL if there is none. */
GBytes *ember_finder_read_cached(EmberFinder *self, const char *build_id, const char *name);

/* Why debuginfod, which was asked for, could not be asked; else NULL. */
const GError *ember_finder_get_server_error(EmberFinder *self);
/* The modules for which a file was taken by its name alone, as no build id was recorded. */
const GPtrArray *ember_finder_get_unchecked(EmberFinder *self);

/* Where the user's settings have perf keep copies of programs; NULL for the default, ~/.debug. */
char *ember_dup_build_id_folder(void);
