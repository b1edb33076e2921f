/* The user's choices. */
#pragma once

#include <gio/gio.h>

/* Borrowed. */
GSettings *ember_settings_get(void);

/* Keeps the style and the graphs' appearance in step with the settings. */
void ember_settings_apply(void);

/* Binds a key with a list of choices to a position in that list, such as a combo row's. */
void ember_settings_bind_choice(const char *key, gpointer object, const char *property);
