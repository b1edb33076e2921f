/* A picture: a title and its subject above, a legend and a caption below, and between them one kind
 * of content. */
#pragma once

#include "app/export/ember-export-options.h"
#include "widgets/render/ember-display-list.h"
#include "widgets/render/ember-legend.h"

#define EMBER_PAGE_MARGIN 10
#define EMBER_PAGE_VECTOR_MIN_WIDTH 0.1

typedef struct _EmberPage EmberPage;

/* One kind of content. It has its top left at the origin, and is `content_width` wide. */
typedef struct {
  const char *id; /* for --view */
  /* Sets `content`, `content_height` and `default_title`, and may set `legend` and
   * `remark`. */
  gboolean (*prepare)(EmberPage *page, GCancellable *cancellable, GError **error);
  void (*draw)(const EmberPage *page, EmberDisplayList *list);
  GDestroyNotify free_content;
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
  GPtrArray *subject; /* lines that say what is shown */
  EmberColor ink;     /* for text on the background */
  double width;
  double height;
  double title_y; /* the top of its row */
};

/* Borrows `tree` and `options`. `format` stands in for that of the options. */
EmberPage *ember_page_new(const EmberContentKind *kind, EmberCallTree *tree,
                          const EmberExportOptions *options, EmberExportFormat format,
                          GCancellable *cancellable, GError **error);
void ember_page_free(EmberPage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPage, ember_page_free)

/* A weight in full, under --factor and --countname: "1,567 samples". */
char *ember_page_dup_count(const EmberPage *self, gint64 weight);

/* The lines for `subject`, each short enough for the page. */
GPtrArray *ember_page_describe_subject(const EmberPage *self);

void ember_page_draw(const EmberPage *self, EmberDisplayList *list);
/* The same, with `draw_content` in place of the kind's own. */
void ember_page_draw_with(const EmberPage *self,
                          void (*draw_content)(const EmberPage *, EmberDisplayList *),
                          EmberDisplayList *list);
