/* An image as a render node, in the form that is cheapest for the renderer in use. */
#pragma once

#include <gtk/gtk.h>

/* `image` is opaque, fills `bounds`, and must not change while it is referenced: it is not copied.
 * `widget` must be realized. */
GskRenderNode *ember_image_node_new(GtkWidget *widget, cairo_surface_t *image,
                                    const graphene_rect_t *bounds);
