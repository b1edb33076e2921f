/* A picture of time as a flat list of what to draw, back to front. The window, PNG and PDF paint it
 * with Cairo, and the SVG writer reads the same list. */
#pragma once

#include "model/base/ember-numbers.h"
#include "widgets/render/ember-painter.h"

typedef enum {
  EMBER_ITEM_AREA,
  EMBER_ITEM_BOX,     /* a call: a row high, with `text` shortened to fit */
  EMBER_ITEM_OUTLINE, /* round such a box */
  EMBER_ITEM_TEXT,    /* centred in the row whose top is `y` */
} EmberItemType;

typedef enum {
  EMBER_ANCHOR_START,
  EMBER_ANCHOR_MIDDLE,
  EMBER_ANCHOR_END,
} EmberAnchor;

typedef struct {
  guint8 type;   /* EmberItemType */
  guint8 anchor; /* EmberAnchor: which part of a text lies at `x` */
  EmberColor color;
  float opacity;
  double x;
  double y;
  double width;
  double height;
  const char *text;  /* nullable */
  const char *title; /* what it stands for, in words; nullable */
} EmberItem;

typedef struct {
  EmberStyle style;
  const EmberTheme *theme;
  EmberNumberStyle numbers;
  gboolean wants_titles;
  double width;
  double height;
  GArray *items; /* of EmberItem */
  GPtrArray *strings;
} EmberSketch;

/* Borrows what `style` points to, and the names of the profile that it is given to draw. */
EmberSketch *ember_sketch_new(const EmberStyle *style, EmberNumberStyle numbers, double width,
                              double height);
void ember_sketch_free(EmberSketch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSketch, ember_sketch_free)

/* The items that these return are valid until the next is added. */
EmberItem *ember_sketch_add_area(EmberSketch *self, double x, double y, double width, double height,
                                 EmberColor color);
/* Takes `text`. */
EmberItem *ember_sketch_add_text(EmberSketch *self, double x, double y, EmberAnchor anchor,
                                 EmberColor color, char *text);
/* Takes `text`, and frees it with the sketch. */
const char *ember_sketch_keep(EmberSketch *self, char *text);

/* A generous guess, for leaving room. */
double ember_sketch_guess_width(const EmberSketch *self, const char *text);

/* Colours of the query's range, its baseline range, search hits and rules. */
EmberColor ember_sketch_get_range_color(const EmberStyle *style);
EmberColor ember_sketch_get_baseline_color(const EmberStyle *style);
EmberColor ember_sketch_get_hit_color(const EmberStyle *style);
EmberColor ember_sketch_get_rule_color(const EmberStyle *style);

/* `painter` was made for the sketch's style and for `scale`. The background is the caller's. */
void ember_sketch_paint(const EmberSketch *self, EmberPainter *painter, double scale, cairo_t *cr);
/* The same picture on the theme's background, as an image to destroy, many times faster. Nothing
 * may lie behind a box, and `scale` must not be 0. */
cairo_surface_t *ember_sketch_render(const EmberSketch *self, EmberPainter *painter, double scale);
