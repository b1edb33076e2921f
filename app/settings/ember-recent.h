/* The profiles opened lately, kept in the desktop's list of recent files. */
#pragma once

#include <gio/gio.h>

/* FALSE if the desktop is set to keep no history of files. */
gboolean ember_recent_is_enabled(void);
/* Neither the sample nor a pipe of the shell's can be opened again from a list. */
gboolean ember_recent_can_hold(GFile *file);
void ember_recent_add(GFile *file);
gboolean ember_recent_has(GFile *file);
void ember_recent_clear(void);
/* Of GFile, the latest first. */
GPtrArray *ember_recent_list(guint most);
/* The same, with those that are not there now. */
GPtrArray *ember_recent_list_all(void);
