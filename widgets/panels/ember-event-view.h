/* The selected frame's events that last: how many, the longest, and who held their lock. Hides
 * itself while there is nothing to say. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_EVENT_VIEW (ember_event_view_get_type())
G_DECLARE_FINAL_TYPE(EmberEventView, ember_event_view, EMBER, EVENT_VIEW, AdwBin)

GtkWidget *ember_event_view_new(EmberAnalysis *analysis);
/* Follows the tree and the selection. */
void ember_event_view_update(EmberEventView *self);
