/* What the readers of printed stacks share. */
#include "parsers/adapters/ember-stack-dump.h"

void
ember_dump_push(EmberInput *input, GArray *frames, EmberFrameId frame)
{
  if (frames->len >= ember_input_get_limits(input)->most[EMBER_LIMIT_DEPTH])
    ember_input_refuse(input, EMBER_LIMIT_DEPTH);
  else
    g_array_append_val(frames, frame);
}

EmberStackId
ember_dump_take_stack(EmberProfileBuilder *builder, EmberStackId parent, GArray *frames)
{
  for (guint i = frames->len; i-- > 0;)
    parent = ember_profile_builder_stack(builder, parent, g_array_index(frames, EmberFrameId, i));
  g_array_set_size(frames, 0);
  return parent;
}

gsize
ember_dump_indent(EmberText line)
{
  EmberText blanks = ember_dump_span(&line, " \t");
  gsize columns = 0;

  for (gsize i = 0; i < blanks.length; i++)
    columns += blanks.data[i] == '\t' ? 8 : 1;
  return columns;
}

gboolean
ember_dump_skip(EmberText *text, const char *prefix)
{
  if (!ember_text_has_prefix(*text, prefix))
    return FALSE;
  *text = ember_text_after(*text, strlen(prefix));
  return TRUE;
}

EmberText
ember_dump_span(EmberText *text, const char *set)
{
  EmberText span = {text->data, 0};

  while (span.length < text->length && span.data[span.length] &&
         strchr(set, span.data[span.length]))
    span.length++;
  *text = ember_text_after(*text, span.length);
  return span;
}

gboolean
ember_dump_number(EmberText *text, gint64 *number)
{
  EmberText rest = *text;
  guint64 value;

  if (!ember_text_take_digits(&rest, ember_dump_skip(&rest, "0x") ? 16 : 10, &value) ||
      value > G_MAXINT64)
    return FALSE;
  *text = rest;
  *number = (gint64)value;
  return TRUE;
}

gint64
ember_dump_number_after(EmberText text, const char *key)
{
  const char *found = ember_text_find(text, key);
  gint64 number = EMBER_UNKNOWN;

  if (found) {
    text = ember_text_after(text, found - text.data + strlen(key));
    ember_dump_number(&text, &number);
  }
  return number;
}

gboolean
ember_dump_split_last(EmberText text, const char *separator, EmberText *before, EmberText *after)
{
  for (gsize i = text.length; i-- > 0;) {
    EmberText rest = ember_text_after(text, i);
    if (text.data[i] == separator[0] && ember_dump_skip(&rest, separator)) {
      *before = (EmberText){text.data, i};
      *after = rest;
      return TRUE;
    }
  }
  return FALSE;
}

EmberText
ember_dump_split_line(EmberText place, guint32 *line)
{
  EmberText file, digits;
  gint64 number;

  *line = 0;
  if (!ember_dump_split_last(place, ":", &file, &digits) || !ember_text_to_int64(digits, &number))
    return place;
  if (number > 0 && number <= G_MAXINT32)
    *line = number;
  return file;
}

EmberText
ember_dump_strip_offset(EmberText symbol)
{
  EmberText name, offset;
  gint64 number;

  if (ember_dump_split_last(symbol, "+", &name, &offset) && name.length &&
      ember_dump_number(&offset, &number) && offset.length == 0)
    return name;
  return symbol;
}
