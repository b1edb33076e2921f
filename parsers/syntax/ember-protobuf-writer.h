/* The wire format of Protocol Buffers, written field by field. */
#pragma once

#include <glib.h>

static inline void
ember_protobuf_put_varint(GString *to, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(to, (char)(value | 0x80));
  g_string_append_c(to, (char)value);
}

/* Zero is the default, and is left out. */
static inline void
ember_protobuf_put_number(GString *to, guint field, gint64 value)
{
  if (value == 0)
    return;
  ember_protobuf_put_varint(to, field << 3);
  ember_protobuf_put_varint(to, (guint64)value);
}

static inline void
ember_protobuf_put_bytes(GString *to, guint field, const char *bytes, gsize length)
{
  const guint has_length = 2;

  ember_protobuf_put_varint(to, field << 3 | has_length);
  ember_protobuf_put_varint(to, length);
  g_string_append_len(to, bytes, (gssize)length);
}

/* Empties `message` into `to`. */
static inline void
ember_protobuf_put_message(GString *to, guint field, GString *message)
{
  ember_protobuf_put_bytes(to, field, message->str, message->len);
  g_string_truncate(message, 0);
}
