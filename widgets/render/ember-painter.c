/* Draws boxes and labels. Inside, everything is in pixels of the surface, so that edges and glyphs
 * stay crisp at any scale. */
#include "widgets/render/ember-painter.h"

#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-label.h"
#include "widgets/render/ember-typeface.h"

#include <math.h>

/* Cairo's coordinates wrap at 2^23. */
#define MAX_COORDINATE 8e6
/* In units: a narrower box cannot spare a gap. */
#define LEAST_WIDTH_WITH_GAP 3

struct _EmberPainter {
  EmberStyle style;
  const EmberTheme *theme;
  gboolean is_vector;
  double scale;
  double gap;
  double padding;
  EmberTypeface *typeface;
  GString *label;
  cairo_surface_t *images[2]; /* one on screen, and one to draw the next frame in */
  guint last_image;
};

EmberPainter *
ember_painter_new(const EmberStyle *style, double scale)
{
  EmberPainter *self = g_new0(EmberPainter, 1);

  self->style = *style;
  self->theme = ember_style_get_theme(style);
  self->is_vector = scale <= 0;
  self->scale = self->is_vector ? 1 : scale;
  self->gap = self->is_vector ? 0.75 : MAX(1, floor(scale * 0.75));
  self->padding = round(style->font_size * self->scale / 3);
  self->typeface =
      ember_typeface_new(style->font_family, style->font_size * self->scale, self->is_vector);
  self->label = g_string_new(NULL);
  return self;
}

void
ember_painter_free(EmberPainter *self)
{
  if (!self)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS(self->images); i++)
    cairo_surface_destroy(self->images[i]);
  ember_typeface_free(self->typeface);
  g_string_free(self->label, TRUE);
  g_free(self);
}

static double
snap(const EmberPainter *self, double units)
{
  double pixels = CLAMP(units * self->scale, -MAX_COORDINATE, MAX_COORDINATE);

  /* A pixel belongs to the box that holds its centre. */
  return self->is_vector ? pixels : (double)(int)(pixels + MAX_COORDINATE + 0.5) - MAX_COORDINATE;
}

static cairo_rectangle_t
get_area(const EmberPainter *self, double x, double y, double width)
{
  cairo_rectangle_t area = {.x = snap(self, x), .y = snap(self, y)};

  area.width = snap(self, x + width) - area.x;
  area.height = snap(self, y + self->style.row_height) - area.y;
  if (width >= LEAST_WIDTH_WITH_GAP && area.width > self->gap)
    area.width -= self->gap;
  if (area.height > 2 * self->gap)
    area.height -= self->gap;
  return area;
}

cairo_rectangle_t
ember_painter_get_box_area(EmberPainter *self, double x, double y, double width)
{
  cairo_rectangle_t area = get_area(self, x, y, width);

  return (cairo_rectangle_t){area.x / self->scale, area.y / self->scale, area.width / self->scale,
                             area.height / self->scale};
}

static void
enter_pixels(const EmberPainter *self, cairo_t *cr)
{
  cairo_save(cr);
  cairo_scale(cr, 1 / self->scale, 1 / self->scale);
}

static void
fill_area(cairo_t *cr, cairo_rectangle_t area, EmberColor color)
{
  if (area.width <= 0)
    return;
  ember_color_set_source(color, cr);
  cairo_rectangle(cr, area.x, area.y, area.width, area.height);
  cairo_fill(cr);
}

static void
draw_border(const EmberPainter *self, cairo_t *cr, cairo_rectangle_t area)
{
  double line = self->gap;

  if (!self->style.high_contrast || area.width < 6 * self->scale)
    return;
  ember_color_set_source(self->theme->text, cr);
  cairo_set_line_width(cr, line);
  cairo_rectangle(cr, area.x + line / 2, area.y + line / 2, area.width - line, area.height - line);
  cairo_stroke(cr);
}

static gboolean
has_room_for_label(const EmberPainter *self, double width)
{
  return width >= self->style.font_size * 2 &&
         self->style.row_height >= self->style.font_size * 0.8;
}

static EmberColor
get_ink(const EmberPainter *self, EmberColor fill, EmberEmphasis emphasis)
{
  if (emphasis == EMBER_EMPHASIS_DIMMED && !self->style.high_contrast)
    return ember_color_get_faint_ink(fill);
  return ember_color_get_ink(fill);
}

static void
draw_label(EmberPainter *self, cairo_t *cr, cairo_rectangle_t area, EmberColor ink,
           const char *name)
{
  ember_label_shorten(self->label, name, area.width - 1.5 * self->padding, ember_typeface_measure,
                      self->typeface);
  if (!self->label->len)
    return;
  ember_color_set_source(ink, cr);
  ember_typeface_draw(self->typeface, cr, area.x + self->padding, area.y, area.height,
                      self->label->str);
}

void
ember_painter_draw_box(EmberPainter *self, cairo_t *cr, double x, double y, double width,
                       EmberColor fill, const char *name)
{
  cairo_rectangle_t area = get_area(self, x, y, width);

  enter_pixels(self, cr);
  fill_area(cr, area, fill);
  draw_border(self, cr, area);
  if (name && has_room_for_label(self, width))
    draw_label(self, cr, area, ember_color_get_ink(fill), name);
  cairo_restore(cr);
}

void
ember_painter_draw_text(EmberPainter *self, cairo_t *cr, double x, double y, EmberColor ink,
                        const char *text)
{
  cairo_rectangle_t area = get_area(self, x, y, 0);

  enter_pixels(self, cr);
  ember_color_set_source(ink, cr);
  ember_typeface_draw(self->typeface, cr, area.x, area.y, area.height, text);
  cairo_restore(cr);
}

double
ember_painter_measure(EmberPainter *self, const char *text)
{
  return ember_typeface_measure(ember_text(text), self->typeface) / self->scale;
}

static const char *
get_name(const EmberPainter *self, const EmberLayout *layout, const EmberBox *box)
{
  return ember_branch_get_name(layout->scene.outline, box->branch, self->style.raw_names);
}

static void
draw_row_text(EmberPainter *self, cairo_t *cr, cairo_rectangle_t row, EmberColor ink,
              const char *name, const char *figures)
{
  double figures_width = ember_typeface_measure(ember_text(figures), self->typeface);

  row.width -= figures_width + 2 * self->padding;
  ember_color_set_source(ink, cr);
  ember_typeface_draw(self->typeface, cr, row.x + row.width + self->padding, row.y, row.height,
                      figures);
  draw_label(self, cr, row, ink, name);
}

static void
draw_bar(EmberPainter *self, cairo_t *cr, const EmberLayout *layout, const EmberBox *box)
{
  cairo_rectangle_t row = get_area(self, 0, box->y, layout->scene.width);
  cairo_rectangle_t bar = get_area(self, 0, box->y, MAX(box->width, 1));
  const char *name = get_name(self, layout, box);
  g_autofree char *figures = ember_describe_figures(layout->scene.outline, box->branch, NULL,
                                                    &self->style, EMBER_NUMBERS_LOCAL);
  EmberColor ink = get_ink(self, box->fill, box->emphasis);
  gboolean needs_two_inks = ember_color_get_contrast(ink, self->theme->track) < 4.5;

  fill_area(cr, row, self->theme->track);
  if (needs_two_inks)
    draw_row_text(self, cr, row, self->theme->text, name, figures);
  fill_area(cr, bar, box->fill);
  draw_border(self, cr, bar);

  cairo_save(cr);
  if (needs_two_inks) {
    cairo_rectangle(cr, bar.x, bar.y, bar.width, bar.height);
    cairo_clip(cr);
  }
  draw_row_text(self, cr, row, ink, name, figures);
  cairo_restore(cr);
}

/* All that goes on top of the plain fills. */
static void
draw_details(EmberPainter *self, cairo_t *cr, const EmberLayout *layout)
{
  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    if (layout->is_list) {
      draw_bar(self, cr, layout, box);
    } else if (!box->n_merged && box->width >= LEAST_WIDTH_WITH_GAP) {
      cairo_rectangle_t area = get_area(self, box->x, box->y, box->width);

      draw_border(self, cr, area);
      if (has_room_for_label(self, box->width))
        draw_label(self, cr, area, get_ink(self, box->fill, box->emphasis),
                   get_name(self, layout, box));
    }
  }
}

void
ember_painter_draw_layout(EmberPainter *self, cairo_t *cr, const EmberLayout *layout)
{
  enter_pixels(self, cr);
  for (guint i = 0; !layout->is_list && i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    fill_area(cr, get_area(self, box->x, box->y, box->width), box->fill);
  }
  draw_details(self, cr, layout);
  cairo_restore(cr);
}

static void
fill_pixels(guint32 *pixels, int count, EmberColor color)
{
  guint32 pixel = 0xff000000u | (guint32)color.red << 16 | (guint32)color.green << 8 | color.blue;

  for (int i = 0; i < count; i++)
    pixels[i] = pixel;
}

/* All lines of a row are alike, so each box is written to the row's first line and that line is
 * copied down. Cairo would take a microsecond for each of tens of thousands of boxes. */
static void
fill_image(const EmberPainter *self, cairo_surface_t *image, const EmberLayout *layout)
{
  guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);
  gsize stride = (gsize)cairo_image_surface_get_stride(image) / sizeof *pixels;
  int width = cairo_image_surface_get_width(image);
  int height = cairo_image_surface_get_height(image);
  g_autofree guint32 *blank = g_new(guint32, stride);
  g_autofree int *row_end = g_new0(int, height); /* for a row's first line; else 0 */

  fill_pixels(blank, (int)stride, self->theme->background);
  for (guint i = 0; !layout->is_list && i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];
    cairo_rectangle_t area = get_area(self, box->x, box->y, box->width);
    int top = MAX((int)area.y, 0);
    int bottom = MIN((int)(area.y + area.height), height);

    if (top >= bottom)
      continue;
    if (!row_end[top])
      memcpy(pixels + top * stride, blank, stride * sizeof *pixels);
    row_end[top] = bottom;
    fill_pixels(pixels + top * stride + (int)area.x, MIN((int)area.width, width - (int)area.x),
                box->fill);
  }

  for (int y = 0, top = 0; y < height; y++) {
    if (row_end[y])
      top = y;
    else
      memcpy(pixels + y * stride, y < row_end[top] ? pixels + top * stride : blank,
             stride * sizeof *pixels);
  }
  cairo_surface_mark_dirty(image);
}

/* Fresh memory of this size costs more than drawing in it, so images are used again. */
static cairo_surface_t *
take_image(EmberPainter *self, int width, int height)
{
  cairo_surface_t **slot;

  self->last_image = (self->last_image + 1) % G_N_ELEMENTS(self->images);
  slot = &self->images[self->last_image];
  if (!*slot || cairo_surface_get_reference_count(*slot) != 1 ||
      cairo_image_surface_get_width(*slot) != width ||
      cairo_image_surface_get_height(*slot) != height) {
    cairo_surface_destroy(*slot);
    *slot = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_surface_set_device_scale(*slot, self->scale, self->scale);
  }
  cairo_surface_flush(*slot);
  return cairo_surface_reference(*slot);
}

cairo_surface_t *
ember_painter_render_layout(EmberPainter *self, const EmberLayout *layout)
{
  cairo_surface_t *image;
  cairo_t *cr;

  g_return_val_if_fail(!self->is_vector, NULL);

  image = take_image(self, (int)snap(self, layout->scene.width), (int)snap(self, layout->height));
  if (!cairo_image_surface_get_data(image))
    return image;
  fill_image(self, image, layout);
  cr = cairo_create(image);
  cairo_scale(cr, 1 / self->scale, 1 / self->scale);
  draw_details(self, cr, layout);
  cairo_destroy(cr);
  return image;
}
