/* What lies at an address. */
#include "parsers/adapters/ember-addresses.h"

#include <glib/gi18n.h>

/* A library's segments are mapped over one range that reserves room for them all. */
#define MOST_NESTED 16

void
ember_address_table_clear(EmberAddressTable *self)
{
  g_clear_pointer(&self->ranges, g_array_unref);
}

void
ember_address_table_add(EmberAddressTable *self, EmberProfileBuilder *builder,
                        EmberAddressRange range)
{
  if (!ember_profile_builder_charge(builder, sizeof range))
    return;
  if (!self->ranges)
    self->ranges = g_array_new(FALSE, FALSE, sizeof range);
  g_array_append_val(self->ranges, range);
  self->is_sorted = FALSE;
}

static int
compare_ranges(gconstpointer a, gconstpointer b)
{
  const EmberAddressRange *left = a, *right = b;

  if (left->pid != right->pid)
    return left->pid < right->pid ? -1 : 1;
  return (left->start > right->start) - (left->start < right->start);
}

const EmberAddressRange *
ember_address_table_find(EmberAddressTable *self, gint64 pid, guint64 address)
{
  if (!self->ranges)
    return NULL;
  if (!self->is_sorted)
    g_array_sort(self->ranges, compare_ranges);
  self->is_sorted = TRUE;

  const EmberAddressRange *ranges = &g_array_index(self->ranges, EmberAddressRange, 0);
  guint n_before = 0;

  for (guint high = self->ranges->len; n_before < high;) {
    guint middle = n_before + (high - n_before) / 2;
    if (compare_ranges(&ranges[middle], &(EmberAddressRange){pid, address}) <= 0)
      n_before = middle + 1;
    else
      high = middle;
  }
  for (guint back = 1; back <= MIN(n_before, MOST_NESTED); back++)
    if (ranges[n_before - back].pid == pid && address < ranges[n_before - back].end)
      return &ranges[n_before - back];
  return NULL;
}

EmberFunctionId
ember_unnamed_function(EmberProfileBuilder *builder, EmberText module, guint64 offset)
{
  g_autoptr(GString) name = g_string_new_len(module.data, (gssize)module.length);

  g_string_append_printf(name, "%s0x%" G_GINT64_MODIFIER "x", module.length ? "+" : "", offset);
  ember_profile_builder_note(
      builder, _("The file has no symbol for some frames, which are shown by address."));
  return ember_profile_builder_function(
      builder, &(EmberFunctionInfo){.symbol = {name->str, name->len}, .module = module});
}
