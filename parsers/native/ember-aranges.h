/* .debug_aranges, which says what unit of DWARF each address is in. */
#pragma once

#include "parsers/native/ember-elf.h"
#include "parsers/native/ember-range-index.h"

/* A range of the unit whose header is at `offset` in .debug_info. Of several copies of a template
 * the linker keeps the first, so where ranges overlap, the earlier unit's is found. */
static inline EmberAddressRange
ember_unit_range(guint64 start, guint64 end, guint64 offset)
{
  return (EmberAddressRange){start, end, -(gint64)(offset & G_MAXINT64)};
}

static inline guint64
ember_unit_range_get_offset(const EmberAddressRange *range)
{
  return -range->since;
}

/* Adds the ranges that `elf` lists, as far as they are whole. */
void ember_aranges_read(const EmberElf *elf, EmberRangeIndex *index);
