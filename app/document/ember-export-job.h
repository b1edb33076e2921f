/* An export of what a tab shows, run on a worker. */
#pragma once

#include "app/document/ember-document-view.h"
#include "app/export/ember-export-options.h"

typedef struct {
  EmberCallTree *shown;
  EmberQuery *query; /* that of `shown`, less its filters for the whole graph */
  EmberExportOptions *options;
  EmberSource *source;
  EmberSource *baseline; /* nullable */

  GFile *target;       /* NULL renders into `texture` instead */
  gboolean is_preview; /* render no larger than a screen */

  /* Results */
  GdkTexture *texture;
  guint width; /* of the export itself, which a preview may be smaller than */
  guint height;
  char *remark; /* nullable */
} EmberExportJob;

/* With the options that reproduce the view, or with `whole`, the graph with no zoom, search or
 * filter. The view must have a tree. */
EmberExportJob *ember_export_job_new(EmberDocumentView *view, gboolean whole);
void ember_export_job_free(EmberExportJob *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberExportJob, ember_export_job_free)

/* Takes the job. The callback gets a reference to `widget` as its data. */
void ember_export_job_run(EmberExportJob *self, GtkWidget *widget, GCancellable *cancellable,
                          GAsyncReadyCallback callback);
/* Borrowed from `result`. */
EmberExportJob *ember_export_job_finish(GAsyncResult *result, GError **error);

/* Both confirm with a toast over `widget`. The first takes the job. */
void ember_export_job_copy_image(EmberExportJob *self, GtkWidget *widget);
void ember_export_job_copy_command(const EmberExportJob *self, GtkWidget *widget);
