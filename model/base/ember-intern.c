#include "model/base/ember-intern.h"

#include "model/base/ember-memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_SIZE 64

/* Small, as a new key waits for its slot and for nothing else. */
typedef struct _EmberInternSlot {
  guint32 hash;
  guint32 number; /* of the entry, from 1; 0 in a free slot */
} Slot;

static guint32
hash_key(EmberText key)
{
  return (guint32)XXH3_64bits(key.length ? key.data : "", key.length);
}

void
ember_intern_init(EmberIntern *self, GStringChunk *keys)
{
  *self = (EmberIntern){g_new(EmberInternEntry, FIRST_SIZE / 2), 0, g_new0(Slot, FIRST_SIZE),
                        FIRST_SIZE - 1, keys};
}

void
ember_intern_clear(EmberIntern *self)
{
  g_clear_pointer(&self->entries, g_free);
  g_clear_pointer(&self->slots, g_free);
}

void
ember_intern_expect(const EmberIntern *self, EmberText key)
{
  __builtin_prefetch(&self->slots[hash_key(key) & self->mask]);
}

EmberInternEntry *
ember_intern_find(const EmberIntern *self, EmberText key)
{
  guint32 hash = hash_key(key);

  for (gsize i = hash & self->mask; self->slots[i].number; i = (i + 1) & self->mask) {
    EmberInternEntry *entry = &self->entries[self->slots[i].number - 1];

    if (self->slots[i].hash == hash &&
        ember_text_equal((EmberText){entry->key, entry->length}, key))
      return entry;
  }
  return NULL;
}

static void
place(EmberIntern *self, Slot slot)
{
  gsize i = slot.hash & self->mask;

  while (self->slots[i].number)
    i = (i + 1) & self->mask;
  self->slots[i] = slot;
}

static void
grow(EmberIntern *self)
{
  g_autofree Slot *old = self->slots;
  gsize old_size = self->mask + 1;
  gsize n_used = 0;

  self->entries = ember_renew_large(EmberInternEntry, self->entries, old_size);
  self->slots = ember_new_large0(Slot, old_size * 2);
  self->mask = old_size * 2 - 1;
  /* No processor can predict which slots are free, so this gathers the others without a branch. */
  for (gsize i = 0; i < old_size; i++) {
    old[n_used] = old[i];
    n_used += old[i].number != 0;
  }
  for (gsize i = 0; i < n_used; i++)
    place(self, old[i]);
}

EmberInternEntry *
ember_intern_add(EmberIntern *self, EmberText key, guint32 value)
{
  const char *copy = g_string_chunk_insert_len(self->keys, key.length ? key.data : "", key.length);

  if (self->n_entries > self->mask / 2)
    grow(self);
  self->entries[self->n_entries++] = (EmberInternEntry){copy, (guint32)key.length, value};
  place(self, (Slot){hash_key(key), self->n_entries});
  return &self->entries[self->n_entries - 1];
}
