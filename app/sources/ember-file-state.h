/* Signs, outside its content, that a file is not yet whole. */
#pragma once

#include <gio/gio.h>

typedef enum {
  EMBER_FILE_HAS_WRITER = 1 << 0, /* known only of the user's own local files */
  EMBER_FILE_ENDS_MID_LINE = 1 << 1,
} EmberFileState;

/* What holds for any of `files`, which are GFile. */
EmberFileState ember_files_get_state(const GPtrArray *files);
