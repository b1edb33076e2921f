/* Where recordings are kept, and what they are called. */
#pragma once

#include <glib.h>

/* Takes those of the window, and any that could not be written where they were meant to go. */
char *ember_recordings_dup_folder(void);
/* Makes an empty, private file such as NAME-2026-03-14-093000.ENDING in `folder`, or in the one
 * above if that is NULL. No file that exists is touched. Returns its path. */
char *ember_recordings_reserve(const char *folder, const char *name, const char *ending,
                               GError **error);
