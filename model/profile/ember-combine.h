/* Profiles made from other profiles. */
#pragma once

#include "model/profile/ember-limits.h"
#include "model/profile/ember-profile.h"

/* The metric of `profile` that can be held against another profile's `metric`, or EMBER_NONE: of
 * those with its unit, its namesake or else the default. Counts need the same name. */
guint ember_profile_find_counterpart(const EmberProfile *profile, const EmberMetric *metric);

/* One profile of all the samples, each part's threads under its name (EmberThread.source) and its
 * times counted from its own start. Keeps the metrics that all parts have. */
EmberProfile *ember_profile_merge(EmberProfile *const *parts, const char *const *names,
                                  guint n_parts, GCancellable *cancellable, GError **error);

/* A comparison: the default metric is `after`'s and `baseline_metric` is `before`'s, with
 * functions matched by ember_symbol_dup_stable_name(). `metric` names what to compare; NULL takes
 * `after`'s default, or else a pair with compatible units. `grouping` is fixed into the stacks.
 * Fails with EMBER_ERROR_INCOMPATIBLE. */
EmberProfile *ember_profile_compare(EmberProfile *before, EmberProfile *after, const char *metric,
                                    EmberGrouping grouping, GCancellable *cancellable,
                                    GError **error);

/* The profile with every stack turned round, for a file that stores them leaf first. */
EmberProfile *ember_profile_reverse(EmberProfile *profile, const EmberLimits *limits,
                                    GCancellable *cancellable, GError **error);
