/* libdw takes a lock and decodes the abbreviation anew to step over each entry. Without
 * DW_AT_sibling, which clang leaves out, it also reads an entry once for each level above it. Here
 * it is asked once for each abbreviation (DWARF 5, section 7.5). */
#include "parsers/native/ember-die-walk.h"

#include <dwarf.h>

/* Most entries have a code of one byte. */
#define N_SHORT_CODES 128
/* With forms that take no room, an entry of one byte could have any number. */
#define MOST_ATTRIBUTES 256

/* A step is a number of bytes, or one of these. */
enum {
  VARINT = 100,
  STRING,
  BLOCK,
  BLOCK1,
  BLOCK2,
  BLOCK4,
  SIBLING,
  INDIRECT,
  UNKNOWN
};

typedef struct {
  guint tag;
  gboolean has_children;
  gboolean has_ranges;
  guint n_steps;
  guint8 steps[];
} Abbreviation;

struct _EmberDieWalk {
  const EmberElf *elf;
  Dwarf *dwarf;
  EmberText unit; /* with its header */
  guint8 address_size;
  guint8 offset_size;
  Dwarf_Half version;
  GHashTable *abbreviations; /* those that were met, by code */
  const Abbreviation *by_short_code[N_SHORT_CODES];

  EmberCursor cursor; /* after `die` */
  EmberDie die;
  gboolean has_children;
  guint64 sibling; /* its offset in the unit, or 0 */
};

EmberDieWalk *
ember_die_walk_new(const EmberElf *elf, Dwarf_Die *unit)
{
  EmberDieWalk *self = g_new(EmberDieWalk, 1);
  const char *start = (const char *)unit->addr - dwarf_cuoffset(unit);
  Dwarf_Off offset = dwarf_dieoffset(unit) - dwarf_cuoffset(unit), end;
  Dwarf_Die last;

  *self = (EmberDieWalk){elf,
                         dwarf_cu_getdwarf(unit->cu),
                         {start, 0},
                         .abbreviations = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  /* The stated length may reach beyond the section. */
  if (dwarf_next_unit(self->dwarf, offset, &end, NULL, &self->version, NULL, &self->address_size,
                      &self->offset_size, NULL, NULL) == 0 &&
      end > offset && end - offset <= G_MAXUINT32 && dwarf_offdie(self->dwarf, end - 1, &last) &&
      last.cu == unit->cu)
    self->unit.length = end - offset;
  return self;
}

void
ember_die_walk_free(EmberDieWalk *self)
{
  g_hash_table_unref(self->abbreviations);
  g_free(self);
}

Dwarf_Die
ember_die_walk_get(const EmberDieWalk *self, const char *start)
{
  Dwarf_Die die = {0};

  dwarf_die_addr_die(self->dwarf, (void *)start, &die);
  return die;
}

static guint8
get_step(const EmberDieWalk *self, guint64 form)
{
  switch (form) {
  case DW_FORM_flag_present:
  case DW_FORM_implicit_const:
    return 0;
  case DW_FORM_addrx1:
  case DW_FORM_data1:
  case DW_FORM_flag:
  case DW_FORM_ref1:
  case DW_FORM_strx1:
    return 1;
  case DW_FORM_addrx2:
  case DW_FORM_data2:
  case DW_FORM_ref2:
  case DW_FORM_strx2:
    return 2;
  case DW_FORM_addrx3:
  case DW_FORM_strx3:
    return 3;
  case DW_FORM_addrx4:
  case DW_FORM_data4:
  case DW_FORM_ref4:
  case DW_FORM_ref_sup4:
  case DW_FORM_strx4:
    return 4;
  case DW_FORM_data8:
  case DW_FORM_ref8:
  case DW_FORM_ref_sig8:
  case DW_FORM_ref_sup8:
    return 8;
  case DW_FORM_data16:
    return 16;
  case DW_FORM_addr:
    return MIN(self->address_size, 8);
  case DW_FORM_ref_addr:
    return self->version == 2 ? MIN(self->address_size, 8) : self->offset_size;
  case DW_FORM_GNU_ref_alt:
  case DW_FORM_GNU_strp_alt:
  case DW_FORM_line_strp:
  case DW_FORM_sec_offset:
  case DW_FORM_strp:
  case DW_FORM_strp_sup:
    return self->offset_size;
  case DW_FORM_GNU_addr_index:
  case DW_FORM_GNU_str_index:
  case DW_FORM_addrx:
  case DW_FORM_loclistx:
  case DW_FORM_ref_udata:
  case DW_FORM_rnglistx:
  case DW_FORM_sdata:
  case DW_FORM_strx:
  case DW_FORM_udata:
    return VARINT;
  case DW_FORM_string:
    return STRING;
  case DW_FORM_block:
  case DW_FORM_exprloc:
    return BLOCK;
  case DW_FORM_block1:
    return BLOCK1;
  case DW_FORM_block2:
    return BLOCK2;
  case DW_FORM_block4:
    return BLOCK4;
  case DW_FORM_indirect:
    return INDIRECT;
  default:
    return UNKNOWN;
  }
}

static Abbreviation *
read_abbreviation(const EmberDieWalk *self, const char *start)
{
  Dwarf_Die die = ember_die_walk_get(self, start);
  int tag = die.cu ? dwarf_tag(&die) : 0;
  Abbreviation *abbreviation;
  size_t n_attributes;
  guint name, form;

  if (tag <= 0 || dwarf_getattrcnt(die.abbrev, &n_attributes) != 0 ||
      n_attributes > MOST_ATTRIBUTES)
    return NULL;
  abbreviation = g_malloc(sizeof *abbreviation + n_attributes);
  *abbreviation = (Abbreviation){tag, dwarf_haschildren(&die) > 0};
  for (gsize i = 0; i < n_attributes && dwarf_getabbrevattr(die.abbrev, i, &name, &form, NULL) == 0;
       i++) {
    guint8 step = name == DW_AT_sibling && form == DW_FORM_ref4 ? SIBLING : get_step(self, form);
    guint n_steps = abbreviation->n_steps;

    abbreviation->has_ranges |= name == DW_AT_low_pc || name == DW_AT_ranges;
    if (n_steps > 0 && abbreviation->steps[n_steps - 1] + step < VARINT)
      abbreviation->steps[n_steps - 1] += step;
    else
      abbreviation->steps[abbreviation->n_steps++] = step;
  }
  return abbreviation;
}

static const Abbreviation *
find_abbreviation(EmberDieWalk *self, guint64 code, const char *start)
{
  Abbreviation *abbreviation;

  if (code < N_SHORT_CODES && self->by_short_code[code])
    return self->by_short_code[code];
  abbreviation = g_hash_table_lookup(self->abbreviations, GSIZE_TO_POINTER(code));
  if (!abbreviation) {
    abbreviation = read_abbreviation(self, start);
    g_hash_table_insert(self->abbreviations, GSIZE_TO_POINTER(code), abbreviation);
  }
  if (code < N_SHORT_CODES)
    self->by_short_code[code] = abbreviation;
  return abbreviation;
}

static void
take_step(EmberDieWalk *self, guint8 step)
{
  EmberCursor *cursor = &self->cursor;

  if (step == INDIRECT)
    step = get_step(self, ember_cursor_varint(cursor));
  if (step < VARINT)
    ember_cursor_take(cursor, step);
  else if (step == VARINT)
    while (ember_cursor_byte(cursor) >= 0x80) {
    }
  else if (step == STRING)
    ember_cursor_take(cursor, strnlen(cursor->rest.data, cursor->rest.length) + 1);
  else if (step == BLOCK)
    ember_cursor_take(cursor, ember_cursor_varint(cursor));
  else if (step <= BLOCK4)
    ember_cursor_take(cursor, ember_elf_read_number(self->elf, cursor, 1 << (step - BLOCK1)));
  else if (step == SIBLING)
    self->sibling = ember_elf_read_number(self->elf, cursor, 4);
  else
    ember_cursor_fail(cursor);
}

/* FALSE at the end of a list of children, and at damage, which fails the cursor. */
static gboolean
read_entry(EmberDieWalk *self)
{
  const char *start = self->cursor.rest.data;
  guint64 code = ember_cursor_varint(&self->cursor);
  const Abbreviation *abbreviation = code ? find_abbreviation(self, code, start) : NULL;

  self->sibling = 0;
  self->has_children = FALSE;
  if (code && !abbreviation)
    ember_cursor_fail(&self->cursor);
  if (!abbreviation)
    return FALSE;
  for (guint i = 0; i < abbreviation->n_steps; i++)
    take_step(self, abbreviation->steps[i]);
  self->die = (EmberDie){start, abbreviation->tag, self->die.depth, abbreviation->has_ranges};
  self->has_children = abbreviation->has_children;
  return !self->cursor.failed;
}

static gboolean
jump_to_sibling(EmberDieWalk *self)
{
  if (self->sibling > self->unit.length ||
      self->unit.data + self->sibling <= self->cursor.rest.data)
    return FALSE;
  self->cursor = ember_cursor(ember_text_after(self->unit, self->sibling));
  return TRUE;
}

const EmberDie *
ember_die_walk_next(EmberDieWalk *self, gboolean should_enter)
{
  guint deepest = self->die.depth + !!should_enter;

  while (!self->cursor.failed) {
    if (self->has_children && (self->die.depth < deepest || !jump_to_sibling(self)))
      self->die.depth++;
    if (self->die.depth == 0)
      break;
    if (!read_entry(self))
      self->die.depth--;
    else if (self->die.depth <= deepest)
      return &self->die;
    deepest = MIN(deepest, self->die.depth);
  }
  return NULL;
}

const EmberDie *
ember_die_walk_begin(EmberDieWalk *self, const Dwarf_Die *parent)
{
  self->cursor =
      ember_cursor(ember_text_after(self->unit, (const char *)parent->addr - self->unit.data));
  self->die.depth = 0;
  return read_entry(self) ? ember_die_walk_next(self, TRUE) : NULL;
}
