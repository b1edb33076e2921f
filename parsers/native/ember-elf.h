/* An open ELF file. */
#pragma once

#include "parsers/syntax/ember-cursor.h"

#include <gelf.h>
#include <sys/stat.h>

typedef struct {
  Elf *elf;
  char *path;     /* "" for the vdso in our own memory */
  char *build_id; /* in hexadecimal; "" if it has none */
  struct stat status;
  guint machine; /* EM_X86_64 and so on */
  gboolean is_big_endian;

  /*< private >*/
  int fd;
  GPtrArray *buffers;
} EmberElf;

/* NULL unless `path` is a regular file in ELF. */
EmberElf *ember_elf_open(const char *path);
/* The vdso of the running kernel, or NULL. */
EmberElf *ember_elf_open_vdso(void);
/* The symbols that `elf` holds packed in .gnu_debugdata (MiniDebugInfo), or NULL. */
EmberElf *ember_elf_open_embedded(const EmberElf *elf);
void ember_elf_free(EmberElf *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberElf, ember_elf_free)
/* A recording may name more files than we may have open. libdw needs this one's until it begins. */
void ember_elf_close_descriptor(EmberElf *self);

/* Steps through the sections, starting from NULL, and returns the name; NULL after the last. */
const char *ember_elf_next_section(const EmberElf *self, Elf_Scn **section, GElf_Shdr *header);
/* NULL if it is absent or has no content in this file. `header` may be NULL. */
Elf_Scn *ember_elf_find_section(const EmberElf *self, const char *name, GElf_Shdr *header);
EmberText ember_elf_get_content(Elf_Scn *section);
/* Makes a compressed section read as a plain one. FALSE if it cannot be. */
gboolean ember_elf_decompress(EmberElf *self, Elf_Scn *section);

/* An unsigned integer of `size` bytes, in the file's byte order. */
static inline guint64
ember_elf_read_number(const EmberElf *self, EmberCursor *cursor, guint size)
{
  return self->is_big_endian ? ember_cursor_big_endian(cursor, size)
                             : ember_cursor_little_endian(cursor, size);
}

/* The next unit of a DWARF section. `length` is set to where the unit states its length, in as many
 * bytes as its offsets have. */
EmberCursor ember_elf_take_unit(const EmberElf *self, EmberCursor *section, EmberText *length);

/* In DWARF, the linker leaves these addresses for code that it dropped. */
static inline gboolean
ember_elf_is_dropped(guint64 address)
{
  return address <= 1;
}

/* Whether it holds instructions, as a separate debug file does not. */
gboolean ember_elf_has_code(const EmberElf *self);
gboolean ember_elf_has_dwarf(const EmberElf *self);

char *ember_build_id_to_string(EmberText bytes);
/* perf cuts an id to 20 bytes, or pads it with zeros; Breakpad to 16. */
gboolean ember_build_id_matches(const char *recorded, const char *actual);
