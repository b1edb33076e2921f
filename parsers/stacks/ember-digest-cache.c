/* An open-addressed table with short probes, which overwrites rather than searches far. */
#include "parsers/stacks/ember-digest-cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_SIZE 256u
#define LARGEST_SIZE (1u << 21)
#define MOST_PROBES 8

/* Keeps 96 bits of the hash, so that four slots share a cache line. */
typedef struct {
  guint64 high;
  guint32 low;
  guint32 id_after; /* the id plus 1; 0 in an empty slot */
} Slot;

struct _EmberDigestCache {
  Slot *slots;
  guint32 size;
  guint32 n_used;
};

EmberDigest
ember_digest(EmberText text)
{
  XXH128_hash_t hash = XXH3_128bits(text.data, text.length);

  return (EmberDigest){hash.low64, hash.high64};
}

EmberDigestCache *
ember_digest_cache_new(void)
{
  EmberDigestCache *self = g_new(EmberDigestCache, 1);

  *self = (EmberDigestCache){g_new0(Slot, FIRST_SIZE), FIRST_SIZE};
  return self;
}

void
ember_digest_cache_free(EmberDigestCache *self)
{
  g_free(self->slots);
  g_free(self);
}

guint32
ember_digest_cache_find(const EmberDigestCache *self, EmberDigest digest)
{
  for (guint i = 0; i < MOST_PROBES; i++) {
    const Slot *slot = &self->slots[(digest.low + i) & (self->size - 1)];

    if (slot->id_after == 0)
      break;
    if (slot->high == digest.high && slot->low == (guint32)digest.low)
      return slot->id_after - 1;
  }
  return EMBER_NONE;
}

static void
put(EmberDigestCache *self, Slot entry)
{
  Slot *slot = NULL;

  for (guint i = 0; i < MOST_PROBES && (!slot || slot->id_after); i++)
    slot = &self->slots[(entry.low + i) & (self->size - 1)];
  self->n_used += slot->id_after == 0;
  *slot = entry;
}

static void
grow(EmberDigestCache *self)
{
  EmberDigestCache old = *self;

  *self = (EmberDigestCache){g_new0(Slot, old.size * 2), old.size * 2};
  for (guint32 i = 0; i < old.size; i++) {
    if (old.slots[i].id_after)
      put(self, old.slots[i]);
  }
  g_free(old.slots);
}

void
ember_digest_cache_add(EmberDigestCache *self, EmberDigest digest, guint32 id)
{
  if (self->n_used >= self->size / 2 && self->size < LARGEST_SIZE)
    grow(self);
  put(self, (Slot){digest.high, (guint32)digest.low, id + 1});
}
