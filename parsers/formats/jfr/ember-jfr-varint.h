/* A recording is nearly all varints, so these take a word at a time. They may read beyond the
 * cursor's end, which a chunk's padding allows. */
#pragma once

#include "parsers/syntax/ember-cursor.h"

#define JFR_BYTE_ONES (G_MAXUINT64 / 0xff)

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
  return ~word & JFR_BYTE_ONES * 0x80;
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

/* Passes whole words while they cannot hold the last of `count` varints, nor one of nine bytes,
 * whose end is not marked. Gives how many varints are left. */
static inline guint64
ember_jfr_skip_words(EmberCursor *cursor, guint64 count)
{
  EmberCursor at = *cursor;
  guint n_open = 0; /* bytes of a varint that the last word did not end */

  for (; count >= 8 && at.rest.length >= 8; at.rest.data += 8, at.rest.length -= 8) {
    guint64 ends = ember_jfr_find_ends(ember_jfr_peek_word(&at));

    if (!ends || n_open + __builtin_ctzll(ends) / 8 >= 8)
      break;
    n_open = __builtin_clzll(ends) / 8;
    count -= (ends >> 7) * JFR_BYTE_ONES >> 56;
  }
  cursor->rest = (EmberText){at.rest.data - n_open, at.rest.length + n_open};
  return count;
}

static inline void
ember_jfr_skip_varints(EmberCursor *cursor, guint64 count)
{
  EmberCursor at = *cursor;

  while (!at.failed && (count = ember_jfr_skip_words(&at, count)) > 0) {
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
