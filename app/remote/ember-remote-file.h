/* A profile on a server, as a GFile that can stand wherever a local one does. Its URI and its names
 * hold no secret, so none can reach a list, a message or an export. It keeps the last reply, as
 * asking again would give another profile, and for that reason equals only itself. */
#pragma once

#include <gio/gio.h>

#define EMBER_TYPE_REMOTE_FILE (ember_remote_file_get_type())
G_DECLARE_FINAL_TYPE(EmberRemoteFile, ember_remote_file, EMBER, REMOTE_FILE, GObject)

/* NULL unless ember_url_is_remote(). Nothing is sent yet. */
GFile *ember_remote_file_new(const char *url);
/* A remote file, or else GIO's. */
GFile *ember_file_new_for_uri(const char *uri);
/* A remote file if that is what GIO's `file` means, and else another reference to it. */
GFile *ember_remote_file_adopt(GFile *file);

/* Makes the next load ask the server again. */
void ember_remote_file_expire(EmberRemoteFile *self);
