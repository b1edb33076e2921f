/* Attributes, boxes and text as SVG. */
#include "app/export/ember-svg.h"

#include "widgets/render/ember-label.h"

/* The script has the same two. */
#define LABEL_INSET 3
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
ember_svg_open_rect(EmberSink *sink, double x, double y, double width, double height,
                    EmberColor fill)
{
  ember_sink_put(sink, "<rect");
  ember_svg_put_length(sink, "x", x);
  ember_svg_put_length(sink, "y", y);
  ember_svg_put_length(sink, "width", width);
  ember_svg_put_length(sink, "height", height);
  ember_svg_put_color(sink, "fill", fill);
}

void
ember_svg_put_text(EmberSink *sink, const EmberPage *page, double x, double y, EmberColor ink,
                   const char *attributes, const char *text)
{
  ember_sink_put(sink, "<text");
  ember_sink_put(sink, attributes);
  ember_svg_put_length(sink, "x", x);
  ember_svg_put_length(sink, "y", y + BASELINE_DROP * page->style.font_size);
  ember_svg_put_color(sink, "fill", ink);
  ember_sink_put(sink, ">");
  ember_sink_put_xml(sink, text);
  ember_sink_put(sink, "</text>");
}

void
ember_svg_put_label(EmberSink *sink, const EmberPage *page, double x, double y, double width,
                    EmberColor fill, const char *name)
{
  double average = page->style.font_size * page->options->font_width;
  double room = width - 2 * LABEL_INSET;
  if (room < average)
    return;
  g_autoptr(GString) label = g_string_new(NULL);
  (page->style.raw_names ? ember_label_shorten_raw : ember_label_shorten)(
      label, name, room, ember_measure_by_average, &average);
  if (label->len > 0)
    ember_svg_put_text(sink, page, x + LABEL_INSET, y + (page->style.row_height - 1) / 2,
                       ember_color_get_ink(fill), "", label->str);
}

double
ember_svg_measure(const EmberPage *page, const char *text)
{
  double average = page->style.font_size * page->options->font_width;
  return ember_measure_by_average(ember_text(text), &average);
}
