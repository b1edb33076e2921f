/* Runs a line number program (DWARF 5, section 6.2). libdw allocates each row by itself and sorts
 * them all, which takes a seventh of a small recording's load, so it reads only the files' names.
 */
#include "parsers/native/ember-line-table.h"

#include "parsers/native/ember-range-index.h"

#include <dwarf.h>

typedef struct {
  guint32 first;
  guint32 last; /* has only the address where the sequence ends */
} Sequence;

struct _EmberLineTable {
  Dwarf_Files *files;
  GArray *rows;
  GArray *sequences;
  EmberRangeIndex ranges;
};

typedef struct {
  const EmberElf *elf;
  EmberText length; /* where the table states it */
  guint step;       /* the least length of an instruction */
  gint8 line_base;
  guint8 line_range;
  guint8 first_special;
  EmberText operand_counts;
  EmberText program;
} Header;

static guint64
read_signed(EmberCursor *cursor)
{
  gsize before = cursor->rest.length;
  guint64 value = ember_cursor_varint(cursor);
  gsize n_bits = 7 * (before - cursor->rest.length);

  return n_bits > 0 && n_bits < 64 && value >> (n_bits - 1) ? value | G_MAXUINT64 << n_bits : value;
}

static gboolean
read_header(Header *self, EmberCursor section)
{
  EmberCursor table = ember_elf_take_unit(self->elf, &section, &self->length);
  guint64 version = ember_elf_read_number(self->elf, &table, 2);

  ember_cursor_take(&table, version >= 5 ? 2 : 0);
  EmberCursor fields = ember_cursor(
      ember_cursor_take(&table, ember_elf_read_number(self->elf, &table, self->length.length)));

  self->step = ember_cursor_byte(&fields);
  /* The operations in an instruction, and whether rows start as statements. */
  ember_cursor_take(&fields, version >= 4 ? 2 : 1);
  self->line_base = (gint8)ember_cursor_byte(&fields);
  self->line_range = ember_cursor_byte(&fields);
  self->first_special = ember_cursor_byte(&fields);
  self->operand_counts = ember_cursor_take(&fields, (guint64)self->first_special - 1);
  self->program = table.rest;
  return version >= 2 && version <= 5 && !fields.failed && self->line_range > 0;
}

/* Of rows at one address, the last counts. */
static void
add_row(EmberLineTable *self, guint32 first, EmberLineRow row)
{
  EmberLineRow *last = self->rows->len > first
                           ? &g_array_index(self->rows, EmberLineRow, self->rows->len - 1)
                           : NULL;

  if (!last || row.address > last->address)
    g_array_append_val(self->rows, row);
  else if (row.address == last->address)
    *last = row;
}

static void
end_sequence(EmberLineTable *self, guint32 first, guint64 end)
{
  guint32 number = self->sequences->len;
  guint64 start;

  add_row(self, first, (EmberLineRow){end});
  start = g_array_index(self->rows, EmberLineRow, first).address;
  end = g_array_index(self->rows, EmberLineRow, self->rows->len - 1).address;
  if (ember_elf_is_dropped(start)) {
    g_array_set_size(self->rows, first);
    return;
  }
  ember_range_index_add(&self->ranges, (EmberAddressRange){start, end, -(gint64)number, number});
  g_array_append_vals(self->sequences, &(Sequence){first, self->rows->len - 1}, 1);
}

static void
run_sequence(EmberLineTable *self, const Header *header, EmberCursor *program)
{
  guint32 first = self->rows->len;
  EmberLineRow row = {0, 1, 1};

  while (program->rest.length) {
    guint8 opcode = ember_cursor_byte(program);

    if (opcode >= header->first_special) {
      opcode -= header->first_special;
      row.address += (guint64)(opcode / header->line_range) * header->step;
      row.line += header->line_base + opcode % header->line_range;
      add_row(self, first, row);
    } else if (opcode == 0) {
      EmberCursor extended = ember_cursor(ember_cursor_take(program, ember_cursor_varint(program)));

      opcode = ember_cursor_byte(&extended);
      if (opcode == DW_LNE_set_address)
        row.address = ember_elf_read_number(header->elf, &extended, MIN(extended.rest.length, 8));
      if (opcode == DW_LNE_end_sequence) {
        end_sequence(self, first, row.address);
        return;
      }
    } else if (opcode == DW_LNS_copy) {
      add_row(self, first, row);
    } else if (opcode == DW_LNS_advance_pc) {
      row.address += ember_cursor_varint(program) * header->step;
    } else if (opcode == DW_LNS_advance_line) {
      row.line += read_signed(program);
    } else if (opcode == DW_LNS_set_file) {
      row.file = ember_cursor_varint(program);
    } else if (opcode == DW_LNS_const_add_pc) {
      row.address += (guint64)((255 - header->first_special) / header->line_range) * header->step;
    } else if (opcode == DW_LNS_fixed_advance_pc) {
      row.address += ember_elf_read_number(header->elf, program, 2);
    } else {
      for (guint8 left = header->operand_counts.data[opcode - 1]; left > 0; left--)
        ember_cursor_varint(program);
    }
  }
}

/* Meanwhile the table's length, in our private copy, says that it ends before its program. */
static void
read_files(EmberLineTable *self, const Header *header, Dwarf_Die *unit)
{
  char *field = (char *)header->length.data;
  gsize size = header->length.length;
  guint64 length = header->program.data - field - size;
  char stated[sizeof length];

  memcpy(stated, field, size);
  for (gsize i = 0; i < size; i++)
    field[header->elf->is_big_endian ? size - 1 - i : i] = (char)(length >> 8 * i);
  if (dwarf_getsrcfiles(unit, &self->files, NULL) != 0)
    self->files = NULL;
  memcpy(field, stated, size);
}

EmberLineTable *
ember_line_table_new(EmberElf *elf, Dwarf_Die *unit)
{
  EmberLineTable *self = g_new0(EmberLineTable, 1);
  Elf_Scn *section = ember_elf_find_section(elf, ".debug_line", NULL);
  EmberText content =
      ember_elf_get_content(section ? section : ember_elf_find_section(elf, ".zdebug_line", NULL));
  Header header = {elf};
  Dwarf_Attribute attribute;
  Dwarf_Word offset;

  self->rows = g_array_new(FALSE, FALSE, sizeof(EmberLineRow));
  self->sequences = g_array_new(FALSE, FALSE, sizeof(Sequence));
  if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0 ||
      offset >= content.length ||
      !read_header(&header, ember_cursor(ember_text_after(content, offset))))
    return self;
  read_files(self, &header, unit);
  for (EmberCursor program = ember_cursor(header.program); program.rest.length;)
    run_sequence(self, &header, &program);
  return self;
}

void
ember_line_table_free(EmberLineTable *self)
{
  g_array_unref(self->rows);
  g_array_unref(self->sequences);
  ember_range_index_clear(&self->ranges);
  g_free(self);
}

const EmberLineRow *
ember_line_table_find(EmberLineTable *self, guint64 address)
{
  const EmberAddressRange *range = ember_range_index_find(&self->ranges, address, G_MAXINT64, NULL);
  const EmberLineRow *rows = (EmberLineRow *)self->rows->data;
  Sequence rest;

  if (!range)
    return NULL;
  for (rest = g_array_index(self->sequences, Sequence, range->value); rest.first + 1 < rest.last;) {
    guint32 middle = rest.first + (rest.last - rest.first) / 2;

    if (rows[middle].address <= address)
      rest.first = middle;
    else
      rest.last = middle;
  }
  return &rows[rest.first];
}

const char *
ember_line_table_get_file(const EmberLineTable *self, guint32 file)
{
  return dwarf_filesrc(self->files, file, NULL, NULL);
}
