/* Records by id, in a sorted array: no choice of ids can make it slow. Hints spare most searches.
 */
#include "parsers/syntax/ember-id-table.h"

#include "model/base/ember-sort.h"

void
ember_id_table_clear(EmberIdTable *self)
{
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->hints, g_free);
  *self = (EmberIdTable){0};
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

static const char *
get_no_text(guint32 id, guint nth, gconstpointer data)
{
  return NULL;
}

static void
sort_entries(EmberIdTable *self)
{
  g_autoptr(GArray) unsorted = self->entries;
  g_autofree EmberSortItem *items = g_new(EmberSortItem, unsorted->len);

  for (guint i = 0; i < unsorted->len; i++)
    items[i] = (EmberSortItem){g_array_index(unsorted, EmberIdEntry, i).id, i, TRUE};
  ember_sort(items, unsorted->len, get_no_text, NULL);
  self->entries = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(EmberIdEntry)), unsorted->len);
  for (guint i = 0; i < unsorted->len; i++)
    g_array_index(self->entries, EmberIdEntry, i) =
        g_array_index(unsorted, EmberIdEntry, items[i].id);
  self->is_unsorted = FALSE;
}

/* Ids that lie close together keep their order, and so the cache's lines. */
static guint32 *
get_hint(const EmberIdTable *self, guint64 id)
{
  guint64 offset = id - g_array_index(self->entries, EmberIdEntry, 0).id;

  if (offset >> self->hint_bits)
    offset = id * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> (64 - self->hint_bits);
  return &self->hints[offset];
}

static void
renew_hints(EmberIdTable *self)
{
  self->hint_bits = g_bit_storage(self->entries->len) + 2;
  g_free(self->hints);
  self->hints = g_new0(guint32, (gsize)1 << self->hint_bits);
  for (guint i = 0; i < self->entries->len; i++)
    *get_hint(self, g_array_index(self->entries, EmberIdEntry, i).id) = i;
}

static gboolean
is_last_of(const EmberIdEntry *entries, guint length, guint at, guint64 id)
{
  return entries[at].id == id && (at + 1 == length || entries[at + 1].id != id);
}

static gboolean
lacks_hints(const EmberIdTable *self)
{
  return self->entries->len > (G_GUINT64_CONSTANT(1) << self->hint_bits) / 2;
}

void
ember_id_table_share(EmberIdTable *self)
{
  if (self->is_unsorted)
    sort_entries(self);
  if (self->entries && lacks_hints(self))
    renew_hints(self);
}

EmberIdEntry *
ember_id_table_find(EmberIdTable *self, guint64 id)
{
  if (!self->entries)
    return NULL;
  if (self->is_unsorted)
    sort_entries(self);

  EmberIdEntry *entries = &g_array_index(self->entries, EmberIdEntry, 0);
  guint low = 0, high = self->entries->len;

  /* Most writers count up, one by one. */
  guint64 guess = id - entries[0].id;
  if (guess < high && entries[high - 1].id - entries[0].id < high &&
      is_last_of(entries, high, guess, id))
    return &entries[guess];

  if (G_UNLIKELY(lacks_hints(self)))
    renew_hints(self);
  guint32 *hint = get_hint(self, id);
  guint32 hinted = __atomic_load_n(hint, __ATOMIC_RELAXED);
  if (is_last_of(entries, high, hinted, id))
    return &entries[hinted];

  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (entries[middle].id <= id)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0 || entries[low - 1].id != id)
    return NULL;
  __atomic_store_n(hint, low - 1, __ATOMIC_RELAXED);
  return &entries[low - 1];
}
