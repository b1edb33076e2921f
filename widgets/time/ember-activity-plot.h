/* The drawn part of the activity strip, on which a range is dragged out, moved and resized. */
#pragma once

#include "widgets/render/time/ember-ruler.h"
#include "widgets/time/ember-time-canvas.h"

#define EMBER_TYPE_ACTIVITY_PLOT (ember_activity_plot_get_type())
G_DECLARE_FINAL_TYPE(EmberActivityPlot, ember_activity_plot, EMBER, ACTIVITY_PLOT, EmberTimeCanvas)

/* Only while it has data. */
EmberRuler ember_activity_plot_get_ruler(EmberActivityPlot *self);
