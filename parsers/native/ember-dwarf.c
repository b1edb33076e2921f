/* libdw's own search for an address walks a whole unit each time, and needs .debug_aranges, which
 * clang leaves out. So units, their functions and what is inlined in each are indexed here, each
 * when it is first met. */
#include "parsers/native/ember-dwarf.h"

#include "model/base/ember-absent.h"
#include "parsers/native/ember-aranges.h"
#include "parsers/native/ember-die-walk.h"
#include "parsers/native/ember-line-table.h"
#include "parsers/native/ember-regular-file.h"

#include <dwarf.h>
#include <stdlib.h>

#define MOST_NESTING 512

/* A function, or a copy of one inlined in it. */
typedef struct {
  const char *entry; /* where it starts; NULL once it has been read */
  guint32 parent;    /* EMBER_NONE for the function */
  guint32 call_line;
  const char *symbol;
  const char *file;
  const char *call_file;
} Scope;

typedef struct {
  Dwarf_Die die;
  GArray *scopes; /* NULL until it is met */
  EmberRangeIndex scope_ranges;
} Function;

typedef struct {
  gint64 offset;  /* of its header */
  Dwarf_Die die;  /* has the lines */
  Dwarf_Die root; /* has the functions: the same, unless they are in a .dwo file */
  EmberDieWalk *walk;
  EmberLineTable *lines;
  GArray *functions;
  EmberRangeIndex function_ranges;
  gboolean is_searched_fully;
} Unit;

struct _EmberDwarf {
  EmberElf *elf;
  Dwarf *dwarf;
  Dwarf *supplement;
  char *real_path;
  GHashTable *units; /* those that were met, by offset */
  EmberRangeIndex unit_ranges;
  gboolean has_all_units;
  GHashTable *paths; /* from libdw's string to ours */
  GStringChunk *strings;
};

/* Opening */

const char *
ember_dwarf_get_supplement(const EmberElf *elf, char **build_id)
{
  EmberText link = ember_elf_get_content(ember_elf_find_section(elf, ".gnu_debugaltlink", NULL));
  gsize length = link.length ? strnlen(link.data, link.length) : 0;

  if (length + 1 >= link.length)
    return NULL;
  *build_id = ember_build_id_to_string(ember_text_after(link, length + 1));
  return link.data;
}

/* libdw decompresses every section that it knows, and would open the supplement by itself, whatever
 * sort of file that is and whatever its build id. */
static Dwarf *
begin(EmberElf *elf)
{
  static const char *const unwanted[] = {
      ".debug_loc",          ".debug_loclists",     ".debug_macro",      ".debug_types",
      ".debug_macinfo",      ".debug_pubnames",     ".debug_pubtypes",   ".debug_names",
      ".debug_gnu_pubnames", ".debug_gnu_pubtypes", ".gnu_debugaltlink", NULL};
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  for (const char *name; (name = ember_elf_next_section(elf, &section, &header));) {
    gboolean is_compressed = header.sh_flags & SHF_COMPRESSED && g_str_has_prefix(name, ".debug_");

    if (!g_strv_contains(unwanted, name) && (!is_compressed || ember_elf_decompress(elf, section)))
      continue;
    header.sh_type = SHT_NOBITS;
    if (!gelf_update_shdr(section, &header))
      return NULL;
  }
  return dwarf_begin_elf(elf->elf, DWARF_C_READ, NULL);
}

/* Adds `pattern` for each range of `die`. Where they overlap, the highest `since` is found. */
static gboolean
add_ranges(EmberRangeIndex *index, Dwarf_Die *die, EmberAddressRange pattern)
{
  Dwarf_Addr base, start, end;
  gboolean has_any = FALSE;

  for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
    if (ember_elf_is_dropped(start))
      continue;
    ember_range_index_add(index, (EmberAddressRange){start, end, pattern.since, pattern.value});
    has_any = TRUE;
  }
  return has_any;
}

static void
clear_function(gpointer data)
{
  Function *function = data;

  g_clear_pointer(&function->scopes, g_array_unref);
  ember_range_index_clear(&function->scope_ranges);
}

static void
free_unit(gpointer data)
{
  Unit *unit = data;

  ember_die_walk_free(unit->walk);
  ember_line_table_free(unit->lines);
  g_array_unref(unit->functions);
  ember_range_index_clear(&unit->function_ranges);
  g_free(unit);
}

EmberDwarf *
ember_dwarf_new(EmberElf *elf, EmberElf *supplement)
{
  Dwarf *dwarf = begin(elf);
  EmberDwarf *self;

  if (!dwarf)
    return NULL;
  self = g_new0(EmberDwarf, 1);
  self->elf = elf;
  self->dwarf = dwarf;
  self->supplement = supplement ? begin(supplement) : NULL;
  self->real_path = realpath(elf->path, NULL);
  self->units = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_unit);
  self->paths = g_hash_table_new(NULL, NULL);
  self->strings = g_string_chunk_new(4096);
  if (self->supplement)
    dwarf_setalt(dwarf, self->supplement);
  ember_aranges_read(elf, &self->unit_ranges);
  return self;
}

void
ember_dwarf_free(EmberDwarf *self)
{
  g_hash_table_unref(self->units);
  ember_range_index_clear(&self->unit_ranges);
  g_hash_table_unref(self->paths);
  g_string_chunk_free(self->strings);
  dwarf_end(self->dwarf);
  dwarf_end(self->supplement);
  free(self->real_path);
  g_free(self);
}

Dwarf_CFI *
ember_dwarf_get_cfi(EmberDwarf *self)
{
  return dwarf_getcfi(self->dwarf);
}

/* Attributes */

static const char *
get_string(Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* One spelling for a file, whichever folder it was reached from. */
static const char *
resolve_path(EmberDwarf *self, Dwarf_Die *unit, const char *name)
{
  const char *path = name ? g_hash_table_lookup(self->paths, name) : NULL;
  g_autofree char *joined = NULL;
  g_autofree char *plain = NULL;
  const char *folder;

  if (path || !name)
    return path;
  folder = get_string(unit, DW_AT_comp_dir);
  if (!folder || g_path_is_absolute(name) ||
      (g_str_has_prefix(name, folder) && name[strlen(folder)] == '/'))
    folder = "";
  joined = g_build_filename(folder, name, NULL);
  plain = g_canonicalize_filename(joined, "/");
  path = g_string_chunk_insert_const(self->strings, plain + !g_path_is_absolute(joined));
  g_hash_table_insert(self->paths, (gpointer)name, (gpointer)path);
  return path;
}

/* The number is of a file in the attribute's own unit, which after LTO or dwz is another. */
static const char *
get_file(EmberDwarf *self, Dwarf_Attribute *attribute)
{
  Dwarf_Files *files;
  Dwarf_Word index;
  Dwarf_Half version;
  Dwarf_Die unit;

  if (dwarf_formudata(attribute, &index) != 0 ||
      !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
      (index == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return NULL;
  return resolve_path(self, &unit, dwarf_filesrc(files, index, NULL, NULL));
}

static void
read_scope(EmberDwarf *self, Unit *unit, Scope *scope)
{
  static const guint names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
  Dwarf_Die die = ember_die_walk_get(unit->walk, scope->entry);
  Dwarf_Attribute attribute;
  Dwarf_Word line;

  for (gsize i = 0; i < G_N_ELEMENTS(names) && !scope->symbol; i++)
    scope->symbol = get_string(&die, names[i]);
  scope->file = get_file(self, dwarf_attr_integrate(&die, DW_AT_decl_file, &attribute));
  scope->call_file = get_file(self, dwarf_attr(&die, DW_AT_call_file, &attribute));
  if (dwarf_formudata(dwarf_attr(&die, DW_AT_call_line, &attribute), &line) == 0)
    scope->call_line = (guint32)line;
  scope->entry = NULL;
}

/* Indexing */

/* Most functions lie in namespaces. Those in types and other functions take far longer to find. */
static void
index_functions(Unit *unit, gboolean is_full)
{
  gboolean should_enter;

  for (const EmberDie *entry = ember_die_walk_begin(unit->walk, &unit->root); entry;
       entry = ember_die_walk_next(unit->walk, should_enter)) {
    guint32 number = unit->functions->len;
    guint tag = entry->tag;

    should_enter = is_full ? tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type
                           : tag == DW_TAG_namespace || tag == DW_TAG_module;
    if (tag != DW_TAG_subprogram || !entry->has_ranges)
      continue;

    Function function = {ember_die_walk_get(unit->walk, entry->start)};
    if (add_ranges(&unit->function_ranges, &function.die,
                   (EmberAddressRange){.since = -(gint64)number, number}))
      g_array_append_val(unit->functions, function);
  }
  unit->is_searched_fully = is_full;
}

static void
index_scopes(Unit *unit, Function *function)
{
  guint32 holders[MOST_NESTING] = {0};
  gboolean should_enter;

  function->scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
  g_array_append_vals(function->scopes, &(Scope){function->die.addr, EMBER_NONE}, 1);
  for (const EmberDie *entry = ember_die_walk_begin(unit->walk, &function->die); entry;
       entry = ember_die_walk_next(unit->walk, should_enter && entry->depth + 1 < MOST_NESTING)) {
    guint32 holder = holders[entry->depth - 1];
    guint tag = entry->tag;

    holders[entry->depth] = holder;
    should_enter = tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
                   tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
    if (tag != DW_TAG_inlined_subroutine)
      continue;

    Dwarf_Die die = ember_die_walk_get(unit->walk, entry->start);
    holders[entry->depth] = function->scopes->len;
    add_ranges(&function->scope_ranges, &die,
               (EmberAddressRange){.since = entry->depth, function->scopes->len});
    g_array_append_vals(function->scopes, &(Scope){entry->start, holder}, 1);
  }
}

static gboolean
is_special_file(const char *base, const char *folder, const char *name)
{
  g_autofree char *path = g_path_is_absolute(name)     ? g_strdup(name)
                          : g_path_is_absolute(folder) ? g_build_filename(folder, name, NULL)
                                                       : g_build_filename(base, folder, name, NULL);
  struct stat status;

  return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size == 0);
}

/* libdw opens a split unit by itself and checks its id, but not what sort of file it is. */
static gboolean
may_open_split_unit(EmberDwarf *self, Dwarf_Die *skeleton)
{
  const char *name = get_string(skeleton, DW_AT_dwo_name);
  const char *folder = get_string(skeleton, DW_AT_comp_dir);
  g_autofree char *base = self->real_path ? g_path_get_dirname(self->real_path) : NULL;
  g_autofree char *package = g_strconcat(self->real_path, ".dwp", NULL);

  name = name ? name : get_string(skeleton, DW_AT_GNU_dwo_name);
  return name && base && !is_special_file(base, "", package) && !is_special_file(base, "", name) &&
         !is_special_file(base, folder ? folder : "", name);
}

static void
index_all_units(EmberDwarf *self)
{
  Dwarf_Die die;
  guint8 type;

  for (Dwarf_CU *cu = NULL; dwarf_get_units(self->dwarf, cu, &cu, NULL, &type, &die, NULL) == 0;) {
    if (type == DW_UT_compile || type == DW_UT_skeleton)
      add_ranges(&self->unit_ranges, &die,
                 ember_unit_range(0, 0, dwarf_dieoffset(&die) - dwarf_cuoffset(&die)));
  }
  self->has_all_units = TRUE;
}

static Unit *
open_unit(EmberDwarf *self, guint64 offset)
{
  Dwarf_Die die, split = {0};
  Dwarf_Off next;
  size_t header_size;
  Unit *unit;

  if (dwarf_nextcu(self->dwarf, offset, &next, &header_size, NULL, NULL, NULL) != 0 ||
      !dwarf_offdie(self->dwarf, offset + header_size, &die) || dwarf_cuoffset(&die) != header_size)
    return NULL;
  unit = g_new(Unit, 1);
  *unit = (Unit){(gint64)offset, die};
  g_hash_table_insert(self->units, &unit->offset, unit);
  unit->lines = ember_line_table_new(self->elf, &unit->die);
  if (may_open_split_unit(self, &unit->die))
    dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
  unit->root = split.addr ? split : unit->die;
  unit->walk = ember_die_walk_new(self->elf, &unit->root);
  unit->functions = g_array_new(FALSE, FALSE, sizeof(Function));
  g_array_set_clear_func(unit->functions, clear_function);
  index_functions(unit, FALSE);
  return unit;
}

static Unit *
find_unit(EmberDwarf *self, guint64 address)
{
  const EmberAddressRange *range =
      ember_range_index_find(&self->unit_ranges, address, G_MAXINT64, NULL);
  guint64 offset;
  Unit *unit;

  if (!range && !self->has_all_units) {
    index_all_units(self);
    range = ember_range_index_find(&self->unit_ranges, address, G_MAXINT64, NULL);
  }
  if (!range)
    return NULL;
  offset = ember_unit_range_get_offset(range);
  unit = g_hash_table_lookup(self->units, &offset);
  return unit ? unit : open_unit(self, offset);
}

static Function *
find_function(Unit *unit, guint64 address)
{
  const EmberAddressRange *range =
      ember_range_index_find(&unit->function_ranges, address, G_MAXINT64, NULL);
  Function *function;

  if (!range && !unit->is_searched_fully) {
    index_functions(unit, TRUE);
    range = ember_range_index_find(&unit->function_ranges, address, G_MAXINT64, NULL);
  }
  if (!range)
    return NULL;
  function = &g_array_index(unit->functions, Function, range->value);
  if (!function->scopes)
    index_scopes(unit, function);
  return function;
}

/* Looking up */

static EmberLineEntry
read_line(EmberDwarf *self, Unit *unit, const EmberLineRow *row, guint64 address)
{
  if (!row || row->line == 0 || row->line > G_MAXINT32)
    return (EmberLineEntry){address};
  return (EmberLineEntry){
      address, resolve_path(self, &unit->die, ember_line_table_get_file(unit->lines, row->file)),
      row->line};
}

void
ember_dwarf_describe(EmberDwarf *self, guint64 address, GArray *frames)
{
  Unit *unit = find_unit(self, address);
  Function *function = unit ? find_function(unit, address) : NULL;
  const EmberAddressRange *innermost;
  EmberLineEntry place;

  if (!unit)
    return;
  place = read_line(self, unit, ember_line_table_find(unit->lines, address), address);
  if (!function) {
    g_array_append_vals(frames, &(EmberSourceFrame){NULL, NULL, place.file, place.line}, 1);
    return;
  }
  innermost = ember_range_index_find(&function->scope_ranges, address, G_MAXINT64, NULL);
  for (guint32 i = innermost ? innermost->value : 0; i != EMBER_NONE;) {
    Scope *scope = &g_array_index(function->scopes, Scope, i);

    if (scope->entry)
      read_scope(self, unit, scope);
    g_array_append_vals(frames,
                        &(EmberSourceFrame){scope->symbol, scope->file, place.file, place.line}, 1);
    place = (EmberLineEntry){address, scope->call_file, scope->call_line};
    i = scope->parent;
  }
}

void
ember_dwarf_list_lines(EmberDwarf *self, guint64 start, guint64 end, GArray *lines)
{
  Unit *unit = find_unit(self, start);
  EmberLineEntry last = {0};

  for (guint64 address = start; unit && address < end;) {
    const EmberLineRow *row = ember_line_table_find(unit->lines, address);
    EmberLineEntry entry = read_line(self, unit, row, address);

    if (entry.file != last.file || entry.line != last.line)
      g_array_append_val(lines, entry);
    last = entry;
    address = row ? row[1].address : end;
  }
}
