/* Images of rows of boxes, written straight to memory. Cairo would take a microsecond for each of
 * tens of thousands of boxes. */
#pragma once

#include "widgets/render/ember-style.h"

#include <cairo.h>

typedef struct _EmberStripes EmberStripes;

EmberStripes *ember_stripes_new(EmberColor background);
void ember_stripes_free(EmberStripes *self);

/* In pixels; `scale` becomes the image's device scale. */
void ember_stripes_begin(EmberStripes *self, int width, int height, double scale);
/* In whole pixels. Two areas cover either the same lines or none in common. */
void ember_stripes_fill(EmberStripes *self, const cairo_rectangle_t *area, EmberColor color);
/* An opaque image to destroy, which is in an error state if Cairo has none of that size. */
cairo_surface_t *ember_stripes_end(EmberStripes *self);
