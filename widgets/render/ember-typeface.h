/* A font at one size, which measures and draws single lines of text quickly. */
#pragma once

#include "model/base/ember-text.h"

#include <cairo.h>

typedef struct _EmberTypeface EmberTypeface;

/* For vector surfaces, nothing is hinted and text stays text. */
EmberTypeface *ember_typeface_new(const char *family, double pixels, gboolean is_vector);
void ember_typeface_free(EmberTypeface *self);

/* An EmberMeasureFunc whose data is the typeface. */
double ember_typeface_measure(EmberText text, gpointer typeface);
/* With the current source, centred vertically in [top, top + height). */
void ember_typeface_draw(EmberTypeface *self, cairo_t *cr, double x, double top, double height,
                         const char *text);
