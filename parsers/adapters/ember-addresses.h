/* What lies at an address: a process's symbols or mappings, and names for addresses with none. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct {
  gint64 pid;
  guint64 start;
  guint64 end;
  const char *name; /* not copied */
  guint64 detail;   /* the reader's own */
} EmberAddressRange;

/* All zero is an empty table. */
typedef struct {
  GArray *ranges;
  gboolean is_sorted;
} EmberAddressTable;

void ember_address_table_clear(EmberAddressTable *self);
void ember_address_table_add(EmberAddressTable *self, EmberProfileBuilder *builder,
                             EmberAddressRange range);
/* Of the ranges around the address, the one that starts last, or was added last. NULL if none. */
const EmberAddressRange *ember_address_table_find(EmberAddressTable *self, gint64 pid,
                                                  guint64 address);

/* "libc.so.6+0x2724a", or the bare address without a module. Notes that symbols are missing. */
EmberFunctionId ember_unnamed_function(EmberProfileBuilder *builder, EmberText module,
                                       guint64 offset);
