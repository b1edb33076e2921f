#include "parsers/native/ember-binary.h"

#include "model/base/ember-absent.h"
#include "parsers/native/ember-range-index.h"

#define MOST_SEGMENTS 64
#define SMALLEST_PAGE 4096

struct _EmberBinary {
  EmberElf *code;
  EmberElf *debug;
  EmberElf *supplement;
  EmberElf *embedded;
  GArray *segments; /* of GElf_Phdr: those that are loaded */
  EmberSymbolTable *symbols;
  EmberRangeIndex stubs;
  gboolean is_stripped;
  gboolean has_lines;
  EmberDwarf *dwarf;
  GHashTable *function_files; /* by EmberSymbol */
  Dwarf_CFI *cfi;
};

const EmberElf *
ember_binary_get_elf(const EmberBinary *self)
{
  return self->code ? self->code : self->debug;
}

static guint64
get_base(const EmberBinary *self)
{
  return self->segments->len ? g_array_index(self->segments, GElf_Phdr, 0).p_vaddr : 0;
}

/* objcopy moves the segments of a debug file, as it empties them. */
static gboolean
place_emptied_segment(GElf_Phdr *segment, guint64 base, gint64 code_offset)
{
  guint64 within_page = segment->p_vaddr % SMALLEST_PAGE;

  segment->p_filesz = segment->p_memsz;
  if (code_offset != EMBER_UNKNOWN)
    segment->p_offset = code_offset + within_page;
  else
    segment->p_offset = segment->p_vaddr - base;
  /* lld leaves a gap among the addresses that the file does not have. */
  return segment->p_flags & PF_X &&
         (code_offset != EMBER_UNKNOWN || within_page == 0 || segment->p_vaddr == base);
}

static void
read_segments(EmberBinary *self, gint64 code_offset)
{
  GElf_Phdr segment;

  self->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
  for (int i = 0; i < MOST_SEGMENTS && gelf_getphdr(ember_binary_get_elf(self)->elf, i, &segment);
       i++) {
    guint64 base = self->segments->len ? get_base(self) : segment.p_vaddr;

    if (segment.p_type != PT_LOAD)
      continue;
    if (!self->code && !place_emptied_segment(&segment, base, code_offset))
      segment.p_filesz = 0;
    g_array_append_val(self->segments, segment);
  }
}

static void
read_symbols(EmberBinary *self)
{
  self->symbols = ember_symbol_table_new();
  self->is_stripped =
      !(self->debug && ember_symbol_table_add_elf(self->symbols, self->debug, ".symtab")) &&
      !(self->code && ember_symbol_table_add_elf(self->symbols, self->code, ".symtab"));
  if (!self->code)
    return;
  self->embedded = self->is_stripped ? ember_elf_open_embedded(self->code) : NULL;
  if (self->embedded && ember_symbol_table_add_elf(self->symbols, self->embedded, ".symtab"))
    self->is_stripped = FALSE;
  ember_symbol_table_add_elf(self->symbols, self->code, ".dynsym");
  ember_symbol_table_add_stubs(self->symbols, self->code);
}

static void
find_stubs(EmberBinary *self)
{
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  for (const char *name;
       (name = ember_elf_next_section(ember_binary_get_elf(self), &section, &header));) {
    if (g_str_has_prefix(name, ".plt"))
      ember_range_index_add(&self->stubs,
                            (EmberAddressRange){header.sh_addr, header.sh_addr + header.sh_size});
  }
}

EmberBinary *
ember_binary_new(EmberElf *code, EmberElf *debug, EmberElf *supplement, gint64 code_offset)
{
  EmberBinary *self = g_new0(EmberBinary, 1);
  EmberElf *files[] = {debug, code, supplement};

  *self = (EmberBinary){code, debug, supplement, .function_files = g_hash_table_new(NULL, NULL)};
  read_segments(self, code_offset);
  read_symbols(self);
  find_stubs(self);
  self->cfi = code ? dwarf_getcfi_elf(code->elf) : NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    if (files[i] && files[i] != supplement && !self->dwarf &&
        (ember_elf_has_dwarf(files[i]) || ember_elf_find_section(files[i], ".debug_frame", NULL)))
      self->dwarf = ember_dwarf_new(files[i], supplement);
    if (files[i])
      ember_elf_close_descriptor(files[i]);
  }
  self->has_lines = self->dwarf && ember_elf_has_dwarf(debug ? debug : code);
  return self;
}

void
ember_binary_free(EmberBinary *self)
{
  dwarf_cfi_end(self->cfi);
  g_clear_pointer(&self->dwarf, ember_dwarf_free);
  ember_symbol_table_free(self->symbols);
  ember_range_index_clear(&self->stubs);
  g_hash_table_unref(self->function_files);
  g_array_unref(self->segments);
  g_clear_pointer(&self->code, ember_elf_free);
  g_clear_pointer(&self->debug, ember_elf_free);
  g_clear_pointer(&self->supplement, ember_elf_free);
  g_clear_pointer(&self->embedded, ember_elf_free);
  g_free(self);
}

EmberSymbolGap
ember_binary_get_gap(const EmberBinary *self, gboolean has_name)
{
  if (!has_name)
    return self->is_stripped ? EMBER_GAP_STRIPPED : EMBER_GAP_NONE;
  return self->has_lines ? EMBER_GAP_NONE : EMBER_GAP_NO_LINES;
}

EmberSymbolTable *
ember_binary_get_symbols(EmberBinary *self)
{
  return self->symbols;
}

/* Addresses */

gboolean
ember_binary_offset_to_address(const EmberBinary *self, guint64 offset, guint64 *address)
{
  for (guint i = 0; i < self->segments->len; i++) {
    const GElf_Phdr *segment = &g_array_index(self->segments, GElf_Phdr, i);

    if (offset - segment->p_offset < segment->p_filesz) {
      *address = offset - segment->p_offset + segment->p_vaddr;
      return TRUE;
    }
  }
  return FALSE;
}

gboolean
ember_binary_address_to_offset(const EmberBinary *self, guint64 address, guint64 *offset)
{
  for (guint i = 0; i < self->segments->len; i++) {
    const GElf_Phdr *segment = &g_array_index(self->segments, GElf_Phdr, i);

    if (address - segment->p_vaddr < segment->p_filesz) {
      *offset = address - segment->p_vaddr + segment->p_offset;
      return TRUE;
    }
  }
  return FALSE;
}

gboolean
ember_binary_locate(const EmberBinary *self, const EmberMapping *mapping, guint64 frame_address,
                    guint64 *address)
{
  guint64 offset = frame_address - mapping->start + mapping->offset;

  if (!mapping->counts_from_base)
    return ember_binary_offset_to_address(self, offset, address);
  *address = get_base(self) + offset;
  return TRUE;
}

/* Names */

/* Where DWARF names no file for a function, as in assembly, all its addresses still get one. */
static const char *
settle_file(EmberBinary *self, const EmberSymbol *symbol, const EmberSourceFrame *frame)
{
  gpointer file;

  if (!g_hash_table_lookup_extended(self->function_files, symbol, NULL, &file)) {
    file = (gpointer)(frame->function_file ? frame->function_file : frame->file);
    g_hash_table_insert(self->function_files, (gpointer)symbol, file);
  }
  return file;
}

/* With LTO, only some units may have had their build folder replaced by ".". */
static gboolean
is_same_file(const char *a, const char *b)
{
  const char *relative = *a == '/' ? b : a;
  const char *absolute = *a == '/' ? a : b;

  return a == b || (*relative != '/' && *absolute == '/' && g_str_has_suffix(absolute, relative) &&
                    absolute[strlen(absolute) - strlen(relative) - 1] == '/');
}

void
ember_binary_describe(EmberBinary *self, guint64 address, GArray *frames)
{
  const EmberSymbol *symbol = ember_symbol_table_find(self->symbols, address);

  g_array_set_size(frames, 0);
  /* The linker's stubs are in no unit, which only a search of them all would show. */
  if (self->dwarf && !ember_range_index_find(&self->stubs, address, 0, NULL))
    ember_dwarf_describe(self->dwarf, address, frames);
  if (symbol) {
    EmberSourceFrame *holder;

    if (frames->len == 0)
      g_array_append_vals(frames, &(EmberSourceFrame){0}, 1);
    holder = &g_array_index(frames, EmberSourceFrame, frames->len - 1);
    holder->symbol = symbol->name;
    holder->function_file = settle_file(self, symbol, holder);
  }
  if (frames->len && !g_array_index(frames, EmberSourceFrame, frames->len - 1).symbol)
    g_array_set_size(frames, 0);
  for (guint i = frames->len; i-- > 0;) {
    EmberSourceFrame *frame = &g_array_index(frames, EmberSourceFrame, i);

    if (!frame->symbol)
      g_array_remove_index(frames, i);
    else if (frame->file && frame->function_file && is_same_file(frame->file, frame->function_file))
      frame->file = frame->function_file;
  }
}

EmberUnwindRule *
ember_binary_new_unwind_rule(EmberBinary *self, guint64 address)
{
  guint machine = ember_binary_get_elf(self)->machine;
  EmberUnwindRule *rule = ember_unwind_rule_new(self->cfi, machine, address);

  if (rule || !self->dwarf)
    return rule;
  return ember_unwind_rule_new(ember_dwarf_get_cfi(self->dwarf), machine, address);
}

/* Code */

EmberCode *
ember_binary_read_code(EmberBinary *self, guint64 address)
{
  const EmberSymbol *symbol = ember_symbol_table_find(self->symbols, address);
  EmberText file = {0};
  EmberCode *code;
  guint64 offset;

  if (!symbol || !self->code || !ember_binary_address_to_offset(self, symbol->start, &offset))
    return NULL;
  file.data = elf_rawfile(self->code->elf, &file.length);
  file = ember_text_after(file, offset);
  if (file.length < symbol->end - symbol->start)
    return NULL;
  code = g_new(EmberCode, 1);
  *code = (EmberCode){symbol->name, self->code->machine, symbol->start,
                      (EmberText){file.data, symbol->end - symbol->start},
                      g_array_new(FALSE, FALSE, sizeof(EmberLineEntry))};
  if (self->dwarf)
    ember_dwarf_list_lines(self->dwarf, symbol->start, symbol->end, code->lines);
  return code;
}

void
ember_code_free(EmberCode *self)
{
  g_array_unref(self->lines);
  g_free(self);
}
