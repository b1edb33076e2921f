#include "parsers/native/ember-symbol-table.h"

#include "model/base/ember-sort.h"

/* How many symbols may lie within another, such as local labels in assembly. */
#define MOST_NESTED 8
#define STUB_SIZE 16
#define LONGEST_STUB_NAME 4096
#define AARCH64_FIRST_STUB 32

struct _EmberSymbolTable {
  GArray *symbols;
  GStringChunk *names;
  gboolean is_unsorted;
  gboolean is_settled;
};

EmberSymbolTable *
ember_symbol_table_new(void)
{
  EmberSymbolTable *self = g_new0(EmberSymbolTable, 1);

  self->symbols = g_array_new(FALSE, FALSE, sizeof(EmberSymbol));
  self->names = g_string_chunk_new(1024);
  return self;
}

void
ember_symbol_table_free(EmberSymbolTable *self)
{
  g_array_unref(self->symbols);
  g_string_chunk_free(self->names);
  g_free(self);
}

void
ember_symbol_table_add(EmberSymbolTable *self, EmberSymbol symbol)
{
  guint length = self->symbols->len;

  if (length && g_array_index(self->symbols, EmberSymbol, length - 1).start > symbol.start)
    self->is_unsorted = TRUE;
  g_array_append_val(self->symbols, symbol);
}

/* ELF */

static gboolean
may_be_code(const GElf_Sym *symbol)
{
  int type = GELF_ST_TYPE(symbol->st_info);
  int visibility = GELF_ST_VISIBILITY(symbol->st_other);

  /* Hidden labels are a compiler's notes. */
  return type == STT_FUNC || type == STT_GNU_IFUNC ||
         (type == STT_NOTYPE && visibility != STV_HIDDEN && visibility != STV_INTERNAL);
}

gboolean
ember_symbol_table_add_elf(EmberSymbolTable *self, const EmberElf *elf, const char *section)
{
  GElf_Shdr header;
  Elf_Scn *table = ember_elf_find_section(elf, section, &header);
  Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
  guint home_index = SHN_UNDEF;
  GElf_Shdr home = {0};
  GElf_Sym symbol;

  for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
    const char *name;

    if (!may_be_code(&symbol) || symbol.st_shndx == SHN_UNDEF)
      continue;
    if (symbol.st_shndx != home_index &&
        !gelf_getshdr(elf_getscn(elf->elf, symbol.st_shndx), &home))
      home.sh_flags = 0;
    home_index = symbol.st_shndx;
    if (!(home.sh_flags & SHF_EXECINSTR))
      continue;
    name = elf_strptr(elf->elf, header.sh_link, symbol.st_name);
    /* On Arm and RISC-V, "$x" and "$d" mark where code and data begin. */
    if (!name || !*name || (*name == '$' && GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE))
      continue;
    if (elf->machine == EM_ARM)
      symbol.st_value &= ~G_GUINT64_CONSTANT(1);
    ember_symbol_table_add(self,
                           (EmberSymbol){symbol.st_value,
                                         symbol.st_size ? symbol.st_value + symbol.st_size
                                                        : home.sh_addr + home.sh_size,
                                         name, GELF_ST_BIND(symbol.st_info), symbol.st_size > 0});
  }
  return data != NULL;
}

/* Stubs */

/* An entry of the global offset table. */
typedef struct {
  guint64 address;
  const char *name;
  const char *stub_name; /* NULL until a stub needs it */
} Slot;

static guint64
key_by_address(gconstpointer slot)
{
  return ((const Slot *)slot)->address;
}

static int
compare_slots(gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Slot *)a)->address;
  guint64 second = ((const Slot *)b)->address;

  return (first > second) - (first < second);
}

static void
read_slots(const EmberElf *elf, const char *section, GArray *slots)
{
  GElf_Shdr header, symbols_header;
  Elf_Scn *table = ember_elf_find_section(elf, section, &header);
  Elf_Scn *symbols = table ? elf_getscn(elf->elf, header.sh_link) : NULL;
  Elf_Data *data = symbols ? elf_getdata(table, NULL) : NULL;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (!data || !gelf_getshdr(symbols, &symbols_header))
    return;
  for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
    Slot slot = {relocation.r_offset};

    if (GELF_R_SYM(relocation.r_info) &&
        gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol))
      slot.name = elf_strptr(elf->elf, symbols_header.sh_link, symbol.st_name);
    if (slot.name)
      g_array_append_val(slots, slot);
  }
}

static guint32
read_word(const char *bytes)
{
  guint32 word;

  memcpy(&word, bytes, sizeof word);
  return GUINT32_FROM_LE(word);
}

/* The slot that the code at `address` jumps through, or 0. */
static guint64
decode_stub(guint machine, EmberText code, guint64 address)
{
  if (machine == EM_X86_64) {
    const char *jump = ember_text_find(code, "\xff\x25");
    gsize end = jump ? jump - code.data + 6 : 0;

    return jump && end <= code.length ? address + end + (gint32)read_word(jump + 2) : 0;
  }
  /* adrp x16, PAGE; ldr x17, [x16, OFFSET] */
  if (code.length >= 8 && (read_word(code.data) & 0x9f00001f) == 0x90000010) {
    guint32 adrp = read_word(code.data);
    gint32 pages = (gint32)(((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3)) << 11) >> 11;

    return (address & ~G_GUINT64_CONSTANT(0xfff)) + (guint64)pages * 4096 +
           (read_word(code.data + 4) >> 10 & 0xfff) * 8;
  }
  return 0;
}

static const char *
name_stub(EmberSymbolTable *self, Slot *slot)
{
  char name[LONGEST_STUB_NAME + sizeof "@plt"];
  gsize length = strnlen(slot->name, LONGEST_STUB_NAME);

  if (!slot->stub_name) {
    memcpy(name, slot->name, length);
    memcpy(name + length, "@plt", sizeof "@plt");
    slot->stub_name = g_string_chunk_insert(self->names, name);
  }
  return slot->stub_name;
}

static void
add_stubs_of(EmberSymbolTable *self, const EmberElf *elf, const char *section, GArray *slots)
{
  GElf_Shdr header = {0};
  EmberText code = ember_elf_get_content(ember_elf_find_section(elf, section, &header));
  gboolean is_x86 = elf->machine == EM_X86_64;
  gsize size = is_x86 && header.sh_entsize == 8 ? 8 : STUB_SIZE;

  for (gsize at = is_x86 ? 0 : AARCH64_FIRST_STUB; at + size <= code.length;
       at += is_x86 ? size : 4) {
    guint64 address = header.sh_addr + at;
    Slot wanted = {decode_stub(elf->machine, (EmberText){code.data + at, size}, address)};
    guint index;

    if (wanted.address && g_array_binary_search(slots, &wanted, compare_slots, &index))
      ember_symbol_table_add(self,
                             (EmberSymbol){address, address + size,
                                           name_stub(self, &g_array_index(slots, Slot, index)),
                                           STB_GLOBAL, TRUE});
  }
}

void
ember_symbol_table_add_stubs(EmberSymbolTable *self, const EmberElf *elf)
{
  g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));

  if (elf->machine != EM_X86_64 && elf->machine != EM_AARCH64)
    return;
  read_slots(elf, ".rela.plt", slots);
  if (ember_elf_find_section(elf, ".plt.got", NULL))
    read_slots(elf, ".rela.dyn", slots);
  ember_sort_array(slots, key_by_address);
  add_stubs_of(self, elf, ".plt", slots);
  add_stubs_of(self, elf, ".plt.sec", slots);
  add_stubs_of(self, elf, ".plt.got", slots);
}

/* Looking up */

static guint64
key_by_start(gconstpointer symbol)
{
  return ((const EmberSymbol *)symbol)->start;
}

/* perf's order of preference, so that the names are those of `perf report`. */
static gboolean
is_better_alias(const EmberSymbol *later, const EmberSymbol *earlier)
{
  gsize underscores = strspn(later->name, "_");

  if ((later->end > later->start) != (earlier->end > earlier->start))
    return later->end > later->start;
  if ((later->binding == STB_WEAK) != (earlier->binding == STB_WEAK))
    return earlier->binding == STB_WEAK;
  if ((later->binding == STB_GLOBAL) != (earlier->binding == STB_GLOBAL))
    return later->binding == STB_GLOBAL;
  if (underscores != strspn(earlier->name, "_"))
    return underscores < strspn(earlier->name, "_");
  return strlen(later->name) > strlen(earlier->name);
}

static void
settle(EmberSymbolTable *self)
{
  EmberSymbol *symbols = (EmberSymbol *)self->symbols->data;
  guint n_kept = 0;

  if (self->is_unsorted)
    ember_sort_array(self->symbols, key_by_start);
  for (guint i = 0; i < self->symbols->len; i++) {
    if (!symbols[i].has_size && i + 1 < self->symbols->len)
      symbols[i].end = MIN(symbols[i].end, symbols[i + 1].start);
    if (n_kept == 0 || symbols[n_kept - 1].start != symbols[i].start)
      symbols[n_kept++] = symbols[i];
    else if (is_better_alias(&symbols[i], &symbols[n_kept - 1]))
      symbols[n_kept - 1] = symbols[i];
  }
  g_array_set_size(self->symbols, n_kept);
  self->is_settled = TRUE;
}

const EmberSymbol *
ember_symbol_table_find(EmberSymbolTable *self, guint64 address)
{
  guint low = 0;

  if (!self->is_settled)
    settle(self);
  for (guint high = self->symbols->len; low < high;) {
    guint middle = low + (high - low) / 2;

    if (g_array_index(self->symbols, EmberSymbol, middle).start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  for (guint i = low; i > 0 && low - i < MOST_NESTED; i--) {
    const EmberSymbol *symbol = &g_array_index(self->symbols, EmberSymbol, i - 1);

    if (address < symbol->end)
      return symbol;
  }
  return NULL;
}

guint64
ember_symbol_table_find_name(EmberSymbolTable *self, const char *name)
{
  for (guint i = 0; i < self->symbols->len; i++) {
    if (g_str_equal(g_array_index(self->symbols, EmberSymbol, i).name, name))
      return g_array_index(self->symbols, EmberSymbol, i).start;
  }
  return 0;
}
