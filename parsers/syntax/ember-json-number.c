/* JSON numbers, read without passing through floating point. */
#include "parsers/syntax/ember-json-number.h"

#include <math.h>

/* Beyond this a number is zero or infinite to every caller. */
#define MAX_EXPONENT 100000000
#define MAX_POWER 18

static inline gboolean
is_digit(char c)
{
  return (guchar)(c - '0') < 10;
}

/* FALSE if there is no digit. Those that no longer fit are dropped. */
static inline gboolean
add_digits(const char **at, gboolean is_fraction, EmberJsonNumber *number)
{
  const char *start = *at;
  const char *p = start;

  for (; is_digit(*p); p++) {
    gint64 longer;
    if (__builtin_mul_overflow(number->digits, 10, &longer) ||
        __builtin_add_overflow(longer, *p - '0', &longer))
      break;
    number->digits = longer;
  }
  const char *dropped = p;
  while (is_digit(*p))
    p++;

  if (is_fraction)
    number->exponent -= (int)MIN(dropped - start, MAX_EXPONENT);
  else
    number->exponent += (int)MIN(p - dropped, MAX_EXPONENT);
  *at = p;
  return p > start;
}

static gboolean
add_exponent(const char **at, EmberJsonNumber *number)
{
  gboolean is_negative = **at == '-';
  int exponent = 0;

  if (**at == '-' || **at == '+')
    ++*at;
  const char *start = *at;
  for (; is_digit(**at); ++*at)
    exponent = MIN(exponent * 10 + (**at - '0'), MAX_EXPONENT);
  number->exponent += is_negative ? -exponent : exponent;
  return *at > start;
}

gboolean
ember_json_number_parse(const char **at, EmberJsonNumber *number)
{
  const char *p = *at;
  EmberJsonNumber read = {0};
  gboolean is_negative = *p == '-';
  gboolean is_valid = TRUE;

  p += is_negative;
  if (*p == '0')
    p++;
  else
    is_valid = add_digits(&p, FALSE, &read);

  if (is_valid && *p == '.') {
    EmberJsonNumber longer = read;
    p++;
    is_valid = add_digits(&p, TRUE, &longer);
    if (read.exponent == 0)
      read = longer;
  }
  if (is_valid && (*p == 'e' || *p == 'E')) {
    p++;
    is_valid = add_exponent(&p, &read);
  }

  *at = p;
  *number = (EmberJsonNumber){is_negative ? -read.digits : read.digits, read.exponent};
  return is_valid;
}

static gint64
power_of_ten(int power)
{
  gint64 result = 1;

  while (power-- > 0)
    result *= 10;
  return result;
}

gboolean
ember_json_number_scale(EmberJsonNumber number, int power, gint64 *value)
{
  gint64 scaled = 0;

  power += number.exponent;
  if (number.digits != 0 && power >= 0) {
    if (power > MAX_POWER || __builtin_mul_overflow(number.digits, power_of_ten(power), &scaled))
      return FALSE;
  } else if (power < 0 && -power - 1 <= MAX_POWER) {
    gint64 tenths = number.digits / power_of_ten(-power - 1);
    scaled = tenths / 10 + tenths % 10 / 5;
  }
  *value = scaled;
  return TRUE;
}

guint
ember_json_number_get_decimals(EmberJsonNumber number, guint most)
{
  if (number.digits == 0)
    return 0;
  for (; number.digits % 10 == 0; number.digits /= 10)
    number.exponent++;
  return number.exponent < 0 ? MIN((guint)-number.exponent, most) : 0;
}

double
ember_json_number_to_double(EmberJsonNumber number)
{
  if (number.exponent == 0 || number.digits == 0)
    return (double)number.digits;
  /* Small powers of ten are exact where their inverses are not. */
  if (number.exponent < 0)
    return (double)number.digits / pow(10, -number.exponent);
  return (double)number.digits * pow(10, number.exponent);
}
