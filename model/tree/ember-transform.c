/* Transforms: each maps one shape onto another in a single pass. */
#include "model/base/ember-memory.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-pattern.h"

typedef struct {
  const EmberShape *from;
  const EmberProfile *profile;
  const guint8 *matches; /* per function */
  gboolean keep_rows;
  EmberDraft draft;
  EmberNodeId *image; /* per old node, where its samples go; EMBER_NONE removes them */
  /* Per old node, whether others may join its children. Those of the rest need no looking up. */
  guint8 *may_join;
} Mapping;

static EmberNodeId
keep_under(Mapping *self, EmberNodeId parent, EmberNodeId node)
{
  const EmberShape *from = self->from;

  return self->may_join[from->parent[node]]
             ? ember_draft_child(&self->draft, parent, from->function[node], from->kind[node])
             : ember_draft_append(&self->draft, parent, from->function[node], from->kind[node]);
}

static gboolean
is_match(const Mapping *self, EmberNodeId node)
{
  return self->matches[self->from->function[node]];
}

static void
mark_joins(Mapping *self, EmberTransformType type)
{
  const EmberShape *from = self->from;
  gboolean is_recursion =
      type == EMBER_TRANSFORM_RECURSION || type == EMBER_TRANSFORM_DIRECT_RECURSION;

  if (type == EMBER_TRANSFORM_DROP || type == EMBER_TRANSFORM_COLLAPSE)
    return;
  if (type != EMBER_TRANSFORM_MERGE && !is_recursion) {
    memset(self->may_join, TRUE, from->n_nodes);
    return;
  }
  for (EmberNodeId node = 1; node < from->n_nodes; node++) {
    if (is_match(self, node) && from->end[node] > node + 1)
      self->may_join[is_recursion ? node : from->parent[node]] = TRUE;
  }
  for (EmberNodeId node = 0; node < from->n_nodes; node++) {
    if (self->may_join[node]) {
      memset(self->may_join + node, TRUE, from->end[node] - node);
      node = from->end[node] - 1;
    }
  }
}

static void
map_subtree_to(Mapping *self, EmberNodeId top, EmberNodeId image)
{
  for (EmberNodeId node = top; node < self->from->end[top]; node++)
    self->image[node] = image;
}

static void
keep_subtree_under(Mapping *self, EmberNodeId parent, EmberNodeId top)
{
  self->image[top] = keep_under(self, parent, top);
  for (EmberNodeId node = top + 1; node < self->from->end[top]; node++)
    self->image[node] = keep_under(self, self->image[self->from->parent[node]], node);
}

static void
focus(Mapping *self)
{
  const EmberShape *from = self->from;
  EmberNodeId head = EMBER_ROOT;

  map_subtree_to(self, EMBER_ROOT, EMBER_NONE);
  for (EmberNodeId node = 1; node < from->n_nodes;) {
    if (from->parent[node] == EMBER_ROOT) {
      gboolean is_row =
          ember_function_heads_thread(&self->profile->functions[from->function[node]]);

      head = is_row && self->keep_rows && !is_match(self, node) ? keep_under(self, EMBER_ROOT, node)
                                                                : EMBER_ROOT;
    }
    if (is_match(self, node))
      keep_subtree_under(self, head, node);
    node = is_match(self, node) ? from->end[node] : node + 1;
  }
}

static void
focus_subtree(Mapping *self, const char *target)
{
  const EmberShape *from = self->from;
  g_auto(GStrv) path = ember_path_from_string(target);
  guint length = g_strv_length(path);
  g_autofree guint32 *depth = g_new0(guint32, from->n_nodes);

  map_subtree_to(self, EMBER_ROOT, EMBER_NONE);
  if (length == 0)
    self->image[EMBER_ROOT] = EMBER_ROOT;
  for (EmberNodeId node = 1; node < from->n_nodes;) {
    const EmberFunction *function = &self->profile->functions[from->function[node]];
    guint32 above = depth[from->parent[node]];
    gboolean is_on_path = length == 0 || ember_function_has_key(function, path[above]);

    depth[node] = above + is_on_path;
    if (is_on_path && depth[node] >= length)
      keep_subtree_under(self, EMBER_ROOT, node);
    /* A path may leave out the row of its thread, and so outlive a change of grouping. */
    gboolean descend = is_on_path ? depth[node] < length : ember_function_heads_thread(function);
    node = descend ? node + 1 : from->end[node];
  }
}

static void
merge_drop_or_collapse(Mapping *self, EmberTransformType type)
{
  const EmberShape *from = self->from;

  for (EmberNodeId node = 1; node < from->n_nodes;) {
    EmberNodeId parent = self->image[from->parent[node]];

    if (!is_match(self, node) || type == EMBER_TRANSFORM_MERGE) {
      self->image[node] = is_match(self, node) ? parent : keep_under(self, parent, node);
      node++;
    } else {
      map_subtree_to(self, node,
                     type == EMBER_TRANSFORM_DROP ? EMBER_NONE : keep_under(self, parent, node));
      node = from->end[node];
    }
  }
}

static void
collapse_runs(Mapping *self, EmberTransformType type)
{
  const EmberShape *from = self->from;

  for (EmberNodeId node = 1; node < from->n_nodes; node++) {
    const EmberFunction *function = &self->profile->functions[from->function[node]];
    EmberNodeId parent = self->image[from->parent[node]];
    EmberFunctionId run = type == EMBER_TRANSFORM_MODULE    ? function->module_row
                          : type == EMBER_TRANSFORM_PACKAGE ? function->package_row
                                                            : from->function[node];

    if (self->matches[run] && self->draft.trie.key[parent] == run)
      self->image[node] = parent;
    else if (self->matches[run] && run != from->function[node])
      self->image[node] = ember_draft_child(&self->draft, parent, run, EMBER_KIND_UNKNOWN);
    else
      self->image[node] = keep_under(self, parent, node);
  }
}

/* What a step into an old node overwrote, to be restored on leaving its subtree. */
typedef struct {
  EmberNodeId node;
  guint32 length;
  guint32 position;
  EmberNodeId displaced;
} Step;

/* `stack` holds the new nodes of the current stack, and `position` where each function was last put
 * on it. That tells in constant time whether a function is on the stack, however deep that is. */
static void
collapse_recursion(Mapping *self)
{
  const EmberShape *from = self->from;
  g_autofree EmberNodeId *stack = g_new0(EmberNodeId, from->n_nodes + 1);
  g_autofree guint32 *position = g_new0(guint32, self->profile->n_functions);
  g_autofree Step *steps = g_new(Step, from->n_nodes);
  guint32 length = 1, n_steps = 0;

  for (EmberNodeId node = 1; node < from->n_nodes; node++) {
    EmberFunctionId function = from->function[node];

    while (n_steps > 0 && from->end[steps[n_steps - 1].node] <= node) {
      const Step *step = &steps[--n_steps];

      length = step->length;
      stack[length] = step->displaced;
      position[from->function[step->node]] = step->position;
    }
    steps[n_steps++] = (Step){node, length, position[function], stack[length]};

    if (is_match(self, node) && position[function] < length &&
        self->draft.trie.key[stack[position[function]]] == function) {
      length = position[function] + 1;
    } else {
      stack[length] = keep_under(self, stack[length - 1], node);
      position[function] = length++;
    }
    self->image[node] = stack[length - 1];
  }
}

/* Patterns pass over the rows of threads, but the one that stands for a row's key must find it. */
static void
match_thread_rows(const EmberProfile *profile, const EmberTransform *transform, guint8 *matches)
{
  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const EmberFunction *function = &profile->functions[id];

    if (!ember_function_heads_thread(function) || function->is_ambiguous)
      continue;
    g_autofree char *argument = ember_transform_dup_argument(
        &(EmberTransform){transform->type, (char *)function->name, TRUE});
    matches[id] |= g_str_equal(argument, transform->target);
  }
}

static guint8 *
match_target(const EmberProfile *profile, const EmberTransform *transform,
             GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberPattern) pattern = NULL;
  guint8 *matches;

  if (transform->is_key || transform->type == EMBER_TRANSFORM_FOCUS_SUBTREE) {
    matches = g_new0(guint8, profile->n_functions);
    for (EmberFunctionId id = 1; id < profile->n_functions; id++)
      matches[id] = ember_function_has_key(&profile->functions[id], transform->target);
    return matches;
  }
  pattern =
      ember_pattern_new(transform->target, EMBER_SEARCH_REGEX | EMBER_SEARCH_MATCH_CASE, error);
  matches = pattern ? ember_pattern_match_functions(pattern, profile, cancellable, error) : NULL;
  if (matches)
    match_thread_rows(profile, transform, matches);
  return matches;
}

/* Whether an old node's calls and lines no longer describe the node that it went into. */
static gboolean
is_folded(const Mapping *self, EmberNodeId node, EmberTransformType type)
{
  EmberNodeId image = self->image[node];

  if (self->draft.trie.key[image] != self->from->function[node])
    return TRUE;
  return type == EMBER_TRANSFORM_COLLAPSE && node != EMBER_ROOT &&
         image == self->image[self->from->parent[node]];
}

static EmberShape *
finish(Mapping *self, EmberTransformType type)
{
  const EmberShape *from = self->from;
  guint32 n_ends = self->profile->n_samples + self->profile->n_spans;
  EmberNodeId *ends = g_new(EmberNodeId, n_ends);
  guint8 *folded = g_new(guint8, n_ends);
  EmberShape *shape;

  for (guint32 i = 0; i < n_ends; i++) {
    EmberNodeId node = from->sample_node[i];

    ends[i] = node == EMBER_NONE ? EMBER_NONE : self->image[node];
    folded[i] = ends[i] != EMBER_NONE &&
                ((from->is_folded && from->is_folded[i]) || is_folded(self, node, type));
  }
  ember_draft_elect_kinds(&self->draft, from, self->image);
  shape = ember_draft_finish(&self->draft, self->profile, ends);
  shape->is_folded = folded;
  return shape;
}

EmberShape *
ember_shape_transform(const EmberShape *shape, const EmberProfile *profile,
                      const EmberTransform *transform, gboolean keep_rows,
                      GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *matches = match_target(profile, transform, cancellable, error);
  g_autofree EmberNodeId *image = ember_new_large0(EmberNodeId, shape->n_nodes);
  g_autofree guint8 *may_join = g_new0(guint8, shape->n_nodes);
  Mapping mapping = {shape, profile, matches, keep_rows, .image = image, may_join};

  if (!matches)
    return NULL;
  ember_draft_init(&mapping.draft, shape->n_nodes + 1);
  mark_joins(&mapping, transform->type);

  switch (transform->type) {
  case EMBER_TRANSFORM_FOCUS:
    focus(&mapping);
    break;
  case EMBER_TRANSFORM_FOCUS_SUBTREE:
    focus_subtree(&mapping, transform->target);
    break;
  case EMBER_TRANSFORM_MERGE:
  case EMBER_TRANSFORM_DROP:
  case EMBER_TRANSFORM_COLLAPSE:
    merge_drop_or_collapse(&mapping, transform->type);
    break;
  case EMBER_TRANSFORM_RECURSION:
    collapse_recursion(&mapping);
    break;
  default:
    collapse_runs(&mapping, transform->type);
  }
  return finish(&mapping, transform->type);
}
