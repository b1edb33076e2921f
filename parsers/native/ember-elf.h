/* An open ELF file. */
#pragma once

#include "model/base/ember-text.h"

#include <gelf.h>
#include <sys/stat.h>

typedef struct {
  Elf *elf;
  char *path;     /* "" for the vdso in our own memory */
  char *build_id; /* in hexadecimal; "" if it has none */
  struct stat status;
  guint machine; /* EM_X86_64 and so on */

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

/* Whether it holds instructions, as a separate debug file does not. */
gboolean ember_elf_has_code(const EmberElf *self);
gboolean ember_elf_has_dwarf(const EmberElf *self);

char *ember_build_id_to_string(EmberText bytes);
/* perf cuts an id to 20 bytes, or pads it with zeros; Breakpad to 16. */
gboolean ember_build_id_matches(const char *recorded, const char *actual);
