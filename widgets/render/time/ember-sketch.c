/* A picture of time as a flat list of what to draw, and its Cairo painter. */
#include "widgets/render/time/ember-sketch.h"

#include "widgets/render/ember-label.h"

#include <math.h>

EmberSketch *
ember_sketch_new(const EmberStyle *style, EmberNumberStyle numbers, double width, double height)
{
  EmberSketch *self = g_new(EmberSketch, 1);
  *self = (EmberSketch){
      .style = *style,
      .theme = ember_style_get_theme(style),
      .numbers = numbers,
      .width = width,
      .height = height,
      .items = g_array_sized_new(FALSE, FALSE, sizeof(EmberItem), 1024),
      .strings = g_ptr_array_new_with_free_func(g_free),
  };
  return self;
}

void
ember_sketch_free(EmberSketch *self)
{
  g_array_unref(self->items);
  g_ptr_array_unref(self->strings);
  g_free(self);
}

EmberItem *
ember_sketch_add_area(EmberSketch *self, double x, double y, double width, double height,
                      EmberColor color)
{
  EmberItem item = {EMBER_ITEM_AREA, EMBER_ANCHOR_START, color, 1, x, y, width, height};
  g_array_append_val(self->items, item);
  return &g_array_index(self->items, EmberItem, self->items->len - 1);
}

EmberItem *
ember_sketch_add_text(EmberSketch *self, double x, double y, EmberAnchor anchor, EmberColor color,
                      char *text)
{
  EmberItem *item = ember_sketch_add_area(self, x, y, 0, self->style.row_height, color);
  item->type = EMBER_ITEM_TEXT;
  item->anchor = anchor;
  item->text = ember_sketch_keep(self, text);
  return item;
}

const char *
ember_sketch_keep(EmberSketch *self, char *text)
{
  g_ptr_array_add(self->strings, text);
  return text;
}

double
ember_sketch_guess_width(const EmberSketch *self, const char *text)
{
  double average = self->style.font_size * 0.62;
  return ember_measure_by_average(ember_text(text), &average);
}

EmberColor
ember_sketch_get_range_color(const EmberStyle *style)
{
  return style->dark ? (EmberColor){120, 174, 237} : (EmberColor){28, 113, 216};
}

EmberColor
ember_sketch_get_baseline_color(const EmberStyle *style)
{
  return style->dark ? (EmberColor){143, 240, 164} : (EmberColor){27, 133, 83};
}

EmberColor
ember_sketch_get_hit_color(const EmberStyle *style)
{
  return ember_color_emphasize(style, ember_style_get_theme(style)->muted, EMBER_EMPHASIS_HIT);
}

EmberColor
ember_sketch_get_rule_color(const EmberStyle *style)
{
  const EmberTheme *theme = ember_style_get_theme(style);
  return ember_color_mix(theme->background, theme->text, style->high_contrast ? 0.5 : 0.14);
}

/* Whole pixels keep edges crisp and Cairo on its fast path. Nothing shrinks to less than one. */
static void
snap(double *start, double *length, double scale)
{
  if (scale == 0)
    return;
  /* An edge on a half pixel must round the same way for both areas that meet at it. */
  double nudged = *start + 1e-6;
  double first = round(nudged * scale);
  *length = MAX(round((nudged + *length) * scale) - first, 1) / scale;
  *start = first / scale;
}

static void
paint_area(EmberItem item, double scale, cairo_t *cr)
{
  snap(&item.x, &item.width, scale);
  snap(&item.y, &item.height, scale);
  cairo_set_source_rgba(cr, item.color.red / 255.0, item.color.green / 255.0,
                        item.color.blue / 255.0, item.opacity);
  cairo_rectangle(cr, item.x, item.y, item.width, item.height);
  cairo_fill(cr);
}

static void
paint_outline(const EmberItem *item, EmberPainter *painter, cairo_t *cr)
{
  cairo_rectangle_t area = ember_painter_get_box_area(painter, item->x, item->y, item->width);
  ember_color_set_source(item->color, cr);
  cairo_set_line_width(cr, 1);
  cairo_rectangle(cr, area.x + 0.5, area.y + 0.5, area.width - 1, area.height - 1);
  cairo_stroke(cr);
}

static void
paint_item(const EmberItem *item, EmberPainter *painter, double scale, cairo_t *cr)
{
  if (item->type == EMBER_ITEM_AREA) {
    paint_area(*item, scale, cr);
  } else if (item->type == EMBER_ITEM_BOX) {
    ember_painter_draw_box(painter, cr, item->x, item->y, item->width, item->color, item->text);
  } else if (item->type == EMBER_ITEM_OUTLINE) {
    paint_outline(item, painter, cr);
  } else {
    double before =
        item->anchor ? ember_painter_measure(painter, item->text) * item->anchor / 2 : 0;
    ember_painter_draw_text(painter, cr, item->x - before, item->y, item->color, item->text);
  }
}

void
ember_sketch_paint(const EmberSketch *self, EmberPainter *painter, double scale, cairo_t *cr)
{
  for (guint i = 0; i < self->items->len; i++)
    paint_item(&g_array_index(self->items, EmberItem, i), painter, scale, cr);
}

cairo_surface_t *
ember_sketch_render(const EmberSketch *self, EmberPainter *painter, double scale)
{
  ember_painter_begin_image(painter, self->width, self->height);
  for (guint i = 0; i < self->items->len; i++) {
    const EmberItem *item = &g_array_index(self->items, EmberItem, i);
    if (item->type == EMBER_ITEM_BOX)
      ember_painter_fill_box(painter, item->x, item->y, item->width, item->color);
  }
  cairo_surface_t *image = ember_painter_end_image(painter);

  cairo_t *cr = cairo_create(image);
  for (guint i = 0; i < self->items->len; i++) {
    const EmberItem *item = &g_array_index(self->items, EmberItem, i);
    if (item->type == EMBER_ITEM_BOX)
      ember_painter_label_box(painter, cr, item->x, item->y, item->width, item->color, item->text);
    else
      paint_item(item, painter, scale, cr);
  }
  cairo_destroy(cr);
  cairo_surface_flush(image);
  return image;
}
