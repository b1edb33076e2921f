/* Shortens the way from launch to the first picture, by reading while the window is being built. */
#pragma once

#include "app/document/ember-document.h"

#include <gtk/gtk.h>

/* Takes `source`, and starts to load it as soon as `application` knows that it is the instance that
 * will show it. */
void ember_launch_read_early(GApplication *application, EmberSource *source);
/* The document that was started for an equal source, or else a new one. */
EmberDocument *ember_launch_claim_document(EmberSource *source);

/* A new window first waits a moment for `document` (nullable), so as not to be drawn empty. */
void ember_launch_present(GtkWindow *window, EmberDocument *document);
