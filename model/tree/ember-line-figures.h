/* The weight of source lines and of instructions, under a tree's query. A list of frames has none.
 *
 * A total counts a sample once, however often recursion passes the place. What a transform or the
 * folding of inlined frames gave to a function is the self weight of the line that made the call.
 */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef struct {
  guint32 line;
  gint64 self;
  gint64 total;
  EmberFrameId frame;       /* the heaviest one there, which tells the file and an address */
  EmberFunctionId function; /* that of the frame with most self weight, or else of `frame` */
  gboolean is_lower_bound;  /* some of that function's weight is in no stack, so on no line */
} EmberLineFigures;

/* Of EmberLineFigures, heaviest self first and then heaviest total. `frames` has a byte for each
 * frame, which is set for those of one file; NULL takes every file. Frames without a line count for
 * the line that defines their function. */
GArray *ember_call_tree_weigh_lines(const EmberCallTree *tree, const guint8 *frames);
/* The same for each function that a line calls, heaviest total first. `function` is the callee. */
GArray *ember_call_tree_weigh_callees(const EmberCallTree *tree, const guint8 *frames);
/* The figures of each of `n_places`, where `frame_places` gives a frame's place or EMBER_NONE.
 * Their `line` is 0. */
EmberLineFigures *ember_call_tree_weigh_places(const EmberCallTree *tree,
                                               const guint32 *frame_places, guint32 n_places);

/* The line that a frame counts for; 0 if none. */
static inline guint32
ember_profile_get_line(const EmberProfile *profile, EmberFrameId frame)
{
  const EmberFrame *it = &profile->frames[frame];

  return it->line ? it->line : profile->functions[it->function].line;
}
