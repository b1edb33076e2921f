#include "tests/native/ember-test-elf.h"

#include "tests/native/ember-test-perf.h"

#define TEXT_SIZE 0x1000
#define FUNCTION_SIZE 0x80
#define ID_SIZE 20

static void
put(GString *out, EmberText bytes)
{
  g_string_append_len(out, bytes.data, (gssize)bytes.length);
}

static void
pad(GString *out, gsize multiple)
{
  while (out->len % multiple)
    g_string_append_c(out, 0);
}

/* An entry of .eh_frame: its length, and then its content padded with no-ops. */
static void
put_entry(GString *out, GString *content)
{
  guint32 length;

  pad(content, 4);
  length = content->len;
  put(out, BYTES(length));
  put(out, (EmberText){content->str, content->len});
  g_string_truncate(content, 0);
}

static void
put_frames(GString *out, const EmberText *programs)
{
  /* No id, version 1, no augmentation, factors 4 and -8, x30; DW_CFA_def_cfa sp, 0 */
  static const guint8 common[] = {0, 0, 0, 0, 1, 0, 4, 0x78, 30, 0x0c, 31, 0};
  g_autoptr(GString) entry = g_string_new(NULL);
  gsize start = out->len;

  put(entry, BYTES(common));
  put_entry(out, entry);
  for (guint i = 0; programs && programs[i].length; i++) {
    guint32 back = out->len + 4 - start;
    guint64 range[] = {EMBER_TEST_BASE + EMBER_TEST_FUNCTION(i), FUNCTION_SIZE};

    put(entry, BYTES(back));
    put(entry, BYTES(range));
    put(entry, programs[i]);
    put_entry(out, entry);
  }
}

static Elf64_Word
add_string(GString *strings, const char *text)
{
  Elf64_Word at = strings->len;

  put(strings, (EmberText){text, strlen(text) + 1});
  return at;
}

static void
put_symbols(GString *out, GString *strings, const char *functions)
{
  g_auto(GStrv) names = g_strsplit(functions, " ", -1);

  put(out, BYTES((Elf64_Sym){0}));
  for (guint i = 0; names[i]; i++) {
    Elf64_Sym symbol = {add_string(strings, names[i]),
                        ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                        0,
                        1,
                        EMBER_TEST_BASE + EMBER_TEST_FUNCTION(i),
                        FUNCTION_SIZE};

    put(out, BYTES(symbol));
  }
}

const char *
ember_test_build_id(guint8 id)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < ID_SIZE; i++)
    g_string_append_printf(text, "%02x", id);
  return g_intern_string(text->str);
}

const char *
ember_test_save_elf(const char *name, EmberTestElf elf)
{
  static const char *const names[] = {
      "", ".text", ".note.gnu.build-id", ".eh_frame", ".symtab", ".gnu_debugdata", ".strtab"};
  Elf64_Shdr sections[] = {
      {0},
      {0, elf.is_debug_file ? SHT_NOBITS : SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
       EMBER_TEST_BASE + EMBER_TEST_FUNCTION(0)},
      {0, SHT_NOTE, SHF_ALLOC, .sh_addralign = 4},
      {0, SHT_PROGBITS},
      {0, elf.functions ? SHT_SYMTAB : SHT_NOBITS, .sh_link = 6, .sh_entsize = sizeof(Elf64_Sym)},
      {0, SHT_PROGBITS},
      {0, SHT_STRTAB},
  };
  Elf64_Phdr segment = {PT_LOAD, PF_R | PF_X, .p_vaddr = EMBER_TEST_BASE,
                        .p_filesz = elf.is_debug_file ? 0 : EMBER_TEST_FUNCTION(0) + TEXT_SIZE,
                        .p_memsz = EMBER_TEST_FUNCTION(0) + TEXT_SIZE};
  Elf64_Ehdr header = {ELFMAG "\2\1\1",
                       ET_DYN,
                       elf.machine ? elf.machine : EM_X86_64,
                       EV_CURRENT,
                       .e_phoff = sizeof header,
                       .e_ehsize = sizeof header,
                       sizeof segment,
                       1,
                       sizeof *sections,
                       G_N_ELEMENTS(sections),
                       G_N_ELEMENTS(sections) - 1};
  struct {
    Elf64_Nhdr header;
    char name[4], id[ID_SIZE];
  } note = {{4, ID_SIZE, NT_GNU_BUILD_ID}, "GNU"};
  g_autoptr(GString) strings = g_string_new(NULL);
  g_autoptr(GString) out = g_string_new("?");

  memset(note.id, elf.id, ID_SIZE);
  for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
    sections[i].sh_name = add_string(strings, names[i]);
    pad(out, i <= 1 ? EMBER_TEST_FUNCTION(0) : 8);
    sections[i].sh_offset = i ? out->len : 0;
    if (i == 1)
      pad(g_string_append_c(out, 1), TEXT_SIZE);
    else if (i == 2)
      put(out, BYTES(note));
    else if (i == 3)
      put_frames(out, elf.frame_programs);
    else if (i == 4 && elf.functions)
      put_symbols(out, strings, elf.functions);
    else if (i == 5)
      put(out, elf.debug_data);
    else if (i == 6)
      put(out, (EmberText){strings->str, strings->len});
    sections[i].sh_size = i ? out->len - sections[i].sh_offset : 0;
  }
  pad(out, 8);
  header.e_shoff = out->len;
  put(out, BYTES(sections));
  memcpy(out->str, &header, sizeof header);
  memcpy(out->str + sizeof header, &segment, sizeof segment);
  ember_test_keep_seed("elf", (EmberText){out->str, out->len});
  return ember_test_save(name, (EmberText){out->str, out->len});
}
