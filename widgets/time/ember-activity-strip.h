/* A card of the whole run, above every view. Dragging on it sets the query's range, and a button
 * pins that range as the baseline of a comparison. Hides itself when the profile has no times and
 * no heap. */
#pragma once

#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_ACTIVITY_STRIP (ember_activity_strip_get_type())
G_DECLARE_FINAL_TYPE(EmberActivityStrip, ember_activity_strip, EMBER, ACTIVITY_STRIP, GtkBox)

GtkWidget *ember_activity_strip_new(EmberAnalysis *analysis);
