/* Gives source lines to the tree that a call graph is unfolded into.
 *
 * A path's cost is held in pieces, one for each choice of lines in its callers. Pieces are handed
 * on in order and cut only where they must be, so lines add to the stacks and do not multiply them.
 */
#pragma once

#include "parsers/adapters/ember-call-graph.h"

/* An array of rows of gint64: the stack of the callers, and then a cost for each event. */
GArray *ember_call_pieces_new(const EmberCallGraph *graph);
void ember_call_pieces_add(GArray *pieces, EmberStackId stack, const gint64 *costs);

static inline gint64 *
ember_call_pieces_get(GArray *pieces, guint index)
{
  return (gint64 *)(pieces->data + (gsize)index * g_array_get_element_size(pieces));
}

/* Moves `costs` out of `from`, a path's pieces, and appends them to `to`, with a frame of
 * `function` on top. That is on the lines of the list at `first_line`, whose costs are used up: in
 * proportion for the first paths, which are the heaviest, and then as few as will do. */
void ember_call_pieces_move(EmberCallGraph *graph, GArray *from, GArray *to,
                            EmberFunctionId function, guint32 *first_line, const gint64 *costs);

/* `amount` × `part` / `whole`, rounded, and never more than `amount`. */
static inline gint64
ember_portion(gint64 amount, gint64 part, gint64 whole)
{
  if (part >= whole)
    return part > 0 ? amount : 0;
  gint64 share = (gint64)((long double)amount * part / whole + 0.5L);
  return MIN(share, amount);
}
