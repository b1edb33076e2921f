/* The formats that other tools read. They hold what the query and the zoom leave. */
#pragma once

#include "app/export/ember-export-options.h"
#include "app/export/ember-sink.h"

gboolean ember_write_folded(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
                            GError **error);
gboolean ember_write_pprof(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
                           GError **error);
gboolean ember_write_speedscope(EmberCallTree *tree, const EmberExportOptions *options,
                                EmberSink *sink, GError **error);
