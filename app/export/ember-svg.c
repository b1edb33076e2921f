/* Items and their attributes as SVG. */
#include "app/export/ember-svg.h"

/* The script has the same. */
#define BASELINE_DROP 0.35 /* from the middle of a line, as a share of the font's size */

void
ember_svg_put_attribute(EmberSink *sink, const char *name, const char *value)
{
  ember_svg_open_attribute(sink, name);
  ember_sink_put_xml(sink, value);
  ember_sink_put(sink, "\"");
}

void
ember_svg_put_color(EmberSink *sink, const char *name, EmberColor color)
{
  ember_svg_open_attribute(sink, name);
  ember_sink_put(sink, "rgb(");
  ember_sink_put_number(sink, color.red, 0);
  ember_sink_put(sink, ",");
  ember_sink_put_number(sink, color.green, 0);
  ember_sink_put(sink, ",");
  ember_sink_put_number(sink, color.blue, 0);
  ember_sink_put(sink, ")\"");
}

void
ember_svg_put_title(EmberSink *sink, const char *text)
{
  ember_sink_put(sink, "<title>");
  ember_sink_put_xml(sink, text);
  ember_sink_put(sink, "</title>");
}

void
ember_svg_open_rect(EmberSvg *self, const EmberItem *item)
{
  EmberSink *sink = self->sink;
  gboolean is_area = item->type == EMBER_ITEM_AREA;
  ember_sink_put(sink, "<rect");
  ember_svg_put_length(sink, "x", item->x);
  ember_svg_put_length(sink, "y", item->y);
  /* Other tools read a frame's weight from its width, so it has no gap beside it. */
  ember_svg_put_length(sink, "width",
                       is_area || item->frame ? item->width : MAX(item->width - 0.5, 0.5));
  ember_svg_put_length(sink, "height",
                       is_area ? item->height : MAX(self->list.style.row_height - 1, 0.5));
  ember_svg_put_color(sink, item->type == EMBER_ITEM_OUTLINE ? "stroke" : "fill", item->color);
}

void
ember_svg_put_text(EmberSvg *self, const EmberItem *item, const char *attributes)
{
  static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
  EmberSink *sink = self->sink;
  double height = self->list.style.row_height - (item->type == EMBER_ITEM_LABEL);
  ember_sink_put(sink, "<text");
  if (item->id)
    ember_svg_put_attribute(sink, "id", item->id);
  ember_sink_put(sink, attributes);
  ember_sink_put(sink, anchors[item->anchor]);
  if (item->is_title)
    ember_sink_put(sink, " font-size=\"" G_STRINGIFY(EMBER_TITLE_SCALE) "em\"");
  ember_svg_put_length(sink, "x", item->x);
  ember_svg_put_length(sink, "y",
                       item->y + height / 2 + BASELINE_DROP * self->list.style.font_size);
  ember_svg_put_color(sink, "fill", item->color);
  ember_sink_put(sink, ">");
  ember_sink_put_xml(sink, item->text);
  ember_sink_put(sink, "</text>");
}

static void
write_rect(EmberSvg *self, const EmberItem *item)
{
  if (item->tooltip) {
    ember_sink_put(self->sink, "<g>");
    ember_svg_put_title(self->sink, item->tooltip);
    self->end_tag = "</g>";
  }
  ember_svg_open_rect(self, item);
  if (item->transparency > 0)
    ember_svg_put_length(self->sink, "fill-opacity", 1 - item->transparency);
  if (item->type == EMBER_ITEM_OUTLINE)
    ember_sink_put(self->sink, " fill=\"none\"");
  /* Smoothed edges would leave seams between cells. */
  if (item->type == EMBER_ITEM_AREA)
    ember_sink_put(self->sink, " shape-rendering=\"crispEdges\"");
  ember_sink_put(self->sink, "/>");
}

static void
write_background(EmberSink *sink, const EmberTheme *theme, EmberColor top, EmberColor bottom)
{
  /* A chosen colour is always a gradient, as flamegraph.pl has it. */
  gboolean is_plain =
      memcmp(&top, &bottom, sizeof top) == 0 && memcmp(&top, &theme->background, sizeof top) == 0;
  if (!is_plain)
    ember_sink_printf(sink,
                      "<defs><linearGradient id=\"background\" x2=\"0\" y2=\"1\">"
                      "<stop offset=\"0\" stop-color=\"#%02x%02x%02x\"/>"
                      "<stop offset=\"1\" stop-color=\"#%02x%02x%02x\"/></linearGradient></defs>",
                      top.red, top.green, top.blue, bottom.red, bottom.green, bottom.blue);
  ember_sink_put(sink, "<rect width=\"100%\" height=\"100%\"");
  if (is_plain)
    ember_svg_put_color(sink, "fill", top);
  ember_sink_put(sink, is_plain ? "/>" : " fill=\"url(#background)\"/>");
}

static void
write_item(EmberDisplayList *list, const EmberItem *item)
{
  EmberSvg *self = (EmberSvg *)list;
  EmberSink *sink = self->sink;
  if (self->end_tag && item->type != EMBER_ITEM_LABEL && item->type != EMBER_ITEM_OUTLINE)
    ember_sink_put(sink, g_steal_pointer(&self->end_tag));
  double height = item->type == EMBER_ITEM_AREA ? item->height : list->style.row_height;
  if (!ember_sink_is_open(sink) ||
      (self->bottom > 0 && item->type != EMBER_ITEM_END && item->type != EMBER_ITEM_GROUP &&
       item->y + height > self->bottom + 1))
    return;
  if (item->type != EMBER_ITEM_LABEL && item->type != EMBER_ITEM_TEXT)
    ember_sink_put(sink, "\n");

  switch ((EmberItemType)item->type) {
  case EMBER_ITEM_AREA:
  case EMBER_ITEM_BOX:
  case EMBER_ITEM_OUTLINE:
    (item->frame ? self->write_frame : write_rect)(self, item);
    break;
  case EMBER_ITEM_LABEL:
  case EMBER_ITEM_TEXT:
    ember_svg_put_text(self, item, "");
    break;
  case EMBER_ITEM_DOT:
    ember_sink_put(sink, "<circle");
    ember_svg_put_length(sink, "cx", item->x);
    ember_svg_put_length(sink, "cy", item->y);
    ember_svg_put_length(sink, "r", item->width / 2);
    ember_svg_put_color(sink, "fill", item->color);
    ember_sink_put(sink, "/>");
    break;
  case EMBER_ITEM_BACKGROUND:
    write_background(sink, list->theme, item->color, item->end_color);
    break;
  case EMBER_ITEM_GROUP:
    ember_sink_put(sink, "<g");
    if (item->id)
      ember_svg_put_attribute(sink, "id", item->id);
    if (item->width > 0) {
      ember_sink_printf(sink, " transform=\"translate(%d %d)\"", (int)item->x, (int)item->y);
      self->bottom = item->height;
    }
    ember_sink_put(sink, ">");
    break;
  case EMBER_ITEM_END:
    self->bottom = 0;
    ember_sink_put(sink, "</g>");
    break;
  }
}

static double
measure(EmberText text, gpointer svg)
{
  return ember_measure_by_average(text, &((EmberSvg *)svg)->letter_width);
}

EmberSvg
ember_svg_start(EmberSink *sink, const EmberStyle *style, double font_width)
{
  EmberDisplayList list = {write_item,
                           measure,
                           *style,
                           ember_style_get_theme(style),
                           EMBER_NUMBERS_ENGLISH,
                           .is_interactive = TRUE};
  return (EmberSvg){list, sink, style->font_size * font_width};
}
