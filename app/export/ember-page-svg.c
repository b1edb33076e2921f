/* Writes a page as one SVG that needs no other file. */
#include "app/export/ember-svg.h"

#include "ember-config.h"

typedef struct {
  const EmberPage *page;
  EmberSink *sink;
} Writing;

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
  ember_sink_put(sink, ">\n<!-- Made by Emberscope " EMBER_VERSION ". -->\n");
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
  ember_sink_put(sink, "<!-- NOTES: ");
  ember_sink_put_xml(sink, text->str);
  ember_sink_put(sink, " -->\n");
}

static void
write_background(const EmberPage *page, EmberSink *sink)
{
  if (!page->options->has_background) {
    ember_svg_open_rect(sink, 0, 0, page->width, page->height,
                        ember_style_get_theme(&page->style)->background);
    ember_sink_put(sink, "/>\n");
    return;
  }
  ember_sink_put(sink, "<defs><linearGradient id=\"background\" x2=\"0\" y2=\"1\">");
  for (int stop = 0; stop < 2; stop++) {
    EmberColor color = page->options->background[stop];
    ember_sink_printf(sink, "<stop offset=\"%d\" stop-color=\"#%02x%02x%02x\"/>", stop, color.red,
                      color.green, color.blue);
  }
  ember_sink_put(sink, "</linearGradient></defs>\n"
                       "<rect width=\"100%\" height=\"100%\" fill=\"url(#background)\"/>\n");
}

static double
measure_label(const char *label, gpointer data)
{
  const Writing *writing = data;
  return ember_svg_measure(writing->page, label);
}

static void
write_legend_entry(const EmberLegendEntry *entry, double dot_x, double radius, double label_x,
                   gpointer data)
{
  const Writing *writing = data;
  const EmberPage *page = writing->page;
  ember_sink_put(writing->sink, "<circle");
  ember_svg_put_length(writing->sink, "cx", dot_x);
  ember_svg_put_length(writing->sink, "cy", page->legend_y);
  ember_svg_put_length(writing->sink, "r", radius);
  ember_svg_put_color(writing->sink, "fill", entry->color);
  ember_sink_put(writing->sink, "/>");
  ember_svg_put_text(writing->sink, page, label_x, page->legend_y, page->faint_ink, "",
                     entry->label);
}

static void
write_surroundings(const EmberPage *page, EmberSink *sink)
{
  double middle = page->width / 2;
  ember_svg_put_text(sink, page, middle, page->title_y, page->ink,
                     " id=\"title\" text-anchor=\"middle\" font-size=\"" G_STRINGIFY(
                         EMBER_PAGE_TITLE_SCALE) "em\"",
                     page->title);
  if (page->options->subtitle)
    ember_svg_put_text(sink, page, middle, page->subtitle_y, page->faint_ink,
                       " id=\"subtitle\" text-anchor=\"middle\"", page->options->subtitle);
  ember_sink_put(sink, "\n<g id=\"subject\" text-anchor=\"middle\">");
  for (guint i = 0; i < page->subject->len; i++)
    ember_svg_put_text(sink, page, middle, page->subject_y + i * page->subject_pitch,
                       page->faint_ink, "", page->subject->pdata[i]);
  ember_sink_put(sink, "</g>\n<g id=\"legend\">");
  ember_page_place_legend(page, measure_label, write_legend_entry, &(Writing){page, sink});
  ember_sink_put(sink, "</g>\n");
  ember_svg_put_text(sink, page, page->content_x, page->caption_y, page->faint_ink,
                     " id=\"details\"", page->caption);
  ember_svg_put_text(sink, page, page->width - page->content_x, page->caption_y, page->ink,
                     " id=\"matched\" text-anchor=\"end\"", page->matched);
}

void
ember_page_write_svg(const EmberPage *self, EmberSink *sink)
{
  open_document(self, sink);
  if (self->options->notes)
    write_notes(self->options->notes, sink);
  write_background(self, sink);
  write_surroundings(self, sink);
  ember_sink_printf(sink, "\n<g transform=\"translate(%u %u)\">\n", (guint)self->content_x,
                    (guint)self->content_y);
  self->kind->write_svg(self, sink);
  ember_sink_put(sink, "</g>\n");
  if (self->kind->write_svg_controls)
    self->kind->write_svg_controls(self, sink);
  ember_sink_put(sink, "</svg>\n");
}
