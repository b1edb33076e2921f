/* DWARF 5, section 6.1.2. libdw's own reader opens every unit that is listed, which is the work
 * that the table is there to save. */
#include "parsers/native/ember-aranges.h"

static void
read_set(const EmberElf *elf, EmberCursor *section, EmberRangeIndex *index)
{
  const char *start = section->rest.data;
  EmberText length;
  EmberCursor set = ember_elf_take_unit(elf, section, &length);
  guint64 version = ember_elf_read_number(elf, &set, 2);
  guint64 offset = ember_elf_read_number(elf, &set, length.length);
  guint size = ember_cursor_byte(&set);
  guint segment_size = ember_cursor_byte(&set);

  if (version != 2 || (size != 4 && size != 8) || segment_size != 0)
    return;
  /* The pairs are aligned to their size. */
  ember_cursor_take(&set, -(gsize)(set.rest.data - start) % (2 * (gsize)size));
  while (set.rest.length >= 2 * (gsize)size) {
    guint64 address = ember_elf_read_number(elf, &set, size);
    guint64 end = address + ember_elf_read_number(elf, &set, size);

    if (!ember_elf_is_dropped(address))
      ember_range_index_add(index, ember_unit_range(address, end, offset));
  }
}

void
ember_aranges_read(const EmberElf *elf, EmberRangeIndex *index)
{
  EmberCursor section =
      ember_cursor(ember_elf_get_content(ember_elf_find_section(elf, ".debug_aranges", NULL)));

  while (section.rest.length)
    read_set(elf, &section, index);
}
