/* Turns the enter and leave events of a trace into spans, and into samples of their self time.
 *
 * Events may come in any order. What does not pair up or nest is repaired, with a warning. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberSlices EmberSlices;

/* Times are in nanoseconds, and `metric` becomes a spread one. */
EmberSlices *ember_slices_new(EmberProfileBuilder *builder, guint metric);
/* "Times" are running totals of `metric`, with `decimals` places. They give samples in order,
 * but neither times nor spans. */
EmberSlices *ember_slices_new_untimed(EmberProfileBuilder *builder, guint metric, guint decimals);
void ember_slices_free(EmberSlices *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSlices, ember_slices_free)

/* For a format that promises marks in order of time and nesting: disorder gets a warning too. */
void ember_slices_expect_order(EmberSlices *self);

/* `line` is the event's place in the file. */
typedef struct {
  EmberThreadId thread;
  EmberFrameId frame;
  gint64 time;
  guint64 line;
  EmberLabelSetId labels; /* of the call and its self time; not read on leaving */
} EmberSliceEvent;

void ember_slices_enter(EmberSlices *self, EmberSliceEvent event);
/* Ends the latest open call of the frame's function or, for EMBER_NONE, the latest of any. */
void ember_slices_leave(EmberSlices *self, EmberSliceEvent event);
void ember_slices_complete(EmberSlices *self, EmberSliceEvent event, gint64 duration);

/* Adds the calls to the builder. Those that never end last until `end` or until their thread's
 * last event, whichever is later; `end` may be EMBER_UNKNOWN. */
void ember_slices_finish(EmberSlices *self, gint64 end);
