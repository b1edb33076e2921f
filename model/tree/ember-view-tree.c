/* Making a view tree: its root, and what holds for the whole of it. */
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-view-tree-private.h"

/* With both sides as widths, the root's: fine enough for any frame, and exact in a double. */
#define BOTH_SIDES_WIDTH 0x1p44

G_DEFINE_FINAL_TYPE(EmberViewTree, ember_view_tree, G_TYPE_OBJECT)

static void
ember_view_tree_finalize(GObject *object)
{
  EmberViewTree *self = EMBER_VIEW_TREE(object);

  g_ptr_array_unref(self->allocations);
  g_array_unref(self->marks);
  g_free(self->node_depth);
  g_free(self->slot_of);
  g_free(self->file_offset);
  g_object_unref(self->tree);

  G_OBJECT_CLASS(ember_view_tree_parent_class)->finalize(object);
}

static void
ember_view_tree_class_init(EmberViewTreeClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_view_tree_finalize;
}

static void
ember_view_tree_init(EmberViewTree *self)
{
  self->allocations = g_ptr_array_new_with_free_func(g_free);
  self->marks = g_array_new(FALSE, FALSE, sizeof(EmberViewTreeMark));
}

static EmberViewTree *
create(EmberCallTree *tree, EmberViewTreeFlow flow, EmberFunctionId function, GArray *members)
{
  EmberViewTree *self = g_object_new(EMBER_TYPE_VIEW_TREE, NULL);

  self->tree = g_object_ref(tree);
  self->flow = flow;
  if (tree->baseline) {
    double sum = tree->weights->magnitude[EMBER_ROOT] +
                 tree->baseline->magnitude[EMBER_ROOT] * tree->baseline_scale;

    self->after_factor = BOTH_SIDES_WIDTH / MAX(sum, 1);
    self->before_factor = self->after_factor * tree->baseline_scale;
  }
  self->root = (EmberBranch){.function = function, .n_members = members->len};
  self->root.members = (gpointer)g_array_free(members, FALSE);
  g_ptr_array_add(self->allocations, self->root.members);
  ember_view_tree_fill(self, &self->root);
  return self;
}

static GArray *
new_members(void)
{
  return g_array_new(FALSE, FALSE, sizeof(EmberMember));
}

static void
add_member(GArray *members, EmberNodeId node)
{
  EmberMember member = {node, node};

  g_array_append_val(members, member);
}

/* Per node, the weight of the samples that the file lists before its first. */
static gint64 *
find_file_offsets(const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  gint64 *offset = g_new(gint64, shape->n_nodes);
  EmberNodeId n_placed = 0;
  gint64 sum = 0;

  /* In this order nodes are numbered as they first appear. */
  for (EmberSampleId sample = 0; sample < tree->profile->n_samples; sample++) {
    EmberNodeId node = shape->sample_node[sample];

    if (node == EMBER_NONE)
      continue;
    for (; n_placed <= node; n_placed++)
      offset[n_placed] = sum;
    if (tree->thread_is_kept[tree->profile->sample_thread[sample]])
      sum += ember_call_tree_weigh_sample(tree, sample);
  }
  return offset;
}

EmberViewTree *
ember_view_tree_new(EmberCallTree *tree)
{
  GArray *members = new_members();
  EmberViewTree *self;

  if (tree->query->inverted) {
    for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
      if (tree->weights->self[node] || (tree->baseline && tree->baseline->self[node]))
        add_member(members, node);
    return create(tree, EMBER_VIEW_TREE_INVERTED, EMBER_ROOT, members);
  }

  add_member(members, EMBER_ROOT);
  self = create(tree, EMBER_VIEW_TREE_DOWN, EMBER_ROOT, members);
  if (tree->query->order == EMBER_ORDER_FILE && ember_profile_has_stacks(tree->profile) &&
      !tree->metric->has_negatives &&
      (!tree->baseline || tree->query->widths == EMBER_WIDTHS_AFTER))
    self->file_offset = find_file_offsets(tree);
  return self;
}

static GArray *
find_outermost(const EmberCallTree *tree, EmberFunctionId function)
{
  GArray *members = new_members();

  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
    if (tree->shape->function[node] == function && ember_call_tree_has_node(tree, node)) {
      add_member(members, node);
      node = tree->shape->end[node] - 1;
    }
  return members;
}

EmberViewTree *
ember_view_tree_new_callers(EmberCallTree *tree, EmberFunctionId function)
{
  return create(tree, EMBER_VIEW_TREE_CALLERS, function, find_outermost(tree, function));
}

EmberViewTree *
ember_view_tree_new_callees(EmberCallTree *tree, EmberFunctionId function)
{
  return create(tree, EMBER_VIEW_TREE_DOWN, function, find_outermost(tree, function));
}

void
ember_view_tree_set_grain(EmberViewTree *self, gint64 grain)
{
  /* A comparison rounds each branch's width, so a bundle's would differ from their sum. */
  self->grain = self->tree->baseline ? 0 : grain;
}

guint32
ember_branch_count_frames(const EmberBranch *first, guint32 n_siblings)
{
  guint32 count = 0;

  for (const EmberBranch *branch = first; branch < first + n_siblings; branch++)
    count += branch->is_bundle ? branch->n_members : 1;
  return count;
}

EmberCallTree *
ember_view_tree_get_tree(EmberViewTree *self)
{
  return self->tree;
}

EmberBranch *
ember_view_tree_get_root(EmberViewTree *self)
{
  return &self->root;
}

gboolean
ember_view_tree_is_inverted(EmberViewTree *self)
{
  return self->flow != EMBER_VIEW_TREE_DOWN;
}

const EmberFunction *
ember_view_tree_get_function(EmberViewTree *self, const EmberBranch *branch)
{
  return &self->tree->profile->functions[branch->function];
}
