/* Binaries and debug files from the servers in $DEBUGINFOD_URLS. */
#pragma once

#include <gio/gio.h>

typedef enum {
  EMBER_DEBUGINFOD_EXECUTABLE,
  EMBER_DEBUGINFOD_DEBUG_FILE,
} EmberDebuginfodFile;

/* The path of the download in the client's cache. NULL if no server has it, and with `error` if
 * none could be asked. */
char *ember_debuginfod_fetch(const char *build_id, EmberDebuginfodFile which,
                             GCancellable *cancellable, GError **error);
