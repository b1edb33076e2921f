/* The profiles that one file holds: several, if it is an archive. */
#pragma once

#include "parsers/io/ember-input-private.h"

/* At least one EmberProfile. Their paths in the archive, or "", are added to `paths`. */
GPtrArray *ember_read_parts(EmberInput *input, GPtrArray *paths, GError **error);
