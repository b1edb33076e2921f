/* Borrowed runs of bytes, the currency of the parsers. */
#pragma once

#include <glib.h>
#include <string.h>

/* Not NUL-terminated, and not necessarily UTF-8. `data` may be NULL when `length` is 0. */
typedef struct {
  const char *data;
  gsize length;
} EmberText;

/* NULL gives the empty text. */
static inline EmberText
ember_text(const char *string)
{
  return (EmberText){string, string ? strlen(string) : 0};
}

static inline EmberText
ember_text_between(const char *start, const char *end)
{
  return (EmberText){start, (gsize)(end - start)};
}

/* The text after its first `count` bytes; empty if it has no more. */
static inline EmberText
ember_text_after(EmberText text, gsize count)
{
  count = MIN(count, text.length);
  return count ? (EmberText){text.data + count, text.length - count} : text;
}

static inline gboolean
ember_text_equal(EmberText a, EmberText b)
{
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline gboolean
ember_text_is(EmberText text, const char *string)
{
  return ember_text_equal(text, ember_text(string));
}

static inline gboolean
ember_text_has_prefix(EmberText text, const char *prefix)
{
  gsize length = strlen(prefix);
  return text.length >= length && ember_text_is((EmberText){text.data, length}, prefix);
}

static inline gboolean
ember_text_has_suffix(EmberText text, const char *suffix)
{
  gsize length = strlen(suffix);
  return text.length >= length &&
         ember_text_is(ember_text_after(text, text.length - length), suffix);
}

/* Where `needle` first occurs, or NULL. */
static inline const char *
ember_text_find(EmberText text, const char *needle)
{
  return text.length ? memmem(text.data, text.length, needle, strlen(needle)) : NULL;
}

static inline EmberText
ember_text_trim_end(EmberText text)
{
  while (text.length && g_ascii_isspace(text.data[text.length - 1]))
    text.length--;
  return text;
}

static inline EmberText
ember_text_trim(EmberText text)
{
  while (text.length && g_ascii_isspace(text.data[0]))
    text = ember_text_after(text, 1);
  return ember_text_trim_end(text);
}

/* What follows the last slash, or all of it. */
static inline EmberText
ember_text_get_base_name(EmberText path)
{
  const char *slash = path.length ? memrchr(path.data, '/', path.length) : NULL;
  return slash ? ember_text_after(path, slash + 1 - path.data) : path;
}

#define EMBER_STRAY_BYTE 0x110000
/* Takes a character off the text. 0 at the end, and EMBER_STRAY_BYTE for a byte that is not UTF-8.
 */
gunichar ember_text_take_char(EmberText *text);

/* Whether ember_text_sanitize() would leave the text as it is. */
gboolean ember_text_is_clean(EmberText text);

/* A copy that is safe in a terminal, XML and Pango: valid UTF-8, with other bytes as "\xE9",
 * and control characters replaced by visible stand-ins. */
char *ember_text_sanitize(EmberText text);
