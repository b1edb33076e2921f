#include "model/base/ember-text.h"

gunichar
ember_text_take_char(EmberText *text)
{
  if (text->length == 0)
    return 0;
  guchar first = text->data[0];
  gunichar c = first < 0x80 ? first : g_utf8_get_char_validated(text->data, MIN(text->length, 4));
  gboolean is_valid = first < 0x80 || g_unichar_validate(c);

  *text = ember_text_after(*text, is_valid ? g_utf8_skip[first] : 1);
  return is_valid ? c : EMBER_STRAY_BYTE;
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
    gunichar c = ember_text_take_char(&text);

    if (c == EMBER_STRAY_BYTE || make_harmless(c) != c)
      return FALSE;
  }
  return TRUE;
}

char *
ember_text_sanitize(EmberText text)
{
  GString *clean = g_string_sized_new(text.length);

  while (text.length) {
    gunichar c = ember_text_take_char(&text);

    /* One stand-in for all such bytes would add up the functions that differ only in them. */
    if (c == EMBER_STRAY_BYTE)
      g_string_append_printf(clean, "\\x%02X", (guchar)text.data[-1]);
    else
      g_string_append_unichar(clean, make_harmless(c));
  }
  return g_string_free(clean, FALSE);
}
