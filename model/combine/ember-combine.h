/* Profiles made from other profiles. */
#pragma once

#include "model/base/ember-limits.h"
#include "model/profile/ember-profile.h"

/* One profile of all the samples, each part's threads under its name (EmberThread.source) and its
 * times counted from its own start. Keeps the metrics that all parts have. */
EmberProfile *ember_profile_merge(EmberProfile *const *parts, const char *const *names,
                                  guint n_parts, GCancellable *cancellable, GError **error);

/* A comparison: the default metric is `after`'s and `baseline_metric` is `before`'s, with
 * functions matched by ember_symbol_dup_stable_name(). `names` (nullable) are the metrics
 * asked for, by EMBER_BEFORE and EMBER_AFTER; see ember_metrics_pair(). `grouping` is fixed into
 * the stacks. Fails with EMBER_ERROR_INCOMPATIBLE. */
EmberProfile *ember_profile_compare(EmberProfile *before, EmberProfile *after,
                                    const char *const *names, EmberGrouping grouping,
                                    GCancellable *cancellable, GError **error);

/* The profile with every stack turned round, for a file that stores them leaf first. */
EmberProfile *ember_profile_reverse(EmberProfile *profile, const EmberLimits *limits,
                                    GCancellable *cancellable, GError **error);
