/* A bounds-checked position in binary data.
 *
 * Failure is sticky: a read past the end gives zero and leaves the cursor failed and at its end, so
 * a caller checks once, after a run of reads. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  EmberText rest;
  gboolean failed;
} EmberCursor;

static inline EmberCursor
ember_cursor(EmberText bytes)
{
  return (EmberCursor){bytes, FALSE};
}

static inline void
ember_cursor_fail(EmberCursor *self)
{
  self->rest.length = 0;
  self->failed = TRUE;
}

static inline EmberText
ember_cursor_take(EmberCursor *self, guint64 count)
{
  if (count > self->rest.length) {
    ember_cursor_fail(self);
    return self->rest;
  }
  EmberText taken = {self->rest.data, count};
  self->rest = ember_text_after(self->rest, count);
  return taken;
}

static inline guint8
ember_cursor_byte(EmberCursor *self)
{
  EmberText taken = ember_cursor_take(self, 1);
  return taken.length ? (guint8)taken.data[0] : 0;
}

/* An unsigned integer of `size` bytes, at most eight. */
static inline guint64
ember_cursor_big_endian(EmberCursor *self, guint size)
{
  EmberText taken = ember_cursor_take(self, size);
  guint64 value = 0;
  for (gsize i = 0; i < taken.length; i++)
    value = value << 8 | (guint8)taken.data[i];
  return value;
}

/* These two are in this machine's byte order. */
static inline guint32
ember_cursor_u32(EmberCursor *self)
{
  guint32 value = 0;
  EmberText taken = ember_cursor_take(self, sizeof value);
  if (taken.length)
    memcpy(&value, taken.data, sizeof value);
  return value;
}

static inline guint64
ember_cursor_u64(EmberCursor *self)
{
  guint64 value = 0;
  EmberText taken = ember_cursor_take(self, sizeof value);
  if (taken.length)
    memcpy(&value, taken.data, sizeof value);
  return value;
}

static inline guint64
ember_cursor_little_endian(EmberCursor *self, guint size)
{
  EmberText taken = ember_cursor_take(self, size);
  guint64 value = 0;
  for (gsize i = taken.length; i-- > 0;)
    value = value << 8 | (guint8)taken.data[i];
  return value;
}

/* Seven bits a byte, least significant first, in at most ten bytes: LEB128. */
static inline guint64
ember_cursor_varint(EmberCursor *self)
{
  guint64 value = 0;
  for (guint shift = 0; shift < 64; shift += 7) {
    guint8 byte = ember_cursor_byte(self);
    value |= (guint64)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return self->failed ? 0 : value;
  }
  ember_cursor_fail(self);
  return 0;
}

/* The same, but a ninth byte is the last and has eight bits, as Java's Flight Recorder writes. */
static inline guint64
ember_cursor_varint9(EmberCursor *self)
{
  guint64 value = 0;
  for (guint shift = 0;; shift += 7) {
    guint8 byte = ember_cursor_byte(self);
    value |= (guint64)(shift == 56 ? byte : byte & 0x7f) << shift;
    if (byte < 0x80 || shift == 56)
      return self->failed ? 0 : value;
  }
}

/* IEEE 754's eight bytes, least significant first. */
static inline double
ember_cursor_double(EmberCursor *self)
{
  union {
    guint64 bits;
    double value;
  } number = {ember_cursor_little_endian(self, 8)};
  return number.value;
}
