/* Paints items. Inside, everything is in pixels of the surface, so that edges and glyphs stay crisp
 * at any scale. */
#include "widgets/render/ember-painter.h"

#include "widgets/render/ember-typeface.h"

#include <math.h>

/* Cairo's coordinates wrap at 2^23. */
#define MAX_COORDINATE 8e6
/* In units: a narrower box cannot spare a gap. */
#define LEAST_WIDTH_WITH_GAP 3
/* Lower rows would be all stripes. */
#define LEAST_GAPS_IN_ROW 4
/* More than any page has room for; shaping a longer line would only take time. */
#define MAX_LINE_LETTERS 1000

struct _EmberPainter {
  EmberDisplayList list;
  gboolean is_vector;
  double scale;
  double gap;
  EmberTypeface *typefaces[2]; /* for text and for titles, loaded when first needed */
  cairo_t *cr;

  /* Cairo would take a microsecond for each of an image's many boxes. So each is written to the
   * first line of its row, which is then copied down, and the other items wait until that is done.
   */
  cairo_surface_t *images[2]; /* the latest, and one that may still be on screen */
  guint32 *pixels;
  int width;
  int height;
  guint32 *blank; /* a line of background */
  int *row_end;   /* for a row's first line; else 0 */
  GArray *waiting;
  GStringChunk *texts;
};

static EmberTypeface *
get_typeface(EmberPainter *self, gboolean is_title)
{
  const EmberStyle *style = &self->list.style;
  if (!self->typefaces[is_title])
    self->typefaces[is_title] = ember_typeface_new(
        style->font_family, style->font_size * (is_title ? EMBER_TITLE_SCALE : 1) * self->scale,
        self->is_vector);
  return self->typefaces[is_title];
}

static double
measure(EmberText text, gpointer data)
{
  EmberPainter *self = data;
  return ember_typeface_measure(text, get_typeface(self, FALSE)) / self->scale;
}

EmberPainter *
ember_painter_new(const EmberStyle *style, double scale)
{
  EmberPainter *self = g_new0(EmberPainter, 1);
  self->is_vector = scale <= 0;
  self->scale = self->is_vector ? 1 : scale;
  self->gap = self->is_vector ? 0.75 : MAX(1, floor(scale * 0.75));
  self->list = (EmberDisplayList){NULL,
                                  measure,
                                  *style,
                                  ember_style_get_theme(style),
                                  EMBER_NUMBERS_LOCAL,
                                  .pixel = 1 / self->scale};
  self->waiting = g_array_new(FALSE, FALSE, sizeof(EmberItem));
  self->texts = g_string_chunk_new(4096);
  return self;
}

void
ember_painter_free(EmberPainter *self)
{
  if (!self)
    return;
  for (int i = 0; i < 2; i++) {
    g_clear_pointer(&self->typefaces[i], ember_typeface_free);
    cairo_surface_destroy(self->images[i]);
  }
  g_array_unref(self->waiting);
  g_string_chunk_free(self->texts);
  g_free(self);
}

static inline double
snap(const EmberPainter *self, double units)
{
  double pixels = CLAMP(units * self->scale, -MAX_COORDINATE, MAX_COORDINATE);

  /* A pixel belongs to the box that holds its centre. An edge on a half pixel must round the same
   * way for both areas that meet at it, hence a little more than half. */
  return self->is_vector ? pixels
                         : (double)(int)(pixels + (MAX_COORDINATE + 0.500001)) - MAX_COORDINATE;
}

static inline cairo_rectangle_t
snap_area(const EmberPainter *self, double x, double y, double width, double height)
{
  double left = snap(self, x);
  double top = snap(self, y);
  return (cairo_rectangle_t){left, top, snap(self, x + width) - left, snap(self, y + height) - top};
}

static cairo_rectangle_t
snap_box(const EmberPainter *self, double x, double y, double width)
{
  cairo_rectangle_t area = snap_area(self, x, y, width, self->list.style.row_height);
  if (width >= LEAST_WIDTH_WITH_GAP && area.width > self->gap)
    area.width -= self->gap;
  if (self->list.style.row_height * self->scale >= LEAST_GAPS_IN_ROW * self->gap)
    area.height -= self->gap;
  return area;
}

cairo_rectangle_t
ember_painter_get_box_area(EmberPainter *self, double x, double y, double width)
{
  cairo_rectangle_t area = snap_box(self, x, y, width);
  return (cairo_rectangle_t){area.x / self->scale, area.y / self->scale, area.width / self->scale,
                             area.height / self->scale};
}

/* `text`, made safe and cut with an ellipsis to `room`. */
static char *
fit_text(EmberTypeface *typeface, const char *text, double room)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(text));
  for (glong kept = MIN(g_utf8_strlen(clean, -1), MAX_LINE_LETTERS); kept > 0;
       kept -= 1 + kept / 32) {
    g_autofree char *cut = ember_cut_text(clean, kept);
    if (ember_typeface_measure(ember_text(cut), typeface) <= room)
      return g_steal_pointer(&cut);
  }
  return g_strdup("");
}

static void
paint_text(EmberPainter *self, const EmberItem *item)
{
  EmberTypeface *typeface = get_typeface(self, item->is_title);
  g_autofree char *fitted =
      item->width != 0 ? fit_text(typeface, item->text, item->width * self->scale) : NULL;
  const char *text = fitted ? fitted : item->text;
  double before =
      item->anchor ? ember_typeface_measure(ember_text(text), typeface) * item->anchor / 2 : 0;
  cairo_rectangle_t row = snap_box(self, item->x - before / self->scale, item->y, 0);
  ember_typeface_draw(typeface, self->cr, row.x, row.y, row.height, text);
}

static void
paint_gradient(cairo_t *cr, double height, EmberColor top, EmberColor bottom)
{
  cairo_pattern_t *gradient = cairo_pattern_create_linear(0, 0, 0, height);
  cairo_pattern_add_color_stop_rgb(gradient, 0, top.red / 255.0, top.green / 255.0,
                                   top.blue / 255.0);
  cairo_pattern_add_color_stop_rgb(gradient, 1, bottom.red / 255.0, bottom.green / 255.0,
                                   bottom.blue / 255.0);
  if (memcmp(&top, &bottom, sizeof top) != 0)
    cairo_set_source(cr, gradient);
  cairo_paint(cr);
  cairo_pattern_destroy(gradient);
}

static void
paint(EmberDisplayList *list, const EmberItem *item)
{
  EmberPainter *self = (EmberPainter *)list;
  cairo_t *cr = self->cr;
  double least = self->is_vector ? 0 : 1;
  double line = MAX(1, round(self->scale));
  cairo_rectangle_t area = item->type == EMBER_ITEM_BOX || item->type == EMBER_ITEM_OUTLINE
                               ? snap_box(self, item->x, item->y, item->width)
                               : snap_area(self, item->x, item->y, item->width, item->height);
  if (item->type == EMBER_ITEM_BOX && area.width <= 0)
    return;

  cairo_set_source_rgba(cr, item->color.red / 255.0, item->color.green / 255.0,
                        item->color.blue / 255.0, 1 - item->transparency);
  switch ((EmberItemType)item->type) {
  case EMBER_ITEM_AREA:
  case EMBER_ITEM_BOX:
    cairo_rectangle(cr, area.x, area.y, MAX(area.width, least), MAX(area.height, least));
    cairo_fill(cr);
    break;
  case EMBER_ITEM_OUTLINE:
    cairo_set_line_width(cr, line);
    cairo_rectangle(cr, area.x + line / 2, area.y + line / 2, area.width - line,
                    area.height - line);
    cairo_stroke(cr);
    break;
  case EMBER_ITEM_LABEL:
  case EMBER_ITEM_TEXT:
    paint_text(self, item);
    break;
  case EMBER_ITEM_DOT:
    cairo_arc(cr, item->x * self->scale, item->y * self->scale, item->width * self->scale / 2, 0,
              2 * G_PI);
    cairo_fill(cr);
    break;
  case EMBER_ITEM_BACKGROUND:
    paint_gradient(cr, area.height, item->color, item->end_color);
    break;
  case EMBER_ITEM_GROUP:
    cairo_save(cr);
    if (item->width > 0) {
      cairo_rectangle(cr, area.x, area.y, area.width, area.height);
      cairo_clip(cr);
      cairo_translate(cr, area.x, area.y);
    }
    break;
  case EMBER_ITEM_END:
    cairo_restore(cr);
    break;
  }
}

EmberDisplayList *
ember_painter_begin(EmberPainter *self, cairo_t *cr, double width, double height)
{
  self->list.add = paint;
  self->list.width = width;
  self->list.height = height;
  self->cr = cr;
  cairo_save(cr);
  cairo_scale(cr, 1 / self->scale, 1 / self->scale);
  return &self->list;
}

void
ember_painter_end(EmberPainter *self)
{
  cairo_restore(g_steal_pointer(&self->cr));
}

static void
fill_pixels(guint32 *pixels, int count, EmberColor color)
{
  guint32 pixel = 0xff000000u | (guint32)color.red << 16 | (guint32)color.green << 8 | color.blue;
  for (int i = 0; i < count; i++)
    pixels[i] = pixel;
}

/* Lines of 32-bit pixels need no padding. */
static guint32 *
get_line(const EmberPainter *self, int y)
{
  return self->pixels + (gsize)y * self->width;
}

static void
add_to_image(EmberDisplayList *list, const EmberItem *item)
{
  EmberPainter *self = (EmberPainter *)list;
  if (item->type != EMBER_ITEM_BOX) {
    EmberItem copy = *item;
    copy.text = item->text ? g_string_chunk_insert(self->texts, item->text) : NULL;
    g_array_append_val(self->waiting, copy);
    return;
  }

  cairo_rectangle_t area = snap_box(self, item->x, item->y, item->width);
  int top = MAX((int)area.y, 0);
  int bottom = MIN((int)(area.y + area.height), self->height);
  int left = MAX((int)area.x, 0);
  int right = MIN((int)(area.x + area.width), self->width);
  if (top >= bottom || left >= right)
    return;
  if (!self->row_end[top])
    memcpy(get_line(self, top), self->blank, self->width * sizeof(guint32));
  self->row_end[top] = bottom;
  fill_pixels(get_line(self, top) + left, right - left, item->color);
}

/* Fresh memory of this size costs more than drawing in it, so images are used again. */
static cairo_surface_t *
take_image(EmberPainter *self, int width, int height)
{
  cairo_surface_t *image = self->images[1];
  if (!image || cairo_surface_get_reference_count(image) != 1 ||
      cairo_image_surface_get_width(image) != width ||
      cairo_image_surface_get_height(image) != height) {
    cairo_surface_destroy(image);
    image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_surface_set_device_scale(image, self->scale, self->scale);
  }
  cairo_surface_flush(image);
  self->images[1] = self->images[0];
  return self->images[0] = image;
}

EmberDisplayList *
ember_painter_begin_image(EmberPainter *self, double width, double height)
{
  self->list.add = add_to_image;
  self->list.width = width;
  self->list.height = height;
  cairo_surface_t *image = take_image(self, (int)snap(self, width), (int)snap(self, height));
  self->pixels = (guint32 *)cairo_image_surface_get_data(image);
  self->width = self->pixels ? cairo_image_surface_get_width(image) : 0;
  self->height = self->pixels ? cairo_image_surface_get_height(image) : 0;
  self->blank = g_new(guint32, self->width);
  self->row_end = g_new0(int, self->height);
  fill_pixels(self->blank, self->width, self->list.theme->background);
  return &self->list;
}

cairo_surface_t *
ember_painter_end_image(EmberPainter *self)
{
  cairo_surface_t *image = cairo_surface_reference(self->images[0]);
  for (int y = 0, top = 0; y < self->height; y++) {
    if (self->row_end[y])
      top = y;
    else
      memcpy(get_line(self, y), y < self->row_end[top] ? get_line(self, top) : self->blank,
             self->width * sizeof(guint32));
  }
  g_clear_pointer(&self->blank, g_free);
  g_clear_pointer(&self->row_end, g_free);
  cairo_surface_mark_dirty(image);

  cairo_t *cr = cairo_create(image);
  ember_painter_begin(self, cr, self->list.width, self->list.height);
  for (guint i = 0; i < self->waiting->len; i++)
    paint(&self->list, &g_array_index(self->waiting, EmberItem, i));
  ember_painter_end(self);
  cairo_destroy(cr);
  cairo_surface_flush(image);
  g_array_set_size(self->waiting, 0);
  g_string_chunk_clear(self->texts);
  return image;
}
