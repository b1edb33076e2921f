/* A view as one line for a POSIX shell, free of control characters. Only what differs from the
 * default is named. */
#pragma once

#include "app/export/ember-export-options.h"
#include "app/sources/ember-source.h"

/* Writes the export, by default to "flamegraph" with the format's ending. With `compares` it is
 * `emberscope diff`: for a file with two counts, `export` has flamegraph.pl's defaults. */
char *ember_command_line_for_export(const EmberSource *source, const EmberExportOptions *options,
                                    gboolean compares);
/* Opens the view in the window. */
char *ember_command_line_for_window(const EmberSource *source, const EmberViewState *state);
