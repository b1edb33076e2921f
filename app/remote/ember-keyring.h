/* Tokens in the desktop's keyring, by origin. Both calls block, and may ask the user to unlock. */
#pragma once

#include <gio/gio.h>

/* NULL if there is none, or no keyring. */
char *ember_keyring_lookup(const char *origin, GCancellable *cancellable);
gboolean ember_keyring_store(const char *origin, const char *token, GCancellable *cancellable,
                             GError **error);
