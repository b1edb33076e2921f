/* The user's choices. */
#pragma once

#include "model/tree/ember-query.h"

#include <gio/gio.h>

/* Borrowed. */
GSettings *ember_settings_get(void);

EmberOrder ember_settings_get_order(void);

/* Gives a key this value until the user changes it or the program ends, and does not store it. */
void ember_settings_override(const char *key, GVariant *value);
/* The same, unless that has been called for the key: a file's wish gives way to the user's. */
void ember_settings_suggest(const char *key, GVariant *value);

/* Keeps the style and the graphs' appearance in step with the settings. */
void ember_settings_apply(void);

/* Binds a key with a list of choices to a position in that list, such as a combo row's. */
void ember_settings_bind_choice(const char *key, gpointer object, const char *property);
