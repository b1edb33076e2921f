/* flamegraph.pl's palette.map, which keeps a name's colour the same from graph to graph. The table
 * is an EmberStyle.fixed_colors. */
#pragma once

#include "model/session/ember-style.h"
#include "model/tree/ember-call-tree.h"

/* A file that does not exist gives an empty table. */
GHashTable *ember_palette_map_read(const char *path, GError **error);
/* Adds the colours that `style` gives to those of the tree's functions that have none yet. */
void ember_palette_map_extend(GHashTable *colors, const EmberStyle *style,
                              const EmberCallTree *tree);
gboolean ember_palette_map_write(GHashTable *colors, const char *path, GError **error);
