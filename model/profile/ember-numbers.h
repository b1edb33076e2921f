/* Weights, shares and times as text. */
#pragma once

#include "model/profile/ember-profile.h"

typedef enum {
  EMBER_NUMBERS_PLAIN,   /* 1234.5, untranslated: for programs */
  EMBER_NUMBERS_ENGLISH, /* 1,234.5, untranslated: for files that are read back, such as SVG */
  EMBER_NUMBERS_LOCAL,   /* as the user's locale writes them: for people */
} EmberNumberStyle;

/* `value` / 10^`decimals` in full, without trailing zeros. */
char *ember_format_number(gint64 value, guint decimals, EmberNumberStyle style);
/* In natural units: "1,567 samples", "1.24 s", "38.5 MiB". */
char *ember_format_weight(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
/* The same without the name of what is counted, for a table's cells: "1,567", "1.24 s". */
char *ember_format_amount(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
/* With no rounding: "1,567 samples", "1,240.375 ms", "40,370,176 bytes". */
char *ember_format_exact(const EmberMetric *metric, gint64 value, EmberNumberStyle style);
char *ember_format_duration(gint64 nanoseconds, EmberNumberStyle style);
/* "60.11%", or a dash when `whole` is 0. */
char *ember_format_share(gint64 part, gint64 whole, EmberNumberStyle style);
/* `value` with `places` decimals, and with its sign even when positive if `is_signed`. */
char *ember_format_fixed(double value, guint places, gboolean is_signed, EmberNumberStyle style);
/* What a metric says that it counts, such as "cycles"; "" if it does not. */
const char *ember_format_label(const EmberMetric *metric, EmberNumberStyle style);
