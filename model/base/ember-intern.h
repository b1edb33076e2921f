/* A hash table from runs of bytes to numbers, which keeps its own copy of each key. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  const char *key; /* NUL-terminated; NULL in a free slot */
  gsize length;
  guint32 hash;
  guint32 value;
} EmberInternEntry;

typedef struct {
  EmberInternEntry *slots;
  gsize mask;
  gsize n_entries;
  GStringChunk *keys;
} EmberIntern;

/* The copies go into `keys`, which the caller owns. */
void ember_intern_init(EmberIntern *self, GStringChunk *keys);
void ember_intern_clear(EmberIntern *self);

/* NULL if it is absent. An entry holds until the next addition; its key for good. */
const EmberInternEntry *ember_intern_find(const EmberIntern *self, EmberText key);
/* `key` must be absent. */
const EmberInternEntry *ember_intern_add(EmberIntern *self, EmberText key, guint32 value);

/* A struct as a key. It must have no padding. */
#define EMBER_INTERN_KEY(record) ((EmberText){(const char *)&(record), sizeof(record)})
