#include "model/base/ember-numbers.h"

#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>

/* Rewrites "-1234.5" with the style's separators. */
static char *
punctuate(const char *plain, EmberNumberStyle style)
{
  const char *point = style == EMBER_NUMBERS_LOCAL ? nl_langinfo(RADIXCHAR) : ".";
  const char *group = style == EMBER_NUMBERS_LOCAL ? nl_langinfo(THOUSEP) : "";
  gsize sign = strspn(plain, "+-");
  gsize n_digits = strspn(plain + sign, "0123456789");
  const char *rest = plain + sign + n_digits;
  GString *text = g_string_new_len(plain, sign);

  /* The C locale has no grouping, and long counts are unreadable without it. */
  if (!g_utf8_validate(group, -1, NULL))
    group = " ";
  else if (!*group && style != EMBER_NUMBERS_PLAIN && g_str_equal(point, "."))
    group = ",";

  for (gsize i = 0; i < n_digits; i++) {
    if (i > 0 && (n_digits - i) % 3 == 0)
      g_string_append(text, group);
    g_string_append_c(text, plain[sign + i]);
  }
  if (*rest == '.')
    g_string_append(g_string_append(text, point), rest + 1);
  else
    g_string_append(text, rest);
  return g_string_free(text, FALSE);
}

char *
ember_format_number(gint64 value, guint decimals, EmberNumberStyle style)
{
  guint64 magnitude = value < 0 ? -(guint64)value : (guint64)value;
  g_autoptr(GString) plain = g_string_new(value < 0 ? "-" : "");

  for (; decimals && magnitude % 10 == 0; decimals--)
    magnitude /= 10;
  g_string_append_printf(plain, "%0*" G_GUINT64_FORMAT, (int)decimals + 1, magnitude);
  if (decimals)
    g_string_insert_c(plain, plain->len - decimals, '.');
  return punctuate(plain->str, style);
}

char *
ember_format_fixed(double value, guint places, gboolean is_signed, EmberNumberStyle style)
{
  char format[16], plain[400];

  /* What rounds to zero has no sign to show. */
  if (fabs(value) * pow(10, places) < 0.5) {
    value = 0;
    is_signed = FALSE;
  }
  g_snprintf(format, sizeof format, "%%%s.%uf", is_signed ? "+" : "", places);
  return punctuate(g_ascii_formatd(plain, sizeof plain, format, value), style);
}

char *
ember_format_share(gint64 part, gint64 whole, EmberNumberStyle style)
{
  g_autofree char *number = NULL;

  if (whole == 0)
    return g_strdup("–");
  number = ember_format_fixed(100.0 * part / whole, 2, FALSE, style);
  if (style != EMBER_NUMBERS_LOCAL)
    return g_strconcat(number, "%", NULL);
  /* Translators: a percentage; %s is the number. */
  return g_strdup_printf(_("%s%%"), number);
}
