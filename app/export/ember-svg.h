/* The SVG back end of display lists. It loads no fonts, which would take longer than an export. */
#pragma once

#include "app/export/ember-sink.h"
#include "widgets/render/ember-display-list.h"

typedef struct _EmberSvg EmberSvg;

struct _EmberSvg {
  EmberDisplayList list;
  EmberSink *sink;
  double letter_width;
  double bottom;       /* items that reach beyond it are left out, until a group ends; or 0 */
  const char *end_tag; /* of the element round the latest box, open for its labels; nullable */
  /* Writes a box that has a `frame`, and may set `end_tag`. */
  void (*write_frame)(EmberSvg *self, const EmberItem *box);
};

/* `font_width` is that of an average letter, as a share of the font's size. */
EmberSvg ember_svg_start(EmberSink *sink, const EmberStyle *style, double font_width);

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
/* The <rect> of an area, a box or an outline, left open for more attributes and "/>". */
void ember_svg_open_rect(EmberSvg *self, const EmberItem *item);
/* `attributes` is markup that starts with a space, or "". */
void ember_svg_put_text(EmberSvg *self, const EmberItem *item, const char *attributes);
