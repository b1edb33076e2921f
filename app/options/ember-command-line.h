/* "Copy as Command". */
#pragma once

#include "app/export/ember-export-options.h"
#include "parsers/loader/ember-loader.h"

/* Only `query` and `options` are needed; the rest may be zero. */
typedef struct {
  GFile *const *files; /* a NULL file, or none at all, is standard input */
  guint n_files;
  GFile *const *baseline_files; /* make it `emberscope diff` */
  guint n_baseline_files;
  gboolean is_comparison; /* the tree has a baseline, from those files or its own */
  const EmberLoadOptions *load;
  const EmberQuery *query;
  const EmberExportOptions *options;
  const char *output; /* NULL for "flamegraph" with the format's ending */
} EmberCommandLine;

/* One line for a POSIX shell that writes what these would, free of control characters. The
 * options that only flamegraph.pl's users set, from `has_background` on, are left out. */
char *ember_command_line_to_string(const EmberCommandLine *self);
