#include "model/time/ember-stretches.h"

#include <string.h>

static gint64
get_length(const EmberStretch *stretch)
{
  return stretch->end - stretch->start;
}

/* The bits of floats that are not negative sort as their values do. */
static guint32
get_brevity(const EmberStretch *stretch)
{
  float length = (float)get_length(stretch);
  guint32 bits;
  memcpy(&bits, &length, sizeof bits);
  return G_MAXINT32 - bits;
}

EmberStretches *
ember_stretches_new(GArray *items)
{
  if (!items || items->len == 0) {
    g_clear_pointer(&items, g_array_unref);
    return NULL;
  }
  EmberStretches *self = g_new(EmberStretches, 1);
  self->length = items->len;
  self->items = (gpointer)g_array_free(items, FALSE);
  self->reach = g_new(gint64, self->length);
  self->before = g_new0(double, (gsize)self->length + 1);
  guint32 *brevity = g_new(guint32, self->length);
  gint64 reach = G_MININT64;
  for (guint32 i = 0; i < self->length; i++) {
    self->reach[i] = reach = MAX(reach, self->items[i].end);
    self->before[i + 1] = self->before[i] + (double)get_length(&self->items[i]);
    brevity[i] = get_brevity(&self->items[i]);
  }
  self->brevity = ember_minima_new(brevity, self->length);
  return self;
}

void
ember_stretches_free(EmberStretches *self)
{
  if (!self)
    return;
  ember_minima_free(self->brevity);
  g_free(self->items);
  g_free(self->reach);
  g_free(self->before);
  g_free(self);
}

/* Narrows [low, high) to the first `middle` for which `is_before` does not hold. */
#define BISECT(low, high, is_before)                                                               \
  while ((low) < (high)) {                                                                         \
    guint32 middle = (low) + ((high) - (low)) / 2;                                                 \
    if (is_before)                                                                                 \
      (low) = middle + 1;                                                                          \
    else                                                                                           \
      (high) = middle;                                                                             \
  }

guint32
ember_stretches_find(const EmberStretches *self, gint64 time)
{
  guint32 low = 0, high = self->length;
  BISECT(low, high, self->items[middle].start < time)
  return low;
}

const EmberStretch *
ember_stretches_step(const EmberStretches *self, gint64 id, int direction)
{
  if (!self)
    return NULL;
  guint32 low = 0, high = self->length;
  BISECT(low, high, self->items[middle].item < id + (direction > 0))
  if (direction > 0)
    return low < self->length ? &self->items[low] : NULL;
  return low > 0 ? &self->items[low - 1] : NULL;
}

typedef struct {
  const EmberStretches *row;
  gint64 grain;
  EmberClusterFunc func;
  gpointer data;
} Sweeper;

static void
add_cluster(const Sweeper *self, guint32 first, guint32 last)
{
  const EmberStretches *row = self->row;
  if (first == last)
    return;
  double length = row->before[last] - row->before[first];
  guint32 low = first, high = last - 1;
  BISECT(low, high, row->before[middle + 1] < row->before[first] + length / 2)

  EmberCluster cluster = {&row->items[low], last - first, row->items[first].start,
                          row->items[low].end, MIN(length / (double)self->grain, 1)};
  cluster.end = MAX(cluster.end, MIN(row->items[last - 1].end, cluster.start + 2 * self->grain));
  self->func(&cluster, self->data);
}

/* Of those that start before the view, the one that reaches furthest into it, and the last. */
static void
add_earlier(const Sweeper *self, guint32 count, gint64 from)
{
  const EmberStretches *row = self->row;
  if (count == 0 || row->reach[count - 1] <= from)
    return;
  guint32 low = 0, high = count - 1;
  BISECT(low, high, row->reach[middle] < row->reach[count - 1])
  add_cluster(self, low, low + 1);
  if (low + 1 < count && row->items[count - 1].end > from)
    add_cluster(self, count - 1, count);
}

void
ember_stretches_sweep(const EmberStretches *self, gint64 from, gint64 to, gint64 grain,
                      EmberClusterFunc func, gpointer data)
{
  if (!self)
    return;
  Sweeper sweeper = {self, grain, func, data};
  guint32 first = ember_stretches_find(self, from);
  guint32 end = ember_stretches_find(self, to + 1);
  add_earlier(&sweeper, first, from);
  while (first < end) {
    /* Grains are counted from time 0, so that clusters keep their shape while the view pans. */
    gint64 boundary = (self->items[first].start / grain + 1) * grain;
    guint32 last = first + 1;
    guint32 high = last < end && self->items[last].start < boundary ? end : last;
    BISECT(last, high, self->items[middle].start < boundary)

    guint32 least = ember_minima_get_least(self->brevity, first, last);
    guint32 longest = ember_minima_find_first(self->brevity, first, last, least + 1);
    if (get_length(&self->items[longest]) >= grain) {
      add_cluster(&sweeper, first, longest);
      add_cluster(&sweeper, longest, longest + 1);
      first = longest + 1;
    }
    add_cluster(&sweeper, first, last);
    first = last;
  }
}

typedef struct {
  gint64 time;
  gint64 distance;
  EmberCluster found;
} Picker;

static void
consider(const EmberCluster *cluster, gpointer data)
{
  Picker *picker = data;
  gint64 distance = MAX(MAX(cluster->start - picker->time, picker->time - cluster->end), 0);
  if (distance <= picker->distance) {
    picker->distance = distance;
    picker->found = *cluster;
  }
}

EmberCluster
ember_stretches_pick(const EmberStretches *self, gint64 from, gint64 to, gint64 grain, gint64 time)
{
  Picker picker = {time, grain};
  ember_stretches_sweep(self, from, to, grain, consider, &picker);
  return picker.found;
}
