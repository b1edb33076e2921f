/* One thread's weight over the whole run, small enough for a row of a list. */
#pragma once

#include "widgets/time/ember-time-data.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_SPARKLINE (ember_sparkline_get_type())
G_DECLARE_FINAL_TYPE(EmberSparkline, ember_sparkline, EMBER, SPARKLINE, GtkWidget)

/* `data` is of EMBER_TIME_DATA_THREADS, and gives all threads one scale; NULL hides the widget.
 * `thread` is by its EmberThread.latest; EMBER_NONE draws nothing. */
void ember_sparkline_set(EmberSparkline *self, EmberTimeData *data, EmberThreadId thread);
