/* The pieces of an SVG that every kind of content writes. */
#pragma once

#include "app/export/ember-page.h"

G_ALWAYS_INLINE static inline void
ember_svg_open_attribute(EmberSink *sink, const char *name)
{
  ember_sink_put(sink, " ");
  ember_sink_put(sink, name);
  ember_sink_put(sink, "=\"");
}

/* Each of these writes ` name="value"`. Those that every frame has several of are inline, so that
 * the name's length is known when compiling. */
void ember_svg_put_attribute(EmberSink *sink, const char *name, const char *value);
void ember_svg_put_color(EmberSink *sink, const char *name, EmberColor color);

G_ALWAYS_INLINE static inline void
ember_svg_put_length(EmberSink *sink, const char *name, double value)
{
  ember_svg_open_attribute(sink, name);
  ember_sink_put_double(sink, value, 2);
  ember_sink_put(sink, "\"");
}

G_ALWAYS_INLINE static inline void
ember_svg_put_integer(EmberSink *sink, const char *name, gint64 value)
{
  ember_svg_open_attribute(sink, name);
  ember_sink_put_number(sink, value, 0);
  ember_sink_put(sink, "\"");
}

void ember_svg_put_title(EmberSink *sink, const char *text);
/* A <rect> with its place and fill, left open for more attributes and "/>". */
void ember_svg_open_rect(EmberSink *sink, double x, double y, double width, double height,
                         EmberColor fill);
/* A line of text whose middle is at `y`. `attributes` is markup that starts with a space, or "". */
void ember_svg_put_text(EmberSink *sink, const EmberPage *page, double x, double y, EmberColor ink,
                        const char *attributes, const char *text);
/* The label of a box a row high, shortened to fit; nothing if no useful part does. */
void ember_svg_put_label(EmberSink *sink, const EmberPage *page, double x, double y, double width,
                         EmberColor fill, const char *name);
/* About how wide `text` will be in the reader's font. */
double ember_svg_measure(const EmberPage *page, const char *text);
