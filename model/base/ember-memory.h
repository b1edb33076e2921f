/* Arrays with an item per stack or node. */
#pragma once

#include <glib.h>

/* Returns `memory`. With small pages, filling and then visiting a large array at random spends most
 * of its time on page faults and on translating addresses. */
gpointer ember_prefer_huge_pages(gpointer memory, gsize size);

/* As g_new(), g_new0() and g_renew(). They evaluate `count` twice. */
#define ember_new_large(type, count)                                                               \
  ((type *)ember_prefer_huge_pages(g_new(type, count), sizeof(type) * (count)))
#define ember_new_large0(type, count)                                                              \
  ((type *)ember_prefer_huge_pages(g_new0(type, count), sizeof(type) * (count)))
#define ember_renew_large(type, memory, count)                                                     \
  ((type *)ember_prefer_huge_pages(g_renew(type, memory, count), sizeof(type) * (count)))
