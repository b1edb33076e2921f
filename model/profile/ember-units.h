/* Weights and times as text, with their units. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/profile/ember-profile.h"

/* A mean or a scaled amount as a weight. A tiny scale may carry one past what an integer holds. */
gint64 ember_weight_round(double amount);

/* In natural units: "1,567 samples", "1.24 s", "38.5 MiB". */
char *ember_format_weight(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
/* The same without the name of what is counted, for a table's cells: "1,567", "1.24 s". */
char *ember_format_amount(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
/* The same for a mean or a scaled weight, which keeps two more places while it is small. */
char *ember_format_mean(const EmberMetric *metric, double value, EmberNumberStyle style);
/* With no rounding: "1,567 samples", "1,240.375 ms", "40,370,176 bytes". */
char *ember_format_exact(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
char *ember_format_duration(gint64 nanoseconds, EmberNumberStyle style);
/* A stretch of a profile's time axis: "1.24 s", "38 M instr". */
char *ember_format_elapsed(gint64 length, EmberTimeUnit unit, EmberNumberStyle style);
/* For 10^digits steps of the axis, where `digits` is 0, 3, 6 or 9: "ms", "M instr". */
const char *ember_time_unit_get_symbol(EmberTimeUnit unit, guint digits);
/* For a column of times, all in the unit that suits the `largest` of them: "1,240.0 ms", "0.4 ms".
 * The second is ember_format_amount() for other weights, and where the file states its unit. */
char *ember_format_duration_among(gint64 nanoseconds, gint64 largest, EmberNumberStyle style);
char *ember_format_amount_among(const EmberMetric *metric, gint64 value, gint64 largest,
                                EmberNumberStyle style);
/* What a metric says that it counts, such as "cycles"; "" if it does not. */
const char *ember_format_label(const EmberMetric *metric, EmberNumberStyle style);

/* In plain words and the user's language, and unlike that of the profile's other metrics: "CPU
 * samples", "Memory in use". Where nothing says more, it is the metric's name. Never free it. */
const char *ember_metric_get_title(const EmberProfile *profile, const EmberMetric *metric);
