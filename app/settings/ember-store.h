/* What the window keeps between runs: small private files under XDG_STATE_HOME, each a versioned
 * dictionary (a{sv}) in GVariant's text form. A file is replaced whole, so two instances never
 * see half of one. `name` is a path within the store. */
#pragma once

#include <gio/gio.h>

/* NULL with no error if there is none. A damaged one is renamed, so that it is told of once. */
GVariant *ember_store_read(const char *name, GError **error);
/* Refuses to replace one that cannot be read or that a later release wrote. */
gboolean ember_store_write(const char *name, GVariantDict *record, GError **error);
/* Renames one whose content makes no sense, and sets `error` to say so. */
void ember_store_set_aside(const char *name, GError **error);
void ember_store_remove(const char *name);
/* The names within `folder`, the last written first. */
GPtrArray *ember_store_list(const char *folder);

/* Keeps other instances out between a read and the write that depends on it. */
typedef int EmberStoreLock;
EmberStoreLock ember_store_lock(void);
void ember_store_unlock(EmberStoreLock lock);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(EmberStoreLock, ember_store_unlock, -1)
