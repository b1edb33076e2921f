/* A window of tabs, one per profile. */
#pragma once

#include "app/document/ember-document-view.h"

#define EMBER_TYPE_WINDOW (ember_window_get_type())
G_DECLARE_FINAL_TYPE(EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

EmberWindow *ember_window_new(GtkApplication *application);

/* Takes `source` and shows it in a new tab, or in the one that already has it. */
EmberDocument *ember_window_open(EmberWindow *self, EmberSource *source);
/* NULL without tabs. */
EmberDocumentView *ember_window_get_view(EmberWindow *self);

/* For the next window to start with. */
void ember_window_save_size(EmberWindow *self);
/* FALSE if the user has to be asked about notes first; the answer quits again. */
gboolean ember_windows_may_quit(void);
