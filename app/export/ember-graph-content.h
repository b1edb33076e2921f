/* The flame graph, or the ranked bars of a list of frames, as the content of a page. */
#pragma once

#include "app/export/ember-page.h"
#include "model/tree/ember-function-table.h"

/* EmberPage.content */
typedef struct {
  EmberViewTree *view_tree;
  EmberLayout *layout;
  EmberKeptColor *colors;
  guint8 *opened;
  EmberFunctionTable *table; /* for an SVG, if it was cheap to make beside the layout; or NULL */
  gboolean is_cut;           /* rows are left out */
} EmberGraphContent;

extern const EmberContentKind ember_graph_content;

/* Every frame behind a compact picture, as the classic one has them. */
EmberLayout *ember_graph_content_lay_out_classic(const EmberPage *page);

/* The branch at the options' zoom; the root if they have none. Fails with EMBER_ERROR_QUERY. */
EmberBranch *ember_export_find_zoom(EmberViewTree *view_tree, const EmberExportOptions *options,
                                    GError **error);
