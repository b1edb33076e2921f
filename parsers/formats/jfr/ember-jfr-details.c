/* The fields of an application's own event, as a line of text. */
#include "model/profile/ember-units.h"
#include "parsers/formats/jfr/ember-jfr-private.h"

#include <math.h>

/* Narrow integers are written without their sign. */
static gint64
get_integer(const EmberJfrValue *value)
{
  const char *type = value->field->type->name;

  if (g_str_equal(type, "int"))
    return (gint32)value->number;
  if (g_str_equal(type, "short"))
    return (gint16)value->number;
  if (g_str_equal(type, "byte"))
    return (gint64)(value->number ^ 0x80) - 0x80;
  return (gint64)value->number;
}

double
ember_jfr_get_real(const EmberJfrValue *value)
{
  EmberJfrEncoding encoding =
      value->field && value->field->type ? value->field->type->encoding : JFR_ENCODING_FIELDS;
  EmberCursor cursor = ember_cursor(value->bytes);

  if (encoding == JFR_ENCODING_FLOAT) {
    union {
      guint32 bits;
      float real;
    } narrow = {ember_cursor_big_endian(&cursor, 4)};
    return narrow.real;
  }
  union {
    guint64 bits;
    double real;
  } wide = {ember_cursor_big_endian(&cursor, 8)};
  return encoding == JFR_ENCODING_DOUBLE ? wide.real : NAN;
}

static char *
dup_integer(const EmberJfrChunk *chunk, const EmberJfrValue *value)
{
  const EmberJfrField *field = value->field;
  const gint64 number = get_integer(value), longest = EMBER_MAX_TIME;
  double span = (double)number *
                (field->timespan == JFR_TICKS ? 1 / chunk->ticks_per_nanosecond : field->timespan);

  if (g_str_equal(field->type->name, "boolean"))
    return g_strdup(number ? "true" : "false");
  if (g_str_equal(field->type->name, "char")) {
    char *text = g_malloc0(8);

    g_unichar_to_utf8(number & 0xffff, text);
    return text;
  }
  if (field->timespan && number >= 0 && span < (double)longest)
    return ember_format_duration((gint64)span, EMBER_NUMBERS_ENGLISH);
  return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

static char *
dup_value(EmberJfrChunk *chunk, EmberJfrValue value)
{
  const EmberJfrType *type = value.field->type;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  EmberJfrRecord thread;

  switch (type->encoding) {
  case JFR_ENCODING_VARINT:
  case JFR_ENCODING_BYTE:
    return dup_integer(chunk, &value);
  case JFR_ENCODING_FLOAT:
  case JFR_ENCODING_DOUBLE:
    return g_strdup(g_ascii_formatd(digits, sizeof digits,
                                    type->encoding == JFR_ENCODING_FLOAT ? "%.7g" : "%.15g",
                                    ember_jfr_get_real(&value)));
  default:
    if (g_str_equal(type->name, "java.lang.Class"))
      return ember_jfr_dup_class_name(chunk, value);
    if (!g_str_equal(type->name, "java.lang.Thread"))
      return ember_jfr_dup_text(chunk, value);
    ember_jfr_follow(chunk, value, &thread);
    return ember_jfr_dup_text(chunk, thread.values[JFR_JAVA_NAME]);
  }
}

void
ember_jfr_describe_event(EmberJfrChunk *chunk, const EmberJfrType *type, EmberCursor body,
                         GString *detail)
{
  g_string_truncate(detail, 0);
  for (guint i = 0; i < type->fields->len; i++) {
    const EmberJfrField *field = &g_array_index(type->fields, EmberJfrField, i);
    EmberJfrValue value = ember_jfr_read_value(field, &body);

    if (!field->type || field->is_array || field->role == JFR_START_TIME ||
        field->role == JFR_DURATION || field->role == JFR_EVENT_THREAD ||
        field->role == JFR_STACK_TRACE)
      continue;

    g_autofree char *text = dup_value(chunk, value);
    if (!*text)
      continue;
    g_string_append(g_string_append(detail, detail->len ? ", " : ""), field->name);
    g_string_append(g_string_append_c(detail, '='), text);
  }
}
