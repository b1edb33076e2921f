/* The "own-code.*" actions of the frame menu, which correct the query's idea of own code. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

/* They act on the selected frame. `analysis` must outlive `widget`. */
void ember_own_code_actions_insert(GtkWidget *widget, EmberAnalysis *analysis);
