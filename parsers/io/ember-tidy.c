/* Undoes what terminals, joining and pasting do to text: other line ends, escapes, byte order marks
 * and no-break spaces. */
#include "parsers/io/ember-byte-filter.h"

#include <glib/gi18n.h>

#define ESC '\x1b'
#define BYTE_ORDER_MARK 0xfeff
#define NO_BREAK_SPACE 0xa0
#define BLOCK_SIZE 256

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
  State state;
  char last;    /* of the text so far */
  char held[4]; /* the start of a character whose end is yet to be read */
  gsize n_held;
  guint64 offset; /* of `held` */
  gboolean has_warned;
} Tidy;

#ifdef __x86_64__
#define HAS_VECTORS __builtin_cpu_supports("avx2")
#define WITH_VECTORS __attribute__((target("avx2")))
typedef guint8 Vector __attribute__((vector_size(32)));
#else
#define HAS_VECTORS TRUE
#define WITH_VECTORS
typedef guint8 Vector __attribute__((vector_size(16)));
#endif

/* How many bytes, in whole blocks, are ASCII without CR or ESC. In most files nearly all are, and
 * one pass costs less than a memchr() for each thing that we look for. */
WITH_VECTORS static gsize
measure_plain(const char *text, gsize length)
{
  gsize n_plain = 0;

  for (; length - n_plain >= BLOCK_SIZE; n_plain += BLOCK_SIZE) {
    Vector marks = {0}, bytes;
    guint64 words[sizeof marks / sizeof(guint64)], all = 0;

#pragma GCC unroll 16
    for (gsize i = 0; i < BLOCK_SIZE; i += sizeof bytes) {
      memcpy(&bytes, text + n_plain + i, sizeof bytes);
      marks |= bytes | (Vector)(bytes == '\r') | (Vector)(bytes == ESC);
    }
    memcpy(words, &marks, sizeof words);
#pragma GCC unroll 4
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
      all |= words[i];
    if (all & G_MAXUINT64 / 0xff * 0x80)
      break;
  }
  return n_plain;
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

static void
warn_of_stray_byte(Tidy *self, guint64 offset)
{
  g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, offset);

  self->has_warned = TRUE;
  ember_byte_filter_warn(&self->filter,
                         _("The text is not UTF-8 at offset %s. Such bytes are shown like “\\xE9”. "
                           "If it has another encoding, convert it with iconv."),
                         number);
}

/* Works in place, and returns the new length. */
static gsize
tidy(Tidy *self, char *text, gsize length, gboolean is_last)
{
  const char *in = text, *end = text + length;
  char *out = text;

  self->n_held = 0;
  while (in < end) {
    gsize n_plain = self->state == IN_TEXT && HAS_VECTORS ? measure_plain(in, end - in) : 0;

    if (out != in)
      memmove(out, in, n_plain);
    in += n_plain;
    out += n_plain;
    for (const char *stop = in + MIN(end - in, BLOCK_SIZE); in < stop;) {
      char byte = *in++;

      if (self->state != IN_TEXT && continues_sequence(&self->state, byte))
        continue;
      if (byte == ESC) {
        self->state = AFTER_ESC;
      } else if (byte == '\r') {
        self->state = AFTER_CR;
        *out++ = '\n';
      } else if ((guchar)byte < 0x80) {
        *out++ = byte;
      } else if (!is_last && end - in + 1 < MIN(g_utf8_skip[(guchar)byte], 4)) {
        self->n_held = end - in + 1;
        memcpy(self->held, in - 1, self->n_held);
        in = end;
      } else {
        EmberText rest = ember_text_between(--in, end);
        gunichar c = ember_text_take_char(&rest);

        if (c == EMBER_STRAY_BYTE && !self->has_warned)
          warn_of_stray_byte(self, self->offset + (in - text));
        if (c == NO_BREAK_SPACE)
          *out++ = ' ';
        else if (c != BYTE_ORDER_MARK)
          out = (char *)memmove(out, in, rest.data - in) + (rest.data - in);
        else if (g_ascii_isdigit(out > text ? out[-1] : self->last))
          *out++ = '\n'; /* The file before ended in a count, without a line end. */
        in = rest.data;
      }
    }
  }
  self->offset += length - self->n_held;
  if (out > text)
    self->last = out[-1];
  return out - text;
}

static gssize
tidy_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Tidy *self = (Tidy *)filter;
  gsize length = 0;

  for (gssize count = 1; length == 0 && count > 0;) {
    count =
        ember_byte_filter_read(filter->before, buffer + self->n_held, size - self->n_held, error);
    if (count < 0)
      return count;
    memcpy(buffer, self->held, self->n_held);
    length = tidy(self, buffer, self->n_held + count, count == 0);
  }
  return (gssize)length;
}

EmberByteFilter *
ember_tidy_new(EmberByteFilter *untidy)
{
  return ember_byte_filter_new(sizeof(Tidy), tidy_read, NULL, untidy);
}
