/* From one unpacked input to a profile. */
#pragma once

#include "parsers/io/ember-input-private.h"

/* `is_sure` tells whether the content has a format's shape. An archive's entry that is no profile
 * gives NULL without an error. */
EmberProfile *ember_parse(EmberInput *input, gboolean *is_sure, GError **error);
