/* Draws boxes and labels. Inside, everything is in pixels of the surface, so that edges and glyphs
 * stay crisp at any scale. */
#include "widgets/render/ember-painter.h"

#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-label.h"
#include "widgets/render/ember-stripes.h"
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
  EmberStripes *stripes;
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
  self->stripes = ember_stripes_new(self->theme->background);
  return self;
}

void
ember_painter_free(EmberPainter *self)
{
  if (!self)
    return;
  ember_stripes_free(self->stripes);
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
  (self->style.raw_names ? ember_label_shorten_raw : ember_label_shorten)(
      self->label, name, area.width - 1.5 * self->padding, ember_typeface_measure, self->typeface);
  if (!self->label->len)
    return;
  ember_color_set_source(ink, cr);
  ember_typeface_draw(self->typeface, cr, area.x + self->padding, area.y, area.height,
                      self->label->str);
}

void
ember_painter_label_box(EmberPainter *self, cairo_t *cr, double x, double y, double width,
                        EmberColor fill, const char *name)
{
  gboolean has_label = name && has_room_for_label(self, width);
  cairo_rectangle_t area;

  if (!has_label && !self->style.high_contrast)
    return;
  area = get_area(self, x, y, width);
  enter_pixels(self, cr);
  draw_border(self, cr, area);
  if (has_label)
    draw_label(self, cr, area, ember_color_get_ink(fill), name);
  cairo_restore(cr);
}

void
ember_painter_draw_box(EmberPainter *self, cairo_t *cr, double x, double y, double width,
                       EmberColor fill, const char *name)
{
  enter_pixels(self, cr);
  fill_area(cr, get_area(self, x, y, width), fill);
  cairo_restore(cr);
  ember_painter_label_box(self, cr, x, y, width, fill, name);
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
  return ember_branch_get_name(layout->scene.view_tree, box->branch, self->style.raw_names);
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
  g_autofree char *figures = ember_describe_figures(layout->scene.view_tree, box->branch, NULL,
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

/* Only where it fits whole: part of it would pass for a name. */
static void
draw_run_label(EmberPainter *self, cairo_t *cr, const EmberBox *box)
{
  g_autofree char *text = NULL;
  cairo_rectangle_t area;

  if (!has_room_for_label(self, box->width / 4))
    return;
  text = ember_describe_run_length(box);
  area = get_area(self, box->x, box->y, box->width);
  if (ember_typeface_measure(ember_text(text), self->typeface) <= area.width - 2 * self->padding)
    draw_label(self, cr, area, get_ink(self, box->fill, EMBER_EMPHASIS_DIMMED), text);
}

/* All that goes on top of the plain fills. */
static void
draw_details(EmberPainter *self, cairo_t *cr, const EmberLayout *layout)
{
  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    if (layout->is_list) {
      draw_bar(self, cr, layout, box);
    } else if (box->n_merged) {
      draw_run_label(self, cr, box);
    } else if (box->width >= LEAST_WIDTH_WITH_GAP) {
      cairo_rectangle_t area = get_area(self, box->x, box->y, box->width);

      draw_border(self, cr, area);
      if (has_room_for_label(self, box->width))
        draw_label(self, cr, area, get_ink(self, box->fill, box->emphasis),
                   get_name(self, layout, box));
    }
  }
}

/* Hits that no pixel would show, which then take one from a neighbour. */
static gboolean
get_speck(const EmberPainter *self, const EmberBox *box, cairo_rectangle_t *area)
{
  if (box->emphasis != EMBER_EMPHASIS_HIT || box->width * self->scale >= 1)
    return FALSE;
  *area = get_area(self, box->x, box->y, box->width);
  area->x -= area->width == 0 && area->x > 0;
  area->width = 1;
  return TRUE;
}

void
ember_painter_draw_layout(EmberPainter *self, cairo_t *cr, const EmberLayout *layout)
{
  guint n_fills = layout->is_list ? 0 : layout->n_boxes;
  const EmberBox *boxes = layout->boxes;
  cairo_rectangle_t speck;

  enter_pixels(self, cr);
  for (guint i = 0; i < n_fills; i++)
    fill_area(cr, get_area(self, boxes[i].x, boxes[i].y, boxes[i].width), boxes[i].fill);
  for (guint i = 0; layout->scene.search && i < n_fills; i++) {
    if (get_speck(self, &boxes[i], &speck))
      fill_area(cr, speck, boxes[i].fill);
  }
  draw_details(self, cr, layout);
  cairo_restore(cr);
}

void
ember_painter_begin_image(EmberPainter *self, double width, double height)
{
  g_return_if_fail(!self->is_vector);
  ember_stripes_begin(self->stripes, (int)snap(self, width), (int)snap(self, height), self->scale);
}

void
ember_painter_fill_box(EmberPainter *self, double x, double y, double width, EmberColor fill)
{
  cairo_rectangle_t area = get_area(self, x, y, width);

  ember_stripes_fill(self->stripes, &area, fill);
}

cairo_surface_t *
ember_painter_end_image(EmberPainter *self)
{
  return ember_stripes_end(self->stripes);
}

cairo_surface_t *
ember_painter_render_layout(EmberPainter *self, const EmberLayout *layout)
{
  guint n_fills = layout->is_list ? 0 : layout->n_boxes;
  const EmberBox *boxes = layout->boxes;
  cairo_rectangle_t speck;
  cairo_surface_t *image;
  cairo_t *cr;

  ember_painter_begin_image(self, layout->scene.width, layout->height);
  for (guint i = 0; i < n_fills; i++)
    ember_painter_fill_box(self, boxes[i].x, boxes[i].y, boxes[i].width, boxes[i].fill);
  for (guint i = 0; layout->scene.search && i < n_fills; i++) {
    if (get_speck(self, &boxes[i], &speck))
      ember_stripes_fill(self->stripes, &speck, boxes[i].fill);
  }
  image = ember_painter_end_image(self);

  cr = cairo_create(image);
  cairo_scale(cr, 1 / self->scale, 1 / self->scale);
  draw_details(self, cr, layout);
  cairo_destroy(cr);
  return image;
}
