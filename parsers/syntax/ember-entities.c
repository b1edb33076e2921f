/* Character references in XML and HTML. */
#include "parsers/syntax/ember-entities.h"

#include "model/base/ember-scan.h"

#define LONGEST_REFERENCE 12

static const struct {
  const char *name;
  gunichar character;
} NAMED[] = {
    {"lt", '<'},    {"gt", '>'},     {"amp", '&'},  {"quot", '"'},    {"apos", '\''},
    {"nbsp", 0xa0}, {"micro", 0xb5}, {"mu", 0x3bc}, {"bull", 0x2022},
};

/* 0 if `name` stands for no character. */
static gunichar
look_up(EmberText name)
{
  for (guint i = 0; i < G_N_ELEMENTS(NAMED); i++) {
    if (ember_text_is(name, NAMED[i].name))
      return NAMED[i].character;
  }
  if (name.length < 2 || name.data[0] != '#')
    return 0;

  gboolean is_hex = g_ascii_tolower(name.data[1]) == 'x';
  EmberText digits = ember_text_after(name, is_hex ? 2 : 1);
  guint64 code;
  if (!ember_text_take_digits(&digits, is_hex ? 16 : 10, &code) || digits.length)
    return 0;
  return code <= G_MAXUINT32 && g_unichar_validate(code) ? code : 0;
}

gsize
ember_entities_decode(char *text, gsize length)
{
  const char *end = text + length;
  char *out = memchr(text, '&', length);
  if (!out)
    return length;

  for (const char *in = out; in < end;) {
    const char *stop = *in == '&' ? memchr(in, ';', MIN(end - in, LONGEST_REFERENCE)) : NULL;
    gunichar character = stop ? look_up(ember_text_between(in + 1, stop)) : 0;
    if (character) {
      out += g_unichar_to_utf8(character, out);
      in = stop + 1;
    } else {
      *out++ = *in++;
    }
  }
  return out - text;
}

void
ember_entities_append(GString *out, EmberText text)
{
  gsize start = out->len;
  g_string_append_len(out, text.data, text.length);
  g_string_truncate(out, start + ember_entities_decode(out->str + start, text.length));
}
