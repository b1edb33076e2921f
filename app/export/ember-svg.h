/* The pieces of an SVG that every kind of content writes. */
#pragma once

#include "app/export/ember-page.h"

/* Each of these writes ` name="value"`. */
void ember_svg_put_attribute(EmberSink *sink, const char *name, const char *value);
void ember_svg_put_length(EmberSink *sink, const char *name, double value);
void ember_svg_put_integer(EmberSink *sink, const char *name, gint64 value);
void ember_svg_put_color(EmberSink *sink, const char *name, EmberColor color);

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
