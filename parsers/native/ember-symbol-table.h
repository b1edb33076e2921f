/* Names by address, from ELF symbol tables or kallsyms. */
#pragma once

#include "parsers/native/ember-elf.h"

typedef struct {
  guint64 start;
  guint64 end;
  const char *name; /* borrowed from where it was read */
  guint8 binding;   /* STB_LOCAL and so on */
  guint8 has_size;  /* otherwise it ends at the next symbol, or at `end` if that comes first */
} EmberSymbol;

typedef struct _EmberSymbolTable EmberSymbolTable;

EmberSymbolTable *ember_symbol_table_new(void);
void ember_symbol_table_free(EmberSymbolTable *self);

/* All symbols are added before the first is looked up. */
void ember_symbol_table_add(EmberSymbolTable *self, EmberSymbol symbol);
/* Adds the code symbols of `section`, ".symtab" or ".dynsym". FALSE if there is no such section. */
gboolean ember_symbol_table_add_elf(EmberSymbolTable *self, const EmberElf *elf,
                                    const char *section);
/* Adds "NAME@plt" for the stubs that call into other modules. */
void ember_symbol_table_add_stubs(EmberSymbolTable *self, const EmberElf *elf);

/* NULL if none covers it. Of several names for one function, gives the one that perf shows. */
const EmberSymbol *ember_symbol_table_find(EmberSymbolTable *self, guint64 address);
/* The start of the symbol called `name`, or 0. Ask before looking up addresses. */
guint64 ember_symbol_table_find_name(EmberSymbolTable *self, const char *name);
