/* Reads the calls back from a timeline: one at a time, or all that are in view. */
#pragma once

#include "model/time/ember-timeline.h"

typedef struct {
  guint track;
  guint32 level; /* 0 for no call */
  EmberNodeId node;
  gint64 start;
  gint64 end;
  gsize first; /* its slices are [first, last) */
  gsize last;
} EmberCall;

/* The call at `level` of a slice; no call if the slice is not that deep. */
EmberCall ember_call_of_slice(const EmberTimeline *timeline, guint track, gsize slice,
                              guint32 level);
/* The call that is running at `time` or, failing that, the nearest within `slack`. */
EmberCall ember_call_at(const EmberTimeline *timeline, guint track, guint32 level, gint64 time,
                        gint64 slack);
/* The next (+1) or previous (-1) call at the same level of the same track. */
EmberCall ember_call_get_neighbor(const EmberTimeline *timeline, const EmberCall *call,
                                  int direction);
/* The first callee that runs at or after `time`, else the last before it. */
EmberCall ember_call_get_callee(const EmberTimeline *timeline, const EmberCall *call, gint64 time);
/* The first call of `function` on a marked stack (see ember-call-tree.h) that runs at or after
 * `time`, trying the busiest track first. */
EmberCall ember_call_find(const EmberTimeline *timeline, const guint8 *marks,
                          EmberFunctionId function, gint64 time);

/* A call, or a crowd of them that are too brief or too close to tell apart. Its ends are right to
 * within the sweep's grain, where they are in view.
 *
 * In each grain, crowds follow one stack: one with a hit if there is any, else one that passes
 * through every node that holds most of the grain. */
typedef struct {
  guint32 level;
  EmberNodeId node; /* EMBER_NONE for a crowd that lies deeper than that stack */
  gsize slice;      /* one with `node` on its stack, for ember_call_of_slice() */
  gint64 start;
  gint64 end;
  gboolean is_crowd;
} EmberPiece;

typedef void (*EmberPieceFunc)(const EmberPiece *piece, gpointer data);

typedef struct {
  const EmberTimeline *timeline;
  const EmberMinima *hits; /* from ember_timeline_find_hits(); nullable */
  guint track;
  gint64 from;
  gint64 to;
  gint64 grain;        /* briefer calls make crowds; 0 gives every call, exactly */
  guint32 first_level; /* from 1, and both included */
  guint32 last_level;
} EmberSweep;

/* The cost follows the levels and the grains in view, not the calls. */
void ember_sweep_calls(const EmberSweep *sweep, EmberPieceFunc func, gpointer data);
/* The call of the piece's node that is nearest to `time`. */
EmberCall ember_piece_get_call(const EmberSweep *sweep, const EmberPiece *piece, gint64 time);
/* Whether `call` is all there is to the piece, as far as the grain tells. */
gboolean ember_piece_is_call(const EmberSweep *sweep, const EmberPiece *piece,
                             const EmberCall *call);
/* As crowds, whatever the level: the innermost call, or when a hit is on the stack. */
void ember_sweep_leaves(const EmberSweep *sweep, EmberPieceFunc func, gpointer data);
void ember_sweep_hits(const EmberSweep *sweep, EmberPieceFunc func, gpointer data);
