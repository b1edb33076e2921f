/* The events of a Callgrind file: their metrics, and the costs on a line. */
#pragma once

#include "parsers/ember-format.h"

typedef struct {
  guint n_events; /* those in the columns, then those derived from them */
  guint n_columns;
  guint *metrics;
  gint64 *factors; /* from the file's unit to the metric's */
  GArray *terms;   /* of the derived events' formulas */
  gint64 *costs;   /* of the line last read */
} EmberCallgrindEvents;

/* `names` is the value of "events:", and `definitions` those of the "event:" lines. NULL if there
 * is no name, or an absurd number of them. */
EmberCallgrindEvents *ember_callgrind_events_new(EmberProfileBuilder *builder, const char *names,
                                                 GPtrArray *definitions, gboolean is_xdebug);
void ember_callgrind_events_free(EmberCallgrindEvents *self);

/* Sets `costs`. FALSE if one is no number or too large, or if there are too many. */
gboolean ember_callgrind_events_read(EmberCallgrindEvents *self, EmberText text);
