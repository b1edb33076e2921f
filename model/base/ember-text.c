#include "model/base/ember-text.h"

/* The character at the start of `text`, and how many bytes it takes. */
static gunichar
decode(EmberText text, gsize *length, gboolean *is_utf8)
{
  gunichar c = (guchar)text.data[0];
  gunichar wide = c < 0x80 ? c : g_utf8_get_char_validated(text.data, MIN(text.length, 4));

  *is_utf8 = g_unichar_validate(wide);
  *length = *is_utf8 ? (gsize)g_utf8_skip[c] : 1;
  return *is_utf8 ? wide : c;
}

/* `c` itself unless it would act on a terminal, reorder the text around it or break XML. */
static gunichar
make_harmless(gunichar c)
{
  const gunichar control_pictures = 0x2400, delete_picture = 0x2421, replacement = 0xFFFD;
  gboolean moves_text = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);

  if (c == '\t')
    return ' ';
  if (c < ' ')
    return control_pictures + c;
  if (c == 0x7F)
    return delete_picture;
  if ((c >= 0x80 && c < 0xA0) || moves_text || c == 0xFFFE || c == 0xFFFF)
    return replacement;
  return c;
}

/* Takes eight bytes at a time. One outside the range has its top bit set, or gets it by the
 * subtraction or the addition. */
static gboolean
is_printable_ascii(EmberText text)
{
  const guint64 ones = G_MAXUINT64 / 0xFF;
  guint64 flags = 0, word;
  gsize i = 0;

  for (; i + sizeof word <= text.length; i += sizeof word) {
    memcpy(&word, text.data + i, sizeof word);
    flags |= word | (word - ones * ' ') | (word + ones);
  }
  for (; i < text.length; i++)
    flags |= g_ascii_isprint(text.data[i]) ? 0 : 0x80;
  return (flags & ones * 0x80) == 0;
}

gboolean
ember_text_is_clean(EmberText text)
{
  if (is_printable_ascii(text))
    return TRUE;

  while (text.length) {
    gsize length;
    gboolean is_utf8;
    gunichar c = decode(text, &length, &is_utf8);

    if (!is_utf8 || make_harmless(c) != c)
      return FALSE;
    text = ember_text_after(text, length);
  }
  return TRUE;
}

char *
ember_text_sanitize(EmberText text)
{
  GString *clean = g_string_sized_new(text.length);

  while (text.length) {
    gsize length;
    gboolean is_utf8;

    g_string_append_unichar(clean, make_harmless(decode(text, &length, &is_utf8)));
    text = ember_text_after(text, length);
  }
  return g_string_free(clean, FALSE);
}

static gboolean
take_minus(EmberText *text)
{
  gboolean is_negative = ember_text_has_prefix(*text, "-");

  if (is_negative || ember_text_has_prefix(*text, "+"))
    *text = ember_text_after(*text, 1);
  return is_negative;
}

static EmberText
take_digits(EmberText *text)
{
  EmberText digits = {text->data, 0};

  while (digits.length < text->length && g_ascii_isdigit(text->data[digits.length]))
    digits.length++;
  *text = ember_text_after(*text, digits.length);
  return digits;
}

static gboolean
push_digit(gint64 *value, int digit)
{
  return !__builtin_mul_overflow(*value, 10, value) &&
         !__builtin_add_overflow(*value, digit, value);
}

gboolean
ember_text_to_int64(EmberText text, gint64 *value)
{
  gboolean is_negative = take_minus(&text);
  gint64 magnitude = 0;

  for (gsize i = 0; i < text.length; i++)
    if (!g_ascii_isdigit(text.data[i]) || !push_digit(&magnitude, text.data[i] - '0'))
      return FALSE;
  *value = is_negative ? -magnitude : magnitude;
  return text.length > 0;
}

/* The digit at `index` of a number written as `whole`.`fraction`, or 0 outside it. */
static int
digit_at(EmberText whole, EmberText fraction, gint64 index)
{
  if (index < 0 || (gsize)index >= whole.length + fraction.length)
    return 0;
  return ((gsize)index < whole.length ? whole.data[index] : fraction.data[index - whole.length]) -
         '0';
}

static EmberDecimal
finish_decimal(EmberDecimal number, gboolean is_negative)
{
  for (; number.decimals && number.digits % 10 == 0; number.decimals--)
    number.digits /= 10;
  return (EmberDecimal){is_negative ? -number.digits : number.digits, number.decimals};
}

static gint64
append_digits(gint64 value, EmberText digits)
{
  for (gsize i = 0; i < digits.length; i++)
    value = value * 10 + (digits.data[i] - '0');
  return value;
}

gboolean
ember_text_to_decimal(EmberText text, EmberDecimal *value)
{
  const gint64 largest_exponent = 400;
  const gsize most_safe_digits = 18;
  const guint usual_decimals = 9;
  const gint64 six_digits = 100000;
  gboolean is_negative = take_minus(&text);
  EmberText whole = take_digits(&text);
  EmberText fraction = {NULL, 0};
  gint64 exponent = 0;

  if (ember_text_has_prefix(text, ".")) {
    text = ember_text_after(text, 1);
    fraction = take_digits(&text);
  }
  if (whole.length + fraction.length == 0)
    return FALSE;
  /* Most numbers have no exponent, and can neither overflow nor need rounding. */
  if (text.length == 0 && whole.length + fraction.length <= most_safe_digits &&
      fraction.length <= usual_decimals) {
    EmberDecimal plain = {append_digits(append_digits(0, whole), fraction), fraction.length};

    *value = finish_decimal(plain, is_negative);
    return TRUE;
  }
  if (text.length && (g_ascii_tolower(text.data[0]) != 'e' ||
                      !ember_text_to_int64(ember_text_after(text, 1), &exponent) ||
                      ABS(exponent) > largest_exponent))
    return FALSE;

  gint64 point = (gint64)whole.length + exponent;
  gint64 n_digits = (gint64)(whole.length + fraction.length);
  EmberDecimal number = {0, 0};

  for (gint64 i = 0; i < point; i++)
    if (!push_digit(&number.digits, digit_at(whole, fraction, i)))
      return FALSE;
  while (number.decimals < (number.digits < six_digits ? EMBER_MAX_DECIMALS : usual_decimals) &&
         point + number.decimals < n_digits && number.digits < G_MAXINT64 / 10)
    push_digit(&number.digits, digit_at(whole, fraction, point + number.decimals++));
  if (digit_at(whole, fraction, point + number.decimals) >= 5 && number.digits < G_MAXINT64)
    number.digits++;
  *value = finish_decimal(number, is_negative);
  return TRUE;
}

gboolean
ember_decimal_scale(EmberDecimal value, gint64 factor, gint64 *scaled)
{
  if (value.decimals == 0)
    return !__builtin_mul_overflow(value.digits, factor, scaled);

  __int128 product = (__int128)value.digits * factor;
  gint64 divisor = 1;

  for (guint i = 0; i < value.decimals; i++)
    if (!push_digit(&divisor, 0))
      return FALSE;
  if (factor % divisor == 0)
    return !__builtin_mul_overflow(value.digits, factor / divisor, scaled);
  product = (product + (product < 0 ? -divisor : divisor) / 2) / divisor;
  *scaled = (gint64)product;
  return product == *scaled;
}
