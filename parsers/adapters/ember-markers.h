/* Gathers a trace's markers, some of which come as a start and an end, in any order. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberMarkers EmberMarkers;

EmberMarkers *ember_markers_new(EmberProfileBuilder *builder);
void ember_markers_free(EmberMarkers *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMarkers, ember_markers_free)

typedef enum {
  EMBER_MARKER_WHOLE,
  EMBER_MARKER_START,
  EMBER_MARKER_END,
} EmberMarkerPart;

typedef struct {
  EmberMarkerPart part;
  EmberText name;
  EmberText detail;
  EmberThreadId thread; /* or EMBER_NONE */
  gint64 time;          /* EMBER_UNKNOWN has it skipped with a warning */
  gint64 duration;      /* of a whole one */
  guint64 line;
  /* An end closes the latest start with its id, scope and name. Failing that, it needs no name if
   * it has none, and no scope if both are global. */
  EmberText id;
  gint64 scope;
  gboolean is_global;
} EmberMarkerEvent;

void ember_markers_add(EmberMarkers *self, const EmberMarkerEvent *event);
/* Once the samples are in. An interval that lacks an end reaches the edge of the recording, and its
 * detail says so. One that ends on another thread belongs to none. */
void ember_markers_finish(EmberMarkers *self);
