/* Offers the profiles of an archive that has several. */
#pragma once

#include "app/document/ember-document.h"

#include <adwaita.h>

/* Handles the document's "offer". `view` lies in the dialog's parent. */
void ember_show_entry_dialog(EmberDocument *document, GHashTable *offers, GtkWidget *view);
