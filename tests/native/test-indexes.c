/* What stands in for libdw's slower ways must give what they give. */
#include "parsers/native/ember-aranges.h"
#include "parsers/native/ember-die-walk.h"
#include "tests/support/ember-test-formats.h"

#include <dwarf.h>

#define MOST_DEPTH 64

static EmberElf *
open_subject(const char *variant)
{
  g_autofree char *name = g_strconcat("subject-", variant, ".so", NULL);
  EmberElf *elf = ember_elf_open(g_test_get_filename(G_TEST_BUILT, "native", name, NULL));
  EmberText content;

  g_assert_nonnull(elf);
  content.data = elf_rawfile(elf->elf, &content.length);
  ember_test_keep_seed("elf", content);
  return elf;
}

/* Enters one entry in `one_in`, and returns how many it met. */
static guint
compare_walks(EmberDieWalk *walk, Dwarf_Die *root, guint one_in)
{
  const EmberDie *entry = ember_die_walk_begin(walk, root);
  Dwarf_Die path[MOST_DEPTH];
  guint depth = dwarf_child(root, &path[1]) == 0, n_met = 0;

  while (depth > 0) {
    Dwarf_Die *die = &path[depth];
    gboolean should_enter = ++n_met % one_in == 0;

    g_assert_nonnull(entry);
    g_assert_true(entry->start == die->addr);
    g_assert_cmpuint(entry->depth, ==, depth);
    g_assert_cmpuint(entry->tag, ==, dwarf_tag(die));
    g_assert_cmpint(entry->has_ranges, ==,
                    dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges));
    entry = ember_die_walk_next(walk, should_enter);
    if (should_enter && dwarf_child(die, die + 1) == 0)
      depth++;
    else
      while (depth > 0 && dwarf_siblingof(&path[depth], &path[depth]) != 0)
        depth--;
  }
  g_assert_null(entry);
  return n_met;
}

static void
test_walk(gconstpointer variant)
{
  g_autoptr(EmberElf) elf = open_subject(variant);
  Dwarf *dwarf = dwarf_begin_elf(elf->elf, DWARF_C_READ, NULL);
  Dwarf_Die unit, split;
  guint n_met = 0;

  for (Dwarf_CU *cu = NULL; dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, &split) == 0;) {
    Dwarf_Die *root = split.addr ? &split : &unit;
    EmberDieWalk *walk = ember_die_walk_new(elf, root);
    Dwarf_Die child;

    for (guint one_in = 1; one_in <= 3; one_in++)
      n_met += compare_walks(walk, root, one_in);
    for (int status = dwarf_child(root, &child); status == 0;
         status = dwarf_siblingof(&child, &child))
      compare_walks(walk, &child, 1);
    ember_die_walk_free(walk);
  }
  g_assert_cmpuint(n_met, >, 50);
  dwarf_end(dwarf);
}

static void
test_aranges(gconstpointer variant)
{
  g_autoptr(EmberElf) elf = open_subject(variant);
  Dwarf *dwarf = dwarf_begin_elf(elf->elf, DWARF_C_READ, NULL);
  EmberRangeIndex index = {0};
  GElf_Shdr text;
  guint n_found = 0;

  ember_aranges_read(elf, &index);
  g_assert_nonnull(ember_elf_find_section(elf, ".text", &text));
  for (guint64 address = text.sh_addr - 1; address <= text.sh_addr + text.sh_size; address++) {
    const EmberAddressRange *range = ember_range_index_find(&index, address, G_MAXINT64, NULL);
    Dwarf_Die unit;

    g_assert_cmpint(range != NULL, ==, dwarf_addrdie(dwarf, address, &unit) != NULL);
    if (range)
      g_assert_cmpuint(ember_unit_range_get_offset(range), ==,
                       dwarf_dieoffset(&unit) - dwarf_cuoffset(&unit));
    n_found += range != NULL;
  }
  g_assert_cmpuint(n_found, >, 50);
  ember_range_index_clear(&index);
  dwarf_end(dwarf);
}

/* Ranges are added between look-ups, as when units are met late. */
static void
test_ranges(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  EmberRangeIndex index = {0};
  EmberAddressRange ranges[400];

  for (guint32 n = 0; n < G_N_ELEMENTS(ranges); n++) {
    guint64 start = g_rand_int_range(random, 0, 4000);

    ranges[n] = (EmberAddressRange){start, start + g_rand_int_range(random, 0, 2 << n % 10),
                                    g_rand_int_range(random, 0, 9), n};
    ember_range_index_add(&index, ranges[n]);
    for (guint round = 0; round < 20; round++) {
      guint64 address = g_rand_int_range(random, 0, 5000);
      const EmberAddressRange *found = ember_range_index_find(&index, address, 6, NULL),
                              *best = NULL;

      for (const EmberAddressRange *each = ranges; each <= ranges + n; each++) {
        if (each->start <= address && address < each->end && each->since <= 6 &&
            (!best || each->since >= best->since))
          best = each;
      }
      g_assert_cmpint(found ? (int)found->value : -1, ==, best ? (int)best->value : -1);
    }
  }
  ember_range_index_clear(&index);
}

int
main(int argc, char **argv)
{
  static const char *const variants[] = {"dwarf5", "dwarf4", "dwarf64", "split", "debug-frame"};

  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
    g_autofree char *walk = g_strconcat("/indexes/walk/", variants[i], NULL);
    g_autofree char *aranges = g_strconcat("/indexes/aranges/", variants[i], NULL);

    g_test_add_data_func(walk, variants[i], test_walk);
    g_test_add_data_func(aranges, variants[i], test_aranges);
  }
  g_test_add_func("/indexes/ranges", test_ranges);
  return g_test_run();
}
