/* A recording is nearly all varints, so these take a word at a time. They may read beyond the
 * cursor's end, which a chunk's padding allows. */
#pragma once

#include "parsers/syntax/ember-cursor.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline guint64
ember_jfr_peek_word(const EmberCursor *cursor)
{
  guint64 word;

  memcpy(&word, cursor->rest.data, sizeof word);
  return GUINT64_FROM_LE(word);
}

/* The top bit of each byte that ends a varint. */
static inline guint64
ember_jfr_find_ends(guint64 word)
{
  return ~word & G_GUINT64_CONSTANT(0x8080808080808080);
}

/* The same as ember_cursor_varint9(). */
G_ALWAYS_INLINE static inline guint64
ember_jfr_read_varint(EmberCursor *cursor)
{
  guint64 word = cursor->rest.length ? ember_jfr_peek_word(cursor) : G_MAXUINT64;
  guint64 ends = ember_jfr_find_ends(word);

  if (ends & 0x80) {
    cursor->rest = (EmberText){cursor->rest.data + 1, cursor->rest.length - 1};
    return word & 0x7f;
  }
  gsize size = ends ? (gsize)__builtin_ctzll(ends) / 8 + 1 : G_MAXSIZE;
  if (G_UNLIKELY(size > cursor->rest.length)) {
    /* With a copy, the caller's cursor can stay in registers. */
    EmberCursor copy = *cursor;

    word = ember_cursor_varint9(&copy);
    *cursor = copy;
    return word;
  }
  cursor->rest = (EmberText){cursor->rest.data + size, cursor->rest.length - size};
  word &= ends ^ (ends - 1);
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

/* A bit for each of 32 bytes, set if the byte ends a varint. */
static inline guint32
ember_jfr_mark_ends(const char *bytes)
{
  guint32 ends = 0;

#ifdef __SSE2__
  for (guint at = 0; at < 32; at += 16)
    ends |= (guint32)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(bytes + at))) << at;
#else
  for (guint at = 0; at < 32; at++)
    ends |= (guint32)((guint8)bytes[at] >> 7) << at;
#endif
  return ~ends;
}

/* Passes up to `count` varints, a block at a time, while there is none of nine bytes, whose end is
 * not marked. Gives how many are left. */
static inline guint64
ember_jfr_skip_blocks(EmberCursor *cursor, guint64 count)
{
  const char *at = cursor->rest.data, *end = at + cursor->rest.length;

  for (const char *block = at; count > 0 && end - block >= 32; block += 32) {
    guint32 ends = ember_jfr_mark_ends(block), is_long = ~ends;

    for (guint shift = 1; shift < 8; shift *= 2)
      is_long &= is_long >> shift;
    if (is_long || block - at + __builtin_ctz(ends) >= 8)
      break;

    guint n_ends = __builtin_popcount(ends);
    if (n_ends > count) {
      for (; count > 1; count--)
        ends &= ends - 1;
      ends &= -ends;
      n_ends = 1;
    }
    count -= n_ends;
    at = block + 32 - __builtin_clz(ends);
  }
  cursor->rest = ember_text_between(at, end);
  return count;
}

static inline void
ember_jfr_skip_varints(EmberCursor *cursor, guint64 count)
{
  EmberCursor at = *cursor;

  while (!at.failed && (count = ember_jfr_skip_blocks(&at, count)) > 0) {
    ember_jfr_read_varint(&at);
    count--;
  }
  *cursor = at;
}

/* The bytes of `count` varints, if those are at most 16 and none is of nine; else 0. */
static inline guint
ember_jfr_measure_varints(const EmberCursor *cursor, guint count)
{
  guint size = 0;

  for (guint start = 0; start < 16 && start < cursor->rest.length; start += 8) {
    guint64 ends =
        ember_jfr_find_ends(ember_jfr_peek_word(&(EmberCursor){{cursor->rest.data + start}}));

    if (!ends || start + __builtin_ctzll(ends) / 8 - size >= 8)
      break;
    for (; ends; ends &= ends - 1) {
      size = start + __builtin_ctzll(ends) / 8 + 1;
      if (--count == 0)
        return size <= cursor->rest.length ? size : 0;
    }
  }
  return 0;
}
