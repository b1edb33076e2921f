/* Records by id, in a sorted array: no choice of ids can make it slow. Hints spare most searches.
 */
#include "parsers/syntax/ember-id-table.h"

void
ember_id_table_clear(EmberIdTable *self)
{
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->hints, g_free);
  self->hint_bits = 0;
}

gboolean
ember_id_table_add(EmberIdTable *self, EmberProfileBuilder *builder, guint64 id, EmberText bytes)
{
  EmberIdEntry entry = {id, bytes, EMBER_NONE};

  if (!ember_profile_builder_charge(builder, sizeof entry))
    return FALSE;
  if (!self->entries)
    self->entries = g_array_new(FALSE, FALSE, sizeof entry);
  else if (id < g_array_index(self->entries, EmberIdEntry, self->entries->len - 1).id)
    self->is_unsorted = TRUE;
  g_array_append_val(self->entries, entry);
  return TRUE;
}

static int
compare_ids(gconstpointer a, gconstpointer b)
{
  const EmberIdEntry *left = a, *right = b;
  return (left->id > right->id) - (left->id < right->id);
}

static guint32 *
get_hint(EmberIdTable *self, guint64 id)
{
  if (G_UNLIKELY(self->entries->len > (G_GUINT64_CONSTANT(1) << self->hint_bits) / 2)) {
    self->hint_bits = g_bit_storage(self->entries->len) + 2;
    g_free(self->hints);
    self->hints = g_new0(guint32, (gsize)1 << self->hint_bits);
  }
  return &self->hints[id * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> (64 - self->hint_bits)];
}

EmberIdEntry *
ember_id_table_find(EmberIdTable *self, guint64 id)
{
  if (!self->entries)
    return NULL;
  if (self->is_unsorted)
    g_array_sort(self->entries, compare_ids);
  self->is_unsorted = FALSE;

  EmberIdEntry *entries = &g_array_index(self->entries, EmberIdEntry, 0);
  guint low = 0, high = self->entries->len;

  /* Most writers count from 1. */
  if (id > 0 && id < high && entries[id - 1].id == id && entries[id].id != id)
    return &entries[id - 1];

  guint32 *hint = get_hint(self, id);
  if (entries[*hint].id == id && (*hint + 1 == high || entries[*hint + 1].id != id))
    return &entries[*hint];

  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (entries[middle].id <= id)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0 || entries[low - 1].id != id)
    return NULL;
  *hint = low - 1;
  return &entries[low - 1];
}
