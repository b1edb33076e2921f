/* A program or library, with its debug file. Use it from one thread at a time.
 *
 * An offset is a position in the binary's file, which is what recordings give. An address is the
 * binary's own, as objdump and addr2line use it. */
#pragma once

#include "model/profile/ember-profile.h"
#include "parsers/native/ember-dwarf.h"
#include "parsers/native/ember-symbol-table.h"
#include "parsers/native/ember-unwind.h"

typedef struct _EmberBinary EmberBinary;

/* Takes the files. Any may be NULL, but not both of the first two. `code_offset` is where the
 * executable mapping started in the file, or EMBER_UNKNOWN: a debug file alone does not say. */
EmberBinary *ember_binary_new(EmberElf *code, EmberElf *debug, EmberElf *supplement,
                              gint64 code_offset);
void ember_binary_free(EmberBinary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberBinary, ember_binary_free)

/* The file with the instructions, or else the debug file. */
const EmberElf *ember_binary_get_elf(const EmberBinary *self);
/* Why an address that has a name lacks a line, or why one has no name. */
EmberSymbolGap ember_binary_get_gap(const EmberBinary *self, gboolean has_name);
EmberSymbolTable *ember_binary_get_symbols(EmberBinary *self);

/* FALSE if no segment holds it. */
gboolean ember_binary_offset_to_address(const EmberBinary *self, guint64 offset, guint64 *address);
gboolean ember_binary_address_to_offset(const EmberBinary *self, guint64 address, guint64 *offset);
/* The binary's own address for a frame's, which lies in `mapping`. */
gboolean ember_binary_locate(const EmberBinary *self, const EmberMapping *mapping,
                             guint64 frame_address, guint64 *address);

/* Sets `frames` to the EmberSourceFrames at `address`, innermost first; to none if it has no name.
 * All have a symbol, and the last has the symbol table's. */
void ember_binary_describe(EmberBinary *self, guint64 address, GArray *frames);

/* NULL if it has no table for `address`. */
EmberUnwindRule *ember_binary_new_unwind_rule(EmberBinary *self, guint64 address);

/* A function's machine code. It borrows from the binary. */
typedef struct {
  const char *symbol; /* possibly mangled */
  guint machine;      /* EM_X86_64 and so on */
  guint64 start;      /* the address of the first byte */
  EmberText bytes;
  GArray *lines; /* of EmberLineEntry, by address; empty without debug information */
} EmberCode;

/* The function round `address`. NULL if it has no symbol, or only the debug file was found. */
EmberCode *ember_binary_read_code(EmberBinary *self, guint64 address);
void ember_code_free(EmberCode *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCode, ember_code_free)
