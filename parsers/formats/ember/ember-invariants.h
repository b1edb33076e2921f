/* What the builder guarantees of a profile, checked on one that did not come from it. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* Every index in `profile` must be known to be within its table. `budget` (nullable) has the
 * limits.
 */
gboolean ember_invariants_check(const EmberProfile *profile, EmberProfileBuilder *budget,
                                GError **error);
