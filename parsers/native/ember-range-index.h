/* Ranges of addresses that may overlap, each of which holds from some time on. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 start;
  guint64 end;
  gint64 since;
  guint32 value; /* of two ranges with the same time, the higher value wins */
} EmberAddressRange;

/* All zero is an empty index. */
typedef struct {
  GArray *ranges;
  guint64 size_classes; /* a bit for each power of two that some range's size has */
  guint *class_ends;    /* where the ranges of each of those end, once sorted */
  gboolean is_sorted;
} EmberRangeIndex;

void ember_range_index_clear(EmberRangeIndex *self);
/* An empty range is ignored. */
void ember_range_index_add(EmberRangeIndex *self, EmberAddressRange range);

/* The newest range that covers `address` at `time`, or NULL. Lowers `until`, unless that is NULL,
 * to when another takes its place. */
const EmberAddressRange *ember_range_index_find(EmberRangeIndex *self, guint64 address, gint64 time,
                                                gint64 *until);
