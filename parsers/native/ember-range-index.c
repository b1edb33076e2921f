/* Ranges are sorted by the power of two of their size, then by start. Within one such class, all
 * that cover an address start shortly before it, however large the ranges of other classes are. */
#include "parsers/native/ember-range-index.h"

#include "model/base/ember-sort.h"

static guint
get_size_class(const EmberAddressRange *range)
{
  return 63 - __builtin_clzll(range->end - range->start);
}

void
ember_range_index_clear(EmberRangeIndex *self)
{
  g_clear_pointer(&self->ranges, g_array_unref);
  g_clear_pointer(&self->class_ends, g_free);
  self->size_classes = 0;
}

void
ember_range_index_add(EmberRangeIndex *self, EmberAddressRange range)
{
  if (range.end <= range.start)
    return;
  if (!self->ranges)
    self->ranges = g_array_new(FALSE, FALSE, sizeof(EmberAddressRange));
  g_array_append_val(self->ranges, range);
  self->size_classes |= G_GUINT64_CONSTANT(1) << get_size_class(&range);
  self->is_sorted = FALSE;
}

static guint64
key_by_start(gconstpointer range)
{
  return ((const EmberAddressRange *)range)->start;
}

static guint64
key_by_size_class(gconstpointer range)
{
  return get_size_class(range);
}

static void
sort(EmberRangeIndex *self)
{
  ember_sort_array(self->ranges, key_by_start);
  ember_sort_array(self->ranges, key_by_size_class);
  self->class_ends = g_renew(guint, self->class_ends, __builtin_popcountll(self->size_classes));
  for (guint i = 0, nth = 0; i < self->ranges->len; i++) {
    const EmberAddressRange *range = &g_array_index(self->ranges, EmberAddressRange, i);

    nth += i > 0 && get_size_class(range) != get_size_class(range - 1);
    self->class_ends[nth] = i + 1;
  }
  self->is_sorted = TRUE;
}

/* The first of [low, high) that starts after `address`, or `high`. */
static guint
bisect(const GArray *ranges, guint low, guint high, guint64 address)
{
  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (g_array_index(ranges, EmberAddressRange, middle).start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gboolean
is_newer(const EmberAddressRange *a, const EmberAddressRange *b)
{
  return a->since != b->since ? a->since > b->since : a->value > b->value;
}

const EmberAddressRange *
ember_range_index_find(EmberRangeIndex *self, guint64 address, gint64 time, gint64 *until)
{
  const EmberAddressRange *best = NULL;

  if (!self->ranges)
    return NULL;
  if (!self->is_sorted)
    sort(self);
  for (guint first = 0, nth = 0; first < self->ranges->len; first = self->class_ends[nth++]) {
    for (guint i = bisect(self->ranges, first, self->class_ends[nth], address); i-- > first;) {
      const EmberAddressRange *range = &g_array_index(self->ranges, EmberAddressRange, i);

      if ((address - range->start) >> get_size_class(range) > 1)
        break;
      if (address >= range->end)
        continue;
      if (range->since <= time && (!best || is_newer(range, best)))
        best = range;
      else if (range->since > time && until)
        *until = MIN(*until, range->since);
    }
  }
  return best;
}
