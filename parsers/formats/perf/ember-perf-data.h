/* perf's own binary recordings. */
#pragma once

#include <gio/gio.h>

/* `perf record --threads` and `--kcore` write a folder. The file in it that stands for the whole,
 * or NULL if `folder` is no such thing. */
GFile *ember_perf_data_find_header(GFile *folder);
