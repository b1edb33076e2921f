/* Why a profile cannot fill a view or answer a question. */
#pragma once

#include "model/profile/ember-profile.h"

typedef enum {
  EMBER_NEED_NOTHING,
  EMBER_NEED_STACKS,
  EMBER_NEED_ORDER, /* which times imply */
  EMBER_NEED_TIMES,
  EMBER_NEED_THREADS,
  EMBER_NEED_MARKERS,
  EMBER_NEED_LINES, /* or addresses */
} EmberNeed;

/* One translated sentence, or NULL if the profile has what is needed. Order and times are those of
 * `metric`, or of the whole profile if that is NULL. */
const char *ember_profile_explain_lack(const EmberProfile *self, const EmberMetric *metric,
                                       EmberNeed need);
