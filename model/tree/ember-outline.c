/* Unfolding an outline. A branch is a set of the tree's nodes; its children are those nodes'
 * children, or parents, grouped by function. */
#include "model/tree/ember-outline-private.h"
#include "model/tree/ember-stages-private.h"

/* With both sides as widths, the root's: fine enough for any frame, and exact in a double. */
#define BOTH_SIDES_WIDTH 0x1p44
#define MOST_PREPARED 100000

G_DEFINE_FINAL_TYPE(EmberOutline, ember_outline, G_TYPE_OBJECT)

static void
ember_outline_finalize(GObject *object)
{
  EmberOutline *self = EMBER_OUTLINE(object);

  g_ptr_array_unref(self->allocations);
  g_free(self->slot_of);
  g_free(self->file_offset);
  g_object_unref(self->tree);

  G_OBJECT_CLASS(ember_outline_parent_class)->finalize(object);
}

static void
ember_outline_class_init(EmberOutlineClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_outline_finalize;
}

static void
ember_outline_init(EmberOutline *self)
{
  self->allocations = g_ptr_array_new_with_free_func(g_free);
  self->depth = EMBER_NONE;
}

static gpointer
keep(EmberOutline *self, gpointer memory)
{
  g_ptr_array_add(self->allocations, memory);
  return memory;
}

typedef struct {
  gint64 total;
  gint64 self;
  gint64 magnitude;
} Sum;

static Sum
sum_members(const EmberOutline *self, const EmberBranch *branch, const EmberWeights *weights)
{
  gboolean is_inverted = self->flow == EMBER_OUTLINE_INVERTED;
  gboolean has_self = self->flow == EMBER_OUTLINE_DOWN || branch->depth == (is_inverted ? 1 : 0);
  Sum sum = {0};

  for (guint32 i = 0; weights && i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    sum.total += is_inverted ? weights->self[node] : weights->total[node];
    sum.magnitude += is_inverted ? ABS(weights->self[node]) : weights->magnitude[node];
    sum.self += has_self ? weights->self[node] : 0;
  }
  return sum;
}

static gint64
measure_width(const EmberOutline *self, gint64 after, gint64 before)
{
  if (!self->tree->baseline || self->tree->query->widths == EMBER_WIDTHS_AFTER)
    return after;
  if (self->tree->query->widths == EMBER_WIDTHS_BEFORE)
    return before;
  return (gint64)(after * self->after_factor) + (gint64)(before * self->before_factor);
}

static void
add_counts(const EmberCallTree *tree, EmberBranch *branch)
{
  gint64 unstated = 0;

  for (guint32 i = 0; (tree->calls || tree->stated_self) && i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    if (tree->calls && tree->calls[node] != EMBER_UNKNOWN)
      branch->calls = MAX(branch->calls, 0) + tree->calls[node];
    if (tree->stated_self && tree->stated_self[node] != EMBER_UNKNOWN)
      branch->stated_self = MAX(branch->stated_self, 0) + tree->stated_self[node];
    else
      unstated += tree->weights->self[node];
  }
  if (branch->stated_self != EMBER_UNKNOWN)
    branch->stated_self += unstated;
}

/* Works out a branch's figures from its function, depth and members. */
static void
fill(const EmberOutline *self, EmberBranch *branch)
{
  const EmberCallTree *tree = self->tree;
  Sum after = sum_members(self, branch, tree->weights);
  Sum before = sum_members(self, branch, tree->baseline);
  EmberKind kind = branch->function == EMBER_ROOT ? EMBER_KIND_UNKNOWN : EMBER_KIND_INLINED;

  branch->total = after.total;
  branch->self = after.self;
  branch->baseline_total = before.total;
  branch->baseline_self = before.self;
  branch->width = measure_width(self, after.magnitude, before.magnitude);
  branch->calls = branch->stated_self = EMBER_UNKNOWN;
  if (self->flow == EMBER_OUTLINE_DOWN)
    add_counts(tree, branch);

  for (guint32 i = 0; kind == EMBER_KIND_INLINED && i < branch->n_members; i++)
    kind = ember_kind_combine(kind, tree->shape->kind[branch->members[i].cursor]);
  branch->stated_kind = kind;
  branch->kind =
      kind != EMBER_KIND_UNKNOWN ? kind : tree->profile->functions[branch->function].kind;
}

static EmberOutline *
create(EmberCallTree *tree, EmberOutlineFlow flow, EmberFunctionId function, GArray *members)
{
  EmberOutline *self = g_object_new(EMBER_TYPE_OUTLINE, NULL);

  self->tree = g_object_ref(tree);
  self->flow = flow;
  if (tree->baseline) {
    double sum = tree->weights->magnitude[EMBER_ROOT] +
                 tree->baseline->magnitude[EMBER_ROOT] * tree->baseline_scale;

    self->after_factor = BOTH_SIDES_WIDTH / MAX(sum, 1);
    self->before_factor = self->after_factor * tree->baseline_scale;
  }
  self->root = (EmberBranch){.function = function, .n_members = members->len};
  self->root.members = keep(self, g_array_free(members, FALSE));
  fill(self, &self->root);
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

EmberOutline *
ember_outline_new(EmberCallTree *tree)
{
  GArray *members = new_members();
  EmberOutline *self;

  if (tree->query->inverted) {
    for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
      if (tree->weights->self[node] || (tree->baseline && tree->baseline->self[node]))
        add_member(members, node);
    return create(tree, EMBER_OUTLINE_INVERTED, EMBER_ROOT, members);
  }

  add_member(members, EMBER_ROOT);
  self = create(tree, EMBER_OUTLINE_DOWN, EMBER_ROOT, members);
  if (tree->query->order == EMBER_ORDER_FILE && tree->profile->structure != EMBER_STRUCTURE_NONE &&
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

EmberOutline *
ember_outline_new_callers(EmberCallTree *tree, EmberFunctionId function)
{
  return create(tree, EMBER_OUTLINE_CALLERS, function, find_outermost(tree, function));
}

EmberOutline *
ember_outline_new_callees(EmberCallTree *tree, EmberFunctionId function)
{
  return create(tree, EMBER_OUTLINE_DOWN, function, find_outermost(tree, function));
}

EmberCallTree *
ember_outline_get_tree(EmberOutline *self)
{
  return self->tree;
}

EmberBranch *
ember_outline_get_root(EmberOutline *self)
{
  return &self->root;
}

gboolean
ember_outline_is_inverted(EmberOutline *self)
{
  return self->flow != EMBER_OUTLINE_DOWN;
}

const EmberFunction *
ember_outline_get_function(EmberOutline *self, const EmberBranch *branch)
{
  return &self->tree->profile->functions[branch->function];
}

/* How far below `top` its deepest node lies; or, with `function`, that function's outermost. */
static guint32
measure_depth(const EmberCallTree *tree, EmberNodeId top, EmberFunctionId function, guint32 *depth)
{
  const EmberShape *shape = tree->shape;
  guint32 deepest = 0;

  depth[top] = 0;
  for (EmberNodeId node = top + 1; node < shape->end[top];) {
    gboolean is_shown = ember_call_tree_has_node(tree, node);
    gboolean is_sought = shape->function[node] == function;

    depth[node] = depth[shape->parent[node]] + 1;
    if (is_shown && (is_sought || function == EMBER_NONE))
      deepest = MAX(deepest, depth[node]);
    node = is_shown && !is_sought ? node + 1 : shape->end[node];
  }
  return deepest;
}

guint32
ember_outline_get_depth(EmberOutline *self)
{
  g_autofree guint32 *depth = NULL;

  if (self->depth != EMBER_NONE)
    return self->depth;
  depth = g_new(guint32, self->tree->shape->n_nodes);
  self->depth = 0;
  if (self->flow == EMBER_OUTLINE_INVERTED)
    self->depth = measure_depth(self->tree, EMBER_ROOT, EMBER_NONE, depth);
  else if (self->flow == EMBER_OUTLINE_CALLERS)
    self->depth = measure_depth(self->tree, EMBER_ROOT, self->root.function, depth);
  for (guint32 i = 0; self->flow == EMBER_OUTLINE_DOWN && i < self->root.n_members; i++) {
    guint32 below = measure_depth(self->tree, self->root.members[i].origin, EMBER_NONE, depth);

    self->depth = MAX(self->depth, below);
  }
  if (self->flow == EMBER_OUTLINE_CALLERS && self->depth > 0)
    self->depth--;
  return self->depth;
}

/* The node that a member leads to among the branch's callers; the root if it ends here. */
static EmberNodeId
step_up(const EmberOutline *self, const EmberBranch *branch, EmberMember member)
{
  gboolean is_all = self->flow == EMBER_OUTLINE_INVERTED && branch->depth == 0;

  return is_all ? member.cursor : self->tree->shape->parent[member.cursor];
}

/* The children's members. Towards callers they are part of the branch's own, which are reordered
 * in place, so that the whole outline needs one array. */
static EmberMember *
gather(EmberOutline *self, EmberBranch *branch, guint32 *count)
{
  const EmberShape *shape = self->tree->shape;
  EmberMember *members = branch->members;
  GArray *below;

  *count = 0;
  if (self->flow != EMBER_OUTLINE_DOWN) {
    for (guint32 i = 0; i < branch->n_members; i++) {
      EmberMember member = {members[i].origin, step_up(self, branch, members[i])};

      if (member.cursor != EMBER_ROOT) {
        members[i] = members[*count];
        members[(*count)++] = member;
      }
    }
    return members;
  }

  below = new_members();
  for (guint32 i = 0; i < branch->n_members; i++)
    for (EmberNodeId child = members[i].origin + 1; child < shape->end[members[i].origin];
         child = shape->end[child])
      if (ember_call_tree_has_node(self->tree, child))
        add_member(below, child);
  *count = below->len;
  return keep(self, g_array_free(below, FALSE));
}

/* A child per member: a single node's children are distinct already. */
static void
make_children_singly(EmberOutline *self, EmberBranch *branch, EmberMember *members, guint32 count)
{
  branch->n_children = count;
  branch->children = keep(self, g_new(EmberBranch, count));
  for (guint32 i = 0; i < count; i++)
    branch->children[i] = (EmberBranch){.function = self->tree->shape->function[members[i].cursor],
                                        .members = &members[i],
                                        .n_members = 1};
}

/* A child per function, by a counting sort of the members. */
static void
make_children_merged(EmberOutline *self, EmberBranch *branch, EmberMember *members, guint32 count)
{
  const EmberFunctionId *function = self->tree->shape->function;
  g_autofree EmberMember *unsorted = g_memdup2(members, count * sizeof *members);
  g_autofree guint32 *sizes = g_new0(guint32, count);

  if (!self->slot_of)
    self->slot_of = g_new0(guint32, self->tree->profile->n_functions);
  for (guint32 i = 0; i < count; i++) {
    guint32 *slot = &self->slot_of[function[unsorted[i].cursor]];

    if (*slot == 0)
      *slot = ++branch->n_children;
    sizes[*slot - 1]++;
  }

  branch->children = keep(self, g_new0(EmberBranch, branch->n_children));
  for (guint32 i = 0; i < branch->n_children; members += sizes[i++])
    branch->children[i].members = members;
  for (guint32 i = 0; i < count; i++) {
    EmberBranch *child = &branch->children[self->slot_of[function[unsorted[i].cursor]] - 1];

    child->function = function[unsorted[i].cursor];
    child->members[child->n_members++] = unsorted[i];
  }
  for (guint32 i = 0; i < branch->n_children; i++)
    self->slot_of[branch->children[i].function] = 0;
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberFunction *functions = data;
  const EmberFunction *x = &functions[((const EmberBranch *)a)->function];
  const EmberFunction *y = &functions[((const EmberBranch *)b)->function];
  int order = strcmp(x->name, y->name);

  return order ? order : strcmp(x->module, y->module);
}

static int
compare_widths(gconstpointer a, gconstpointer b, gpointer data)
{
  gint64 x = ((const EmberBranch *)a)->width, y = ((const EmberBranch *)b)->width;

  return x != y ? (x < y) - (x > y) : compare_names(a, b, data);
}

static void
arrange(EmberOutline *self, EmberBranch *branch)
{
  const EmberCallTree *tree = self->tree;
  gboolean is_list = tree->profile->structure == EMBER_STRUCTURE_NONE;
  gint64 offset = branch->offset;

  if (branch->n_children > 1 && (is_list || tree->query->order != EMBER_ORDER_FILE))
    g_qsort_with_data(branch->children, branch->n_children, sizeof(EmberBranch),
                      is_list || tree->query->order == EMBER_ORDER_HEAVIEST ? compare_widths
                                                                            : compare_names,
                      tree->profile->functions);
  for (guint32 i = 0; !is_list && i < branch->n_children; i++) {
    EmberBranch *child = &branch->children[i];

    child->offset = self->file_offset ? self->file_offset[child->members[0].origin] : offset;
    offset += child->width;
  }
}

static void
unfold(EmberOutline *self, EmberBranch *branch)
{
  guint32 count;
  EmberMember *members = gather(self, branch, &count);

  branch->is_unfolded = TRUE;
  if (count == 0)
    return;
  if (count == 1 || (branch->n_members == 1 && self->flow == EMBER_OUTLINE_DOWN))
    make_children_singly(self, branch, members, count);
  else
    make_children_merged(self, branch, members, count);
  for (guint32 i = 0; i < branch->n_children; i++) {
    branch->children[i].parent = branch;
    branch->children[i].depth = branch->depth + 1;
    fill(self, &branch->children[i]);
  }
  arrange(self, branch);
}

EmberBranch *
ember_outline_get_children(EmberOutline *self, EmberBranch *branch, guint32 *n_children)
{
  if (!branch->is_unfolded)
    unfold(self, branch);
  *n_children = branch->n_children;
  return branch->children;
}

gboolean
ember_outline_has_children(EmberOutline *self, const EmberBranch *branch)
{
  const EmberShape *shape = self->tree->shape;

  if (branch->is_unfolded)
    return branch->n_children > 0;
  for (guint32 i = 0; i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    if (self->flow != EMBER_OUTLINE_DOWN) {
      if (step_up(self, branch, branch->members[i]) != EMBER_ROOT)
        return TRUE;
      continue;
    }
    for (EmberNodeId child = node + 1; child < shape->end[node]; child = shape->end[child])
      if (ember_call_tree_has_node(self->tree, child))
        return TRUE;
  }
  return FALSE;
}

EmberBranch *
ember_outline_next(EmberOutline *self, EmberBranch *branch, const EmberBranch *top,
                   gboolean descend)
{
  guint32 n_children = 0;
  EmberBranch *children = descend ? ember_outline_get_children(self, branch, &n_children) : NULL;

  if (n_children > 0)
    return children;
  for (; branch != top && branch->parent; branch = branch->parent)
    if (branch + 1 < branch->parent->children + branch->parent->n_children)
      return branch + 1;
  return NULL;
}

void
ember_outline_prepare(EmberOutline *self, double share, GCancellable *cancellable)
{
  double narrowest = MAX(self->root.width * share, 1);
  EmberBranch *branch = &self->root;

  ember_outline_get_depth(self);
  for (guint n = 0; branch && n < MOST_PREPARED && !g_cancellable_is_cancelled(cancellable);) {
    gboolean is_wide = branch->width >= narrowest;

    n += is_wide;
    branch = ember_outline_next(self, branch, &self->root, is_wide);
  }
}
