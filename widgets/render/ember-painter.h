/* The Cairo back end of display lists, for the window, PNG and PDF alike. A painter keeps its fonts
 * and images, so keep it for as long as the style stays the same. */
#pragma once

#include "widgets/render/ember-display-list.h"

typedef struct _EmberPainter EmberPainter;

/* Copies `style`. Edges fall on whole pixels of a surface that has `scale` of them to a unit. A
 * scale of 0 is for vector surfaces: nothing is rounded, and labels are real text. */
EmberPainter *ember_painter_new(const EmberStyle *style, double scale);
void ember_painter_free(EmberPainter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPainter, ember_painter_free)

/* Until the end, what is added to the painter's list is painted on `cr`. */
EmberDisplayList *ember_painter_begin(EmberPainter *self, cairo_t *cr, double width, double height);
void ember_painter_end(EmberPainter *self);

/* The same on the theme's background, many times faster, if boxes lie in rows that do not overlap
 * and have nothing else behind them. The scale must not be 0, and becomes the device scale of the
 * image, which is to destroy, and is in an error state if Cairo has none of that size. */
EmberDisplayList *ember_painter_begin_image(EmberPainter *self, double width, double height);
cairo_surface_t *ember_painter_end_image(EmberPainter *self);

/* The part of its place that a box covers, for drawing an outline round it. */
cairo_rectangle_t ember_painter_get_box_area(EmberPainter *self, double x, double y, double width);
