/* One thread's weight over the whole run, small enough for a row of a list. All sparklines of an
 * analysis share one computation and one scale. Hides itself when the profile has no times. */
#pragma once

#include "widgets/time/ember-time-canvas.h"

#define EMBER_TYPE_SPARKLINE (ember_sparkline_get_type())
G_DECLARE_FINAL_TYPE(EmberSparkline, ember_sparkline, EMBER, SPARKLINE, EmberTimeCanvas)

GtkWidget *ember_sparkline_new(EmberAnalysis *analysis);
/* A thread of the tree's profile, by its EmberThread.latest; EMBER_NONE draws nothing. */
void ember_sparkline_set_thread(EmberSparkline *self, EmberThreadId thread);
