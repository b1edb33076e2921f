/* What an SVG records beside its boxes, so that it reopens with the right figures. */
#pragma once

#include "app/export/ember-sink.h"
#include "widgets/render/ember-layout.h"

typedef struct _EmberGraphRecord EmberGraphRecord;

/* Borrows `layout`. */
EmberGraphRecord *ember_graph_record_new(const EmberLayout *layout);
void ember_graph_record_free(EmberGraphRecord *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraphRecord, ember_graph_record_free)

/* The attributes for one of the layout's frames. */
void ember_graph_record_write(EmberGraphRecord *self, const EmberBox *box, EmberSink *sink);
