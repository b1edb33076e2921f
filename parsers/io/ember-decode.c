/* Makes text uniform: UTF-8, no byte order mark, "\n" for line ends and no terminal escapes. */
#include "parsers/io/ember-byte-filter.h"
#include "parsers/io/ember-input.h"

#define BLOCK_SIZE (32 * 1024)
#define ESC '\x1b'
#define REPLACEMENT_CHARACTER 0xfffd

typedef enum {
  ENCODING_BYTES,
  ENCODING_UTF16_LE,
  ENCODING_UTF16_BE,
} Encoding;

typedef enum {
  IN_TEXT,
  AFTER_CR,
  AFTER_ESC,
  IN_CONTROL_SEQUENCE, /* ESC [ 1;31 m */
  IN_WINDOW_TITLE,     /* ESC ] 0;title BEL */
  IN_CHARACTER_SET,    /* ESC ( B */
} State;

typedef struct {
  EmberByteFilter filter;
  EmberByteFilter *encoded;
  Encoding encoding;
  State state;

  /* For UTF-16 */
  guint8 units[BLOCK_SIZE];
  gsize n_unit_bytes;
  gunichar high_surrogate;
  char utf8[BLOCK_SIZE * 2];
  EmberText unread;
} Decode;

/* Without a mark, UTF-16 shows in that a profile is mostly ASCII: every other byte is zero. */
static Encoding
detect_encoding(EmberText head)
{
  gsize n_pairs = MIN(head.length, 1024) / 2;
  gsize n_little = 0;
  gsize n_big = 0;

  if (ember_text_has_prefix(head, "\xff\xfe"))
    return ENCODING_UTF16_LE;
  if (ember_text_has_prefix(head, "\xfe\xff"))
    return ENCODING_UTF16_BE;
  for (gsize i = 0; i < n_pairs; i++) {
    n_little += head.data[2 * i] != 0 && head.data[2 * i + 1] == 0;
    n_big += head.data[2 * i] == 0 && head.data[2 * i + 1] != 0;
  }
  if (n_little * 3 > n_pairs && n_little > n_big * 8)
    return ENCODING_UTF16_LE;
  if (n_big * 3 > n_pairs && n_big > n_little * 8)
    return ENCODING_UTF16_BE;
  return ENCODING_BYTES;
}

/* Unlike iconv, this carries on past an unpaired surrogate. */
static char *
put_unit(Decode *self, gunichar unit, char *out)
{
  gunichar high = self->high_surrogate;
  gboolean is_low = (unit & 0xfc00) == 0xdc00;

  self->high_surrogate = (unit & 0xfc00) == 0xd800 ? unit : 0;
  if (high && is_low)
    return out + g_unichar_to_utf8(0x10000 + ((high & 0x3ff) << 10) + (unit & 0x3ff), out);
  if (high || is_low)
    out += g_unichar_to_utf8(REPLACEMENT_CHARACTER, out);
  if (!is_low && !self->high_surrogate)
    out += g_unichar_to_utf8(unit, out);
  return out;
}

static void
convert_units(Decode *self)
{
  gsize high_byte = self->encoding == ENCODING_UTF16_LE;
  char *out = self->utf8;
  gsize i = 0;

  for (; i + 2 <= self->n_unit_bytes; i += 2)
    out = put_unit(self, self->units[i + high_byte] << 8 | self->units[i + !high_byte], out);
  self->n_unit_bytes -= i;
  if (self->n_unit_bytes)
    self->units[0] = self->units[i];
  self->unread = ember_text_between(self->utf8, out);
}

static gssize
read_utf16(Decode *self, char *buffer, gsize size, GError **error)
{
  while (self->unread.length == 0) {
    gssize count = ember_byte_filter_read(self->encoded, (char *)self->units + self->n_unit_bytes,
                                          BLOCK_SIZE - self->n_unit_bytes, error);

    if (count <= 0)
      return count;
    self->n_unit_bytes += count;
    convert_units(self);
  }
  size = MIN(size, self->unread.length);
  memcpy(buffer, self->unread.data, size);
  self->unread = ember_text_after(self->unread, size);
  return (gssize)size;
}

/* Moves `state` on. TRUE if the byte belongs to a line end or escape that has already begun. */
static gboolean
continues_sequence(State *state, char byte)
{
  State before = *state;

  *state = IN_TEXT;
  switch (before) {
  case AFTER_CR:
    return byte == '\n';
  case AFTER_ESC:
    if (byte == '[')
      *state = IN_CONTROL_SEQUENCE;
    else if (byte == ']')
      *state = IN_WINDOW_TITLE;
    else if (byte == '(')
      *state = IN_CHARACTER_SET;
    return *state != IN_TEXT || byte == '\\' || byte == '=' || byte == '>';
  case IN_CONTROL_SEQUENCE:
    if (byte >= '0' && byte <= '?')
      *state = IN_CONTROL_SEQUENCE;
    return byte >= '0' && byte <= '~';
  case IN_WINDOW_TITLE:
    if (byte == '\n' || byte == '\r' || byte == ESC)
      return FALSE;
    if (byte != '\a')
      *state = IN_WINDOW_TITLE;
    return TRUE;
  case IN_CHARACTER_SET:
    return g_ascii_isalnum(byte);
  default:
    return FALSE;
  }
}

/* Works in place, and returns the new length. */
static gsize
clean(Decode *self, char *text, gsize length)
{
  State state = self->state;
  char *out = text;

  if (state == IN_TEXT && !memchr(text, '\r', length) && !memchr(text, ESC, length))
    return length;

  for (gsize i = 0; i < length; i++) {
    char byte = text[i];

    if (state != IN_TEXT && continues_sequence(&state, byte))
      continue;
    if (byte == ESC) {
      state = AFTER_ESC;
    } else if (byte == '\r') {
      state = AFTER_CR;
      *out++ = '\n';
    } else {
      *out++ = byte;
    }
  }
  self->state = state;
  return out - text;
}

static gssize
decode_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Decode *self = (Decode *)filter;
  gsize length = 0;

  while (length == 0) {
    gssize count = self->encoding == ENCODING_BYTES
                       ? ember_byte_filter_read(self->encoded, buffer, size, error)
                       : read_utf16(self, buffer, size, error);

    if (count <= 0)
      return count;
    length = clean(self, buffer, count);
  }
  return (gssize)length;
}

static void
decode_free(EmberByteFilter *filter)
{
  Decode *self = (Decode *)filter;

  ember_byte_filter_free(self->encoded);
  g_free(self);
}

EmberByteFilter *
ember_decode_new(EmberByteFilter *encoded, EmberText head)
{
  Decode *self = g_new0(Decode, 1);

  self->filter = (EmberByteFilter){decode_read, decode_free};
  self->encoded = encoded;
  self->encoding = detect_encoding(head);
  return ember_tidy_new(&self->filter);
}

GString *
ember_decode_text(EmberText text)
{
  EmberByteFilter *filter = ember_decode_new(ember_replay_new(text, NULL), text);
  /* UTF-8 takes at most three bytes for the two of a UTF-16 unit. */
  gsize most = text.length / 2 * 3 + 2;
  GString *decoded = g_string_sized_new(most + EMBER_INPUT_PADDING);
  gssize count;

  while ((count = ember_byte_filter_read(filter, decoded->str + decoded->len, most - decoded->len,
                                         NULL)) > 0)
    decoded->len += count;
  memset(decoded->str + decoded->len, 0, EMBER_INPUT_PADDING);
  ember_byte_filter_free(filter);
  return decoded;
}
