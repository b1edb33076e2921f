/* Draws a page with Cairo, for PNG and PDF. */
#include "app/export/ember-page.h"

#include "model/base/ember-text.h"

/* More than any page has room for; shaping a longer title would only take time. */
#define MAX_LINE_LETTERS 1000

typedef struct {
  const EmberPage *page;
  cairo_t *cr;
  EmberPainter *painter;
} Drawing;

static void
add_stop(cairo_pattern_t *gradient, double offset, EmberColor color)
{
  cairo_pattern_add_color_stop_rgb(gradient, offset, color.red / 255.0, color.green / 255.0,
                                   color.blue / 255.0);
}

static void
draw_background(const EmberPage *page, cairo_t *cr)
{
  if (page->options->has_background) {
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, 0, 0, page->height);
    add_stop(gradient, 0, page->options->background[0]);
    add_stop(gradient, 1, page->options->background[1]);
    cairo_set_source(cr, gradient);
    cairo_pattern_destroy(gradient);
  } else {
    ember_color_set_source(ember_style_get_theme(&page->style)->background, cr);
  }
  cairo_paint(cr);
}

/* `text`, made safe and cut with an ellipsis to `room`. */
static char *
fit_text(EmberPainter *painter, const char *text, double room)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(text));
  glong length = g_utf8_strlen(clean, -1);
  if (length <= MAX_LINE_LETTERS && ember_painter_measure(painter, clean) <= room)
    return g_steal_pointer(&clean);
  for (glong kept = MIN(length, MAX_LINE_LETTERS) - 1; kept > 0; kept -= 1 + kept / 32) {
    g_autofree char *start = g_utf8_substring(clean, 0, kept);
    g_autofree char *cut = g_strconcat(start, "…", NULL);
    if (ember_painter_measure(painter, cut) <= room)
      return g_steal_pointer(&cut);
  }
  return g_strdup("");
}

/* `alignment` runs from 0, the left margin, to 1, the right one. Returns the width taken. */
static double
draw_line(const Drawing *drawing, double y, double alignment, double room, EmberColor ink,
          const char *text)
{
  const EmberPage *page = drawing->page;
  g_autofree char *fitted = fit_text(drawing->painter, text, room);
  double width = ember_painter_measure(drawing->painter, fitted);
  ember_painter_draw_text(drawing->painter, drawing->cr,
                          page->content_x + (page->content_width - width) * alignment,
                          y - page->style.row_height / 2, ink, fitted);
  return width;
}

static void
draw_title(const EmberPage *page, cairo_t *cr)
{
  EmberStyle style = page->style;
  style.font_size *= EMBER_PAGE_TITLE_SCALE;
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, page->scale);
  draw_line(&(Drawing){page, cr, painter}, page->title_y, 0.5, page->content_width, page->ink,
            page->title);
}

static double
measure_label(const char *label, gpointer data)
{
  const Drawing *drawing = data;
  return ember_painter_measure(drawing->painter, label);
}

static void
draw_legend_entry(const EmberLegendEntry *entry, double dot_x, double radius, double label_x,
                  gpointer data)
{
  const Drawing *drawing = data;
  const EmberPage *page = drawing->page;
  cairo_new_path(drawing->cr);
  cairo_arc(drawing->cr, dot_x, page->legend_y, radius, 0, 2 * G_PI);
  ember_color_set_source(entry->color, drawing->cr);
  cairo_fill(drawing->cr);
  ember_painter_draw_text(drawing->painter, drawing->cr, label_x,
                          page->legend_y - page->style.row_height / 2, page->faint_ink,
                          entry->label);
}

void
ember_page_draw(const EmberPage *self, cairo_t *cr)
{
  g_autoptr(EmberPainter) painter = ember_painter_new(&self->style, self->scale);
  Drawing drawing = {self, cr, painter};
  double room = self->content_width;
  draw_background(self, cr);
  draw_title(self, cr);
  if (self->options->subtitle)
    draw_line(&drawing, self->subtitle_y, 0.5, room, self->faint_ink, self->options->subtitle);
  for (guint i = 0; i < self->subject->len; i++)
    draw_line(&drawing, self->subject_y + i * self->subject_pitch, 0.5, self->width,
              self->faint_ink, self->subject->pdata[i]);

  cairo_save(cr);
  cairo_translate(cr, self->content_x, self->content_y);
  cairo_rectangle(cr, 0, 0, self->content_width, self->content_height);
  cairo_clip(cr);
  self->kind->draw(self, cr, painter);
  cairo_restore(cr);

  ember_page_place_legend(self, measure_label, draw_legend_entry, &drawing);
  if (*self->matched)
    room -= draw_line(&drawing, self->caption_y, 1, room, self->ink, self->matched) +
            self->style.font_size;
  draw_line(&drawing, self->caption_y, 0, room, self->faint_ink, self->caption);
}
