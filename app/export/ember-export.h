/* Writing a call tree as a picture or as data. Every function makes its own view tree and only
 * reads its arguments, so it can run on a worker. */
#pragma once

#include "app/export/ember-export-options.h"
#include "app/export/ember-sink.h"

#include <cairo.h>

/* Whether `format` can hold `tree`; the error says why not. */
gboolean ember_export_check(const EmberCallTree *tree, EmberExportFormat format, GError **error);

/* `remark` (nullable) gets what the user should know of the result, such as rows that were cut
 * off, or NULL. The stream stays open. */
gboolean ember_export_to_stream(EmberCallTree *tree, const EmberExportOptions *options,
                                GOutputStream *stream, char **remark, GCancellable *cancellable,
                                GError **error);
/* Replaces `file` atomically, or writes through to a device or pipe; NULL is standard output.
 * Call ember_target_check_inputs() first. */
gboolean ember_export_to_file(EmberCallTree *tree, const EmberExportOptions *options, GFile *file,
                              char **remark, GCancellable *cancellable, GError **error);

/* The picture as a PNG would have it, in CAIRO_FORMAT_RGB24, for a preview or the clipboard. */
cairo_surface_t *ember_export_render(EmberCallTree *tree, const EmberExportOptions *options,
                                     GCancellable *cancellable, GError **error);
/* The picture's size; for a PNG, in pixels. */
gboolean ember_export_measure(EmberCallTree *tree, const EmberExportOptions *options, guint *width,
                              guint *height, GCancellable *cancellable, GError **error);

/* An image surface as PNG. */
gboolean ember_export_write_surface(cairo_surface_t *surface, EmberSink *sink, GError **error);
