/* The wire format of Protocol Buffers, read field by field without a schema. */
#pragma once

#include "parsers/syntax/ember-cursor.h"

typedef enum {
  EMBER_WIRE_VARINT = 0,
  EMBER_WIRE_FIXED64 = 1,
  EMBER_WIRE_BYTES = 2,
  EMBER_WIRE_FIXED32 = 5,
} EmberWireType;

typedef struct {
  guint32 number;
  EmberWireType type;
  guint64 value;   /* of a varint; else 0 */
  EmberText bytes; /* the encoded value, without its tag or length */
} EmberProtobufField;

/* FALSE at the end of the message, and at damage, which fails the cursor. */
gboolean ember_protobuf_next(EmberCursor *message, EmberProtobufField *field);

/* Sets values[n] to the varint in field n, or to 0, for each n below `count`. FALSE at damage. */
gboolean ember_protobuf_read_numbers(EmberText message, guint64 *values, guint count);

/* Appends a repeated field's varints, packed or not, to an array of guint64. FALSE at damage. */
gboolean ember_protobuf_append_numbers(const EmberProtobufField *field, GArray *numbers);

/* The next field that has this number. */
gboolean ember_protobuf_find(EmberCursor *message, guint32 number, EmberProtobufField *field);

/* Sets fields[n] to the last field n, or to zeros, for each n below `count`. FALSE at damage. */
gboolean ember_protobuf_read_fields(EmberText message, EmberProtobufField *fields, guint count);
/* The last field with this number, or zeros. */
EmberProtobufField ember_protobuf_get(EmberText message, guint32 number);
double ember_protobuf_to_double(EmberProtobufField field);

/* For sniffing: like ember_protobuf_next(), but gives what there is of a field that is cut off. */
gboolean ember_protobuf_next_in_head(EmberCursor *message, EmberProtobufField *field);
/* Replaces `numbers` with the varints of a repeated field. FALSE at damage. */
gboolean ember_protobuf_collect(EmberText message, guint32 number, GArray *numbers);
