/* Numbers read from text, without passing through floating point. */
#pragma once

#include "model/base/ember-text.h"

/* Takes digits of base 10 or 16 off the text. FALSE if it starts with none or they overflow. */
gboolean ember_text_take_digits(EmberText *text, guint base, guint64 *value);
/* The whole text as a decimal integer with an optional sign. FALSE if it is none or overflows. */
gboolean ember_text_to_int64(EmberText text, gint64 *value);

/* `digits` * 10^`exponent`, exact to the 18 or 19 significant digits that fit. */
typedef struct {
  gint64 digits;
  int exponent;
} EmberNumber;

/* Moves `*at` past `12`, `-3.25` or `1e3`, and unless `is_json` also past `+1`, `007`, `6.` or
 * `.5`. On FALSE, `*at` is where the text departs from that. */
gboolean ember_number_scan(const char **at, const char *end, gboolean is_json, EmberNumber *number);
/* The number times 10^`power`, rounded half away from zero. FALSE if that is too large. */
gboolean ember_number_scale(EmberNumber number, int power, gint64 *value);
/* The decimal places that the number needs, up to `most`. */
guint ember_number_get_decimals(EmberNumber number, guint most);
double ember_number_to_double(EmberNumber number);

/* A weight: `digits` / 10^`decimals`. */
typedef struct {
  gint64 digits;
  guint decimals;
} EmberDecimal;

#define EMBER_MAX_DECIMALS 18

/* The whole text as a number, rounded to nine places, or to as many more as keep six significant
 * digits. FALSE if it is no number or is too large. */
gboolean ember_text_to_decimal(EmberText text, EmberDecimal *value);
/* `value` times `factor`, rounded: 1.5 ms with a factor of 1000000 gives nanoseconds.
 * FALSE on overflow. */
gboolean ember_decimal_scale(EmberDecimal value, gint64 factor, gint64 *scaled);
double ember_decimal_to_double(EmberDecimal value);

/* For `exponent` up to EMBER_MAX_DECIMALS. */
gint64 ember_power_of_ten(guint exponent);
