/* A finished profile as the tables of a .ember file, and back. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* Appends to `message`. Fails for a profile that could not be read back. */
gboolean ember_tables_write(const EmberProfile *profile, GString *message, GError **error);
/* Trusts nothing in `message`, and keeps within the limits of `budget`. */
EmberProfile *ember_tables_read(EmberText message, EmberProfileBuilder *budget, GError **error);
