/* A function's machine code as text, by Capstone. */
#pragma once

#include "parsers/native/ember-binary.h"

#include <gio/gio.h>

typedef struct {
  guint64 address; /* the binary's own */
  guint size;
  char *mnemonic;
  char *operands;
  gboolean is_call;
  guint64 target; /* of a direct jump or call; else 0 */
} EmberInstruction;

/* Of EmberInstruction, which cover every byte. Fails for other processors than x86-64 and aarch64,
 * and if Capstone is not installed. */
GArray *ember_disassemble(const EmberCode *code, GError **error);
/* The position of the one that holds `address`, or EMBER_NONE. */
guint32 ember_instructions_find(const GArray *instructions, guint64 address);
