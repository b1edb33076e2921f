/* Follows a document's first load, and keeps an analysis of what has been read so far. The
 * document's own analysis never sees that, so nothing can export, save or compare it. */
#pragma once

#include "app/document/ember-document.h"

typedef struct _EmberPartialLoad EmberPartialLoad;

/* Borrows `document`. */
EmberPartialLoad *ember_partial_load_new(EmberDocument *document);
void ember_partial_load_free(EmberPartialLoad *self);

/* Call it a few times a second. Returns the analysis once that has a tree, and NULL before. */
EmberAnalysis *ember_partial_load_poll(EmberPartialLoad *self);
