/* Unfolds a call graph into a tree.
 *
 * Calls that close a cycle are cut. Then each function's cost, its callees' included, is shared
 * among its callers in proportion to what their calls cost, from the leaves up. Last, the shares
 * are handed down again along each path, the heaviest path first, until the tree is large enough.
 * Every split is of whole numbers and leaves nothing over, so the weights add up exactly. */
#include "parsers/adapters/ember-call-graph-lines.h"

#include <glib/gi18n.h>

/* The costs are rows with a column for each event, as in the graph. */
typedef struct {
  EmberCallGraph *graph;
  EmberThreadId thread;
  gboolean *is_cut;   /* for each edge */
  guint32 *postorder; /* callees before their callers */
  gint64 *outside;    /* for each node, its cost when no function in the graph called it */
  gint64 *own;        /* for each node, its self cost that is not in the tree yet */
  gint64 *left;       /* the same, with its calls' */
  gint64 *shares;     /* the same for each edge */
  gint64 *totals;
  GArray *queue; /* of Path: a binary heap, the heaviest first */
  gint64 budget; /* of edges to follow */
  guint32 turn;
  GArray *moved; /* pieces on their way */
} Unfolder;

typedef struct {
  double fraction; /* of the total, in the event where that is greatest */
  guint32 node;
  guint32 parent; /* the turn in which its caller was expanded */
  gint64 *costs;
  GArray *pieces; /* of `costs` */
} Path;

static gint64 *
row_of(const Unfolder *self, gint64 *table, guint32 index)
{
  return table + (gsize)index * self->graph->n_events;
}

static gint64
edge_cost(const EmberCallGraph *graph, guint32 edge, guint event)
{
  guint32 row = ember_call_graph_get_edge(graph, edge)->row;
  return MAX(ember_call_graph_row(graph, graph->edge_costs, row)[event], 0);
}

/* Cutting cycles */

/* What a function and its calls cost, less what calls of it account for. */
static void
find_outside(Unfolder *self)
{
  const EmberCallGraph *graph = self->graph;
  const gsize n_cells = (gsize)graph->nodes->len * graph->n_events;

  for (gsize i = 0; i < n_cells; i++)
    self->outside[i] = self->own[i] = MAX(g_array_index(graph->self_costs, gint64, i), 0);
  for (guint32 i = 0; i < graph->edges->len; i++) {
    const EmberCallEdge *edge = ember_call_graph_get_edge(graph, i);
    for (guint event = 0; event < graph->n_events; event++) {
      row_of(self, self->outside, edge->caller)[event] += edge_cost(graph, i, event);
      row_of(self, self->outside, edge->callee)[event] -= edge_cost(graph, i, event);
    }
  }
  for (gsize i = 0; i < n_cells; i++) {
    self->outside[i] = MAX(self->outside[i], 0);
    self->totals[i % graph->n_events] += self->own[i];
  }
}

static int
compare_entries(gconstpointer a, gconstpointer b, gpointer data)
{
  const Unfolder *self = data;
  gint64 left = *row_of(self, self->outside, *(const guint32 *)a);
  gint64 right = *row_of(self, self->outside, *(const guint32 *)b);
  return (left < right) - (left > right);
}

/* Walks from the program's entry points, so that it is the calls back towards them that go. */
static void
cut_cycles(Unfolder *self)
{
  enum {
    UNSEEN,
    ON_PATH,
    DONE
  };
  const EmberCallGraph *graph = self->graph;
  const guint32 n_nodes = graph->nodes->len;
  g_autoptr(GArray) entries = g_array_sized_new(FALSE, FALSE, sizeof(guint32), n_nodes);
  g_autofree EmberCallVisit *path = g_new(EmberCallVisit, n_nodes);
  g_autofree guint8 *states = g_new0(guint8, n_nodes);
  guint32 depth = 0, n_done = 0;

  for (guint32 i = 0; i < n_nodes; i++)
    g_array_append_val(entries, i);
  g_array_sort_with_data(entries, compare_entries, self);

  for (guint32 i = 0; i < n_nodes; i++) {
    if (states[g_array_index(entries, guint32, i)] == UNSEEN)
      path[depth++] = (EmberCallVisit){g_array_index(entries, guint32, i), 0};
    while (depth > 0) {
      EmberCallVisit *visit = &path[depth - 1];
      const EmberCallNode *node = ember_call_graph_get_node(graph, visit->node);

      states[visit->node] = visit->n_followed < node->n_edges ? ON_PATH : DONE;
      if (states[visit->node] == DONE) {
        self->postorder[n_done++] = visit->node;
        depth--;
        continue;
      }
      guint32 edge = node->first_edge + visit->n_followed++;
      guint32 callee = ember_call_graph_get_edge(graph, edge)->callee;
      self->is_cut[edge] = states[callee] == ON_PATH;
      if (states[callee] == UNSEEN)
        path[depth++] = (EmberCallVisit){callee, 0};
    }
  }
}

/* Sharing costs among callers */

/* Afterwards `outside` is what no caller took. */
static void
share_upwards(Unfolder *self, guint event)
{
  const EmberCallGraph *graph = self->graph;
  g_autofree gint64 *claims = g_new0(gint64, graph->nodes->len);

  for (guint32 i = 0; i < graph->edges->len; i++)
    if (!self->is_cut[i])
      claims[ember_call_graph_get_edge(graph, i)->callee] += edge_cost(graph, i, event);

  for (guint32 i = 0; i < graph->nodes->len; i++) {
    const guint32 index = self->postorder[i];
    const EmberCallNode *node = ember_call_graph_get_node(graph, index);
    gint64 sum = row_of(self, self->own, index)[event];

    for (guint32 edge = node->first_edge; edge < node->first_edge + node->n_edges; edge++) {
      if (self->is_cut[edge])
        continue;
      guint32 callee = ember_call_graph_get_edge(graph, edge)->callee;
      gint64 *unclaimed = &row_of(self, self->outside, callee)[event];
      gint64 share = ember_portion(*unclaimed, edge_cost(graph, edge, event), claims[callee]);

      *unclaimed -= share;
      claims[callee] -= edge_cost(graph, edge, event);
      row_of(self, self->shares, edge)[event] = share;
      sum += share;
    }
    claims[index] += row_of(self, self->outside, index)[event];
    row_of(self, self->outside, index)[event] = row_of(self, self->left, index)[event] = sum;
  }
}

/* Growing the tree */

static gboolean
precedes(const Path *a, const Path *b)
{

  /* Ties are settled, so that the same file always gives the same tree. */
  if (a->fraction != b->fraction)
    return a->fraction > b->fraction;
  return a->node != b->node ? a->node < b->node : a->parent < b->parent;
}

static void
push_path(GArray *queue, Path path)
{
  gsize at = queue->len;
  Path *paths = (Path *)g_array_append_val(queue, path)->data;

  for (; at > 0 && precedes(&path, &paths[(at - 1) / 2]); at = (at - 1) / 2)
    paths[at] = paths[(at - 1) / 2];
  paths[at] = path;
}

static Path
pop_path(GArray *queue)
{
  Path *paths = (Path *)queue->data;
  const guint n_left = queue->len - 1;
  const Path first = paths[0], last = paths[n_left];
  gsize at = 0;

  for (gsize child = 1; child < n_left; at = child, child = 2 * at + 1) {
    child += child + 1 < n_left && precedes(&paths[child + 1], &paths[child]);
    if (!precedes(&paths[child], &last))
      break;
    paths[at] = paths[child];
  }
  paths[at] = last;
  g_array_set_size(queue, n_left);
  return first;
}

static Path
pop_last(GArray *queue)
{
  const Path last = g_array_index(queue, Path, queue->len - 1);

  g_array_set_size(queue, queue->len - 1);
  return last;
}

/* Takes the pieces in `moved`. */
static void
enqueue(Unfolder *self, guint32 node, const gint64 *costs)
{
  const gsize size = self->graph->n_events * sizeof *costs;
  double fraction = 0;

  for (guint event = 0; event < self->graph->n_events; event++)
    if (costs[event] > 0)
      fraction = MAX(fraction, (double)costs[event] / (double)self->totals[event]);
  if (fraction > 0 && ember_profile_builder_charge(self->graph->builder, size))
    push_path(self->queue, (Path){fraction, node, self->turn, g_memdup2(costs, size),
                                  g_array_append_vals(ember_call_pieces_new(self->graph),
                                                      self->moved->data, self->moved->len)});
  g_array_set_size(self->moved, 0);
}

static EmberStackId
extend(Unfolder *self, EmberStackId parent, EmberFunctionId function)
{
  EmberProfileBuilder *builder = self->graph->builder;
  return ember_profile_builder_stack(
      builder, parent, ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN));
}

static void
add_sample(Unfolder *self, EmberStackId stack, const gint64 *costs)
{
  const EmberCallGraph *graph = self->graph;
  EmberSampleId sample = EMBER_NONE;

  for (guint event = 0; event < graph->n_events; event++) {
    if (costs[event] != 0 && sample == EMBER_NONE)
      sample = ember_profile_builder_sample(graph->builder, stack, self->thread);
    if (costs[event] != 0)
      ember_profile_builder_add_value(graph->builder, sample, graph->metrics[event], costs[event]);
  }
}

/* Moves the path's share of `part` into `taken`. `whole` is `part` and the parts still to come,
 * and never less than what the path has left, so the last part takes all of that. */
static void
take_share(const Unfolder *self, Path *path, gint64 *part, gint64 *whole, gint64 *taken)
{
  for (guint event = 0; event < self->graph->n_events; event++) {
    gint64 share = ember_portion(path->costs[event], part[event], whole[event]);

    whole[event] -= part[event];
    taken[event] = CLAMP(share, path->costs[event] - whole[event], part[event]);
    part[event] -= taken[event];
    path->costs[event] -= taken[event];
  }
}

static void
expand(Unfolder *self, Path *path)
{
  EmberCallGraph *graph = self->graph;
  EmberCallNode *node = ember_call_graph_get_node(graph, path->node);
  gint64 *left = row_of(self, self->left, path->node);
  g_autofree gint64 *whole = g_memdup2(left, graph->n_events * sizeof *left);
  g_autofree gint64 *taken = g_new0(gint64, graph->n_events);

  for (guint event = 0; event < graph->n_events; event++)
    left[event] -= path->costs[event];
  take_share(self, path, row_of(self, self->own, path->node), whole, taken);
  ember_call_pieces_move(graph, path->pieces, self->moved, node->function, &node->first_line,
                         taken);
  for (guint i = 0; i < self->moved->len; i++) {
    const gint64 *piece = ember_call_pieces_get(self->moved, i);

    add_sample(self, piece[0], piece + 1);
  }
  g_array_set_size(self->moved, 0);
  for (guint32 edge = node->first_edge; edge < node->first_edge + node->n_edges; edge++) {
    EmberCallEdge *call = ember_call_graph_get_edge(graph, edge);

    take_share(self, path, row_of(self, self->shares, edge), whole, taken);
    ember_call_pieces_move(graph, path->pieces, self->moved, node->function, &call->first_line,
                           taken);
    enqueue(self, call->callee, taken);
  }
}

static void
leave_folded(Unfolder *self, const Path *path, EmberFunctionId caller)
{
  EmberProfileBuilder *builder = self->graph->builder;
  EmberFunctionInfo info = {.symbol = ember_text("[not unfolded]"), .kind = EMBER_KIND_GROUP};
  EmberFunctionId function = ember_profile_builder_function(builder, &info);

  for (guint i = 0; i < path->pieces->len; i++) {
    const gint64 *piece = ember_call_pieces_get(path->pieces, i);

    add_sample(self, extend(self, extend(self, piece[0], caller), function), piece + 1);
  }
  for (guint event = 0; event < self->graph->n_events; event++)
    ember_profile_builder_add_exact(builder, function, self->graph->metrics[event], 0,
                                    path->costs[event]);
  ember_profile_builder_note(builder, _("The call graph has too many paths to draw. The lightest "
                                        "end in “[not unfolded]”, which holds their whole cost."));
}

static void
grow(Unfolder *self)
{
  while (self->queue->len > 0) {
    /* Once no call can be followed, the order is not worth its cost. */
    Path path = self->budget > 0 ? pop_path(self->queue) : pop_last(self->queue);
    const EmberCallNode *node = ember_call_graph_get_node(self->graph, path.node);

    if (self->turn++ % 256 == 0 && !ember_input_check(self->graph->input, NULL))
      self->budget = 0;

    if (node->n_edges <= self->budget) {
      self->budget -= node->n_edges;
      expand(self, &path);
    } else {
      leave_folded(self, &path, node->function);
    }
    g_free(path.costs);
    g_array_unref(path.pieces);
  }
}

/* A saving, as in a comparison or of memory, cannot be shared in proportion: it stays at the root.
 */
static void
add_negatives(Unfolder *self, guint32 node)
{
  const EmberCallGraph *graph = self->graph;
  g_autofree gint64 *costs = g_new(gint64, graph->n_events);
  gboolean has_any = FALSE;

  for (guint event = 0; event < graph->n_events; event++) {
    costs[event] = MIN(ember_call_graph_row(graph, graph->self_costs, node)[event], 0);
    has_any |= costs[event] < 0;
  }
  if (has_any)
    add_sample(self, extend(self, EMBER_ROOT, ember_call_graph_get_node(graph, node)->function),
               costs);
}

void
ember_call_graph_unfold(EmberCallGraph *self, EmberThreadId thread, gint64 most_nodes)
{
  const gsize n_nodes = self->nodes->len, n_edges = self->edges->len;
  g_autofree gboolean *is_cut = g_new0(gboolean, n_edges);
  g_autofree guint32 *postorder = g_new0(guint32, n_nodes);
  g_autofree gint64 *outside = g_new0(gint64, n_nodes * self->n_events);
  g_autofree gint64 *own = g_new0(gint64, n_nodes * self->n_events);
  g_autofree gint64 *left = g_new0(gint64, n_nodes * self->n_events);
  g_autofree gint64 *shares = g_new0(gint64, n_edges * self->n_events);
  g_autofree gint64 *totals = g_new0(gint64, self->n_events);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Path));
  g_autoptr(GArray) moved = ember_call_pieces_new(self);
  Unfolder unfolder = {self, thread, is_cut, postorder, outside,    own,
                       left, shares, totals, queue,     most_nodes, .moved = moved};

  find_outside(&unfolder);
  cut_cycles(&unfolder);
  for (guint event = 0; event < self->n_events; event++)
    share_upwards(&unfolder, event);
  for (guint32 node = 0; node < n_nodes; node++) {
    ember_call_pieces_add(moved, EMBER_ROOT, row_of(&unfolder, outside, node));
    enqueue(&unfolder, node, row_of(&unfolder, outside, node));
    add_negatives(&unfolder, node);
  }
  grow(&unfolder);
}
