/* The wire format of Protocol Buffers. */
#include "parsers/syntax/ember-protobuf.h"

gboolean
ember_protobuf_next(EmberCursor *message, EmberProtobufField *field)
{
  if (message->rest.length == 0)
    return FALSE;

  guint64 tag = ember_cursor_varint(message);
  *field = (EmberProtobufField){.number = tag >> 3, .type = tag & 7, .bytes = message->rest};
  switch (field->type) {
  case EMBER_WIRE_VARINT:
    field->value = ember_cursor_varint(message);
    field->bytes.length -= message->rest.length;
    break;
  case EMBER_WIRE_BYTES:
    field->bytes = ember_cursor_take(message, ember_cursor_varint(message));
    break;
  case EMBER_WIRE_FIXED64:
    field->bytes = ember_cursor_take(message, 8);
    break;
  case EMBER_WIRE_FIXED32:
    field->bytes = ember_cursor_take(message, 4);
    break;
  default:
    ember_cursor_fail(message);
  }
  if (field->number == 0 || tag > G_MAXUINT32)
    ember_cursor_fail(message);
  return !message->failed;
}

gboolean
ember_protobuf_read_numbers(EmberText message, guint64 *values, guint count)
{
  EmberCursor cursor = ember_cursor(message);
  EmberProtobufField field;

  memset(values, 0, count * sizeof *values);
  while (ember_protobuf_next(&cursor, &field))
    if (field.number < count)
      values[field.number] = field.value;
  return !cursor.failed;
}

gboolean
ember_protobuf_append_numbers(const EmberProtobufField *field, GArray *numbers)
{
  EmberCursor cursor = ember_cursor(field->bytes);
  guint count = numbers->len;

  if (field->type != EMBER_WIRE_VARINT && field->type != EMBER_WIRE_BYTES)
    return FALSE;
  if (field->bytes.length > G_MAXINT - count)
    return FALSE;

  g_array_set_size(numbers, count + field->bytes.length);
  while (cursor.rest.length)
    g_array_index(numbers, guint64, count++) = ember_cursor_varint(&cursor);
  g_array_set_size(numbers, count);
  return !cursor.failed;
}

gboolean
ember_protobuf_find(EmberCursor *message, guint32 number, EmberProtobufField *field)
{
  while (ember_protobuf_next(message, field))
    if (field->number == number)
      return TRUE;
  return FALSE;
}

gboolean
ember_protobuf_read_fields(EmberText message, EmberProtobufField *fields, guint count)
{
  EmberCursor cursor = ember_cursor(message);

  memset(fields, 0, count * sizeof *fields);
  for (EmberProtobufField field; ember_protobuf_next(&cursor, &field);)
    if (field.number < count)
      fields[field.number] = field;
  return !cursor.failed;
}

EmberProtobufField
ember_protobuf_get(EmberText message, guint32 number)
{
  EmberCursor cursor = ember_cursor(message);
  EmberProtobufField last = {0};

  for (EmberProtobufField field; ember_protobuf_find(&cursor, number, &field);)
    last = field;
  return last;
}

double
ember_protobuf_to_double(EmberProtobufField field)
{
  EmberCursor cursor = ember_cursor(field.bytes);
  return ember_cursor_double(&cursor);
}

gboolean
ember_protobuf_next_in_head(EmberCursor *message, EmberProtobufField *field)
{
  EmberCursor start = *message;

  if (ember_protobuf_next(message, field))
    return TRUE;
  guint64 tag = ember_cursor_varint(&start);
  ember_cursor_varint(&start);
  if (start.failed || (tag & 7) != EMBER_WIRE_BYTES || tag < 8 || tag > G_MAXUINT32)
    return FALSE;
  *field = (EmberProtobufField){tag >> 3, EMBER_WIRE_BYTES, 0, start.rest};
  return TRUE;
}

gboolean
ember_protobuf_collect(EmberText message, guint32 number, GArray *numbers)
{
  EmberCursor cursor = ember_cursor(message);

  g_array_set_size(numbers, 0);
  for (EmberProtobufField field; ember_protobuf_find(&cursor, number, &field);)
    if (!ember_protobuf_append_numbers(&field, numbers))
      return FALSE;
  return !cursor.failed;
}
