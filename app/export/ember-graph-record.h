/* What an SVG records beside its boxes, so that it reopens with the right figures. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/tree/ember-function-table.h"
#include "widgets/render/ember-layout.h"

typedef struct _EmberGraphRecord EmberGraphRecord;

/* Borrows `layout`. `table` is that of its tree's functions, or NULL if none has been made. */
EmberGraphRecord *ember_graph_record_new(const EmberLayout *layout, EmberFunctionTable *table);
void ember_graph_record_free(EmberGraphRecord *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraphRecord, ember_graph_record_free)

/* The attributes for one of the layout's frames. Several threads may write at once. */
void ember_graph_record_write(const EmberGraphRecord *self, const EmberBox *box, EmberSink *sink);
