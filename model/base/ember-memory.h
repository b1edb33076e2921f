/* Arrays with an item per stack or node. */
#pragma once

#include <glib.h>

/* Returns `memory`. With small pages, filling and then visiting a large array at random spends most
 * of its time on page faults and on translating addresses. */
gpointer ember_prefer_huge_pages(gpointer memory, gsize size);

/* As g_realloc_n(), on huge pages if it is large. */
gpointer ember_realloc_large(gpointer memory, gsize count, gsize item_size);
gpointer ember_alloc_large0(gsize count, gsize item_size);
/* For an array that is read through, but stays mostly zero. Its pages take no memory until they are
 * written, and reading them does not fault one by one. */
gpointer ember_alloc_sparse0(gsize count, gsize item_size);

/* A query's arrays are best made from the memory of the one before. A process that has none before
 * calls this as it starts, and gets them on new pages, more of which are huge. */
void ember_expect_single_query(void);

/* Puts the next megabytes of this thread's allocations on huge pages, once. It is for a load that
 * is short enough for page faults to be much of it. */
void ember_prepare_heap(void);

/* Gives the holes in the heap back to the system. Large arrays are mapped apart, and fill none. */
void ember_release_freed_memory(void);

/* As g_new(), g_new0() and g_renew(). */
#define ember_new_large(type, count) ember_renew_large(type, NULL, count)
#define ember_new_large0(type, count) ((type *)ember_alloc_large0(count, sizeof(type)))
#define ember_renew_large(type, memory, count)                                                     \
  ((type *)ember_realloc_large(memory, count, sizeof(type)))
