/* What a reader knows of each id, while ids still come and go. */
#include "parsers/syntax/ember-id-map.h"

#define NODE_SIZE 64

static int
compare_ids(gconstpointer a, gconstpointer b, gpointer unused)
{
  guint64 left = *(const guint64 *)a, right = *(const guint64 *)b;
  return (left > right) - (left < right);
}

GTree *
ember_id_map_new(GDestroyNotify free_record)
{
  return g_tree_new_full(compare_ids, NULL, NULL, free_record);
}

gpointer
ember_id_map_find(GTree *self, guint64 id)
{
  return g_tree_lookup(self, &id);
}

gpointer
ember_id_map_get(GTree *self, EmberProfileBuilder *builder, guint64 id, gsize size)
{
  guint64 *record = g_tree_lookup(self, &id);

  if (!record) {
    ember_profile_builder_charge(builder, NODE_SIZE + size);
    record = g_malloc0(size);
    *record = id;
    g_tree_insert(self, record, record);
  }
  return record;
}

void
ember_id_map_remove(GTree *self, guint64 id)
{
  g_tree_remove(self, &id);
}
