/* The document round a page's items, with what lets it be read back. */
#include "app/export/ember-page-svg.h"

#include "app/export/ember-graph-svg.h"
#include "app/export/ember-svg.h"
#include "ember-config.h"

/* What lets the picture be read back with its exact weights. */
static void
write_metric(const EmberPage *page, EmberSink *sink)
{
  const EmberMetric *metric = page->tree->metric;
  if (page->options->count_name || page->options->factor != 1)
    return;
  ember_svg_put_attribute(sink, "ember:metric", metric->name);
  ember_svg_put_attribute(sink, "ember:measure", metric->measure);
  ember_svg_put_attribute(sink, "ember:unit", ember_unit_to_string(metric->unit));
  ember_svg_put_attribute(sink, "ember:label", metric->label);
  ember_svg_put_integer(sink, "ember:decimals", metric->decimals);
}

static void
open_document(const EmberPage *page, EmberSink *sink)
{
  const char *encoding = page->options->encoding ? page->options->encoding : "UTF-8";
  if (g_ascii_strcasecmp(encoding, "UTF-8") != 0)
    ember_sink_keep_xml_ascii(sink);
  ember_sink_put(sink, "<?xml version=\"1.0\"");
  ember_svg_put_attribute(sink, "encoding", encoding);
  ember_sink_printf(sink,
                    "?>\n<svg version=\"1.1\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\""
                    " xmlns=\"http://www.w3.org/2000/svg\""
                    " xmlns:xlink=\"http://www.w3.org/1999/xlink\""
                    " xmlns:fg=\"http://github.com/jonhoo/inferno\""
                    " xmlns:ember=\"https://emberscope.org/svg\"",
                    (guint)page->width, (guint)page->height, (guint)page->width,
                    (guint)page->height);
  ember_svg_put_attribute(sink, "ember:view", page->kind->id);
  ember_svg_put_attribute(sink, "ember:structure",
                          ember_structure_to_string(page->tree->profile->structure));
  ember_svg_put_attribute(sink, "ember:reversed", page->tree->query->inverted ? "true" : "false");
  ember_svg_put_attribute(sink, "ember:omissions", "stated");
  write_metric(page, sink);
  ember_svg_put_attribute(sink, "font-family", page->style.font_family);
  ember_svg_put_length(sink, "font-size", page->style.font_size);
  ember_svg_put_color(sink, "fill", page->ink);
  ember_sink_put(sink, ">\n<!-- Made by Emberscope " EMBER_VERSION ". -->");
}

static void
write_notes(const char *notes, EmberSink *sink)
{
  /* A comment cannot hold two dashes in a row. */
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *letter = notes; *letter; letter++) {
    g_string_append_c(text, *letter);
    if (letter[0] == '-' && letter[1] == '-')
      g_string_append_c(text, ' ');
  }
  ember_sink_put(sink, "\n<!-- NOTES: ");
  ember_sink_put_xml(sink, text->str);
  ember_sink_put(sink, " -->");
}

void
ember_page_write_svg(const EmberPage *self, EmberSink *sink)
{
  open_document(self, sink);
  if (self->options->notes)
    write_notes(self->options->notes, sink);
  EmberSvg svg = ember_svg_start(sink, &self->style, self->options->font_width);
  if (self->options->state.view == EMBER_VIEW_GRAPH)
    ember_graph_write_svg(self, &svg);
  else
    ember_page_draw(self, &svg.list);
  ember_sink_put(sink, "\n</svg>\n");
}
