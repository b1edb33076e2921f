/* How a metric that is a state, such as a heap at its peak, came about.
 *
 * Some samples hold an amount from their time for their duration, and weigh nothing themselves.
 * States cannot be added up, so a range of time chooses one moment: the first at which the most is
 * held. What the samples hold then takes the place of the metric's values. */
#pragma once

#include <glib.h>

typedef struct _EmberHistory EmberHistory;

/* The moment that [from, to) chooses, or EMBER_UNKNOWN if the history has none in it. */
gint64 ember_history_find_moment(const EmberHistory *self, gint64 from, gint64 to);
/* What the sample holds while it lasts. */
gint64 ember_history_get_held(const EmberHistory *self, guint32 sample);
/* What the sample holds at the moment that [from, to) chooses. */
gint64 ember_history_weigh(const EmberHistory *self, guint32 sample, gint64 from, gint64 to);

/* For the builder, which finishes it once the samples' times are final. It keeps the two columns.
 */
EmberHistory *ember_history_new(void);
void ember_history_free(EmberHistory *self);
/* FALSE if all that was ever held is more than `limit`. */
gboolean ember_history_set_held(EmberHistory *self, guint32 sample, gint64 amount, gint64 limit);
void ember_history_finish(EmberHistory *self, const gint64 *times, const gint64 *durations);
