/* Going through the entries (DIEs) of a unit of DWARF, in the order of the file. */
#pragma once

#include "parsers/native/ember-elf.h"

#include <elfutils/libdw.h>

/* What is known of one unit's layout. It serves one walk at a time. */
typedef struct _EmberDieWalk EmberDieWalk;

typedef struct {
  const char *start;
  guint tag;           /* DW_TAG_subprogram and so on */
  guint depth;         /* 1 for a child of the entry that the walk began at */
  gboolean has_ranges; /* of addresses */
} EmberDie;

/* `unit` is the unit's own entry, which may be in a .dwo file of `elf`. */
EmberDieWalk *ember_die_walk_new(const EmberElf *elf, Dwarf_Die *unit);
void ember_die_walk_free(EmberDieWalk *self);

/* The first entry below `parent`. This and the next give NULL at the end, or at damage. */
const EmberDie *ember_die_walk_begin(EmberDieWalk *self, const Dwarf_Die *parent);
/* The next entry, past the children of the last unless `should_enter`. */
const EmberDie *ember_die_walk_next(EmberDieWalk *self, gboolean should_enter);
/* The entry as libdw has it, for its attributes. */
Dwarf_Die ember_die_walk_get(const EmberDieWalk *self, const char *start);
