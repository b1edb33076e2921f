/* The meaning of the events in a .NET trace, apart from how the file frames them. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/syntax/ember-cursor.h"

typedef struct _EmberNettraceEvents EmberNettraceEvents;

EmberNettraceEvents *ember_nettrace_events_new(EmberInput *input, EmberProfileBuilder *builder,
                                               guint pointer_size, gint64 pid);
void ember_nettrace_events_free(EmberNettraceEvents *self);

typedef struct {
  guint64 type; /* the id of its metadata */
  gint64 tid;
  gint64 time;
  EmberText stack; /* addresses, leaf first */
  EmberCursor payload;
} EmberNettraceEvent;

/* These two give FALSE for what is damaged. */
gboolean ember_nettrace_events_define(EmberNettraceEvents *self, EmberText metadata);
gboolean ember_nettrace_events_add(EmberNettraceEvents *self, EmberNettraceEvent *event);
void ember_nettrace_events_finish(EmberNettraceEvents *self);
