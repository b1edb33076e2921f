/* All lines of a row are alike, so each box is written to one line, and that is copied down. */
#include "widgets/render/ember-stripes.h"

#include <string.h>

struct _EmberStripes {
  EmberColor background;
  cairo_surface_t *images[2]; /* one on screen, and one to draw the next frame in */
  guint current;

  /* Of the image that was begun */
  guint32 *pixels;
  gsize stride;
  int width;
  int height;
  guint32 *blank; /* a line of background */
  int *row_end;   /* for a row's first line; else 0 */
};

EmberStripes *
ember_stripes_new(EmberColor background)
{
  EmberStripes *self = g_new0(EmberStripes, 1);

  self->background = background;
  return self;
}

void
ember_stripes_free(EmberStripes *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS(self->images); i++)
    cairo_surface_destroy(self->images[i]);
  g_free(self);
}

static void
fill_pixels(guint32 *pixels, int count, EmberColor color)
{
  guint32 pixel = 0xff000000u | (guint32)color.red << 16 | (guint32)color.green << 8 | color.blue;

  for (int i = 0; i < count; i++)
    pixels[i] = pixel;
}

/* Fresh memory of this size costs more than drawing in it, so images are used again. */
static cairo_surface_t *
take_image(EmberStripes *self, int width, int height)
{
  cairo_surface_t **slot;

  self->current = (self->current + 1) % G_N_ELEMENTS(self->images);
  slot = &self->images[self->current];
  if (!*slot || cairo_surface_get_reference_count(*slot) != 1 ||
      cairo_image_surface_get_width(*slot) != width ||
      cairo_image_surface_get_height(*slot) != height) {
    cairo_surface_destroy(*slot);
    *slot = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  }
  cairo_surface_flush(*slot);
  return *slot;
}

void
ember_stripes_begin(EmberStripes *self, int width, int height, double scale)
{
  cairo_surface_t *image = take_image(self, width, height);

  cairo_surface_set_device_scale(image, scale, scale);
  self->pixels = (guint32 *)cairo_image_surface_get_data(image);
  self->stride = (gsize)cairo_image_surface_get_stride(image) / sizeof(guint32);
  self->width = self->pixels ? width : 0;
  self->height = self->pixels ? height : 0;
  self->blank = g_new(guint32, self->width);
  self->row_end = g_new0(int, self->height);
  fill_pixels(self->blank, self->width, self->background);
}

static guint32 *
get_line(const EmberStripes *self, int y)
{
  return self->pixels + (gsize)y * self->stride;
}

void
ember_stripes_fill(EmberStripes *self, const cairo_rectangle_t *area, EmberColor color)
{
  int top = MAX((int)area->y, 0);
  int bottom = MIN((int)(area->y + area->height), self->height);
  int left = MAX((int)area->x, 0);
  int right = MIN((int)(area->x + area->width), self->width);

  if (top >= bottom || left >= right)
    return;
  if (!self->row_end[top])
    memcpy(get_line(self, top), self->blank, (gsize)self->width * sizeof(guint32));
  self->row_end[top] = bottom;
  fill_pixels(get_line(self, top) + left, right - left, color);
}

cairo_surface_t *
ember_stripes_end(EmberStripes *self)
{
  for (int y = 0, top = 0; y < self->height; y++) {
    if (self->row_end[y])
      top = y;
    else
      memcpy(get_line(self, y), y < self->row_end[top] ? get_line(self, top) : self->blank,
             (gsize)self->width * sizeof(guint32));
  }
  g_clear_pointer(&self->blank, g_free);
  g_clear_pointer(&self->row_end, g_free);
  cairo_surface_mark_dirty(self->images[self->current]);
  return cairo_surface_reference(self->images[self->current]);
}
