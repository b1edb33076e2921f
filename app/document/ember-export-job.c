#include "app/document/ember-export-job.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/export/ember-export.h"
#include "app/export/ember-target.h"
#include "app/options/ember-command-line.h"

#include <glib/gi18n.h>

#define PREVIEW_WIDTH 1400
#define PREVIEW_HEIGHT 3000

char *
ember_export_name_source(const EmberSource *source, const EmberProfile *profile)
{
  const EmberSaved *saved = profile ? ember_profile_get_saved(profile) : NULL;

  if (saved && saved->name)
    return g_strdup(saved->name);
  return source->files->len
             ? ember_export_name_files((GFile **)source->files->pdata, source->files->len)
             : g_strdup(source->name);
}

static void
widen(EmberViewState *state)
{
  g_autoptr(EmberQuery) shown = ember_query_copy(state->query);

  ember_query_remove_filters(state->query);
  /* Two parts of a profile are a comparison, not a filter. */
  if (ember_query_has_baseline(shown)) {
    state->query->range = shown->range;
    state->query->baseline_range = shown->baseline_range;
    state->query->during = shown->during;
    state->query->baseline_during = shown->baseline_during;
    shown->during.name = shown->baseline_during.name = NULL;
  }
  g_clear_pointer(&state->zoom, g_strfreev);
  g_clear_pointer(&state->search, g_free);
  state->ignores_case = state->time_window.is_set = FALSE;
  state->viewport = (EmberViewport){0, 0};
}

EmberExportJob *
ember_export_job_new(EmberDocument *document, const EmberViewState *state, gboolean whole)
{
  EmberSource *baseline = ember_document_get_baseline(document);
  const EmberProfile *profile = ember_analysis_get_profile(ember_document_get_analysis(document));
  EmberExportJob *self = g_new0(EmberExportJob, 1);
  EmberExportOptions *options = self->options = ember_export_options_new();

  /* Quitting waits for the worker, which removes its half-written file when cancelled. */
  g_application_hold(g_application_get_default());
  self->shown = g_object_ref(ember_analysis_get_tree(ember_document_get_analysis(document)));
  self->source = ember_source_ref(ember_document_get_source(document));
  self->baseline =
      baseline && !ember_document_compares_with_saved(document) ? ember_source_ref(baseline) : NULL;
  self->is_saved = ember_profile_get_saved(profile) != NULL;

  options->source_name = ember_export_name_source(self->source, profile);
  options->baseline_name = baseline ? ember_export_name_source(baseline, NULL) : NULL;
  options->max_memory = self->source->options.limits.most[EMBER_LIMIT_MEMORY];
  ember_view_state_copy(&options->state, state);
  options->state.style.font_family = NULL;
  options->state.style.high_contrast = FALSE;
  if (state->view >= EMBER_VIEW_CALL_TREE)
    options->state.view = EMBER_VIEW_GRAPH;
  if (whole)
    widen(&options->state);
  return self;
}

void
ember_export_job_free(EmberExportJob *self)
{
  g_object_unref(self->shown);
  ember_export_options_free(self->options);
  ember_source_unref(self->source);
  g_clear_pointer(&self->baseline, ember_source_unref);
  g_clear_object(&self->target);
  g_clear_object(&self->texture);
  g_clear_object(&self->widget);
  g_clear_error(&self->error);
  g_free(self->remark);
  g_free(self);
  g_application_release(g_application_get_default());
}

gboolean
ember_export_spares_input(GFile *target, const EmberSource *source, GError **error)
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
  return ember_export_spares_input(self->target, self->source, error) &&
         ember_export_spares_input(self->target, self->baseline, error) &&
         ember_export_to_file(tree, self->options, self->target, &self->remark, cancellable, error);
}

void
ember_export_job_work(gpointer job, GCancellable *cancellable)
{
  EmberExportJob *self = job;
  g_autoptr(EmberCallTree) tree = ember_call_tree_new(
      self->shown->profile, self->options->state.query, self->shown, cancellable, &self->error);

  if (tree)
    (self->target ? write_target : render)(self, tree, cancellable, &self->error);
}

static void
on_image_rendered(gpointer owner, gpointer data)
{
  const EmberExportJob *job = data;

  if (job->texture)
    gdk_clipboard_set_texture(gdk_display_get_clipboard(gdk_display_get_default()), job->texture);
  if (!gtk_widget_get_mapped(job->widget))
    return;
  if (job->error)
    ember_show_problem(job->widget, job->error->message);
  else
    ember_show_toast(job->widget, _("Image copied"));
}

void
ember_export_job_copy_image(EmberExportJob *self, GtkWidget *widget)
{
  static const EmberJobType type = EMBER_EXPORT_JOB_TYPE(on_image_rendered);
  static EmberJobRunner runner; /* as there is one clipboard */

  self->widget = g_object_ref(widget);
  ember_job_runner_run(&runner, &type, self, NULL);
}

/* Takes `command`. */
static void
copy_command(char *command, const EmberSource *baseline, GtkWidget *widget)
{
  if (baseline && baseline->files->len == 0) {
    ember_show_problem(widget, _("The baseline is not in a file, so no command can read it."));
  } else {
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), command);
    ember_show_toast(widget, _("Command copied"));
  }
  g_free(command);
}

void
ember_export_job_copy_command(const EmberExportJob *self, GtkWidget *widget)
{
  EmberSource source = *self->source;

  /* The command spells out the view, so none that was saved may add to it. */
  source.options.is_whole = self->is_saved;
  copy_command(ember_command_line_for_export(&source, self->options, self->shown->baseline != NULL),
               self->baseline, widget);
}

void
ember_copy_window_command(EmberDocument *document, const EmberViewState *state, GtkWidget *widget)
{
  const EmberProfile *profile = ember_analysis_get_profile(ember_document_get_analysis(document));
  gboolean has_saved_baseline = ember_document_compares_with_saved(document);
  EmberSource source = *ember_document_get_source(document);

  source.options.is_whole = ember_profile_get_saved(profile) && !has_saved_baseline;
  copy_command(ember_command_line_for_window(&source, state),
               has_saved_baseline ? NULL : ember_document_get_baseline(document), widget);
}
