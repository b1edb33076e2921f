#include "model/base/ember-scan.h"

#include <math.h>

/* Beyond this a number is zero or infinite to every caller. */
#define MOST_EXPONENT 100000000
#define USUAL_DECIMALS 9
#define SEVEN_DIGITS 1000000

/* `base` or more if `c` is no digit of it. */
static inline guint
get_digit(char c, guint base)
{
  return base == 10 ? (guint)(c - '0') : (guint)g_ascii_xdigit_value(c);
}

/* Appends digits to `value` while it stays within `most`. Returns how many more followed. */
static inline gsize
append_digits(const char **at, const char *end, guint base, guint64 most, guint64 *value)
{
  const char *p = *at;
  guint64 sum = *value;
  guint digit;

  for (; p < end && (digit = get_digit(*p, base)) < base; p++) {
    if (sum >= most / base && (sum > most / base || digit > most % base))
      break;
    sum = sum * base + digit;
  }
  *value = sum;
  for (*at = p; *at < end && get_digit(**at, base) < base;)
    ++*at;
  return *at - p;
}

gboolean
ember_text_take_digits(EmberText *text, guint base, guint64 *value)
{
  const char *at = text->data;

  *value = 0;
  if (text->length == 0 || append_digits(&at, at + text->length, base, G_MAXUINT64, value) ||
      at == text->data)
    return FALSE;
  *text = ember_text_after(*text, at - text->data);
  return TRUE;
}

static inline gboolean
take_char(const char **at, const char *end, char c)
{
  gboolean is_there = *at < end && **at == c;

  *at += is_there;
  return is_there;
}

static inline int
take_sign(const char **at, const char *end, gboolean allows_plus)
{
  return (allows_plus && take_char(at, end, '+')) || !take_char(at, end, '-') ? 1 : -1;
}

gboolean
ember_text_to_int64(EmberText text, gint64 *value)
{
  if (text.length == 0)
    return FALSE;
  const char *at = text.data, *end = at + text.length;
  int sign = take_sign(&at, end, TRUE);
  guint64 digits = 0;

  if (at == end || append_digits(&at, end, 10, G_MAXINT64, &digits) || at != end)
    return FALSE;
  *value = sign * (gint64)digits;
  return TRUE;
}

gboolean
ember_number_scan(const char **at, const char *end, gboolean is_json, EmberNumber *number)
{
  const char *p = *at;
  int sign = take_sign(&p, end, !is_json);
  const char *start = p;
  guint64 digits = 0, stated = 0;
  gsize n_lost =
      is_json && take_char(&p, end, '0') ? 0 : append_digits(&p, end, 10, G_MAXINT64, &digits);
  int exponent = (int)MIN(n_lost, MOST_EXPONENT);
  gboolean rounds_up = n_lost && *(p - n_lost) >= '5';
  gboolean is_valid = p > start;

  if ((is_valid || !is_json) && take_char(&p, end, '.')) {
    start = p;
    if (n_lost)
      append_digits(&p, end, 10, 0, &(guint64){0});
    else
      n_lost = append_digits(&p, end, 10, G_MAXINT64, &digits);
    if (exponent == 0)
      exponent = -(int)MIN(p - start - n_lost, MOST_EXPONENT);
    is_valid = p > start || (is_valid && !is_json);
  }
  if (is_valid && (take_char(&p, end, 'e') || take_char(&p, end, 'E'))) {
    int direction = take_sign(&p, end, TRUE);

    start = p;
    append_digits(&p, end, 10, MOST_EXPONENT, &stated);
    exponent += direction * (int)stated;
    is_valid = p > start;
  }
  *at = p;
  *number = (EmberNumber){sign * (gint64)(digits + (rounds_up && digits < G_MAXINT64)), exponent};
  return is_valid;
}

gint64
ember_power_of_ten(guint exponent)
{
  gint64 power = 1;

  while (exponent-- > 0)
    power *= 10;
  return power;
}

gboolean
ember_number_scale(EmberNumber number, int power, gint64 *value)
{
  gint64 scaled = 0;

  power += number.exponent;
  if (number.digits != 0 && power >= 0) {
    if (power > EMBER_MAX_DECIMALS ||
        __builtin_mul_overflow(number.digits, ember_power_of_ten(power), &scaled))
      return FALSE;
  } else if (power < 0 && -power - 1 <= EMBER_MAX_DECIMALS) {
    gint64 tenths = number.digits / ember_power_of_ten(-power - 1);
    scaled = tenths / 10 + tenths % 10 / 5;
  }
  *value = scaled;
  return TRUE;
}

guint
ember_number_get_decimals(EmberNumber number, guint most)
{
  for (; number.exponent < 0 && number.digits != 0; number.digits /= 10, number.exponent++) {
    if (number.digits % 10 != 0)
      return MIN((guint)-number.exponent, most);
  }
  return 0;
}

double
ember_number_to_double(EmberNumber number)
{
  if (number.exponent == 0 || number.digits == 0)
    return (double)number.digits;
  /* Small powers of ten are exact where their inverses are not. */
  if (number.exponent < 0)
    return (double)number.digits / pow(10, -number.exponent);
  return (double)number.digits * pow(10, number.exponent);
}

gboolean
ember_text_to_decimal(EmberText text, EmberDecimal *value)
{
  const char *at = text.data;
  EmberNumber number;
  gint64 digits;

  if (text.length == 0 || !ember_number_scan(&at, at + text.length, FALSE, &number) ||
      at != text.data + text.length)
    return FALSE;
  if (number.exponent == 0) {
    *value = (EmberDecimal){number.digits, 0};
    return TRUE;
  }
  guint decimals = ember_number_get_decimals(number, EMBER_MAX_DECIMALS);
  for (;; decimals--) {
    if (!ember_number_scale(number, (int)decimals, &digits))
      return FALSE;
    if (decimals <= USUAL_DECIMALS || ABS(digits) < SEVEN_DIGITS)
      break;
  }
  for (; decimals && digits % 10 == 0; decimals--)
    digits /= 10;
  *value = (EmberDecimal){digits, decimals};
  return TRUE;
}

gboolean
ember_decimal_scale(EmberDecimal value, gint64 factor, gint64 *scaled)
{
  if (value.decimals == 0)
    return !__builtin_mul_overflow(value.digits, factor, scaled);
  if (value.decimals > EMBER_MAX_DECIMALS)
    return FALSE;

  __int128 product = (__int128)value.digits * factor;
  gint64 divisor = ember_power_of_ten(value.decimals);

  if (factor % divisor == 0)
    return !__builtin_mul_overflow(value.digits, factor / divisor, scaled);
  product = (product + (product < 0 ? -divisor : divisor) / 2) / divisor;
  *scaled = (gint64)product;
  return product == *scaled;
}

double
ember_decimal_to_double(EmberDecimal value)
{
  return ember_number_to_double((EmberNumber){value.digits, -(int)value.decimals});
}
