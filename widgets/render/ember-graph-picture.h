/* The picture of a layout: a flame graph, or ranked bars. */
#pragma once

#include "widgets/render/ember-display-list.h"

/* The layout's slice, with its top left at the origin, and no background. */
void ember_layout_draw(const EmberLayout *layout, EmberDisplayList *list);

/* The same, for a back end that shares out the frames: `add_frames` must add what
 * ember_layout_add_frames() does for all of the boxes. */
typedef void (*EmberAddFramesFunc)(const EmberLayout *layout, guint first, guint end,
                                   EmberDisplayList *list);
void ember_layout_draw_with(const EmberLayout *layout, EmberAddFramesFunc add_frames,
                            EmberDisplayList *list);
void ember_layout_add_frames(const EmberLayout *layout, guint first, guint end,
                             EmberDisplayList *list);

/* In a compact graph, a frame's label before it is cut, and the share that follows if there is
 * room; NULL if it has none. */
void ember_box_get_label(const EmberLayout *layout, const EmberBox *box, GString *label);
char *ember_box_dup_share(const EmberLayout *layout, const EmberBox *box, EmberNumberStyle numbers);
/* The width of the sign at the start of a box that opens or closes a fold; 0 if it has none. */
double ember_box_get_handle_width(const EmberLayout *layout, const EmberBox *box);
