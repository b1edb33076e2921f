/* The content of a tab: the views, the side panel and the bars around them. */
#pragma once

#include "app/document/ember-document.h"
#include "app/export/ember-export-options.h"

#include <adwaita.h>

#define EMBER_TYPE_DOCUMENT_VIEW (ember_document_view_get_type())
G_DECLARE_FINAL_TYPE(EmberDocumentView, ember_document_view, EMBER, DOCUMENT_VIEW, GtkWidget)

GtkWidget *ember_document_view_new(EmberDocument *document);
EmberDocument *ember_document_view_get_document(EmberDocumentView *self);
/* The "document.*" actions. */
GActionGroup *ember_document_view_get_actions(EmberDocumentView *self);
/* The picture that an export should show, and the part of the time axis that it is zoomed to. */
EmberExportView ember_document_view_get_picture(EmberDocumentView *self, EmberRange *time_window);
