/* For formats in which a few waits lie among a million instants. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* Lets the builder list durations apart while they are rare. The profile then lacks their column
 * until it is finished, so the parser must not read them back. */
void ember_profile_builder_expect_rare_durations(EmberProfileBuilder *self);
