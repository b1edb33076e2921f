#include "model/tree/ember-search.h"

#include "model/tree/ember-function-table.h"

static guint8 *
match_names(const EmberProfile *profile, const char *text, EmberSearchFlags flags,
            const EmberSearch *previous, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberPattern) pattern = NULL;

  if (previous && previous->tree->profile == profile && previous->flags == flags &&
      g_str_equal(previous->text, text))
    return g_memdup2(previous->functions, profile->n_functions);
  pattern = ember_pattern_new(text, flags, error);
  return pattern ? ember_pattern_match_functions(pattern, profile, cancellable, error) : NULL;
}

static void
weigh_hits(EmberSearch *self)
{
  const EmberCallTree *tree = self->tree;
  const EmberShape *shape = tree->shape;
  EmberNodeId counted_until = 0;

  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    if (!self->functions[shape->function[node]] || !ember_call_tree_has_node(tree, node))
      continue;
    self->n_frames++;
    if (self->is_lower_bound) {
      self->matched = MAX(self->matched, tree->weights->total[node]);
    } else if (node >= counted_until) {
      self->matched += tree->weights->total[node];
      counted_until = shape->end[node];
    }
  }
}

EmberSearch *
ember_search_new(EmberCallTree *tree, const char *text, EmberSearchFlags flags,
                 const EmberSearch *previous, GCancellable *cancellable, GError **error)
{
  guint8 *functions = match_names(tree->profile, text, flags, previous, cancellable, error);
  EmberSearch *self;

  if (!functions)
    return NULL;
  self = g_atomic_rc_box_new0(EmberSearch);
  self->tree = g_object_ref(tree);
  self->text = g_strdup(text);
  self->flags = flags;
  self->functions = functions;
  self->marks = ember_call_tree_mark_functions(tree, functions);
  self->is_lower_bound = !ember_profile_has_stacks(tree->profile);
  weigh_hits(self);
  self->is_lower_bound |= ember_call_tree_omits_frames(tree);
  return self;
}

EmberSearch *
ember_search_ref(EmberSearch *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_search(gpointer data)
{
  EmberSearch *self = data;

  g_free(self->marks);
  g_free(self->functions);
  g_free(self->text);
  g_object_unref(self->tree);
}

void
ember_search_unref(EmberSearch *self)
{
  g_atomic_rc_box_release_full(self, clear_search);
}
