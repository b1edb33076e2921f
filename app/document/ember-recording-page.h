/* What a tab shows of its recording: a page until the profile opens, and then a bar below it. */
#pragma once

#include "app/document/ember-document.h"

#include <adwaita.h>

#define EMBER_TYPE_RECORDING_PAGE (ember_recording_page_get_type())
G_DECLARE_FINAL_TYPE(EmberRecordingPage, ember_recording_page, EMBER, RECORDING_PAGE, AdwBin)

/* NULL unless the document's source is a recording. */
GtkWidget *ember_recording_page_new(EmberDocument *document);
/* For the caller to place. It is hidden until there is a profile. */
GtkWidget *ember_recording_page_get_bar(EmberRecordingPage *self);
/* The recording, also once the document has turned to its file. */
EmberSource *ember_recording_page_get_source(EmberRecordingPage *self);
