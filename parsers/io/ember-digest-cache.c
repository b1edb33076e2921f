/* An open-addressed table with short probes. Slots are written once, so readers need no lock. */
#include "parsers/io/ember-digest-cache.h"

#include "model/base/ember-memory.h"

#include <stdatomic.h>

#define FIRST_SIZE 512u
#define GROWTH 2
#define LARGEST_SIZE (1u << 21)
#define MOST_PROBES 16
#define PREFETCH_DISTANCE 16
#define HUGE_PAGE_SIZE (2u << 20)

/* Keeps 96 bits of the hash, so that four slots share a cache line. */
typedef struct {
  guint64 high;
  guint32 low;
  _Atomic guint32 id_after; /* the id plus 1, written last; 0 in an empty slot */
} Slot;

typedef struct _Table Table;

struct _Table {
  Slot *slots;
  guint32 size;
  Table *outgrown; /* kept, as a reader may still be in it */
};

struct _EmberDigestCache {
  Table *_Atomic table;
  guint32 n_used;
};

static Table *
table_new(guint32 size, Table *outgrown)
{
  Table *table = g_new(Table, 1);
  gsize n_bytes = size * sizeof(Slot);

  *table =
      (Table){g_aligned_alloc(size, sizeof(Slot), MIN(n_bytes, HUGE_PAGE_SIZE)), size, outgrown};
  memset(ember_prefer_huge_pages(table->slots, n_bytes), 0, n_bytes);
  return table;
}

EmberDigestCache *
ember_digest_cache_new(void)
{
  EmberDigestCache *self = g_new0(EmberDigestCache, 1);

  self->table = table_new(FIRST_SIZE, NULL);
  return self;
}

void
ember_digest_cache_free(EmberDigestCache *self)
{
  for (Table *table = self->table, *next; table; table = next) {
    next = table->outgrown;
    g_aligned_free(table->slots);
    g_free(table);
  }
  g_free(self);
}

static Slot *
get_slot(const Table *table, EmberDigest digest, guint probe)
{
  return &table->slots[(digest.low + probe) & (table->size - 1)];
}

static inline guint32
find(const Table *table, EmberDigest digest)
{
  for (guint i = 0; i < MOST_PROBES; i++) {
    Slot *slot = get_slot(table, digest, i);
    guint32 id_after = atomic_load_explicit(&slot->id_after, memory_order_acquire);

    if (id_after == 0)
      break;
    if (slot->high == digest.high && slot->low == (guint32)digest.low)
      return id_after - 1;
  }
  return EMBER_NONE;
}

guint32
ember_digest_cache_find(const EmberDigestCache *self, EmberDigest digest)
{
  return find(self->table, digest);
}

void
ember_digest_cache_find_all(const EmberDigestCache *self, EmberDigestBatch *batch)
{
  const Table *table = self->table;
  const EmberDigest *digests = batch->digests;
  gsize count = batch->length;

  for (gsize i = 0; i < count + PREFETCH_DISTANCE; i++) {
    if (i < count)
      __builtin_prefetch(get_slot(table, digests[i], 0));
    if (i >= PREFETCH_DISTANCE)
      batch->ids[i - PREFETCH_DISTANCE] = find(table, digests[i - PREFETCH_DISTANCE]);
  }
}

static gboolean
put(Table *table, EmberDigest digest, guint32 id)
{
  for (guint i = 0; i < MOST_PROBES; i++) {
    Slot *slot = get_slot(table, digest, i);

    if (slot->id_after && slot->high == digest.high && slot->low == (guint32)digest.low)
      return FALSE;
    if (slot->id_after == 0) {
      slot->high = digest.high;
      slot->low = (guint32)digest.low;
      atomic_store_explicit(&slot->id_after, id + 1, memory_order_release);
      return TRUE;
    }
  }
  return FALSE;
}

static Table *
grow(Table *old)
{
  Table *table = table_new(old->size * GROWTH, old);

  for (guint32 i = 0; i < old->size; i++) {
    Slot *slot = &old->slots[i];

    if (slot->id_after)
      put(table, (EmberDigest){slot->low, slot->high}, slot->id_after - 1);
  }
  return table;
}

void
ember_digest_cache_add(EmberDigestCache *self, EmberDigest digest, guint32 id)
{
  Table *table = self->table;

  if (self->n_used >= table->size / 2 && table->size < LARGEST_SIZE)
    self->table = table = grow(table);
  self->n_used += put(table, digest, id);
}

/* Batches */

void
ember_digest_batch_add(EmberDigestBatch *self, EmberDigest digest)
{
  if (self->length == self->capacity) {
    self->capacity = self->capacity * 2 + 256;
    self->digests = g_renew(EmberDigest, self->digests, self->capacity);
    self->ids = g_renew(guint32, self->ids, self->capacity);
  }
  self->digests[self->length++] = digest;
}

void
ember_digest_batch_clear(EmberDigestBatch *self)
{
  g_clear_pointer(&self->digests, g_free);
  g_clear_pointer(&self->ids, g_free);
}
