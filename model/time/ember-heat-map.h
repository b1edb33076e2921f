/* Activity folded into columns of a second each, so that periodic work lines up. Runs that are very
 * short or very long get shorter or longer columns. Safe on any thread. */
#pragma once

#include "model/time/ember-activity.h"

typedef struct {
  gint64 period; /* the time that a column covers */
  guint n_columns;
  guint n_rows;
  /* A bucket per cell: column after column, each from its lowest row up. The last column stops
   * where the run does. */
  EmberActivity *cells;
  EmberTimeUnit unit;
} EmberHeatMap;

/* Of the marked samples, or of all if `marks` is NULL. NULL if cancelled. */
EmberHeatMap *ember_heat_map_new(const EmberCallTree *tree, const guint8 *marks,
                                 GCancellable *cancellable);
void ember_heat_map_free(EmberHeatMap *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHeatMap, ember_heat_map_free)

/* The time from one cell to another, in either order, both included. */
EmberRange ember_heat_map_get_range(const EmberHeatMap *self, guint cell, guint other);
