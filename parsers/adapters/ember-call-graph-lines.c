#include "parsers/adapters/ember-call-graph-lines.h"

/* How many times a line gets its exact proportion of a path. Each makes a stack. */
#define MOST_PROPORTIONS 50000
#define MOST_COMPARED 256

GArray *
ember_call_pieces_new(const EmberCallGraph *graph)
{
  return g_array_sized_new(FALSE, FALSE, (1 + graph->n_events) * sizeof(gint64), 1);
}

void
ember_call_pieces_add(GArray *pieces, EmberStackId stack, const gint64 *costs)
{
  guint index = pieces->len;
  gint64 *piece = ember_call_pieces_get(g_array_set_size(pieces, index + 1), index);

  piece[0] = stack;
  memcpy(piece + 1, costs, g_array_get_element_size(pieces) - sizeof *piece);
}

static gboolean
has_cost(const EmberCallGraph *graph, const gint64 *costs)
{
  for (guint event = 0; event < graph->n_events; event++)
    if (costs[event] > 0)
      return TRUE;
  return FALSE;
}

static EmberFrameId
get_frame(EmberProfileBuilder *builder, EmberFunctionId function, EmberCallLine *line)
{
  if (!line)
    return ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN);
  if (!line->frame)
    line->frame = ember_profile_builder_add_frame(
        builder, (EmberFrame){function, line->number,
                              .file = ember_profile_builder_file(builder, function,
                                                                 ember_text(line->file))});
  return line->frame;
}

/* Uses up `costs`. `line` may be NULL. */
static void
move_to_line(EmberCallGraph *graph, GArray *from, GArray *to, EmberFunctionId function,
             EmberCallLine *line, gint64 *costs)
{
  gint64 *moved = g_newa(gint64, graph->n_events);

  if (!has_cost(graph, costs))
    return;
  EmberFrameId id = get_frame(graph->builder, function, line);
  for (guint i = from->len; i-- > 0 && has_cost(graph, costs);) {
    gint64 *piece = ember_call_pieces_get(from, i);

    for (guint event = 0; event < graph->n_events; event++) {
      moved[event] = MIN(costs[event], piece[1 + event]);
      costs[event] -= moved[event];
      piece[1 + event] -= moved[event];
    }
    if (has_cost(graph, moved) &&
        ember_profile_builder_charge(graph->builder, g_array_get_element_size(to)))
      ember_call_pieces_add(to, ember_profile_builder_stack(graph->builder, piece[0], id), moved);
    if (!has_cost(graph, piece + 1))
      g_array_remove_index_fast(from, i);
  }
}

/* So that what stays folded is missing from all lines alike. */
static void
put_neediest_first(EmberCallGraph *graph, guint32 *first_line)
{
  EmberCallLine *lines = (EmberCallLine *)graph->lines->data;
  guint32 *best = first_line;
  double most = 0;
  guint n_seen = 0;

  for (guint32 *link = first_line; *link && n_seen++ < MOST_COMPARED; link = &lines[*link].next) {
    double need = (double)*ember_call_graph_row(graph, graph->line_costs, *link) /
                  (double)MAX(lines[*link].cost, 1);

    best = need > most ? link : best;
    most = MAX(most, need);
  }
  if (best != first_line) {
    guint32 line = *best;

    *best = lines[line].next;
    lines[line].next = *first_line;
    *first_line = line;
  }
}

void
ember_call_pieces_move(EmberCallGraph *graph, GArray *from, GArray *to, EmberFunctionId function,
                       guint32 *first_line, const gint64 *costs)
{
  EmberCallLine *lines = (EmberCallLine *)graph->lines->data;
  gboolean is_proportional = graph->n_proportions < MOST_PROPORTIONS;
  gint64 *rest = memcpy(g_newa(gint64, graph->n_events), costs, graph->n_events * sizeof *costs);
  gint64 *whole = g_newa0(gint64, graph->n_events);
  gint64 *share = g_newa(gint64, graph->n_events);

  if (!has_cost(graph, rest))
    return;
  if (!is_proportional)
    put_neediest_first(graph, first_line);
  for (guint32 i = *first_line; i && is_proportional; i = lines[i].next, graph->n_proportions++)
    for (guint event = 0; event < graph->n_events; event++)
      whole[event] += MAX(ember_call_graph_row(graph, graph->line_costs, i)[event], 0);
  for (guint32 *link = first_line; *link && has_cost(graph, rest);) {
    gint64 *left = ember_call_graph_row(graph, graph->line_costs, *link);
    EmberCallLine *line = &lines[*link];

    for (guint event = 0; event < graph->n_events; event++) {
      gint64 part = MAX(left[event], 0);

      share[event] = is_proportional ? ember_portion(rest[event], part, whole[event]) : rest[event];
      share[event] = MIN(share[event], part);
      whole[event] -= part;
      left[event] -= share[event];
      rest[event] -= share[event];
    }
    move_to_line(graph, from, to, function, line, share);
    if (has_cost(graph, left))
      link = &line->next;
    else
      *link = line->next;
  }
  move_to_line(graph, from, to, function, NULL, rest);
}
