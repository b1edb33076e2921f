#include "parsers/formats/python/ember-page-data.h"

gboolean
ember_page_data_sniff(EmberText head, const char *mark)
{
  return ember_text_has_prefix(ember_text_trim(head), "<") && ember_text_find(head, mark);
}

gboolean
ember_page_data_seek(EmberInput *input, const char *mark)
{
  const gsize length = strlen(mark);

  for (EmberText text; (text = ember_input_peek(input, length)).length >= length;) {
    const char *newline = memchr(text.data, '\n', text.length);
    EmberText line = newline ? ember_text_between(text.data, newline) : text;
    const char *found = ember_text_find(line, mark);

    if (found) {
      ember_input_skip(input, found - text.data + length);
      return TRUE;
    }
    if (newline)
      ember_page_data_end_line(input);
    else
      ember_input_skip(input, text.length - length + 1);
  }
  return FALSE;
}

void
ember_page_data_end_line(EmberInput *input)
{
  for (EmberText text; (text = ember_input_peek(input, 1)).length > 0;) {
    const char *newline = memchr(text.data, '\n', text.length);

    ember_input_skip(input, newline ? (gsize)(newline - text.data) : text.length);
    /* Taking the empty rest as a line keeps the count of lines. */
    if (newline && ember_input_next_line(input, &text))
      return;
  }
}
