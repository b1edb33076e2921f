/* Choosing what to export, with a preview. */
#pragma once

#include "app/document/ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_EXPORT_DIALOG (ember_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberExportDialog, ember_export_dialog, EMBER, EXPORT_DIALOG, AdwWindow)

/* The view must have a tree. */
GtkWindow *ember_export_dialog_new(GtkWidget *view, EmberDocument *document,
                                   const EmberViewState *state);
