/* Chooses the writer for a format, and drives Cairo's surfaces. */
#include "app/export/ember-export.h"

#include "app/export/ember-data-writers.h"
#include "app/export/ember-graph-content.h"
#include "app/export/ember-page-svg.h"
#include "app/export/ember-time-pictures.h"
#include "ember-config.h"
#include "model/base/ember-error.h"
#include "model/base/ember-text.h"
#include "widgets/render/ember-painter.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>

static const EmberContentKind *const kinds[] = {
    [EMBER_VIEW_GRAPH] = &ember_graph_content,
    [EMBER_VIEW_TIMELINE] = &ember_timeline_content,
    [EMBER_VIEW_HEATMAP] = &ember_heatmap_content,
};

gboolean
ember_export_check(const EmberCallTree *tree, EmberExportFormat format, GError **error)
{
  const char *reason = NULL;
  if (ember_export_format_get_info(format)->is_picture)
    return TRUE;
  if (!ember_profile_has_stacks(tree->profile))
    reason = _("A list of frames has no stacks to write. It can be exported as a picture.");
  else if (format == EMBER_EXPORT_SPEEDSCOPE && tree->metric->has_negatives)
    reason = _("speedscope cannot hold negative weights. pprof and folded stacks can.");
  else if (format != EMBER_EXPORT_FOLDED && tree->baseline)
    reason = _("A comparison can be exported as a picture or as folded stacks with two counts.");
  if (reason)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, reason);
  return !reason;
}

/* A failure to write is the sink's to report. */
static gboolean
check_status(cairo_status_t status, GError **error)
{
  if (status == CAIRO_STATUS_SUCCESS || status == CAIRO_STATUS_WRITE_ERROR)
    return TRUE;
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("Could not draw the picture: %s"),
              cairo_status_to_string(status));
  return FALSE;
}

static gboolean
draw_page(const EmberPage *page, cairo_surface_t *surface, GError **error)
{
  cairo_t *cr = cairo_create(surface);
  if (cairo_status(cr) == CAIRO_STATUS_SUCCESS) {
    g_autoptr(EmberPainter) painter = ember_painter_new(&page->style, page->scale);
    ember_page_draw(page, ember_painter_begin(painter, cr, page->width, page->height));
    ember_painter_end(painter);
  }
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  return check_status(status, error);
}

static guint
to_pixels(const EmberPage *page, double length)
{
  return (guint)ceil(page->scale > 0 ? length * page->scale - 1e-6 : length);
}

static cairo_surface_t *
render_page(const EmberPage *page, GError **error)
{
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, (int)to_pixels(page, page->width), (int)to_pixels(page, page->height));
  cairo_surface_set_device_scale(surface, page->scale, page->scale);
  if (!draw_page(page, surface, error)) {
    cairo_surface_destroy(surface);
    return NULL;
  }
  cairo_surface_set_device_scale(surface, 1, 1);
  cairo_surface_flush(surface);
  return surface;
}

static cairo_status_t
write_to_sink(void *sink, const unsigned char *data, unsigned int length)
{
  ember_sink_write(sink, data, length);
  return ember_sink_is_open(sink) ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

gboolean
ember_export_write_surface(cairo_surface_t *surface, EmberSink *sink, GError **error)
{
  return check_status(cairo_surface_write_to_png_stream(surface, write_to_sink, sink), error);
}

static gboolean
write_png(const EmberPage *page, EmberSink *sink, GError **error)
{
  cairo_surface_t *surface = render_page(page, error);
  gboolean is_written = surface && ember_export_write_surface(surface, sink, error);
  cairo_surface_destroy(surface);
  return is_written;
}

static gboolean
write_pdf(const EmberPage *page, EmberSink *sink, GError **error)
{
  /* A file's own title may be cut off on the page, and metadata must hide nothing. */
  const char *given = page->options->title;
  g_autofree char *title = ember_text_sanitize(ember_text(given ? given : page->default_title));
  cairo_surface_t *surface =
      cairo_pdf_surface_create_for_stream(write_to_sink, sink, page->width, page->height);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Emberscope " EMBER_VERSION);
  gboolean is_drawn = draw_page(page, surface, error);
  cairo_surface_finish(surface);
  cairo_status_t status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  return is_drawn && check_status(status, error);
}

static gboolean
write_picture(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
              char **remark, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberPage) page = ember_page_new(kinds[options->state.view], tree, options,
                                             options->format, cancellable, error);
  if (!page)
    return FALSE;
  *remark = g_strdup(page->remark);
  if (options->format == EMBER_EXPORT_PNG)
    return write_png(page, sink, error);
  if (options->format == EMBER_EXPORT_PDF)
    return write_pdf(page, sink, error);
  ember_page_write_svg(page, sink);
  return TRUE;
}

static gboolean
write_format(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink, char **remark,
             GCancellable *cancellable, GError **error)
{
  switch (options->format) {
  case EMBER_EXPORT_FOLDED:
    return ember_write_folded(tree, options, sink, error);
  case EMBER_EXPORT_PPROF:
    return ember_write_pprof(tree, options, sink, error);
  case EMBER_EXPORT_SPEEDSCOPE:
    return ember_write_speedscope(tree, options, sink, error);
  default:
    return write_picture(tree, options, sink, remark, cancellable, error);
  }
}

static gboolean
export_to_sink(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
               char **remark, GCancellable *cancellable, GError **error)
{
  g_autofree char *said = NULL;
  if (!ember_export_check(tree, options->format, error) ||
      !write_format(tree, options, sink, &said, cancellable, error) ||
      !ember_sink_finish(sink, error))
    return FALSE;
  if (remark)
    *remark = g_steal_pointer(&said);
  return TRUE;
}

gboolean
ember_export_to_stream(EmberCallTree *tree, const EmberExportOptions *options,
                       GOutputStream *stream, char **remark, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new(stream, cancellable);
  return export_to_sink(tree, options, sink, remark, cancellable, error);
}

gboolean
ember_export_to_file(EmberCallTree *tree, const EmberExportOptions *options, GFile *file,
                     char **remark, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(file, cancellable, error);
  return sink && export_to_sink(tree, options, sink, remark, cancellable, error);
}

cairo_surface_t *
ember_export_render(EmberCallTree *tree, const EmberExportOptions *options,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberPage) page = ember_page_new(kinds[options->state.view], tree, options,
                                             EMBER_EXPORT_PNG, cancellable, error);
  return page ? render_page(page, error) : NULL;
}

gboolean
ember_export_measure(EmberCallTree *tree, const EmberExportOptions *options, guint *width,
                     guint *height, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberPage) page = ember_page_new(kinds[options->state.view], tree, options,
                                             options->format, cancellable, error);
  if (!page)
    return FALSE;
  *width = to_pixels(page, page->width);
  *height = to_pixels(page, page->height);
  return TRUE;
}
