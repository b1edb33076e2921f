/* A tolerant pull reader for XML and HTML. */
#include "parsers/syntax/ember-markup.h"

#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-entities.h"

#define MOST_BANNER_LINES 20
#define NOT_FOUND G_MAXSIZE
#define CDATA_START "<![CDATA["
#define CDATA_END "]]>"

typedef enum {
  TOKEN_TEXT,
  TOKEN_OPEN,
  TOKEN_CLOSE,
} Token;

struct _EmberMarkup {
  EmberInput *input;
  const char *tree_element;

  Token token;
  GString *name;
  GString *text; /* the run of text, or the tag that `attributes` point into */
  GArray *attributes;
  gboolean closes_itself;
  guint64 line;
  guint64 next_line;

  guint nesting;
  guint tree_depth;
  char *root;
  guint open_roots; /* the root's name may nest, as `svg` does */
};

/* HTML lets these go unclosed, so they do not count as nesting. */
static const char *const UNCLOSED[] = {"li", "td", "tr",    "th",   "p",    "br", "wbr",
                                       "hr", "dt", "input", "meta", "link", "dd", "img"};

EmberMarkup *
ember_markup_new(EmberInput *input, const char *tree_element)
{
  EmberMarkup *self = g_new0(EmberMarkup, 1);
  self->input = input;
  self->tree_element = tree_element;
  self->name = g_string_new(NULL);
  self->text = g_string_new(NULL);
  self->attributes = g_array_new(FALSE, FALSE, sizeof(EmberAttribute));
  self->next_line = ember_input_get_line_number(input) + 1;
  return self;
}

void
ember_markup_free(EmberMarkup *self)
{
  g_string_free(self->name, TRUE);
  g_string_free(self->text, TRUE);
  g_array_unref(self->attributes);
  g_free(self->root);
  g_free(self);
}

/* Input */

static void
consume(EmberMarkup *self, gsize count)
{
  EmberText text = ember_input_peek(self->input, count);
  count = MIN(count, text.length);
  if (count > ember_input_get_limits(self->input)->most[EMBER_LIMIT_LINE])
    ember_input_refuse(self->input, EMBER_LIMIT_LINE);
  for (gsize i = 0; i < count; i++)
    self->next_line += text.data[i] == '\n';
  ember_input_skip(self->input, count);
}

/* Peeks further. FALSE at the end of the content or past the limit on a token. */
static gboolean
widen(EmberMarkup *self, EmberText *text)
{
  gsize known = text->length;
  if (known > ember_input_get_limits(self->input)->most[EMBER_LIMIT_LINE]) {
    ember_input_refuse(self->input, EMBER_LIMIT_LINE);
    *text = ember_text("");
    return FALSE;
  }
  *text = ember_input_peek(self->input, 2 * known + 1);
  return text->length > known;
}

/* The offset of `needle` at or after `from`. `text` is left holding all that was searched. */
static gsize
find(EmberMarkup *self, gsize from, const char *needle, EmberText *text)
{
  *text = ember_input_peek(self->input, from + 1);
  do {
    const char *found = ember_text_find(ember_text_after(*text, from), needle);
    if (found)
      return found - text->data;
  } while (widen(self, text));
  return NOT_FOUND;
}

static void
skip_past(EmberMarkup *self, const char *needle)
{
  EmberText text;
  gsize offset = find(self, 1, needle, &text);
  consume(self, offset == NOT_FOUND ? text.length : offset + strlen(needle));
}

/* Tags */

static gboolean
is_name_character(char c)
{
  return g_ascii_isalnum(c) || c == ':' || c == '-' || c == '_' || c == '.';
}

/* Whether what follows a quote fits the end of a value, and not a quote left unescaped in it. */
static gboolean
ends_value(const char *after, const char *end)
{
  if (after == end || g_ascii_isspace(*after) || *after == '>' || *after == '/')
    return TRUE;
  while (after < end && is_name_character(*after))
    after++;
  return after == end || *after == '=';
}

static const char *
skip_blanks(const char *at, const char *end)
{
  while (at < end && g_ascii_isspace(*at))
    at++;
  return at;
}

/* Returns what follows the value that starts at `at`. */
static const char *
scan_value(const char *at, const char *end, EmberText *value)
{
  const char *start = at;
  if (at < end && (*at == '"' || *at == '\'')) {
    do
      at = memchr(at + 1, *start, end - at - 1);
    while (at && !ends_value(at + 1, end));
    *value = ember_text_between(start + 1, at ? at : end);
    return at ? at + 1 : end;
  }
  while (at < end && !g_ascii_isspace(*at) && *at != '>')
    at++;
  *value = ember_text_between(start, at);
  return at;
}

/* Takes the name and attributes of the tag that starts `text`. Returns its length, or 0 if it does
 * not end within `text`. */
static gsize
scan_tag(EmberMarkup *self, EmberText text)
{
  const char *end = text.data + text.length;
  const char *name = text.data + (text.data[1] == '/' ? 2 : 1);
  const char *at = name;
  while (at < end && is_name_character(*at))
    at++;
  g_string_append_len(g_string_truncate(self->name, 0), name, at - name);
  g_array_set_size(self->attributes, 0);

  while (at < end && *at != '>') {
    const char *start = at;
    while (at < end && is_name_character(*at))
      at++;
    if (at == start) {
      at++;
      continue;
    }
    EmberAttribute attribute = {ember_text_between(start, at), {at, 0}};
    at = skip_blanks(at, end);
    if (at < end && *at == '=')
      at = scan_value(skip_blanks(at + 1, end), end, &attribute.value);
    g_array_append_val(self->attributes, attribute);
  }
  return at < end ? at + 1 - text.data : 0;
}

/* Moves the attributes out of the input's buffer, and decodes them. */
static void
keep_attributes(EmberMarkup *self, EmberText tag)
{
  g_string_append_len(self->text, tag.data, tag.length);
  for (guint i = 0; i < self->attributes->len; i++) {
    EmberAttribute *attribute = &g_array_index(self->attributes, EmberAttribute, i);
    char *value = self->text->str + (attribute->value.data - tag.data);
    attribute->name.data = self->text->str + (attribute->name.data - tag.data);
    attribute->value = (EmberText){value, ember_entities_decode(value, attribute->value.length)};
  }
}

static gboolean
is_named(const EmberMarkup *self, const char *name)
{
  return g_ascii_tolower(*self->name->str) == g_ascii_tolower(*name) &&
         g_ascii_strcasecmp(self->name->str, name) == 0;
}

static void
count_level(const EmberMarkup *self, guint *levels)
{
  if (self->token == TOKEN_OPEN)
    ++*levels;
  else if (*levels > 0)
    --*levels;
}

static gboolean
track_nesting(EmberMarkup *self)
{
  for (guint i = 0; i < G_N_ELEMENTS(UNCLOSED); i++) {
    if (is_named(self, UNCLOSED[i]))
      return TRUE;
  }
  if (!self->root)
    self->root = g_strdup(self->name->str);
  if (is_named(self, self->root))
    count_level(self, &self->open_roots);

  gboolean is_tree = self->tree_element && is_named(self, self->tree_element);
  count_level(self, is_tree ? &self->tree_depth : &self->nesting);
  if (self->nesting <= ember_input_get_limits(self->input)->most[EMBER_LIMIT_NESTING])
    return TRUE;
  ember_input_refuse(self->input, EMBER_LIMIT_NESTING);
  return FALSE;
}

static gboolean
read_tag(EmberMarkup *self, EmberText text)
{
  gsize length;
  while ((length = scan_tag(self, text)) == 0) {
    if (!widen(self, &text))
      return FALSE;
  }
  self->token = text.data[1] == '/' ? TOKEN_CLOSE : TOKEN_OPEN;
  self->closes_itself = self->token == TOKEN_OPEN && text.data[length - 2] == '/';
  keep_attributes(self, (EmberText){text.data, length});
  consume(self, length);
  return track_nesting(self);
}

/* Text */

static void
read_text(EmberMarkup *self)
{
  EmberText text;
  gsize length = find(self, 1, "<", &text);
  text.length = MIN(length, text.length);
  ember_entities_append(self->text, text);
  consume(self, text.length);
}

static gboolean
read_cdata(EmberMarkup *self)
{
  EmberText text;
  gsize start = strlen(CDATA_START);
  gsize end = find(self, start, CDATA_END, &text);
  if (end == NOT_FOUND)
    return FALSE;
  g_string_append_len(self->text, text.data + start, end - start);
  consume(self, end + strlen(CDATA_END));
  return TRUE;
}

EmberText
ember_markup_read_content(EmberMarkup *self)
{
  g_array_set_size(self->attributes, 0);
  g_string_truncate(self->text, 0);
  if (self->closes_itself)
    return ember_text("");

  EmberText text = ember_input_peek(self->input, strlen(CDATA_START));
  if (ember_text_has_prefix(text, CDATA_START))
    read_cdata(self);

  g_autofree char *closing = g_strconcat("</", self->name->str, NULL);
  gsize length = find(self, 0, closing, &text);
  if (length == NOT_FOUND) {
    consume(self, text.length);
    return ember_text("");
  }
  ember_entities_append(self->text, (EmberText){text.data, length});
  consume(self, length);
  return (EmberText){self->text->str, self->text->len};
}

gboolean
ember_markup_next(EmberMarkup *self)
{
  if (ember_markup_opens(self, "script") || ember_markup_opens(self, "style"))
    ember_markup_read_content(self);
  g_array_set_size(self->attributes, 0);
  g_string_truncate(self->text, 0);

  if (self->closes_itself) {
    self->closes_itself = FALSE;
    self->token = TOKEN_CLOSE;
    return track_nesting(self);
  }

  for (self->token = TOKEN_TEXT;;) {
    EmberText text = ember_input_peek(self->input, strlen(CDATA_START));
    if (text.length == 0)
      return FALSE;
    self->line = self->next_line;

    const char *at = text.data;
    if (at[0] == '<' && g_ascii_isalpha(at[at[1] == '/' ? 2 : 1]))
      return read_tag(self, text);
    if (at[0] != '<' || (at[1] != '!' && at[1] != '?')) {
      read_text(self);
      return TRUE;
    }
    if (ember_text_has_prefix(text, CDATA_START))
      return read_cdata(self);
    skip_past(self, ember_text_has_prefix(text, "<!--") ? "-->" : ">");
  }
}

/* The current token */

gboolean
ember_markup_opens(const EmberMarkup *self, const char *name)
{
  return self->token == TOKEN_OPEN && (!name || is_named(self, name));
}

gboolean
ember_markup_closes(const EmberMarkup *self, const char *name)
{
  return self->token == TOKEN_CLOSE && (!name || is_named(self, name));
}

EmberText
ember_markup_get_text(const EmberMarkup *self)
{
  return (EmberText){self->text->str, self->token == TOKEN_TEXT ? self->text->len : 0};
}

const EmberAttribute *
ember_markup_get_attributes(const EmberMarkup *self, guint *n_attributes)
{
  *n_attributes = self->attributes->len;
  return (const EmberAttribute *)self->attributes->data;
}

EmberText
ember_markup_get_attribute(const EmberMarkup *self, const char *name)
{
  EmberText wanted = ember_text(name);
  for (guint i = 0; i < self->attributes->len; i++) {
    const EmberAttribute *attribute = &g_array_index(self->attributes, EmberAttribute, i);
    if (ember_text_equal(attribute->name, wanted))
      return attribute->value;
  }
  return ember_text(NULL);
}

guint64
ember_markup_get_line(const EmberMarkup *self)
{
  return self->line;
}

guint
ember_markup_get_tree_depth(const EmberMarkup *self)
{
  return self->tree_depth;
}

gboolean
ember_markup_warn_if_cut(const EmberMarkup *self, EmberProfileBuilder *builder)
{
  if (self->open_roots == 0)
    return FALSE;
  ember_warn_cut_short(builder, self->line);
  return TRUE;
}

gboolean
ember_markup_sniff(EmberText head, const char *mark)
{
  EmberText rest = head;
  EmberText line;
  for (guint i = 0; i < MOST_BANNER_LINES && ember_text_next_line(&rest, &line); i++) {
    if (ember_text_has_prefix(ember_text_trim(line), "<"))
      return ember_text_find(head, mark) != NULL;
  }
  return FALSE;
}
