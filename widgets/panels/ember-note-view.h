/* The notes on the selected frame, with a button to delete. Hidden while it has none. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

GtkWidget *ember_note_view_new(EmberAnalysis *analysis);
