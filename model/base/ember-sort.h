/* Sorting by numbers and names. It reads each name a word at a time and compares none, so a million
 * siblings take milliseconds. */
#pragma once

#include <glib.h>

typedef struct __attribute__((packed)) {
  guint64 key; /* sorted by first; spoilt afterwards */
  guint32 id : 31;
  /* Items whose place does not matter end up on the right side of each that does, but in any order
   * among themselves. */
  guint32 place_matters : 1;
} EmberSortItem;

/* The `nth` text that an item is sorted by, from 0; NULL after the last. */
typedef const char *(*EmberSortText)(guint32 id, guint nth, gconstpointer data);

/* A stable sort, by key and then by each text as strcmp() has it. `get_text` may be NULL. */
void ember_sort(EmberSortItem *items, guint32 n_items, EmberSortText get_text, gconstpointer data);

typedef guint64 (*EmberSortKey)(gconstpointer element);

/* Stable, and faster than g_array_sort(). */
void ember_sort_array(GArray *array, EmberSortKey get_key);
