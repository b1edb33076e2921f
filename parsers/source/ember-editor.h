/* Hands a source file to the user's editor. */
#pragma once

#include "parsers/source/ember-source-file.h"

/* Uses the default program for plain text, never the one for the file's own type, which would run a
 * script or a desktop file. Those that are known to take a line are given it. `context` may be
 * NULL.
 */
gboolean ember_editor_open(const EmberSourceFile *file, guint32 line, GAppLaunchContext *context,
                           GError **error);
