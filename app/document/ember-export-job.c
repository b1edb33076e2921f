#include "app/document/ember-export-job.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/export/ember-export.h"
#include "app/export/ember-target.h"
#include "app/options/ember-command-line.h"
#include "widgets/common/ember-appearance.h"

#include <glib/gi18n.h>

#define PREVIEW_WIDTH 1400
#define PREVIEW_HEIGHT 3000

static char *
name_source(const EmberSource *source)
{
  return source->files->len
             ? ember_export_name_files((GFile **)source->files->pdata, source->files->len)
             : g_strdup(source->name);
}

EmberExportJob *
ember_export_job_new(EmberDocumentView *view, gboolean whole)
{
  EmberDocument *document = ember_document_view_get_document(view);
  EmberAnalysis *analysis = ember_document_get_analysis(document);
  EmberSource *baseline = ember_document_get_baseline(document);
  EmberExportJob *self = g_new0(EmberExportJob, 1);
  EmberExportOptions *options = self->options = ember_export_options_new();

  self->shown = g_object_ref(ember_analysis_get_tree(analysis));
  self->query = ember_query_copy(self->shown->query);
  self->source = ember_source_ref(ember_document_get_source(document));
  self->baseline = baseline ? ember_source_ref(baseline) : NULL;

  options->source_name = name_source(self->source);
  options->baseline_name = baseline ? name_source(baseline) : NULL;
  options->max_memory = self->source->options.limits->most[EMBER_LIMIT_MEMORY];
  options->style = *ember_appearance_get_style(ember_appearance_get_default());
  options->style.font_family = NULL;
  options->style.high_contrast = FALSE;
  options->style.raw_names = ember_analysis_get_raw_names(analysis);
  options->view = ember_document_view_get_picture(view, &options->time_window);
  if (whole) {
    ember_query_remove_filters(self->query);
    /* Two ranges are a comparison, not a filter. */
    if (self->shown->query->baseline_range.is_set) {
      self->query->range = self->shown->query->range;
      self->query->baseline_range = self->shown->query->baseline_range;
    }
    options->time_window.is_set = FALSE;
  } else {
    ember_export_options_set_view(options, analysis);
  }
  return self;
}

void
ember_export_job_free(EmberExportJob *self)
{
  g_object_unref(self->shown);
  ember_query_free(self->query);
  ember_export_options_free(self->options);
  ember_source_unref(self->source);
  g_clear_pointer(&self->baseline, ember_source_unref);
  g_clear_object(&self->target);
  g_clear_object(&self->texture);
  g_free(self->remark);
  g_free(self);
}

static gboolean
spares_input(GFile *target, const EmberSource *source, GError **error)
{
  return !source || source->files->len == 0 ||
         ember_target_check_inputs(target, (GFile **)source->files->pdata, source->files->len,
                                   error);
}

static GdkTexture *
wrap_surface(cairo_surface_t *surface)
{
  int width = cairo_image_surface_get_width(surface);
  int height = cairo_image_surface_get_height(surface);
  gsize size = (gsize)cairo_image_surface_get_stride(surface) * height;
  guint32 *pixels = (guint32 *)cairo_image_surface_get_data(surface);
  g_autoptr(GBytes) bytes =
      g_bytes_new_with_free_func(pixels, size, (GDestroyNotify)cairo_surface_destroy, surface);

  /* Cairo leaves the fourth byte of an opaque pixel undefined, and GDK takes it as alpha. */
  cairo_surface_flush(surface);
  for (gsize i = 0; i < size / sizeof *pixels; i++)
    pixels[i] |= 0xFF000000;
  return gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, bytes, size / height);
}

static gboolean
render(EmberExportJob *self, EmberCallTree *tree, GCancellable *cancellable, GError **error)
{
  EmberExportOptions *options = self->options;
  double scale = options->format == EMBER_EXPORT_PNG ? options->scale : 1;
  cairo_surface_t *surface;

  if (self->is_preview) {
    if (!ember_export_check(tree, options->format, error))
      return FALSE;
    if (!ember_export_format_get_info(options->format)->is_picture)
      options->format = EMBER_EXPORT_SVG;
    if (!ember_export_measure(tree, options, &self->width, &self->height, cancellable, error))
      return FALSE;
    options->scale = MIN(1, (double)PREVIEW_WIDTH / options->width);
    if (self->height / scale > PREVIEW_HEIGHT)
      options->height = PREVIEW_HEIGHT;
  }
  options->format = EMBER_EXPORT_PNG;
  surface = ember_export_render(tree, options, cancellable, error);
  self->texture = surface ? wrap_surface(surface) : NULL;
  return surface != NULL;
}

static gboolean
write_target(EmberExportJob *self, EmberCallTree *tree, GCancellable *cancellable, GError **error)
{
  return spares_input(self->target, self->source, error) &&
         spares_input(self->target, self->baseline, error) &&
         ember_export_to_file(tree, self->options, self->target, &self->remark, cancellable, error);
}

static void
work(GTask *task, gpointer widget, gpointer data, GCancellable *cancellable)
{
  EmberExportJob *self = data;
  GError *error = NULL;
  g_autoptr(EmberCallTree) tree =
      ember_call_tree_new(self->shown->profile, self->query, self->shown, cancellable, &error);

  if (tree && (self->target ? write_target : render)(self, tree, cancellable, &error))
    g_task_return_pointer(task, self, NULL);
  else
    g_task_return_error(task, error);
}

static void
on_completed(GTask *task, GParamSpec *spec, gpointer application)
{
  g_application_release(application);
}

void
ember_export_job_run(EmberExportJob *self, GtkWidget *widget, GCancellable *cancellable,
                     GAsyncReadyCallback callback)
{
  /* The widget goes with the callback, not the task, which a worker may be the last to hold. */
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, g_object_ref(widget));
  GApplication *application = g_application_get_default();

  /* Quitting waits for the worker, which removes its half-written file when cancelled. */
  g_application_hold(application);
  g_signal_connect(task, "notify::completed", G_CALLBACK(on_completed), application);
  g_task_set_task_data(task, self, (GDestroyNotify)ember_export_job_free);
  g_task_run_in_thread(task, work);
}

EmberExportJob *
ember_export_job_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer(G_TASK(result), error);
}

static void
on_image_rendered(GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr(GtkWidget) widget = data;
  g_autoptr(GError) error = NULL;
  EmberExportJob *job = ember_export_job_finish(result, &error);

  if (job)
    gdk_clipboard_set_texture(gdk_display_get_clipboard(gdk_display_get_default()), job->texture);
  if (!gtk_widget_get_mapped(widget))
    return;
  if (job)
    ember_show_toast(widget, _("Image copied"));
  else
    ember_show_problem(widget, error->message);
}

void
ember_export_job_copy_image(EmberExportJob *self, GtkWidget *widget)
{
  ember_export_job_run(self, widget, NULL, on_image_rendered);
}

void
ember_export_job_copy_command(const EmberExportJob *self, GtkWidget *widget)
{
  const GPtrArray *before = self->baseline ? self->baseline->files : NULL;
  EmberCommandLine line = {
      .files = (GFile **)self->source->files->pdata,
      .n_files = self->source->files->len,
      .baseline_files = before ? (GFile **)before->pdata : NULL,
      .n_baseline_files = before ? before->len : 0,
      .is_comparison = self->shown->baseline != NULL,
      .load = &self->source->options,
      .query = self->query,
      .options = self->options,
  };
  g_autofree char *command = NULL;

  if (before && before->len == 0) {
    ember_show_problem(widget, _("The baseline is not in a file, so no command can read it."));
    return;
  }
  command = ember_command_line_to_string(&line);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), command);
  ember_show_toast(widget, _("Command copied"));
}
