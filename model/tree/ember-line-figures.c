/* The weight of each line of a function. Trees know no lines, so this reads the profile's stacks.
 */
#include "model/tree/ember-function-table.h"

/* A stack whose last frame is in the function. */
typedef struct {
  guint32 line;
  guint32 start; /* it and the stacks above it are [start, end) in preorder */
  guint32 end;
  gint64 self;
  gint64 total;
} Visit;

static const EmberFrame *
get_frame(const EmberProfile *profile, EmberStackId stack)
{
  return &profile->frames[profile->stack_frame[stack]];
}

/* Per stack, the weight of its samples that still contain `function`, and of those that end in it.
 * What a transform folded into the function is the self weight of the line that made the call. */
static void
weigh_stacks(const EmberCallTree *tree, EmberFunctionId function, gint64 *self, gint64 *total)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint8 *marks = ember_call_tree_mark_function(tree, function);

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    EmberNodeId node = tree->shape->sample_node[sample];

    if (node == EMBER_NONE || !marks[node] || !tree->thread_is_kept[profile->sample_thread[sample]])
      continue;
    gint64 weight = ember_call_tree_weigh_sample(tree, sample);
    total[profile->sample_stack[sample]] += weight;
    self[profile->sample_stack[sample]] += tree->shape->function[node] == function ? weight : 0;
  }
  for (EmberStackId stack = profile->n_stacks - 1; stack > 0; stack--) {
    total[profile->stack_parent[stack]] += total[stack];
    if (get_frame(profile, stack)->function != function)
      self[profile->stack_parent[stack]] += self[stack];
  }
}

static GArray *
find_visits(const EmberCallTree *tree, EmberFunctionId function)
{
  const EmberProfile *profile = tree->profile;
  GArray *visits = g_array_new(FALSE, FALSE, sizeof(Visit));
  g_autofree gint64 *self = g_new0(gint64, profile->n_stacks);
  g_autofree gint64 *total = g_new0(gint64, profile->n_stacks);
  /* Counts a stack's descendants until it is placed, and then holds the place of its next child. */
  g_autofree guint32 *room = g_new0(guint32, profile->n_stacks);

  weigh_stacks(tree, function, self, total);
  for (EmberStackId stack = profile->n_stacks - 1; stack > 0; stack--)
    room[profile->stack_parent[stack]] += room[stack] + 1;
  room[EMBER_ROOT] = 1;

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    const EmberFrame *frame = get_frame(profile, stack);
    guint32 start = room[profile->stack_parent[stack]];
    Visit visit = {frame->line, start, start + room[stack] + 1, self[stack], total[stack]};

    room[profile->stack_parent[stack]] = visit.end;
    room[stack] = start + 1;
    if (frame->function == function && frame->line != 0)
      g_array_append_val(visits, visit);
  }
  return visits;
}

static int
compare_visits(gconstpointer a, gconstpointer b)
{
  const Visit *x = a, *y = b;

  if (x->line != y->line)
    return x->line < y->line ? -1 : 1;
  return (x->start > y->start) - (x->start < y->start);
}

static int
compare_totals(gconstpointer a, gconstpointer b)
{
  const EmberLineFigures *x = a, *y = b;

  return (x->total < y->total) - (x->total > y->total);
}

GArray *
ember_call_tree_weigh_lines(const EmberCallTree *tree, EmberFunctionId function)
{
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(EmberLineFigures));
  g_autoptr(GArray) visits = NULL;

  if (!ember_profile_has_stacks(tree->profile))
    return lines;
  visits = find_visits(tree, function);
  g_array_sort(visits, compare_visits);

  for (guint i = 0; i < visits->len;) {
    EmberLineFigures figures = {.line = g_array_index(visits, Visit, i).line};
    guint32 counted_until = 0;

    for (; i < visits->len && g_array_index(visits, Visit, i).line == figures.line; i++) {
      const Visit *visit = &g_array_index(visits, Visit, i);

      figures.self += visit->self;
      if (visit->start >= counted_until) {
        figures.total += visit->total;
        counted_until = visit->end;
      }
    }
    if (figures.self || figures.total)
      g_array_append_val(lines, figures);
  }
  g_array_sort(lines, compare_totals);
  return lines;
}
