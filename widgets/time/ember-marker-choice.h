/* What choosing a marker does, on the activity card and in the Timeline alike. */
#pragma once

#include "widgets/render/time/ember-ruler.h"
#include "widgets/time/ember-time-canvas.h"

/* The part of a stretch that is within the run, or a few pixels of `ruler` round an instant. */
EmberRange ember_stretch_get_range(const EmberStretch *stretch, const EmberProfile *profile,
                                   const EmberRuler *ruler);
/* Selects its time or, if that is selected already, the whole run. */
void ember_marker_choose(gpointer canvas, const EmberStretch *marker, const EmberRuler *ruler);
void ember_marker_show_menu(gpointer canvas, const EmberStretch *marker, double x, double y);
