/* Files whose names come from a recording or a binary. Opening a device may act on it, and reading
 * a pipe may never end, so only regular files are touched. Nor are those that state no size, as in
 * /proc, where reading can act too. */
#pragma once

#include "model/base/ember-text.h"

#include <sys/stat.h>

/* A descriptor for reading, or -1. */
int ember_regular_file_open(const char *path, struct stat *status);

/* The content, which a zero byte follows. NULL if it cannot be read, or has none or over 1 GiB. */
GBytes *ember_regular_file_read(const char *path);
/* Maps it, for when little is looked at. No zero follows. NULL if it cannot be, or is empty. */
GBytes *ember_regular_file_map(const char *path);

static inline EmberText
ember_bytes_get_text(GBytes *bytes)
{
  return (EmberText){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}
