/* Inlined functions, files and lines, from a binary's DWARF. */
#pragma once

#include "parsers/native/ember-elf.h"

#include <elfutils/libdw.h>

/* One of the functions that an address lies in. Its text holds for as long as what gave it. */
typedef struct {
  const char *symbol;        /* possibly mangled; NULL if unknown */
  const char *function_file; /* where the function is defined; NULL if unknown */
  const char *file;          /* where `line` is, which an #include can make another file */
  guint32 line;              /* being executed, or calling the frame before; 0 if unknown */
} EmberSourceFrame;

/* From `address` up to the next entry's, the instructions are of this line. */
typedef struct {
  guint64 address;
  const char *file; /* NULL if they are of none */
  guint32 line;
} EmberLineEntry;

typedef struct _EmberDwarf EmberDwarf;

/* The file that dwz moved this one's shared parts to, or NULL. Sets `build_id` with it. */
const char *ember_dwarf_get_supplement(const EmberElf *elf, char **build_id);

/* Borrows both files. `supplement` may be NULL. NULL if there is no DWARF that can be read. */
EmberDwarf *ember_dwarf_new(EmberElf *elf, EmberElf *supplement);
void ember_dwarf_free(EmberDwarf *self);

/* Appends EmberSourceFrames, innermost first. The last is the function that holds the others. */
void ember_dwarf_describe(EmberDwarf *self, guint64 address, GArray *frames);
/* Appends the EmberLineEntries of the function at [start, end). */
void ember_dwarf_list_lines(EmberDwarf *self, guint64 start, guint64 end, GArray *lines);
/* The unwinding tables of .debug_frame, or NULL. */
Dwarf_CFI *ember_dwarf_get_cfi(EmberDwarf *self);
