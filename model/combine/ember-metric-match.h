/* Telling which metrics of two profiles measure the same, for comparing and for merging. */
#pragma once

#include "model/profile/ember-profile.h"

/* The metric of `other` that measures what the one at `index` in `profile` does, in its unit; or
 * EMBER_NONE.
 */
guint ember_metric_find_counterpart(const EmberProfile *profile, guint index,
                                    const EmberProfile *other);

/* Whether the default metric of `bare`, which calls its numbers samples without knowing, is
 * evidently another metric of `stated`. Returns that, or EMBER_NONE. */
guint ember_metric_recognize(const EmberProfile *bare, const EmberProfile *stated);

/* Fills `metrics` with the pair to weigh. `names` are those asked for; either may be NULL. */
gboolean ember_metrics_pair(EmberProfile *const profiles[2], const char *const names[2],
                            guint metrics[2], GError **error);

/* "samples (cpu)": for a message about metrics that do not pair. */
char *ember_metric_dup_description(const EmberMetric *metric);
