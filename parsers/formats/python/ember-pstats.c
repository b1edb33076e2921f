/* The statistics that Python's cProfile and profile modules save: a call graph, in a dict from
 * (file, line, name) to (primitive calls, calls, own time, cumulative time, callers). */
#include "parsers/adapters/ember-call-graph.h"
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/formats/python/ember-marshal.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NODES 150000
#define NANOSECONDS 1e9

typedef struct {
  gint64 calls;
  gint64 self;
  gint64 total;
  gboolean is_listed;
} Figures;

typedef struct {
  EmberMarshal marshal;
  EmberCallGraph *graph;
  GArray *figures;     /* of Figures, per node */
  gboolean is_sampled; /* its counts are of samples, not of calls */
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  return ember_marshal_sniff(head, 3) ? EMBER_CONFIDENCE_CERTAIN : EMBER_CONFIDENCE_NONE;
}

static void
reject(Reader *self)
{
  self->marshal.is_damaged = !self->marshal.has_ended;
}

static gint64
to_integer(Reader *self, double value)
{
  const gint64 most = EMBER_MAX_WEIGHT;

  if (fabs(value) < (double)most)
    return llround(value);
  reject(self);
  return 0;
}

/* EMBER_NONE if reading has to stop. */
static guint32
find_node(Reader *self, const EmberMarshalRow *row)
{
  const char *file = row->items[0].text, *name = row->items[2].text;

  if (row->length != 3 || !file || !name) {
    reject(self);
    return EMBER_NONE;
  }

  /* Built-in functions have the file "~". */
  EmberCallKey key = {name, "", strcmp(file, "~") == 0 ? "" : file,
                      ember_line_from(to_integer(self, row->items[1].number))};
  guint32 node = ember_call_graph_node(self->graph, key);
  if (node == self->figures->len)
    g_array_set_size(self->figures, node + 1);
  ember_marshal_tag_row(&self->marshal, row, node);
  return node;
}

static void
read_callers(Reader *self, guint32 callee, Figures figures)
{
  ember_marshal_enter_dict(&self->marshal);
  while (ember_marshal_next_entry(&self->marshal)) {
    guint32 caller = ember_marshal_take_tag(&self->marshal);
    EmberMarshalRow key =
        caller == EMBER_NONE ? ember_marshal_read_row(&self->marshal) : (EmberMarshalRow){0};
    EmberMarshalRow row = ember_marshal_read_row(&self->marshal);

    if (ember_marshal_has_stopped(&self->marshal))
      return;
    if (caller == EMBER_NONE)
      caller = find_node(self, &key);

    double calls = row.items[0].number;
    /* The profile module gives only a count, so each call is taken to cost the same. */
    gint64 cost = to_integer(self, row.length ? row.items[3].number * NANOSECONDS
                                              : (double)figures.total * calls /
                                                    (double)MAX(figures.calls, 1));

    if (caller == EMBER_NONE || (row.length != 0 && row.length != 4) ||
        !ember_call_graph_add_call(self->graph, caller, callee, to_integer(self, calls), &cost)) {
      reject(self);
      return;
    }
  }
}

static void
read_entry(Reader *self)
{
  EmberMarshal *marshal = &self->marshal;
  EmberMarshalRow key = ember_marshal_read_row(marshal);
  Figures figures = {.is_listed = TRUE};

  if (key.length == 1 && g_strcmp0(key.items[0].text, "__sampled__") == 0) {
    self->is_sampled = ember_marshal_read_number(marshal) != 0;
    return;
  }
  ember_marshal_enter_tuple(marshal, 5);
  ember_marshal_read_number(marshal);
  figures.calls = to_integer(self, ember_marshal_read_number(marshal));
  figures.self = to_integer(self, ember_marshal_read_number(marshal) * NANOSECONDS);
  figures.total = to_integer(self, ember_marshal_read_number(marshal) * NANOSECONDS);

  guint32 node = ember_marshal_has_stopped(marshal) ? EMBER_NONE : find_node(self, &key);
  if (node == EMBER_NONE || g_array_index(self->figures, Figures, node).is_listed ||
      !ember_call_graph_add_self(self->graph, node, &figures.self)) {
    reject(self);
    return;
  }
  g_array_index(self->figures, Figures, node) = figures;
  read_callers(self, node, figures);
}

/* All that is known of a caller whose own entry is missing. */
static gint64
sum_calls(const EmberCallGraph *graph, const EmberCallNode *node)
{
  gint64 sum = 0;

  for (guint32 i = node->first_edge; i < node->first_edge + node->n_edges; i++)
    sum +=
        *ember_call_graph_row(graph, graph->edge_costs, ember_call_graph_get_edge(graph, i)->row);
  return sum;
}

static void
add_graph(Reader *self, EmberProfileBuilder *builder)
{
  ember_call_graph_arrange(self->graph);
  for (guint32 node = 0; node < self->figures->len; node++) {
    const Figures *figures = &g_array_index(self->figures, Figures, node);
    const EmberCallNode *own = ember_call_graph_get_node(self->graph, node);

    ember_profile_builder_add_exact(builder, own->function, self->graph->metrics[0], figures->self,
                                    figures->is_listed ? figures->total
                                                       : sum_calls(self->graph, own));
    if (!self->is_sampled)
      ember_profile_builder_add_exact_calls(builder, own->function, figures->calls);
  }
  ember_call_graph_unfold(self->graph, EMBER_NONE, MOST_NODES);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  guint metric = ember_add_metric(builder, "time", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL);
  g_autoptr(GArray) figures = g_array_new(FALSE, TRUE, sizeof(Figures));
  Reader reader = {ember_marshal_init(input, builder),
                   ember_call_graph_new(input, builder, &metric, 1), figures};

  reader.graph->is_complete = reader.graph->lists_calls_once = TRUE;
  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);
  ember_marshal_enter_dict(&reader.marshal);
  while (ember_marshal_next_entry(&reader.marshal))
    read_entry(&reader);

  const gboolean is_sound = !reader.marshal.is_damaged;
  if (reader.marshal.has_ended) {
    ember_profile_builder_set_cut_short(builder);
    ember_profile_builder_warn(builder, 0,
                               _("The file is cut short; it was read as far as it is sound."));
  }
  if (!is_sound)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("What comes before byte %llu is not the statistics of a Python profiler."),
                (unsigned long long)ember_input_get_offset(input));
  else if (ember_input_check(input, NULL))
    add_graph(&reader, builder);
  ember_call_graph_free(reader.graph);
  ember_marshal_clear(&reader.marshal);
  return is_sound;
}

const EmberFormat ember_format_pstats = {
    .id = "pstats",
    .name = N_("Python cProfile statistics"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
