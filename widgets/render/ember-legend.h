/* What the colours of a graph mean. */
#pragma once

#include "widgets/render/ember-colors.h"

typedef struct {
  EmberColor color;
  char *label; /* translated, or a name from the profile */
} EmberLegendEntry;

/* Of EmberLegendEntry, which it frees: the kinds in the tree, its heaviest modules or packages, or
 * the steps of a comparison. Empty for a palette whose colours mean nothing. */
GArray *ember_legend_new(const EmberStyle *style, EmberViewTree *view_tree);
