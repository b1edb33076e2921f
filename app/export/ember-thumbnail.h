/* A small flame graph with no text, for file managers. */
#pragma once

#include "model/tree/ember-call-tree.h"

#include <cairo.h>

/* `size` pixels wide and three quarters as high. */
cairo_surface_t *ember_thumbnail_render(EmberCallTree *tree, guint size);
