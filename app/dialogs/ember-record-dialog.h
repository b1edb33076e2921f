/* Asks what to record, and with what. */
#pragma once

#include "app/sources/ember-recording.h"

#include <gtk/gtk.h>

/* Called unless the user cancels. */
typedef void (*EmberRecordingChosen)(GtkWindow *parent, const EmberRecordingPlan *plan);
void ember_show_record_dialog(GtkWindow *parent, EmberRecordingChosen chosen);
