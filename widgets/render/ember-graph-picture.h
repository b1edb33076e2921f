/* The picture of a layout: a flame graph, or ranked bars. */
#pragma once

#include "widgets/render/ember-display-list.h"

/* The layout's slice, with its top left at the origin, and no background. */
void ember_layout_draw(const EmberLayout *layout, EmberDisplayList *list);
