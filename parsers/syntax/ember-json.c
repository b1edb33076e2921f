/* JSON's grammar, as the caller pulls values. */
#include "model/base/ember-error.h"
#include "parsers/syntax/ember-json-private.h"

#include <glib/gi18n.h>

/* An integer of this many digits cannot overflow. */
#define SAFE_DIGITS 18
/* About what a string costs beside its text. */
#define ALLOCATION_SIZE 32

static EmberJson *
create(EmberText window, const EmberLimits *limits)
{
  EmberJson *self = g_new0(EmberJson, 1);

  self->start = self->at = window.length ? window.data : "";
  self->end = self->start + window.length;
  self->limits = limits;
  self->line = 1;
  self->closers = g_string_new(NULL);
  self->unescaped = g_string_new(NULL);
  return self;
}

EmberJson *
ember_json_new(EmberInput *input)
{
  EmberJson *self = create(ember_input_peek(input, 1), ember_input_get_limits(input));

  self->input = input;
  self->line += ember_input_get_line_number(input);
  return self;
}

EmberJson *
ember_json_new_for_text(EmberText text, const EmberLimits *limits)
{
  char *copy = g_malloc0(text.length + EMBER_INPUT_PADDING);

  if (text.length)
    memcpy(copy, text.data, text.length);
  EmberJson *self = create((EmberText){copy, text.length}, limits);
  self->text = copy;
  return self;
}

void
ember_json_free(EmberJson *self)
{
  g_string_free(self->closers, TRUE);
  g_string_free(self->unescaped, TRUE);
  g_clear_error(&self->error);
  g_free(self->text);
  g_free(self);
}

void
ember_json_set_lenient(EmberJson *self)
{
  self->is_lenient = TRUE;
}

/* Structure */

EmberJsonType
ember_json_peek(EmberJson *self)
{
  char first = ember_json_next_byte(self);

  if (first == '"')
    return EMBER_JSON_STRING;
  if (first >= '0' && first <= '9')
    return EMBER_JSON_NUMBER;
  if (first == '{')
    return EMBER_JSON_OBJECT;
  if (first == '[')
    return EMBER_JSON_ARRAY;
  if (first == 't' || first == 'f')
    return EMBER_JSON_BOOLEAN;
  if (first == '-')
    return self->is_lenient && ember_json_looks_at(self, "-I") ? EMBER_JSON_NULL
                                                               : EMBER_JSON_NUMBER;
  if (first == 'n' || (self->is_lenient && (first == 'N' || first == 'I')))
    return EMBER_JSON_NULL;

  ember_json_fail(self, self->at,
                  first == 'N' || first == 'I' ? _("a value, which NaN and Infinity are not")
                                               : _("a value"));
  return EMBER_JSON_NONE;
}

static gboolean
open_container(EmberJson *self)
{
  if (self->closers->len >= self->limits->most[EMBER_LIMIT_NESTING]) {
    ember_json_refuse(self, EMBER_LIMIT_NESTING);
    return FALSE;
  }
  g_string_append_c(self->closers, *self->at++ == '{' ? '}' : ']');
  self->is_first = TRUE;
  return TRUE;
}

static gboolean
enter(EmberJson *self, char opener)
{
  if (ember_json_next_byte(self) == opener)
    return open_container(self);
  ember_json_skip(self);
  return FALSE;
}

gboolean
ember_json_enter_object(EmberJson *self)
{
  return enter(self, '{');
}

gboolean
ember_json_enter_array(EmberJson *self)
{
  return enter(self, '[');
}

/* Moves to the container's next item, or out of the container. */
static inline gboolean
next_item(EmberJson *self, char closer)
{
  char next = ember_json_next_byte(self);
  gboolean is_first = self->is_first;

  self->is_first = FALSE;
  if (next == ',' && (!is_first || self->is_lenient)) {
    do {
      self->at++;
      next = ember_json_next_byte(self);
    } while (G_UNLIKELY(next == ',') && self->is_lenient);
    if (next && (next != closer || !self->is_lenient))
      return TRUE;
  }
  if (next == closer) {
    self->at++;
    self->closers->len--;
    return FALSE;
  }
  if (next && is_first)
    return TRUE;

  ember_json_fail(self, self->at, closer == '}' ? _("“,” or “}”") : _("“,” or “]”"));
  return FALSE;
}

gboolean
ember_json_next_element(EmberJson *self)
{
  return next_item(self, ']');
}

/* Looking further for the colon may slide the window from under `key`. */
G_GNUC_NO_INLINE static gboolean
find_colon(EmberJson *self, EmberText *key)
{
  if (key->data != self->unescaped->str) {
    g_string_append_len(g_string_truncate(self->unescaped, 0), key->data, (gssize)key->length);
    key->data = self->unescaped->str;
  }
  if (ember_json_next_byte(self) == ':')
    return TRUE;
  ember_json_fail(self, self->at, _("“:”"));
  return FALSE;
}

gboolean
ember_json_next_key(EmberJson *self, EmberText *key)
{
  if (!next_item(self, '}'))
    return FALSE;
  if (*self->at != '"') {
    ember_json_fail(self, self->at, _("a key in quotes"));
    return FALSE;
  }
  if (!ember_json_scan_string(self, key) || (*self->at != ':' && !find_colon(self, key)))
    return FALSE;
  self->at++;
  return TRUE;
}

static const char *
get_word(char first)
{
  static const char *const words[] = {"true", "false", "NaN", "Infinity", "-Infinity"};

  for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
    if (words[i][0] == first)
      return words[i];
  }
  return "null";
}

/* Passes a scalar, or the bracket that opens a container. */
static void
pass_token(EmberJson *self)
{
  EmberText text;
  EmberNumber number;

  switch (ember_json_peek(self)) {
  case EMBER_JSON_OBJECT:
  case EMBER_JSON_ARRAY:
    open_container(self);
    break;
  case EMBER_JSON_STRING:
    ember_json_scan_string(self, &text);
    break;
  case EMBER_JSON_NUMBER:
    ember_json_scan_number(self, &number);
    break;
  case EMBER_JSON_BOOLEAN:
  case EMBER_JSON_NULL:
    ember_json_scan_word(self, get_word(*self->at));
    break;
  case EMBER_JSON_NONE:
    break;
  }
}

void
ember_json_skip(EmberJson *self)
{
  gsize depth = self->closers->len;
  EmberText key;

  pass_token(self);
  while (self->closers->len > depth && !self->error) {
    if (ember_json_is_in_object(self) ? ember_json_next_key(self, &key) : next_item(self, ']'))
      pass_token(self);
  }
}

/* Values */

gboolean
ember_json_read_string(EmberJson *self, EmberText *text)
{
  if (ember_json_next_byte(self) == '"')
    return ember_json_scan_string(self, text);
  ember_json_skip(self);
  return FALSE;
}

gboolean
ember_json_read_into(EmberJson *self, GString *string)
{
  EmberText text;

  if (!ember_json_read_string(self, &text))
    return FALSE;
  if (text.length >= string->allocated_len)
    g_string_set_size(string, text.length);
  memcpy(string->str, text.data, text.length);
  string->len = text.length;
  string->str[text.length] = '\0';
  return TRUE;
}

gboolean
ember_json_read_dup(EmberJson *self, char **string, EmberProfileBuilder *builder)
{
  EmberText text;

  if (!ember_json_read_string(self, &text) ||
      (builder && !ember_profile_builder_charge(builder, ALLOCATION_SIZE + text.length)))
    return FALSE;
  g_free(*string);
  *string = g_strndup(text.data, text.length);
  return TRUE;
}

gboolean
ember_json_read_boolean(EmberJson *self, gboolean *value)
{
  if (ember_json_peek(self) != EMBER_JSON_BOOLEAN) {
    ember_json_skip(self);
    return FALSE;
  }

  char first = *self->at;
  if (!ember_json_scan_word(self, get_word(first)))
    return FALSE;
  *value = first == 't';
  return TRUE;
}

/* Most numbers in a profile are short whole ones, which this reads without the general scanner. */
static inline gboolean
take_plain_integer(EmberJson *self, gint64 *value)
{
  const char *p = self->at;
  guint64 sum = 0;

  for (guint digit; (digit = (guchar)*p - '0') < 10; p++)
    sum = sum * 10 + digit;

  gssize length = p - self->at;
  if (length == 0 || length > SAFE_DIGITS || (*p != ',' && *p != ']' && *p != '}') ||
      (*self->at == '0' && length > 1))
    return FALSE;
  self->at = p;
  *value = (gint64)sum;
  return TRUE;
}

static gboolean
refuse_number(EmberJson *self)
{
  if (self->bad_number_line == 0)
    self->bad_number_line = self->line;
  return FALSE;
}

gboolean
ember_json_read_number(EmberJson *self, EmberNumber *number)
{
  EmberNumber quoted;
  EmberText text;

  if (take_plain_integer(self, &number->digits)) {
    number->exponent = 0;
    return TRUE;
  }
  EmberJsonType type = ember_json_peek(self);
  if (type == EMBER_JSON_NUMBER)
    return ember_json_scan_number(self, number);
  if (type == EMBER_JSON_NULL && *self->at != 'n')
    refuse_number(self);
  if (!ember_json_read_string(self, &text))
    return FALSE;

  const char *stop = text.data;
  if (!ember_number_scan(&stop, stop + text.length, TRUE, &quoted) ||
      stop != text.data + text.length)
    return FALSE;
  *number = quoted;
  return TRUE;
}

gboolean
ember_json_read_scaled(EmberJson *self, int power, gint64 *value)
{
  EmberNumber number;

  return ember_json_read_number(self, &number) &&
         (ember_number_scale(number, power, value) || refuse_number(self));
}

gboolean
ember_json_read_int(EmberJson *self, gint64 *value)
{
  return take_plain_integer(self, value) || ember_json_read_scaled(self, 0, value);
}

static gboolean
read_array(EmberJson *self, int power, GArray *values, EmberProfileBuilder *builder)
{
  gint64 batch[256];
  guint count;

  if (!ember_json_enter_array(self))
    return FALSE;
  do {
    for (count = 0; count < G_N_ELEMENTS(batch) && next_item(self, ']'); count++) {
      if ((power == 0 && take_plain_integer(self, &batch[count])) ||
          ember_json_read_scaled(self, power, &batch[count]))
        continue;
      if (self->error)
        break;
      batch[count] = EMBER_UNKNOWN;
    }
    if (!builder && values->len + count > self->limits->most[EMBER_LIMIT_DEPTH])
      ember_json_refuse(self, EMBER_LIMIT_DEPTH);
    else if (!builder || ember_profile_builder_charge(builder, count * sizeof *batch))
      g_array_append_vals(values, batch, count);
  } while (count == G_N_ELEMENTS(batch));
  return !self->error;
}

gboolean
ember_json_read_scaled_array(EmberJson *self, int power, GArray *values,
                             EmberProfileBuilder *builder)
{
  return read_array(self, power, values, builder);
}

gboolean
ember_json_read_stack(EmberJson *self, GArray *values)
{
  return read_array(self, 0, values, NULL);
}

/* State */

gboolean
ember_json_has_stopped(EmberJson *self)
{
  return self->error != NULL;
}

gboolean
ember_json_is_cut_short(EmberJson *self)
{
  return self->is_cut_short;
}

guint64
ember_json_get_line(EmberJson *self)
{
  return self->line;
}

guint
ember_json_get_depth(EmberJson *self)
{
  return self->closers->len;
}

gboolean
ember_json_is_in_object(EmberJson *self)
{
  return self->closers->len > 0 && self->closers->str[self->closers->len - 1] == '}';
}

gboolean
ember_json_check(EmberJson *self, GError **error)
{
  if (self->input && !ember_input_check(self->input, error))
    return FALSE;
  if (self->error)
    g_propagate_error(error, g_error_copy(self->error));
  return !self->error;
}

void
ember_json_warn_of_numbers(EmberJson *self, EmberProfileBuilder *builder)
{
  if (self->bad_number_line)
    ember_profile_builder_warn(
        builder, self->bad_number_line,
        _("Ignored a value that is too large or not a number, and any like it further on."));
}

gboolean
ember_json_finish(EmberJson *self, EmberProfileBuilder *builder, GError **error)
{
  ember_json_warn_of_numbers(self, builder);
  if (self->is_cut_short) {
    ember_profile_builder_set_cut_short(builder);
    ember_profile_builder_warn(builder, self->line,
                               _("The file is cut short; it was read as far as it is sound."));
    return !self->input || ember_input_check(self->input, error);
  }
  if (ember_json_next_byte(self))
    ember_profile_builder_warn(builder, self->line, _("Skipped the text after the JSON."));
  return ember_json_check(self, error);
}

gboolean
ember_json_check_yield(EmberJson *self, EmberProfileBuilder *builder, GError **error)
{
  return ember_profile_builder_peek(builder)->n_samples > 0 || ember_json_check(self, error);
}

gboolean
ember_json_lacks(EmberJson *self, const char *key, GError **error)
{
  if (ember_json_check(self, error))
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                /* Translators: %s is the key of a JSON member. */
                _("The JSON has nothing under “%s”, which this format needs."), key);
  return FALSE;
}
