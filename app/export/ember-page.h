/* A picture: a title and its subject above, a legend and a caption below, and between them one kind
 * of content. The page draws all but the content, with Cairo or as SVG. */
#pragma once

#include "app/export/ember-export-options.h"
#include "app/export/ember-sink.h"
#include "widgets/render/ember-legend.h"
#include "widgets/render/ember-painter.h"

#define EMBER_PAGE_TITLE_SCALE 1.4 /* of the font's size */

typedef struct _EmberPage EmberPage;

/* One kind of content. It has its top left at the origin, and is `content_width` wide. */
typedef struct {
  const char *id; /* for --view */
  /* Sets `content`, `content_height` and `default_title`, and may set `legend` and
   * `remark`. For SVG it must not touch Pango, whose fonts take longer to load than an export. */
  gboolean (*prepare)(EmberPage *page, GCancellable *cancellable, GError **error);
  void (*draw)(const EmberPage *page, cairo_t *cr, EmberPainter *painter);
  /* Elements only. Text has the style's font and colour unless it says otherwise. */
  void (*write_svg)(const EmberPage *page, EmberSink *sink);
  GDestroyNotify free_content;
  /* Optional: adds a script and its controls, in the coordinates of the page. */
  void (*write_svg_controls)(const EmberPage *page, EmberSink *sink);
} EmberContentKind;

struct _EmberPage {
  /* Known to prepare() */
  EmberCallTree *tree;
  const EmberExportOptions *options;
  EmberStyle style;    /* the options', made complete */
  EmberSearch *search; /* or NULL */
  double scale;        /* as for ember_painter_new() */
  double content_width;
  double max_content_height; /* what the format or the chosen height allows */
  gboolean has_fixed_height; /* the content gets all of that, whatever it needs */

  /* Set by prepare() */
  gpointer content;
  double content_height; /* at most `max_content_height` */
  const char *default_title;
  GArray *legend; /* of EmberLegendEntry; the page frees it */
  char *remark;   /* what was left out, added to the caption; the page frees it */

  /* Set afterwards */
  const EmberContentKind *kind;
  const char *title;
  GPtrArray *subject; /* lines that say what is shown */
  EmberColor ink;     /* for text on the background */
  EmberColor faint_ink;
  char *caption; /* the total, what is filtered out and the remark */
  char *matched; /* "Matched: 12.3%", or "" */
  double width;
  double height;
  double content_x;
  double content_y;
  /* The middles of the lines of text */
  double title_y;
  double subtitle_y;
  double subject_y;
  double subject_pitch;
  double legend_y;
  double caption_y;
};

/* Borrows `tree` and `options`. `format` stands in for that of the options. */
EmberPage *ember_page_new(EmberCallTree *tree, const EmberExportOptions *options,
                          EmberExportFormat format, GCancellable *cancellable, GError **error);
void ember_page_free(EmberPage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPage, ember_page_free)

/* A weight in full, under --factor and --countname: "1,567 samples". */
char *ember_page_dup_count(const EmberPage *self, gint64 weight);

/* The lines for `subject`, each short enough for the page. */
GPtrArray *ember_page_describe_subject(const EmberPage *self);

void ember_page_draw(const EmberPage *self, cairo_t *cr);
void ember_page_write_svg(const EmberPage *self, EmberSink *sink);

/* Calls `place` for each entry of the legend that fits, with the middle of its dot and the start of
 * its label. */
typedef void (*EmberLegendFunc)(const EmberLegendEntry *entry, double dot_x, double radius,
                                double label_x, gpointer data);
void ember_page_place_legend(const EmberPage *self, double (*measure)(const char *, gpointer),
                             EmberLegendFunc place, gpointer data);
