/* Draws boxes and their labels with Cairo, for the window, PNG and PDF alike. A painter keeps the
 * labels that it has shaped, so keep it for as long as the style stays the same. */
#pragma once

#include "widgets/render/ember-layout.h"

typedef struct _EmberPainter EmberPainter;

/* Copies `style`. Edges fall on whole pixels of a surface that has `scale` of them to a unit. A
 * scale of 0 is for vector surfaces: nothing is rounded, and labels are real text. */
EmberPainter *ember_painter_new(const EmberStyle *style, double scale);
void ember_painter_free(EmberPainter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPainter, ember_painter_free)

/* The layout's slice, with its top left at the origin. The background is left to the caller. */
void ember_painter_draw_layout(EmberPainter *self, cairo_t *cr, const EmberLayout *layout);
/* The same picture on the theme's background, as an image to destroy, many times faster. The
 * painter's scale must not be 0, and becomes the image's device scale. */
cairo_surface_t *ember_painter_render_layout(EmberPainter *self, const EmberLayout *layout);

/* One box, a row high, less the gaps that part it from its neighbours. `name` (nullable) is
 * shortened to fit. Cut the box to the view first, so that its label stays in sight. */
void ember_painter_draw_box(EmberPainter *self, cairo_t *cr, double x, double y, double width,
                            EmberColor fill, const char *name);
/* The same in two passes, for thousands of boxes: begin an image on the theme's background, fill
 * them all, end it, then label them. The image is to destroy, and the scale must not be 0. */
void ember_painter_begin_image(EmberPainter *self, double width, double height);
void ember_painter_fill_box(EmberPainter *self, double x, double y, double width, EmberColor fill);
cairo_surface_t *ember_painter_end_image(EmberPainter *self);
void ember_painter_label_box(EmberPainter *self, cairo_t *cr, double x, double y, double width,
                             EmberColor fill, const char *name);
/* The part of its place that such a box covers, for drawing an outline round it. */
cairo_rectangle_t ember_painter_get_box_area(EmberPainter *self, double x, double y, double width);

/* A line of text, centred in the row whose top is `y`. It is not shortened. */
void ember_painter_draw_text(EmberPainter *self, cairo_t *cr, double x, double y, EmberColor ink,
                             const char *text);
double ember_painter_measure(EmberPainter *self, const char *text);
