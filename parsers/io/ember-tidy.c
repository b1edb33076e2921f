/* Undoes what joining and pasting do to UTF-8 text: each file brings its byte order mark along, and
 * web pages and chats turn spaces into no-break spaces. */
#include "parsers/io/ember-byte-filter.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct {
  EmberByteFilter filter;
  EmberByteFilter *untidy;
  gboolean has_ended;
  char last;    /* of the text so far */
  char held[2]; /* what may be the start of one of the two */
  gsize n_held;
  char spill[8]; /* stands in for a buffer that has no room beside `held` */
  EmberText unread;
} Tidy;

static char *
find(char *from, char *end, char byte)
{
  char *found = memchr(from, byte, end - from);

  return found ? found : end;
}

/* Works in place, and returns the new length. Most text has neither, and is only searched. */
static gsize
replace(Tidy *self, char *text, gsize length)
{
  char *end = text + length;
  char *mark = find(text, end, BYTE_ORDER_MARK[0]);
  char *space = find(text, end, NO_BREAK_SPACE[0]);
  char *out = text;

  for (char *in = text; in < end;) {
    char *next = MIN(mark, space);
    EmberText rest = ember_text_between(next, end);

    if (out != in)
      memmove(out, in, next - in);
    out += next - in;
    in = next;
    if (ember_text_has_prefix(rest, NO_BREAK_SPACE)) {
      in += strlen(NO_BREAK_SPACE);
      *out++ = ' ';
    } else if (ember_text_has_prefix(rest, BYTE_ORDER_MARK)) {
      in += strlen(BYTE_ORDER_MARK);
      /* The file before ended in a count, without a line end. */
      if (g_ascii_isdigit(out > text ? out[-1] : self->last))
        *out++ = '\n';
    } else if (in < end) {
      *out++ = *in++;
    }
    if (mark < in)
      mark = find(in, end, BYTE_ORDER_MARK[0]);
    if (space < in)
      space = find(in, end, NO_BREAK_SPACE[0]);
  }
  if (out > text)
    self->last = out[-1];
  return out - text;
}

static gsize
count_unfinished_bytes(EmberText text)
{
  if (ember_text_has_suffix(text, "\xef\xbb"))
    return 2;
  return ember_text_has_suffix(text, "\xef") || ember_text_has_suffix(text, "\xc2");
}

static gssize
fill(Tidy *self, char *buffer, gsize size, GError **error)
{
  gsize length = 0;

  while (length == 0 && !self->has_ended) {
    gssize count =
        ember_byte_filter_read(self->untidy, buffer + self->n_held, size - self->n_held, error);

    if (count < 0)
      return count;
    memcpy(buffer, self->held, self->n_held);
    length = self->n_held + count;
    self->has_ended = count == 0;
    self->n_held = self->has_ended ? 0 : count_unfinished_bytes((EmberText){buffer, length});
    length -= self->n_held;
    memcpy(self->held, buffer + length, self->n_held);
    length = replace(self, buffer, length);
  }
  return (gssize)length;
}

static gssize
tidy_read(EmberByteFilter *filter, char *buffer, gsize size, GError **error)
{
  Tidy *self = (Tidy *)filter;

  if (self->unread.length == 0) {
    gssize count;

    if (size > sizeof self->spill)
      return fill(self, buffer, size, error);
    count = fill(self, self->spill, sizeof self->spill, error);
    if (count <= 0)
      return count;
    self->unread = (EmberText){self->spill, count};
  }
  size = MIN(size, self->unread.length);
  memcpy(buffer, self->unread.data, size);
  self->unread = ember_text_after(self->unread, size);
  return (gssize)size;
}

static void
tidy_free(EmberByteFilter *filter)
{
  Tidy *self = (Tidy *)filter;

  ember_byte_filter_free(self->untidy);
  g_free(self);
}

EmberByteFilter *
ember_tidy_new(EmberByteFilter *untidy)
{
  Tidy *self = g_new(Tidy, 1);

  *self = (Tidy){{tidy_read, tidy_free}, untidy};
  return &self->filter;
}
