/* An array with the minima of its blocks stacked on top. */
#include "model/time/ember-minima.h"

#define BLOCK_BITS 3
#define BLOCK (1u << BLOCK_BITS)
#define MOST_TIERS 16

struct _EmberMinima {
  guint n_tiers;
  /* Tier 0 is the array. An entry of any other is the least of a whole block of the one below. */
  guint32 *tiers[MOST_TIERS];
};

EmberMinima *
ember_minima_new(guint32 *values, gsize length)
{
  EmberMinima *self = g_new0(EmberMinima, 1);
  self->tiers[self->n_tiers++] = values;
  for (length /= BLOCK; length > 0 && self->n_tiers < MOST_TIERS; length /= BLOCK) {
    const guint32 *below = self->tiers[self->n_tiers - 1];
    guint32 *tier = g_new(guint32, length);
    for (gsize i = 0; i < length; i++) {
      tier[i] = G_MAXUINT32;
      for (guint k = 0; k < BLOCK; k++)
        tier[i] = MIN(tier[i], below[i * BLOCK + k]);
    }
    self->tiers[self->n_tiers++] = tier;
  }
  return self;
}

void
ember_minima_free(EmberMinima *self)
{
  for (guint i = 0; i < self->n_tiers; i++)
    g_free(self->tiers[i]);
  g_free(self);
}

guint32
ember_minima_get(const EmberMinima *self, gsize index)
{
  return self->tiers[0][index];
}

guint32
ember_minima_get_least(const EmberMinima *self, gsize from, gsize to)
{
  guint32 least = G_MAXUINT32;
  for (guint tier = 0; from < to; tier++, from /= BLOCK, to /= BLOCK) {
    const guint32 *values = self->tiers[tier];
    for (; from < to && from % BLOCK; from++)
      least = MIN(least, values[from]);
    for (; from < to && to % BLOCK; to--)
      least = MIN(least, values[to - 1]);
  }
  return least;
}

static gsize
get_reach(guint tier)
{
  return (gsize)1 << (tier * BLOCK_BITS);
}

/* The highest tier with an entry that has an end at `edge` and covers at most `room` values. */
static guint
choose_tier(const EmberMinima *self, gsize edge, gsize room)
{
  guint tier = 0;
  while (tier + 1 < self->n_tiers && edge % get_reach(tier + 1) == 0 && get_reach(tier + 1) <= room)
    tier++;
  return tier;
}

/* From an entry under `bound` down to its first (`step` is 1) or last (-1) such value. */
static gsize
descend(const EmberMinima *self, guint tier, gsize entry, guint32 bound, int step)
{
  while (tier-- > 0) {
    entry = entry * BLOCK + (step > 0 ? 0 : BLOCK - 1);
    while (self->tiers[tier][entry] >= bound)
      entry += step;
  }
  return entry;
}

gsize
ember_minima_find_first(const EmberMinima *self, gsize from, gsize to, guint32 bound)
{
  while (from < to) {
    guint tier = choose_tier(self, from, to - from);
    gsize entry = from >> (tier * BLOCK_BITS);
    if (self->tiers[tier][entry] < bound)
      return descend(self, tier, entry, bound, 1);
    from += get_reach(tier);
  }
  return to;
}

gsize
ember_minima_find_last(const EmberMinima *self, gsize from, gsize to, guint32 bound)
{
  for (gsize edge = to; edge > from;) {
    guint tier = choose_tier(self, edge, edge - from);
    gsize entry = (edge - 1) >> (tier * BLOCK_BITS);
    if (self->tiers[tier][entry] < bound)
      return descend(self, tier, entry, bound, -1);
    edge -= get_reach(tier);
  }
  return to;
}
