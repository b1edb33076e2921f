/* Ranges are sorted by the power of two of their size, then by start. Within one such class, all
 * that cover an address start shortly before it, however large the ranges of other classes are. */
#include "parsers/native/ember-range-index.h"

static guint
get_size_class(const EmberRange *range)
{
  return 63 - __builtin_clzll(range->end - range->start);
}

void
ember_range_index_clear(EmberRangeIndex *self)
{
  g_clear_pointer(&self->ranges, g_array_unref);
  self->size_classes = 0;
}

void
ember_range_index_add(EmberRangeIndex *self, EmberRange range)
{
  if (range.end <= range.start)
    return;
  if (!self->ranges)
    self->ranges = g_array_new(FALSE, FALSE, sizeof(EmberRange));
  g_array_append_val(self->ranges, range);
  self->size_classes |= G_GUINT64_CONSTANT(1) << get_size_class(&range);
  self->is_sorted = FALSE;
}

static int
compare_to(const EmberRange *range, guint size_class, guint64 start)
{
  if (get_size_class(range) != size_class)
    return get_size_class(range) < size_class ? -1 : 1;
  return (range->start > start) - (range->start < start);
}

static int
compare_ranges(gconstpointer a, gconstpointer b)
{
  return compare_to(a, get_size_class(b), ((const EmberRange *)b)->start);
}

static guint
count_up_to(const GArray *ranges, guint size_class, guint64 address)
{
  guint low = 0;

  for (guint high = ranges->len; low < high;) {
    guint middle = low + (high - low) / 2;

    if (compare_to(&g_array_index(ranges, EmberRange, middle), size_class, address) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gboolean
is_newer(const EmberRange *a, const EmberRange *b)
{
  return a->since != b->since ? a->since > b->since : a->value > b->value;
}

const EmberRange *
ember_range_index_find(EmberRangeIndex *self, guint64 address, gint64 time, gint64 *until)
{
  const EmberRange *best = NULL;

  if (!self->ranges)
    return NULL;
  if (!self->is_sorted)
    g_array_sort(self->ranges, compare_ranges);
  self->is_sorted = TRUE;
  for (guint64 classes = self->size_classes; classes; classes &= classes - 1) {
    guint size_class = __builtin_ctzll(classes);

    for (guint i = count_up_to(self->ranges, size_class, address); i-- > 0;) {
      const EmberRange *range = &g_array_index(self->ranges, EmberRange, i);

      if (get_size_class(range) != size_class || (address - range->start) >> size_class > 1)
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
