/* What a reader knows of each id, while ids still come and go. A record is a struct that starts
 * with its guint64 id. The map is a GTree, so that no choice of ids can make it slow. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* `free_record` frees the record itself too. */
GTree *ember_id_map_new(GDestroyNotify free_record);
/* NULL if there is none. */
gpointer ember_id_map_find(GTree *self, guint64 id);
/* Finds the record, or adds one of `size` zero bytes and charges `builder` for it. */
gpointer ember_id_map_get(GTree *self, EmberProfileBuilder *builder, guint64 id, gsize size);
void ember_id_map_remove(GTree *self, guint64 id);
