/* The profiles opened lately, kept in the desktop's list of recent files. */
#pragma once

#include <gio/gio.h>

void ember_recent_add(GFile *file);
/* Of GFile, the latest first. */
GPtrArray *ember_recent_list(guint most);
