/* A growing tree in which a node is found by its parent and a key. Node 0 is the root, and a
 * parent always precedes its children.
 *
 * In a profile most nodes have one child. That one is found through an array and only its younger
 * siblings are hashed, which keeps the table small enough to stay in the cache. Even of those, the
 * first with each key is found through an array, so keys must count from 0. */
#pragma once

#include <glib.h>

typedef struct {
  guint32 n_nodes;
  guint32 *parent;
  guint32 *key;

  /*< private >*/
  guint32 capacity;
  guint32 *first_child;   /* 0 for none */
  guint32 *first_sibling; /* per key; 0 for none */
  gsize n_keys;
  struct _EmberTrieSlot *siblings;
  gsize sibling_mask;
  gsize n_siblings;
} EmberTrie;

/* `expected` nodes fit without growing. */
void ember_trie_init(EmberTrie *self, guint32 expected);
void ember_trie_clear(EmberTrie *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberTrie, ember_trie_clear)

/* Starts fetching the memory that ember_trie_child() would read. */
void ember_trie_expect(const EmberTrie *self, guint32 parent, guint32 key);

/* The slow paths of the next two. */
void ember_trie_reserve(EmberTrie *self, guint32 capacity);
guint32 ember_trie_later_child(EmberTrie *self, guint32 parent, guint32 key);

/* Adds a child that ember_trie_child() will not find, so siblings may share a key. */
static inline guint32
ember_trie_append(EmberTrie *self, guint32 parent, guint32 key)
{
  guint32 node = self->n_nodes++;

  if (G_UNLIKELY(node == self->capacity))
    ember_trie_reserve(self, MIN((guint64)node * 2, G_MAXUINT32));
  self->parent[node] = parent;
  self->key[node] = key;
  self->first_child[node] = 0;
  return node;
}

/* Finds the child, or adds it. */
static inline guint32
ember_trie_child(EmberTrie *self, guint32 parent, guint32 key)
{
  guint32 first = self->first_child[parent];

  if (first == 0) {
    first = ember_trie_append(self, parent, key);
    self->first_child[parent] = first;
    return first;
  }
  return self->key[first] == key ? first : ember_trie_later_child(self, parent, key);
}
