/* The content of a tab: the views, the side panel and the bars around them. */
#pragma once

#include "app/document/ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_DOCUMENT_VIEW (ember_document_view_get_type())
G_DECLARE_FINAL_TYPE(EmberDocumentView, ember_document_view, EMBER, DOCUMENT_VIEW, GtkWidget)

GtkWidget *ember_document_view_new(EmberDocument *document);
EmberDocument *ember_document_view_get_document(EmberDocumentView *self);
/* The recording that the tab began as, or NULL. */
EmberSource *ember_document_view_get_recording(EmberDocumentView *self);
/* The "document.*" actions. */
GActionGroup *ember_document_view_get_actions(EmberDocumentView *self);

/* Fills in an empty `state` with what is shown. There must be a tree. */
void ember_document_view_get_state(EmberDocumentView *self, EmberViewState *state);
/* Shows `state` once the document has loaded, and says which of its fields did not apply. The
 * baseline is the document's to load, and the style is that of all tabs. */
void ember_document_view_set_state(EmberDocumentView *self, const EmberViewState *state);

/* How many of its notes would be lost if it were closed. */
guint ember_document_view_count_unkept_notes(EmberDocumentView *self);
/* A .ember file now holds them as they are. */
void ember_document_view_mark_notes_saved(EmberDocumentView *self);
