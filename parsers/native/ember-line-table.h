/* The source line of each address in one unit of DWARF. */
#pragma once

#include "parsers/native/ember-elf.h"

#include <elfutils/libdw.h>

typedef struct {
  guint64 address;
  guint32 file; /* its number among the unit's files */
  guint32 line; /* 0 if the instructions are of none */
} EmberLineRow;

typedef struct _EmberLineTable EmberLineTable;

/* `unit` is of the DWARF in `elf`. A damaged table is read as far as it is whole. */
EmberLineTable *ember_line_table_new(EmberElf *elf, Dwarf_Die *unit);
void ember_line_table_free(EmberLineTable *self);

/* NULL if no row covers `address`. The row after it has the address where it ends. */
const EmberLineRow *ember_line_table_find(EmberLineTable *self, guint64 address);
/* As the table spells it; NULL if it has no such file. */
const char *ember_line_table_get_file(const EmberLineTable *self, guint32 file);
