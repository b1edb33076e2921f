#include "model/base/ember-trie.h"

#include "model/base/ember-memory.h"

#include <string.h>

#define FIRST_SIZE 64

typedef struct _EmberTrieSlot {
  guint32 parent;
  guint32 key;
  guint32 node; /* 0 in a free slot */
} Slot;

void
ember_trie_reserve(EmberTrie *self, guint32 capacity)
{
  self->capacity = capacity;
  self->parent = ember_renew_large(guint32, self->parent, capacity);
  self->key = ember_renew_large(guint32, self->key, capacity);
  self->first_child = ember_renew_large(guint32, self->first_child, capacity);
}

void
ember_trie_init(EmberTrie *self, guint32 expected)
{
  *self = (EmberTrie){.siblings = g_new0(Slot, FIRST_SIZE), .sibling_mask = FIRST_SIZE - 1};
  ember_trie_reserve(self, MAX(expected, FIRST_SIZE));
  ember_trie_append(self, 0, 0);
}

void
ember_trie_clear(EmberTrie *self)
{
  g_clear_pointer(&self->parent, g_free);
  g_clear_pointer(&self->key, g_free);
  g_clear_pointer(&self->first_child, g_free);
  g_clear_pointer(&self->first_sibling, g_free);
  g_clear_pointer(&self->siblings, g_free);
}

static gsize
get_first_probe(const EmberTrie *self, guint32 parent, guint32 key)
{
  guint64 mixed = ((guint64)parent << 32 | key) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);

  return (mixed >> 32 ^ mixed >> 47) & self->sibling_mask;
}

void
ember_trie_expect(const EmberTrie *self, guint32 parent, guint32 key)
{
  __builtin_prefetch(&self->first_child[parent]);
  /* A first child was mostly added straight after its parent. */
  __builtin_prefetch(&self->key[parent + 1]);
  __builtin_prefetch(&self->siblings[get_first_probe(self, parent, key)]);
}

/* The slot that holds this child, or the free one where it belongs. */
static Slot *
find_slot(const EmberTrie *self, guint32 parent, guint32 key)
{
  gsize i = get_first_probe(self, parent, key);

  while (self->siblings[i].node &&
         (self->siblings[i].parent != parent || self->siblings[i].key != key))
    i = (i + 1) & self->sibling_mask;
  return &self->siblings[i];
}

static void
grow_siblings(EmberTrie *self)
{
  g_autofree Slot *old = self->siblings;
  gsize old_size = self->sibling_mask + 1;

  self->siblings = ember_new_large0(Slot, old_size * 2);
  self->sibling_mask = old_size * 2 - 1;
  for (gsize i = 0; i < old_size; i++)
    if (old[i].node)
      *find_slot(self, old[i].parent, old[i].key) = old[i];
}

static void
grow_keys(EmberTrie *self, guint32 key)
{
  gsize n_keys = MAX(key + (gsize)FIRST_SIZE, self->n_keys + self->n_keys / 2);

  self->first_sibling = ember_renew_large(guint32, self->first_sibling, n_keys);
  memset(self->first_sibling + self->n_keys, 0, (n_keys - self->n_keys) * sizeof(guint32));
  self->n_keys = n_keys;
}

guint32
ember_trie_later_child(EmberTrie *self, guint32 parent, guint32 key)
{
  if (key >= self->n_keys)
    grow_keys(self, key);
  if (self->first_sibling[key] == 0)
    self->first_sibling[key] = ember_trie_append(self, parent, key);
  if (self->parent[self->first_sibling[key]] == parent)
    return self->first_sibling[key];

  Slot *slot = find_slot(self, parent, key);
  guint32 node = slot->node;

  if (node == 0) {
    node = ember_trie_append(self, parent, key);
    *slot = (Slot){parent, key, node};
    if (++self->n_siblings > self->sibling_mask / 2)
      grow_siblings(self);
  }
  return node;
}
