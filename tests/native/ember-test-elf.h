/* Writing small ELF files for any processor, so that tests need no cross compiler. */
#pragma once

#include "model/base/ember-text.h"

#include <elf.h>

/* Function N is at this offset in the file, and that far above EMBER_TEST_BASE in the binary. */
#define EMBER_TEST_FUNCTION(n) (0x1000 + 0x100 * (n))
#define EMBER_TEST_BASE 0x200000

typedef struct {
  const char *functions; /* their names, with spaces between; NULL for a stripped file */
  guint8 id;             /* each of its build id's 20 bytes */
  guint machine;         /* EM_X86_64 unless set */
  gboolean is_debug_file;
  /* For aarch64, each function's call frame instructions, up to one of no length. They start from
   * a frame at sp, with the return address in x30. Offsets are in units of -8. */
  const EmberText *frame_programs;
  EmberText debug_data; /* the content of .gnu_debugdata */
} EmberTestElf;

/* See ember_test_save(). */
const char *ember_test_save_elf(const char *name, EmberTestElf elf);
/* The build id in hexadecimal. It holds for good. */
const char *ember_test_build_id(guint8 id);
