/* JSON numbers, read without passing through floating point. */
#pragma once

#include "model/base/ember-text.h"

/* `digits` * 10^`exponent`, exact to the 18 or 19 significant digits that fit. */
typedef struct {
  gint64 digits;
  int exponent;
} EmberJsonNumber;

/* Reads the number at `*at` and moves past it; some other byte must follow it. On FALSE, `*at` is
 * where the text departs from the grammar. */
gboolean ember_json_number_parse(const char **at, EmberJsonNumber *number);

/* The number times 10^`power`, rounded half away from zero. FALSE if that is too large. */
gboolean ember_json_number_scale(EmberJsonNumber number, int power, gint64 *value);
/* The decimal places that the number needs, up to `most`. */
guint ember_json_number_get_decimals(EmberJsonNumber number, guint most);
double ember_json_number_to_double(EmberJsonNumber number);
