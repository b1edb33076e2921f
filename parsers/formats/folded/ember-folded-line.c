/* Takes a line of folded stacks apart. */
#include "parsers/formats/folded/ember-folded-line.h"

static gboolean
is_blank(char c)
{
  return c == ' ' || c == '\t';
}

/* "#" alone starts a comment; "#0;main 3" and "#<Class:Foo>#run 2" are stacks. */
static gboolean
is_comment(EmberText line)
{
  if (line.data[0] == '#')
    return line.length == 1 || is_blank(line.data[1]) || line.data[1] == '#' ||
           !memchr(line.data, ';', line.length);
  return ember_text_has_prefix(line, "// ");
}

static gboolean
is_unusable_number(EmberText word)
{
  g_autofree char *copy = g_strndup(word.data, word.length);
  char *end;

  g_ascii_strtod(copy, &end);
  return end == copy + word.length && !strpbrk(copy, "xX");
}

EmberFoldedLineType
ember_folded_split(EmberText line, EmberText *stack, EmberDecimal *count)
{
  EmberText word;
  gsize start;

  line = ember_text_trim(line);
  if (line.length == 0 || is_comment(line))
    return EMBER_FOLDED_NOTHING;
  for (start = line.length; start > 0 && !is_blank(line.data[start - 1]);)
    start--;
  word = ember_text_after(line, start);
  *stack = ember_text_trim((EmberText){line.data, start});
  if (ember_text_to_decimal(word, count))
    return EMBER_FOLDED_STACK;
  return start && is_unusable_number(word) ? EMBER_FOLDED_BAD_COUNT : EMBER_FOLDED_NO_COUNT;
}

gsize
ember_folded_name_length(EmberText stack)
{
  const char *end = stack.data + stack.length;
  const char *from = stack.data;
  gssize n_open = 0;

  for (;;) {
    const char *semicolon = memchr(from, ';', end - from);

    if (!semicolon)
      return stack.length;
    if (semicolon + 1 == end || semicolon[1] != ' ')
      return semicolon - stack.data;
    for (; from < semicolon; from++)
      n_open += (*from == '[') - (*from == ']');
    if (n_open <= 0)
      return semicolon - stack.data;
    from++;
  }
}
