/* Tells a profile's own code from its libraries and its runtime. */
#pragma once

#include "model/profile/ember-profile.h"
#include "model/symbols/ember-origin.h"

/* An EmberOrigin per function, made on first use and kept by the profile. Where next to nothing
 * would be own, the libraries are, or else all code. Any thread may ask. */
const guint8 *ember_profile_get_origins(EmberProfile *self);
