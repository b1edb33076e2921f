/* What lies at each address of a recording. An address is named once, however many samples and
 * processes meet it. */
#pragma once

#include "parsers/formats/perf/ember-perf-modules.h"

typedef struct {
  EmberPerfModule *module; /* NULL if nothing was mapped there */
  guint32 first_frame;     /* see ember_perf_locations_push() */
  guint32 n_frames;

  /*< private >*/
  guint64 binary_address;
  gboolean may_have_rule;
  EmberUnwindRule *rule;
} EmberPerfLocation;

typedef struct _EmberPerfLocations EmberPerfLocations;

/* Borrows its arguments. */
EmberPerfLocations *ember_perf_locations_new(EmberPerfTasks *tasks, EmberPerfModules *modules,
                                             EmberProfileBuilder *builder, gboolean keep_addresses);
void ember_perf_locations_free(EmberPerfLocations *self);

/* `pid` may be EMBER_PERF_KERNEL_PID. A return address stands for the call before it. */
EmberPerfLocation *ember_perf_locations_find(EmberPerfLocations *self, gint32 pid, guint64 address,
                                             gboolean is_return_address, gint64 time);
/* Puts the location's function, and what is inlined there, on `stack`. */
EmberStackId ember_perf_locations_push(EmberPerfLocations *self, EmberStackId stack,
                                       const EmberPerfLocation *location);
/* NULL if no unwinding table covers it. */
const EmberUnwindRule *ember_perf_location_get_rule(EmberPerfLocation *location);
