/* Numbers as any locale writes them, and the units that follow them. */
#include "parsers/syntax/ember-numerals.h"

#define MOST_PLACES 9 /* a column has those of its finest cell, and must hold its largest too */
#define MOST_DIGITS 48
#define GROUP_SIZE 3
#define KIB G_GINT64_CONSTANT(1024)
#define SECOND G_GINT64_CONSTANT(1000000000)

#define TIME(word, factor, label)                                                                  \
  {                                                                                                \
    word, EMBER_UNIT_NANOSECONDS, factor, label                                                    \
  }
#define SIZE(word, factor)                                                                         \
  {                                                                                                \
    word, EMBER_UNIT_BYTES, factor, ""                                                             \
  }
#define CYCLES(word, factor)                                                                       \
  {                                                                                                \
    word, EMBER_UNIT_COUNT, factor, "cycles"                                                       \
  }

/* clang-format off */
static const EmberUnitWord UNIT_WORDS[] = {
    TIME("ms", 1000000, "ms"), TIME("msec", 1000000, "ms"), TIME("milliseconds", 1000000, "ms"),
    TIME("s", SECOND, "s"), TIME("sec", SECOND, "s"), TIME("seconds", SECOND, "s"),
    TIME("us", 1000, "us"), TIME("usec", 1000, "us"), TIME("microseconds", 1000, "us"),
    TIME("\u00b5s", 1000, "us"), TIME("\u03bcs", 1000, "us"),
    TIME("ns", 1, "ns"), TIME("nsec", 1, "ns"), TIME("nanoseconds", 1, "ns"),
    TIME("m", 60 * SECOND, ""), TIME("min", 60 * SECOND, ""), TIME("h", 3600 * SECOND, ""),
    SIZE("bytes", 1), SIZE("byte", 1), SIZE("B", 1),
    SIZE("KB", KIB), SIZE("MB", KIB * KIB), SIZE("GB", KIB * KIB * KIB),
    SIZE("KiB", KIB), SIZE("MiB", KIB * KIB), SIZE("GiB", KIB * KIB * KIB),
    SIZE("TB", KIB * KIB * KIB * KIB), SIZE("TiB", KIB * KIB * KIB * KIB),
    CYCLES("c", 1), CYCLES("cycles", 1), CYCLES("Kc", 1000), CYCLES("Mc", 1000000),
    CYCLES("Gc", SECOND), CYCLES("Tc", 1000 * SECOND),
    {"samples", EMBER_UNIT_SAMPLES, 1, ""}, {"sample", EMBER_UNIT_SAMPLES, 1, ""},
};
/* clang-format on */

static gboolean
is_blank(gunichar c)
{
  return c == ' ' || c == '\t' || c == '\n' || c == 0xa0 || c == 0x202f || c == 0x2009;
}

EmberText
ember_text_skip_blanks(EmberText text)
{
  for (EmberText rest = text; is_blank(ember_text_take_char(&rest));)
    text = rest;
  return text;
}

static EmberMarks
get_mark(gunichar c)
{
  if (c == ',')
    return EMBER_MARK_COMMA;
  return c == '.' || c == 0x66b ? EMBER_MARK_POINT : EMBER_MARK_NONE;
}

static gboolean
only_groups(gunichar c)
{
  return (is_blank(c) && c != '\t' && c != '\n') || c == '\'' || c == 0x2019 || c == 0x66c;
}

/* A number's digits, and where its separators stood. */
typedef struct {
  char digits[MOST_DIGITS];
  guint n_digits;
  guint n_separators;
  guint first_run;
  guint last_run;
  gunichar first_separator;
  gunichar last_separator;
} Spelling;

/* Returns how many digits it took. More than fit are counted but not kept. */
static guint
take_digits(EmberText *text, Spelling *spelling)
{
  guint count = 0;
  EmberText rest = *text;
  for (int digit; (digit = g_unichar_digit_value(ember_text_take_char(&rest))) >= 0; count++) {
    if (spelling->n_digits < MOST_DIGITS)
      spelling->digits[spelling->n_digits++] = '0' + digit;
    *text = rest;
  }
  return count;
}

/* In "12 100.0%" the space ends a count, and groups nothing. */
static gboolean
ends_percentage(EmberText text)
{
  gsize i = 0;
  while (i < MIN(text.length, 8) && (g_ascii_isdigit(text.data[i]) || get_mark(text.data[i])))
    i++;
  return i < text.length && text.data[i] == '%';
}

static gboolean
take_spelling(EmberText *text, Spelling *spelling)
{
  spelling->first_run = take_digits(text, spelling);
  while (spelling->n_digits < MOST_DIGITS) {
    EmberText rest = *text;
    gunichar separator = ember_text_take_char(&rest);
    if (!get_mark(separator) && !only_groups(separator))
      break;

    Spelling longer = *spelling;
    guint run = take_digits(&rest, &longer);
    if (run == 0)
      break;
    if (!get_mark(separator) && (run != GROUP_SIZE || spelling->first_run > GROUP_SIZE ||
                                 get_mark(spelling->last_separator) || ends_percentage(rest)))
      break;
    /* Only the last separator may differ, and groups hold three digits, or two as in India. */
    if (spelling->n_separators > 0 && (spelling->last_separator != spelling->first_separator ||
                                       spelling->last_run < 2 || spelling->last_run > GROUP_SIZE))
      return FALSE;

    *spelling = longer;
    if (spelling->n_separators++ == 0)
      spelling->first_separator = separator;
    spelling->last_separator = separator;
    spelling->last_run = run;
    *text = rest;
  }
  return spelling->n_digits > 0 && spelling->n_digits < MOST_DIGITS;
}

/* Decides what the last separator is. FALSE if it can be neither a decimal mark nor a group's. */
static gboolean
weigh_spelling(const Spelling *spelling, gboolean has_exponent, EmberNumeral *numeral)
{
  EmberMarks mark = get_mark(spelling->last_separator);
  if (!mark)
    return TRUE;
  if (spelling->n_separators > 1 && spelling->first_separator == spelling->last_separator) {
    numeral->proves = EMBER_MARK_BOTH & ~mark;
    return spelling->last_run == GROUP_SIZE;
  }

  numeral->places = spelling->last_run;
  if (spelling->n_separators == 1 && spelling->last_run == GROUP_SIZE && !has_exponent &&
      spelling->first_run > 0 && spelling->first_run <= GROUP_SIZE && spelling->digits[0] != '0')
    numeral->doubtful = mark;
  else
    numeral->proves = mark;
  return TRUE;
}

static EmberText
take_exponent(EmberText *text)
{
  gsize sign = text->length > 1 && (text->data[1] == '-' || text->data[1] == '+');
  gsize length = 1 + sign;
  while (length < MIN(text->length, 8) && g_ascii_isdigit(text->data[length]))
    length++;
  if (length == 1 + sign || g_ascii_tolower(text->data[0]) != 'e')
    return ember_text("");

  EmberText exponent = {text->data, length};
  *text = ember_text_after(*text, length);
  return exponent;
}

gboolean
ember_numeral_scan(EmberText *text, EmberNumeral *numeral)
{
  EmberText rest = ember_text_skip_blanks(*text);
  EmberText after_sign = rest;
  gunichar sign = ember_text_take_char(&after_sign);
  gboolean is_negative = sign == '-' || sign == 0x2212;
  if (is_negative || sign == '+')
    rest = after_sign;

  Spelling spelling = {0};
  *numeral = (EmberNumeral){0};
  if (!take_spelling(&rest, &spelling))
    return FALSE;
  EmberText exponent = take_exponent(&rest);
  EmberText after = ember_text_skip_blanks(rest);
  /* In another encoding, such a byte may group the thousands or be the µ of a unit. */
  if (ember_text_take_char(&after) == EMBER_STRAY_BYTE ||
      !weigh_spelling(&spelling, exponent.length > 0, numeral))
    return FALSE;

  char plain[MOST_DIGITS + 16];
  guint whole = spelling.n_digits - numeral->places;
  char *end = g_stpcpy(plain, is_negative ? "-" : "");
  end = mempcpy(end, spelling.digits, whole);
  *end++ = '.';
  end = mempcpy(end, spelling.digits + whole, numeral->places);
  end = mempcpy(end, exponent.data, exponent.length);
  if (!ember_text_to_decimal(ember_text_between(plain, end), &numeral->value))
    return FALSE;

  numeral->places = MIN(MAX(numeral->places, numeral->value.decimals), MOST_PLACES);
  *text = rest;
  return TRUE;
}

void
ember_numeral_settle(EmberNumeral *numeral, EmberMarks decimal_mark)
{
  gint64 whole;
  if (numeral->doubtful && numeral->doubtful != decimal_mark &&
      ember_decimal_scale(numeral->value, 1000, &whole)) {
    numeral->value = (EmberDecimal){whole, 0};
    numeral->places = 0;
  }
  numeral->doubtful = EMBER_MARK_NONE;
}

const EmberUnitWord *
ember_unit_word_find(EmberText word)
{
  for (guint i = 0; i < G_N_ELEMENTS(UNIT_WORDS) && word.length > 0; i++) {
    const char *known = UNIT_WORDS[i].word;
    if (strlen(known) == word.length && g_ascii_strncasecmp(known, word.data, word.length) == 0)
      return &UNIT_WORDS[i];
  }
  return NULL;
}

const EmberUnitWord *
ember_unit_word_scan(EmberText *text)
{
  EmberText start = ember_text_skip_blanks(*text);
  EmberText after = start;
  for (EmberText rest = start; g_unichar_isalpha(ember_text_take_char(&rest));)
    after = rest;

  const EmberUnitWord *unit =
      ember_unit_word_find((EmberText){start.data, start.length - after.length});
  if (unit)
    *text = after;
  return unit;
}
