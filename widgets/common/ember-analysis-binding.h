/* Keeps a widget up to date with an analysis and the appearance, and runs its heavy work on another
 * thread. */
#pragma once

#include "model/base/ember-job-runner.h"
#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

typedef enum {
  EMBER_STALE_TREE = 1 << 0,
  EMBER_STALE_SELECTION = 1 << 1,
  EMBER_STALE_ZOOM = 1 << 2,
  EMBER_STALE_SEARCH = 1 << 3,
  EMBER_STALE_QUERY = 1 << 4,
  EMBER_STALE_LOOKS = 1 << 5,   /* names or colours */
  EMBER_STALE_OPTIONS = 1 << 6, /* the widget's own */
  EMBER_STALE_REVEAL = 1 << 7,
  EMBER_STALE_MAPPED = 1 << 8, /* only from an immediate binding */
} EmberStale;

/* The analysis may have no tree. */
typedef void (*EmberUpdateFunc)(gpointer widget, EmberStale stale);

typedef struct EmberAnalysisBinding EmberAnalysisBinding;

/* Either belongs to `widget` and holds the analysis, until the widget is finalized, and calls
 * nothing once the widget is destroyed.
 *
 * This one updates only while the widget is mapped, and once for any run of changes. A new tree
 * makes everything stale, but for EMBER_STALE_REVEAL. */
EmberAnalysisBinding *ember_analysis_binding_new(gpointer widget, EmberAnalysis *analysis,
                                                 EmberUpdateFunc update);
/* This one tells each change by itself and at once, starting with the tree and the looks before it
 * returns. It is for a widget that holds branches, or that hides itself. */
EmberAnalysisBinding *ember_analysis_binding_new_immediate(gpointer widget, EmberAnalysis *analysis,
                                                           EmberUpdateFunc update);
void ember_analysis_binding_invalidate(EmberAnalysisBinding *self, EmberStale stale);

/* As in EmberJobRunner, with the widget as the owner. The analysis may move on during a job. */
void ember_analysis_binding_run(EmberAnalysisBinding *self, const EmberJobType *type, gpointer job);
void ember_analysis_binding_cancel(EmberAnalysisBinding *self);

/* Whether `profile` (nullable) is that of the analysis's tree, so that ids carry over. */
gboolean ember_analysis_shows(EmberAnalysis *analysis, const EmberProfile *profile);
