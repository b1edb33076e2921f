#include "parsers/adapters/ember-json-fields.h"

#include "model/symbols/ember-redact.h"

#include <math.h>

EmberJsonFields
ember_json_fields_init(void)
{
  return (EmberJsonFields){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(EmberJsonField))};
}

void
ember_json_fields_clear(EmberJsonFields *self)
{
  if (self->text)
    g_string_free(g_steal_pointer(&self->text), TRUE);
  g_clear_pointer(&self->items, g_array_unref);
}

static const EmberJsonField *
get_field(const EmberJsonFields *self, guint index)
{
  return &g_array_index(self->items, EmberJsonField, index);
}

void
ember_json_fields_truncate(EmberJsonFields *self, guint count)
{
  if (count >= self->items->len)
    return;
  g_string_truncate(self->text, get_field(self, count)->key);
  g_array_set_size(self->items, count);
}

gsize
ember_json_fields_get_size(const EmberJsonFields *self)
{
  return self->text->len + self->items->len * sizeof(EmberJsonField);
}

static gsize
keep(EmberJsonFields *self, EmberText text)
{
  gsize offset = self->text->len;

  g_string_append_c(g_string_append_len(self->text, text.data, (gssize)text.length), '\0');
  return offset;
}

void
ember_json_fields_read(EmberJsonFields *self, EmberJson *json, EmberText key)
{
  EmberJsonField field = {keep(self, key)};
  EmberJsonType type = ember_json_peek(json);
  gboolean truth;
  EmberText text;

  if (type == EMBER_JSON_STRING && ember_json_read_string(json, &text)) {
    field.string = keep(self, text);
  } else if (type == EMBER_JSON_BOOLEAN && ember_json_read_boolean(json, &truth)) {
    field.string = keep(self, ember_text(truth ? "true" : "false"));
  } else if (type != EMBER_JSON_NUMBER || !ember_json_read_number(json, &field.number)) {
    ember_json_skip(json);
    g_string_truncate(self->text, field.key);
    return;
  }
  g_array_append_val(self->items, field);
}

const char *
ember_json_fields_get_key(const EmberJsonFields *self, guint index)
{
  return self->text->str + get_field(self, index)->key;
}

const char *
ember_json_fields_get_string(const EmberJsonFields *self, guint index)
{
  return get_field(self, index)->string ? self->text->str + get_field(self, index)->string : NULL;
}

double
ember_json_fields_get_number(const EmberJsonFields *self, guint index)
{
  const char *at = ember_json_fields_get_string(self, index);
  EmberNumber number = get_field(self, index)->number;

  if (at && (!ember_number_scan(&at, at + strlen(at), TRUE, &number) || *at))
    return NAN;
  return ember_number_to_double(number);
}

static gboolean
names_command(const char *key)
{
  static const char *const keys[] = {"argv",         "cmd",         "cmdline", "command",
                                     "command_line", "commandLine", NULL};

  return g_strv_contains(keys, key);
}

void
ember_json_fields_describe(const EmberJsonFields *self, guint index, const char *string,
                           GString *detail)
{
  const char *key = ember_json_fields_get_key(self, index);
  EmberNumber number = get_field(self, index)->number;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *program = NULL;

  string = string ? string : ember_json_fields_get_string(self, index);
  if (string && (!*string || g_str_has_prefix(string, "data:")))
    return;
  if (string && names_command(key))
    string = program = ember_redact_command(ember_text(string));
  if (!string && number.exponent == 0)
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number.digits);
  else if (!string)
    g_ascii_formatd(digits, sizeof digits, "%.15g", ember_number_to_double(number));
  g_string_append(g_string_append(detail, detail->len ? ", " : ""), key);
  g_string_append(g_string_append_c(detail, '='), string ? string : digits);
}
