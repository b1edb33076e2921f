/* Tells the samples in which nothing was done. */
#pragma once

#include "model/profile/ember-profile.h"

/* A byte per sample: whether its thread slept or its processor was idle. NULL if none did, and for
 * a metric of anything but the clock or the processor. */
guint8 *ember_profile_mark_waiting(const EmberProfile *self, const EmberMetric *metric);
