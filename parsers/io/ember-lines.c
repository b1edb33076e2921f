/* The content, line by line. */
#include "parsers/io/ember-input-private.h"

gboolean
ember_text_next_line(EmberText *text, EmberText *line)
{
  const char *newline;
  gsize length;

  if (text->length == 0)
    return FALSE;
  newline = memchr(text->data, '\n', text->length);
  length = newline ? (gsize)(newline - text->data) : text->length;
  *line = ember_text_trim_end((EmberText){text->data, length});
  *text = ember_text_after(*text, length + 1);
  return TRUE;
}

gboolean
ember_input_next_line(EmberInput *self, EmberText *line)
{
  guint64 most = self->context.limits.most[EMBER_LIMIT_LINE];
  const char *newline = NULL;
  gsize length = 0;
  EmberText text;

  do {
    text = ember_input_peek(self, length + 1);
    if (text.length <= length)
      break;
    newline = memchr(text.data + length, '\n', text.length - length);
    length = newline ? (gsize)(newline - text.data) : text.length;
  } while (!newline && length <= most);

  if (length > most)
    ember_input_refuse(self, EMBER_LIMIT_LINE);
  /* Half a line can pass for a whole one: "main 12" of "main 125". */
  if (self->error || (!newline && (length == 0 || self->context.is_cut_short)))
    return FALSE;
  *line = ember_text_trim_end((EmberText){text.data, length});
  self->line_start = self->position;
  self->line_number++;
  ember_input_skip(self, length + 1);
  return TRUE;
}

void
ember_input_unread_line(EmberInput *self)
{
  if (self->line_number == 0 || self->position == self->line_start)
    return;
  self->position = self->line_start;
  self->line_number--;
}

guint64
ember_input_get_line_number(EmberInput *self)
{
  return self->line_number;
}
