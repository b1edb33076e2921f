#include "parsers/native/ember-elf.h"

#include "model/base/ember-memory.h"
#include "parsers/io/ember-archive.h"
#include "parsers/native/ember-regular-file.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zstd.h>

#define COMPRESSED_BY_ZSTD 2
/* The most that zlib can reach. */
#define MOST_EXPANSION 1032
#define LARGEST_EMBEDDED (256 * 1024 * 1024)
#define PERF_DIGITS 40
#define BREAKPAD_DIGITS 32

char *
ember_build_id_to_string(EmberText bytes)
{
  GString *text = g_string_new(NULL);

  for (gsize i = 0; i < bytes.length; i++)
    g_string_append_printf(text, "%02x", (guint8)bytes.data[i]);
  return g_string_free(text, FALSE);
}

gboolean
ember_build_id_matches(const char *recorded, const char *actual)
{
  gsize n_recorded = strlen(recorded);
  gsize length = MIN(strlen(actual), n_recorded);

  if ((n_recorded != PERF_DIGITS && n_recorded != BREAKPAD_DIGITS) || length == 0)
    return g_str_equal(recorded, actual);
  return strncmp(recorded, actual, length) == 0 &&
         length + strspn(recorded + length, "0") == n_recorded;
}

static EmberElf *
new_elf(const char *path)
{
  static gsize is_started;
  EmberElf *self = g_new0(EmberElf, 1);

  if (g_once_init_enter(&is_started)) {
    elf_version(EV_CURRENT);
    g_once_init_leave(&is_started, TRUE);
  }
  self->path = g_strdup(path);
  self->fd = -1;
  self->buffers = g_ptr_array_new_with_free_func(g_free);
  return self;
}

static gboolean
read_header(EmberElf *self)
{
  GElf_Ehdr header;
  const void *id = NULL;
  gssize length;

  if (!self->elf || elf_kind(self->elf) != ELF_K_ELF || !gelf_getehdr(self->elf, &header))
    return FALSE;
  length = dwelf_elf_gnu_build_id(self->elf, &id);
  self->build_id = ember_build_id_to_string((EmberText){id, CLAMP(length, 0, 64)});
  self->machine = header.e_machine;
  self->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
  return TRUE;
}

EmberElf *
ember_elf_open(const char *path)
{
  g_autoptr(EmberElf) self = new_elf(path);
  char magic[SELFMAG];

  self->fd = ember_regular_file_open(path, &self->status);
  if (self->fd < 0 || pread(self->fd, magic, SELFMAG, 0) != SELFMAG ||
      memcmp(magic, ELFMAG, SELFMAG) != 0)
    return NULL;
  /* Mapped, as little of a large debug file is needed; privately, as section headers get edited. */
  self->elf = elf_begin(self->fd, ELF_C_READ_MMAP_PRIVATE, NULL);
  return read_header(self) ? g_steal_pointer(&self) : NULL;
}

EmberElf *
ember_elf_open_vdso(void)
{
  const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
  g_autoptr(EmberElf) self = new_elf("");
  gsize size;

  if (!header)
    return NULL;
  size = header->e_shoff + (gsize)header->e_shnum * header->e_shentsize;
  g_ptr_array_add(self->buffers, g_memdup2(header, size));
  self->elf = elf_memory(self->buffers->pdata[0], size);
  return read_header(self) ? g_steal_pointer(&self) : NULL;
}

EmberElf *
ember_elf_open_embedded(const EmberElf *elf)
{
  EmberText packed = ember_elf_get_content(ember_elf_find_section(elf, ".gnu_debugdata", NULL));
  GBytes *content = packed.length ? ember_xz_unpack(packed, LARGEST_EMBEDDED) : NULL;
  gsize size;
  char *image = content ? g_bytes_unref_to_data(content, &size) : NULL;

  if (!image)
    return NULL;
  g_autoptr(EmberElf) self = new_elf(elf->path);
  g_ptr_array_add(self->buffers, image);
  self->elf = elf_memory(image, size);
  return read_header(self) ? g_steal_pointer(&self) : NULL;
}

void
ember_elf_close_descriptor(EmberElf *self)
{
  if (self->fd < 0)
    return;
  if (self->elf)
    elf_cntl(self->elf, ELF_C_FDDONE);
  close(self->fd);
  self->fd = -1;
}

void
ember_elf_free(EmberElf *self)
{
  ember_elf_close_descriptor(self);
  elf_end(self->elf);
  g_ptr_array_unref(self->buffers);
  g_free(self->path);
  g_free(self->build_id);
  g_free(self);
}

const char *
ember_elf_next_section(const EmberElf *self, Elf_Scn **section, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx(self->elf, &names) != 0)
    return NULL;
  while ((*section = elf_nextscn(self->elf, *section))) {
    const char *name =
        gelf_getshdr(*section, header) ? elf_strptr(self->elf, names, header->sh_name) : NULL;

    if (name)
      return name;
  }
  return NULL;
}

Elf_Scn *
ember_elf_find_section(const EmberElf *self, const char *name, GElf_Shdr *header)
{
  Elf_Scn *section = NULL;
  GElf_Shdr unused;

  header = header ? header : &unused;
  for (const char *each; (each = ember_elf_next_section(self, &section, header));) {
    if (header->sh_type != SHT_NOBITS && g_str_equal(each, name))
      return section;
  }
  return NULL;
}

EmberText
ember_elf_get_content(Elf_Scn *section)
{
  Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

  return data && data->d_buf ? (EmberText){data->d_buf, data->d_size} : (EmberText){0};
}

EmberCursor
ember_elf_take_unit(const EmberElf *self, EmberCursor *section, EmberText *length)
{
  EmberCursor wide = *section;
  guint size = ember_elf_read_number(self, &wide, 4) == G_MAXUINT32 ? 8 : 4;

  *section = size == 8 ? wide : *section;
  *length = (EmberText){section->rest.data, size};
  return ember_cursor(ember_cursor_take(section, ember_elf_read_number(self, section, size)));
}

static gboolean
expand(guint method, EmberText packed, char *buffer, gsize size)
{
  struct libdeflate_decompressor *zlib;
  gboolean is_whole;

  if (method != ELFCOMPRESS_ZLIB)
    return method == COMPRESSED_BY_ZSTD &&
           ZSTD_decompress(buffer, size, packed.data, packed.length) == size;
  zlib = libdeflate_alloc_decompressor();
  is_whole = zlib && libdeflate_zlib_decompress(zlib, packed.data, packed.length, buffer, size,
                                                NULL) == LIBDEFLATE_SUCCESS;
  libdeflate_free_decompressor(zlib);
  return is_whole;
}

/* libelf can do it too, but its zlib would take a quarter of a recording's whole load. */
gboolean
ember_elf_decompress(EmberElf *self, Elf_Scn *section)
{
  Elf_Data *views[] = {elf_getdata(section, NULL), elf_rawdata(section, NULL)};
  GElf_Shdr header;
  GElf_Chdr method;
  EmberText packed;
  char *buffer;

  if (!views[0] || !views[1] || !gelf_getshdr(section, &header) || !gelf_getchdr(section, &method))
    return FALSE;
  packed = ember_text_after((EmberText){views[1]->d_buf, views[1]->d_size},
                            gelf_fsize(self->elf, ELF_T_CHDR, 1, EV_CURRENT));
  buffer = method.ch_size / MOST_EXPANSION < packed.length ? g_try_malloc(method.ch_size) : NULL;
  if (!buffer)
    return FALSE;
  g_ptr_array_add(self->buffers, ember_prefer_huge_pages(buffer, method.ch_size));
  if (!expand(method.ch_type, packed, buffer, method.ch_size))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    views[i]->d_buf = buffer;
    views[i]->d_size = method.ch_size;
    views[i]->d_type = ELF_T_BYTE;
  }
  header.sh_flags &= ~SHF_COMPRESSED;
  header.sh_size = method.ch_size;
  return gelf_update_shdr(section, &header);
}

gboolean
ember_elf_has_code(const EmberElf *self)
{
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  while (ember_elf_next_section(self, &section, &header)) {
    if (header.sh_flags & SHF_EXECINSTR)
      return header.sh_type != SHT_NOBITS;
  }
  return TRUE;
}

gboolean
ember_elf_has_dwarf(const EmberElf *self)
{
  return ember_elf_find_section(self, ".debug_info", NULL) ||
         ember_elf_find_section(self, ".zdebug_info", NULL);
}
