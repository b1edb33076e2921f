/* Where a function is in a layout. */
#pragma once

#include "widgets/render/ember-layout.h"

/* Of EmberBox: its own boxes, the folds that hold it, and the parts of runs of narrow frames that
 * hide it at any depth. The last take a pass over the tree, and are left out of a moving scene. */
GArray *ember_layout_light(const EmberLayout *layout, EmberFunctionId function);
