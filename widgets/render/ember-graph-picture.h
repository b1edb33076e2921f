/* The picture of a layout: a flame graph, or ranked bars. */
#pragma once

#include "widgets/render/ember-display-list.h"

/* The layout's slice, with its top left at the origin, and no background. */
void ember_layout_draw(const EmberLayout *layout, EmberDisplayList *list);

/* In a compact graph, a frame's label before it is cut, and the share that follows if there is
 * room; NULL if it has none. */
void ember_box_get_label(const EmberLayout *layout, const EmberBox *box, GString *label);
char *ember_box_dup_share(const EmberLayout *layout, const EmberBox *box, EmberNumberStyle numbers);
/* The width of the sign at the start of a box that opens or closes a fold; 0 if it has none. */
double ember_box_get_handle_width(const EmberLayout *layout, const EmberBox *box);
