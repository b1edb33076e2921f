#include "model/base/ember-intern.h"

#include "model/base/ember-memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_SIZE 64

static guint32
hash_key(EmberText key)
{
  return (guint32)XXH3_64bits(key.length ? key.data : "", key.length);
}

void
ember_intern_init(EmberIntern *self, GStringChunk *keys)
{
  *self = (EmberIntern){g_new0(EmberInternEntry, FIRST_SIZE), FIRST_SIZE - 1, 0, keys};
}

void
ember_intern_clear(EmberIntern *self)
{
  g_clear_pointer(&self->slots, g_free);
}

const EmberInternEntry *
ember_intern_find(const EmberIntern *self, EmberText key)
{
  guint32 hash = hash_key(key);

  for (gsize i = hash & self->mask; self->slots[i].key; i = (i + 1) & self->mask) {
    const EmberInternEntry *entry = &self->slots[i];

    if (entry->hash == hash && ember_text_equal((EmberText){entry->key, entry->length}, key))
      return entry;
  }
  return NULL;
}

static EmberInternEntry *
place(EmberIntern *self, EmberInternEntry entry)
{
  gsize i = entry.hash & self->mask;

  while (self->slots[i].key)
    i = (i + 1) & self->mask;
  self->slots[i] = entry;
  return &self->slots[i];
}

static void
grow(EmberIntern *self)
{
  g_autofree EmberInternEntry *old = self->slots;
  gsize old_size = self->mask + 1;

  self->slots = ember_new_large0(EmberInternEntry, old_size * 2);
  self->mask = old_size * 2 - 1;
  for (gsize i = 0; i < old_size; i++)
    if (old[i].key)
      place(self, old[i]);
}

const EmberInternEntry *
ember_intern_add(EmberIntern *self, EmberText key, guint32 value)
{
  const char *copy = g_string_chunk_insert_len(self->keys, key.length ? key.data : "", key.length);

  if (++self->n_entries > self->mask / 2)
    grow(self);
  return place(self, (EmberInternEntry){copy, key.length, hash_key(key), value});
}
