/* Who kept a waiting thread from its lock. */
#pragma once

#include "model/profile/ember-profile.h"

/* Per sample of `metric`, a label of the key `owner`, or 0; NULL if the profile has no such key.
 *
 * A recorder names the last thread to hold the lock. When several queue up behind one, that is the
 * waiter before, so the blame passes to whoever held that one up. */
EmberLabelId *ember_profile_find_lock_holders(const EmberProfile *self, const EmberMetric *metric);
