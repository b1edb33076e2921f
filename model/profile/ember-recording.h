/* How a metric was recorded, which decides how far two recordings differ by chance. */
#pragma once

#include "model/profile/ember-profile.h"

struct _EmberRecording {
  gboolean is_instrumented; /* every call was measured, so there are no samples to count */
  gboolean lists_samples;   /* each sample stands alone, not added to others of its stack */
  double period;            /* what one sample adds to the metric's values; 0 if unknown */
  double interval;          /* for a count of samples, the nanoseconds of each; 0 if unknown */
  gint64 duration;          /* of its longest run; 0 if unknown */
  gint64 asked_duration;    /* see EmberProfile.asked_duration */
  guint first_run;          /* see EmberProfile.run_starts */
  guint n_runs;
};

EmberRecording ember_profile_describe_recording(const EmberProfile *self, guint index);

/* In a comparison of two profiles, the baseline's runs come first. Otherwise this is 0. */
guint ember_profile_count_baseline_runs(const EmberProfile *self);

/* The metric that measures what `metric` does in `unit`, or EMBER_NONE. */
guint ember_profile_find_twin(const EmberProfile *self, guint metric, EmberUnit unit);
