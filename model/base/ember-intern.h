/* A hash table from runs of bytes to numbers, which keeps its own copy of each key. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  const char *key; /* NUL-terminated */
  guint32 length;
  guint32 value; /* the owner may change it */
} EmberInternEntry;

typedef struct {
  EmberInternEntry *entries; /* in the order they were added */
  guint32 n_entries;

  /*< private >*/
  struct _EmberInternSlot *slots;
  gsize mask;
  GStringChunk *keys;
} EmberIntern;

/* The copies go into `keys`, which the caller owns. */
void ember_intern_init(EmberIntern *self, GStringChunk *keys);
void ember_intern_clear(EmberIntern *self);

/* NULL if it is absent. An entry holds until the next addition; its key for good. */
EmberInternEntry *ember_intern_find(const EmberIntern *self, EmberText key);
/* `key` must be absent. */
EmberInternEntry *ember_intern_add(EmberIntern *self, EmberText key, guint32 value);
/* Starts fetching the memory that looking for `key` would read first. */
void ember_intern_expect(const EmberIntern *self, EmberText key);

/* A struct as a key. It must have no padding. */
#define EMBER_INTERN_KEY(record) ((EmberText){(const char *)&(record), sizeof(record)})
