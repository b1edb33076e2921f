/* Says what a .ember file of a tab will hold, and writes it. */
#pragma once

#include "app/document/ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_SAVE_DIALOG (ember_save_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberSaveDialog, ember_save_dialog, EMBER, SAVE_DIALOG, AdwWindow)

/* The document must have a tree. `panel` is as in EmberSaved. Success is confirmed over `view`. */
GtkWindow *ember_save_dialog_new(GtkWidget *view, EmberDocument *document,
                                 const EmberViewState *state, const char *panel);
