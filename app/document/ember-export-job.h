/* An export of what a tab shows, run on a worker. */
#pragma once

#include "app/document/ember-document.h"
#include "app/export/ember-export-options.h"
#include "model/base/ember-job-runner.h"
#include "model/profile/ember-saved.h"

#include <gtk/gtk.h>

typedef struct {
  EmberCallTree *shown;
  EmberExportOptions *options;
  EmberSource *source;
  EmberSource *baseline; /* NULL also for one that came in the source */
  gboolean is_saved;     /* the source is a .ember file */

  GFile *target;       /* NULL renders into `texture` instead */
  gboolean is_preview; /* render no larger than a screen */

  /* Results */
  GdkTexture *texture;
  guint width; /* of the export itself, which a preview may be smaller than */
  guint height;
  char *remark; /* nullable */
  GError *error;
  GtkWidget *widget; /* where copying the image is confirmed */
} EmberExportJob;

/* With the options that reproduce `state`, or with `whole`, the graph with no zoom, search or
 * filter. The document must have a tree. The application does not end while there is a job. */
EmberExportJob *ember_export_job_new(EmberDocument *document, const EmberViewState *state,
                                     gboolean whole);
void ember_export_job_free(EmberExportJob *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberExportJob, ember_export_job_free)

/* What stands for a source in what is passed on. `profile` (nullable) may know an earlier name. */
char *ember_export_name_source(const EmberSource *source, const EmberProfile *profile);
/* Fails if `target` is one of the files of `source` (nullable). */
gboolean ember_export_spares_input(GFile *target, const EmberSource *source, GError **error);

/* The `work` and `free` of an EmberJobType. */
void ember_export_job_work(gpointer job, GCancellable *cancellable);
#define EMBER_EXPORT_JOB_TYPE(finish)                                                              \
  {                                                                                                \
    ember_export_job_work, finish, (GDestroyNotify)ember_export_job_free                           \
  }

/* These confirm with a toast over `widget`. The first takes the job. */
void ember_export_job_copy_image(EmberExportJob *self, GtkWidget *widget);
void ember_export_job_copy_command(const EmberExportJob *self, GtkWidget *widget);
/* The command that opens `state` in the window. */
void ember_copy_window_command(EmberDocument *document, const EmberViewState *state,
                               GtkWidget *widget);
