/* A call graph with a cost for each event, and its way into a profile. */
#pragma once

#include "model/base/ember-intern.h"
#include "parsers/ember-format.h"

/* The strings are interned by the caller, and outlive the graph. */
typedef struct {
  const char *name;
  const char *module;
  const char *file;
  gsize line; /* of its definition, or 0; as wide as the others, so that a key has no padding */
} EmberCallKey;

typedef struct {
  EmberCallKey key;
  gboolean is_defined;      /* it has costs of its own, and is not only called */
  gboolean is_reentry;      /* it runs only beneath the same function's first activation */
  EmberFunctionId function; /* shared by "f" and its recursive activations, "f'2" */
  guint32 first_edge;       /* once finished, its calls are together, the heaviest first */
  guint32 n_edges;
  guint32 first_line; /* where its own costs are */
} EmberCallNode;

typedef struct {
  guint32 caller;
  guint32 callee;
  guint32 row;        /* in `edge_costs` */
  guint32 first_line; /* where the calls are made */
  gint64 calls;
} EmberCallEdge;

/* A source line in a list, which 0 ends. */
typedef struct {
  const char *file;
  guint32 number;
  guint32 next;
  gint64 cost;        /* in the first event */
  EmberFrameId frame; /* once it is in the tree */
} EmberCallLine;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint n_events;
  guint *metrics;
  GArray *nodes;        /* of EmberCallNode */
  GArray *edges;        /* of EmberCallEdge */
  GArray *self_costs;   /* of gint64: a row of `n_events` for each node */
  GArray *edge_costs;   /* likewise; they include what the callee calls */
  GArray *lines;        /* of EmberCallLine, from 1 */
  GArray *line_costs;   /* a row for each */
  gint64 *totals;       /* of the self costs */
  gint64 *magnitudes;   /* of all costs. They stay within EMBER_MAX_WEIGHT, so no sum overflows. */
  gboolean is_complete; /* the file states totals, and the self costs add up to them */
  gboolean lists_calls_once; /* so none has to be looked up */
  EmberIntern node_ids;
  EmberIntern edge_ids;
  EmberIntern line_ids;
  GStringChunk *keys;  /* of those three */
  EmberCallLine line;  /* set it to say where the costs that are added next lie */
  guint n_proportions; /* counted while it is unfolded */
} EmberCallGraph;

EmberCallGraph *ember_call_graph_new(EmberInput *input, EmberProfileBuilder *builder,
                                     const guint *metrics, guint n_events);
void ember_call_graph_free(EmberCallGraph *self);

/* EMBER_NONE once the builder has failed. */
guint32 ember_call_graph_node(EmberCallGraph *self, EmberCallKey key);
/* These give FALSE if the costs are too large to count. */
gboolean ember_call_graph_add_self(EmberCallGraph *self, guint32 node, const gint64 *costs);
gboolean ember_call_graph_add_call(EmberCallGraph *self, guint32 caller, guint32 callee,
                                   gint64 calls, const gint64 *costs);

/* Cachegrind lists a function again under each file that was inlined into it. This makes one
 * function of those parts, in a graph that has no calls. */
void ember_call_graph_join_inlined_parts(EmberCallGraph *self);

/* Finishes the graph for a file that states each function's figures: gives each node its function.
 * Nothing can be added afterwards. */
void ember_call_graph_arrange(EmberCallGraph *self);
/* Does that, and gives the builder the figures that follow from the edges. Returns whether it has
 * cycles, which make some totals upper bounds. */
gboolean ember_call_graph_finish(EmberCallGraph *self);

/* Gives the builder a tree for a finished graph. Its weights add up to the totals, and it has
 * about `most_nodes` below its roots, at most. */
void ember_call_graph_unfold(EmberCallGraph *self, EmberThreadId thread, gint64 most_nodes);

static inline gint64 *
ember_call_graph_row(const EmberCallGraph *self, GArray *costs, guint32 row)
{
  return &g_array_index(costs, gint64, (gsize)row * self->n_events);
}

static inline EmberCallNode *
ember_call_graph_get_node(const EmberCallGraph *self, guint32 node)
{
  return &g_array_index(self->nodes, EmberCallNode, node);
}

static inline EmberCallEdge *
ember_call_graph_get_edge(const EmberCallGraph *self, guint32 edge)
{
  return &g_array_index(self->edges, EmberCallEdge, edge);
}

/* A step of a depth-first walk. */
typedef struct {
  guint32 node;
  guint32 n_followed;
} EmberCallVisit;
