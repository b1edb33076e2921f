/* Numbers and shares as text. */
#pragma once

#include <glib.h>

typedef enum {
  EMBER_NUMBERS_PLAIN,   /* 1234.5, untranslated: for programs */
  EMBER_NUMBERS_ENGLISH, /* 1,234.5, untranslated: for files that are read back, such as SVG */
  EMBER_NUMBERS_LOCAL,   /* as the user's locale writes them: for people */
} EmberNumberStyle;

/* `value` / 10^`decimals` in full, without trailing zeros. */
char *ember_format_number(gint64 value, guint decimals, EmberNumberStyle style);
/* "60.11%", or a dash when `whole` is 0. */
char *ember_format_share(gint64 part, gint64 whole, EmberNumberStyle style);
/* `value` with `places` decimals, and with its sign even when positive if `is_signed`. */
char *ember_format_fixed(double value, guint places, gboolean is_signed, EmberNumberStyle style);
