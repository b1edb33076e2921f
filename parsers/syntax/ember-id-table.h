/* Records that a binary file refers to by arbitrary ids. They stay encoded until they are used. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct {
  guint64 id;
  EmberText bytes;
  guint32 result; /* what the reader made of the record; EMBER_NONE at first */
} EmberIdEntry;

/* All zero is an empty table. */
typedef struct {
  GArray *entries;
  gboolean is_unsorted;
  guint hint_bits;
  guint32 *hints; /* by a hash of an id, where it was last found */
} EmberIdTable;

void ember_id_table_clear(EmberIdTable *self);

/* Charges `builder` for the entry. FALSE, with nothing added, once it has failed. */
gboolean ember_id_table_add(EmberIdTable *self, EmberProfileBuilder *builder, guint64 id,
                            EmberText bytes);

/* The last entry added with `id`, or NULL. It holds until another is added. */
EmberIdEntry *ember_id_table_find(EmberIdTable *self, guint64 id);
/* From now until an entry is added, several threads may look ids up at once. */
void ember_id_table_share(EmberIdTable *self);
