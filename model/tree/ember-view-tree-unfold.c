/* Unfolding a view tree. A branch is a set of the tree's nodes; its children are those nodes'
 * children, or parents, grouped by function. */
#include "model/base/ember-memory.h"
#include "model/base/ember-parallel.h"
#include "model/base/ember-sort.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-view-tree-private.h"

#define BLOCK_SIZE ((gsize)1 << 16)
#define MOST_PREPARED 100000
#define MANY_SIBLINGS 256
/* Bottom-up, every row of a deep recursion has as many members as the recursion has levels. */
#define MOST_PREPARED_MEMBERS 100000000

/* Memory that lasts as long as the view tree. Most branches have one child, so a malloc() for each
 * would cost more than unfolding it. */
static gpointer
allocate(EmberViewTree *self, gsize size)
{
  if (size > self->n_spare) {
    gpointer block = ember_new_large(char, MAX(size, BLOCK_SIZE));

    g_ptr_array_add(self->allocations, block);
    if (size > BLOCK_SIZE / 2)
      return block;
    self->spare = block;
    self->n_spare = BLOCK_SIZE;
  }
  self->n_spare -= size;
  self->spare += size;
  return self->spare - size;
}

typedef struct {
  gint64 total;
  gint64 self;
  gint64 magnitude;
} Sum;

static Sum
sum_members(const EmberViewTree *self, const EmberBranch *branch, const EmberWeights *weights)
{
  gboolean is_inverted = self->flow == EMBER_VIEW_TREE_INVERTED;
  gboolean has_self = self->flow == EMBER_VIEW_TREE_DOWN || branch->depth == (is_inverted ? 1 : 0);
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
measure_width(const EmberViewTree *self, gint64 after, gint64 before)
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

/* The kind that weighs most among the branch's nodes. */
static EmberKind
elect_kind(const EmberCallTree *tree, const EmberBranch *branch)
{
  double weights[EMBER_N_KINDS] = {0};
  EmberKind heaviest = EMBER_KIND_UNKNOWN;

  for (guint32 i = 0; i < branch->n_members; i++) {
    EmberKind kind = tree->shape->kind[branch->members[i].cursor];

    weights[kind] += (double)tree->weights->magnitude[branch->members[i].origin];
    if (i == 0 || weights[kind] > weights[heaviest])
      heaviest = kind;
  }
  return heaviest;
}

/* Works out a branch's figures from its function, depth and members. */
void
ember_view_tree_fill(const EmberViewTree *self, EmberBranch *branch)
{
  const EmberCallTree *tree = self->tree;
  Sum after = sum_members(self, branch, tree->weights);
  Sum before = sum_members(self, branch, tree->baseline);
  EmberKind kind = branch->function == EMBER_ROOT ? EMBER_KIND_UNKNOWN : elect_kind(tree, branch);

  branch->total = after.total;
  branch->self = after.self;
  branch->baseline_total = before.total;
  branch->baseline_self = before.self;
  branch->width = measure_width(self, after.magnitude, before.magnitude);
  branch->calls = branch->stated_self = EMBER_UNKNOWN;
  if (self->flow == EMBER_VIEW_TREE_DOWN)
    add_counts(tree, branch);

  branch->stated_kind = kind;
  branch->kind =
      kind != EMBER_KIND_UNKNOWN ? kind : tree->profile->functions[branch->function].kind;
}

/* The node that a member leads to among the branch's callers; the root if it ends here. */
static EmberNodeId
step_up(const EmberViewTree *self, const EmberBranch *branch, EmberMember member)
{
  gboolean is_all = self->flow == EMBER_VIEW_TREE_INVERTED && branch->depth == 0;

  return is_all ? member.cursor : self->tree->shape->parent[member.cursor];
}

/* Counts the children of the branch's nodes, and lists them in `below` unless that is NULL. */
static guint32
list_below(const EmberCallTree *tree, const EmberBranch *branch, EmberMember *below)
{
  const EmberNodeId *end = tree->shape->end;
  guint32 count = 0;

  for (guint32 i = 0; i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    for (EmberNodeId child = node + 1; child < end[node]; child = end[child]) {
      if (!ember_call_tree_has_node(tree, child))
        continue;
      if (below)
        below[count] = (EmberMember){child, child};
      count++;
    }
  }
  return count;
}

/* The children's members. Towards callers they are part of the branch's own, which are reordered
 * in place, so that the whole view tree needs one array. */
static EmberMember *
gather(EmberViewTree *self, EmberBranch *branch, guint32 *count)
{
  EmberMember *members = branch->members;

  *count = 0;
  if (self->flow != EMBER_VIEW_TREE_DOWN) {
    for (guint32 i = 0; i < branch->n_members; i++) {
      EmberMember member = {members[i].origin, step_up(self, branch, members[i])};

      if (member.cursor != EMBER_ROOT) {
        members[i] = members[*count];
        members[(*count)++] = member;
      }
    }
    return members;
  }

  *count = list_below(self->tree, branch, NULL);
  if (*count > 0) {
    members = allocate(self, *count * sizeof *members);
    list_below(self->tree, branch, members);
  }
  return members;
}

/* A child per member: a single node's children are distinct already. */
static void
make_children_singly(EmberViewTree *self, EmberBranch *branch, EmberMember *members, guint32 count)
{
  branch->n_children = count;
  branch->children = allocate(self, count * sizeof(EmberBranch));
  for (guint32 i = 0; i < count; i++)
    branch->children[i] = (EmberBranch){.function = self->tree->shape->function[members[i].cursor],
                                        .members = &members[i],
                                        .n_members = 1};
}

static gint64
measure_node(const EmberViewTree *self, EmberNodeId node)
{
  const EmberCallTree *tree = self->tree;

  return measure_width(self, tree->weights->magnitude[node],
                       tree->baseline ? tree->baseline->magnitude[node] : 0);
}

static const char *
get_sort_text(guint32 node, guint nth, gconstpointer data)
{
  const EmberCallTree *tree = data;
  const EmberFunction *function = &tree->profile->functions[tree->shape->function[node]];

  return nth == 0 ? function->name : nth == 1 ? function->module : NULL;
}

/* The order of compare_names() or compare_widths(). That among narrow leaves cannot be seen. */
static void
sort_members(const EmberViewTree *self, EmberMember *members, guint32 count)
{
  const EmberCallTree *tree = self->tree;
  g_autofree EmberSortItem *items = ember_new_large(EmberSortItem, count);

  for (guint32 i = 0; i < count; i++) {
    EmberNodeId node = members[i].origin;
    gint64 width = measure_node(self, node);

    items[i] = (EmberSortItem){tree->query->order == EMBER_ORDER_HEAVIEST ? G_MAXINT64 - width : 0,
                               node, width >= self->grain || tree->shape->end[node] > node + 1};
  }
  ember_sort(items, count, get_sort_text, tree);
  for (guint32 i = 0; i < count; i++)
    members[i] = (EmberMember){items[i].id, items[i].id};
}

/* How many of the members make up the next branch. */
static guint32
measure_bundle(const EmberViewTree *self, const EmberMember *members, guint32 count)
{
  gint64 width = 0;
  guint32 length = 0;

  while (length < count && (width += measure_node(self, members[length].origin)) < self->grain)
    length++;
  return MAX(length, 1);
}

/* The same as make_children_singly(), but in order already, and with the narrow ones bundled. */
static void
make_many_children(EmberViewTree *self, EmberBranch *branch, EmberMember *members, guint32 count)
{
  sort_members(self, members, count);
  for (guint32 i = 0; i < count; i += measure_bundle(self, members + i, count - i))
    branch->n_children++;
  branch->children = allocate(self, branch->n_children * sizeof(EmberBranch));
  for (guint32 i = 0; i < branch->n_children; i++) {
    guint32 length = measure_bundle(self, members, count);

    branch->children[i] = (EmberBranch){.function = self->tree->shape->function[members->cursor],
                                        .is_bundle = length > 1,
                                        .members = members,
                                        .n_members = length};
    members += length;
    count -= length;
  }
}

/* A child per function, by a counting sort of the members. */
static void
make_children_merged(EmberViewTree *self, EmberBranch *branch, EmberMember *members, guint32 count)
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

  branch->children = allocate(self, branch->n_children * sizeof(EmberBranch));
  for (guint32 i = 0; i < branch->n_children; members += sizes[i++])
    branch->children[i] = (EmberBranch){.members = members};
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

/* Processes are no functions, and would head a whole system's list. */
static int
compare_listed(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberFunction *functions = data;
  int order = (functions[((const EmberBranch *)a)->function].kind == EMBER_KIND_GROUP) -
              (functions[((const EmberBranch *)b)->function].kind == EMBER_KIND_GROUP);

  return order ? order : compare_widths(a, b, data);
}

static void
arrange(EmberViewTree *self, EmberBranch *branch, gboolean is_sorted)
{
  const EmberCallTree *tree = self->tree;
  gboolean is_list = !ember_profile_has_stacks(tree->profile);
  gint64 offset = branch->offset;

  if (!is_sorted && branch->n_children > 1 && (is_list || tree->query->order != EMBER_ORDER_FILE))
    g_qsort_with_data(branch->children, branch->n_children, sizeof(EmberBranch),
                      is_list                                      ? compare_listed
                      : tree->query->order == EMBER_ORDER_HEAVIEST ? compare_widths
                                                                   : compare_names,
                      tree->profile->functions);
  for (guint32 i = 0; !is_list && i < branch->n_children; i++) {
    EmberBranch *child = &branch->children[i];

    child->offset = self->file_offset ? self->file_offset[child->members[0].origin] : offset;
    offset += child->width;
  }
}

static void
unfold(EmberViewTree *self, EmberBranch *branch)
{
  guint32 count;
  EmberMember *members = gather(self, branch, &count);
  gboolean are_distinct = branch->n_members == 1 && self->flow == EMBER_VIEW_TREE_DOWN;
  gboolean are_many = are_distinct && count >= MANY_SIBLINGS &&
                      self->tree->query->order != EMBER_ORDER_FILE &&
                      ember_profile_has_stacks(self->tree->profile);

  branch->is_unfolded = TRUE;
  if (count == 0)
    return;
  if (are_many)
    make_many_children(self, branch, members, count);
  else if (count == 1 || are_distinct)
    make_children_singly(self, branch, members, count);
  else
    make_children_merged(self, branch, members, count);
  for (guint32 i = 0; i < branch->n_children; i++) {
    branch->children[i].parent = branch;
    branch->children[i].depth = branch->depth + 1;
    ember_view_tree_fill(self, &branch->children[i]);
  }
  arrange(self, branch, are_many);
  self->n_branches += branch->n_children;
}

EmberBranch *
ember_view_tree_get_children(EmberViewTree *self, EmberBranch *branch, guint32 *n_children)
{
  if (!branch->is_unfolded)
    unfold(self, branch);
  *n_children = branch->n_children;
  return branch->children;
}

gboolean
ember_view_tree_has_children(EmberViewTree *self, const EmberBranch *branch)
{
  const EmberShape *shape = self->tree->shape;

  if (branch->is_unfolded)
    return branch->n_children > 0;
  for (guint32 i = 0; i < branch->n_members; i++) {
    EmberNodeId node = branch->members[i].origin;

    if (self->flow != EMBER_VIEW_TREE_DOWN) {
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
ember_view_tree_next(EmberViewTree *self, EmberBranch *branch, const EmberBranch *top,
                     gboolean descend)
{
  guint32 n_children = 0;
  EmberBranch *children = descend ? ember_view_tree_get_children(self, branch, &n_children) : NULL;

  if (n_children > 0)
    return children;
  for (; branch != top && branch->parent; branch = branch->parent)
    if (branch + 1 < branch->parent->children + branch->parent->n_children)
      return branch + 1;
  return NULL;
}

/* Unfolds the wide branches that begin before `right` and end after `left`. */
typedef struct {
  EmberViewTree *view_tree; /* whose memory they take */
  EmberBranch *root;
  double narrowest;
  GCancellable *cancellable;
  gint64 left;
  gint64 right;
  guint most;
} Preparation;

static gpointer
prepare_part(gpointer data)
{
  const Preparation *part = data;
  EmberBranch *branch = part->root;
  guint64 n_members = 0;

  for (guint n = 0; branch && n < part->most && !g_cancellable_is_cancelled(part->cancellable);) {
    gboolean is_wanted = branch->width >= part->narrowest && branch->offset < part->right &&
                         branch->offset + branch->width > part->left;

    n += is_wanted;
    n_members += is_wanted ? branch->n_members : 0;
    if (n_members > MOST_PREPARED_MEMBERS)
      return NULL;
    branch = ember_view_tree_next(part->view_tree, branch, part->root, is_wanted);
  }
  return GINT_TO_POINTER(branch == NULL);
}

/* Once the branches across the middle are unfolded, the halves have none to unfold in common. */
static void
prepare_halves(EmberViewTree *self, Preparation left)
{
  Preparation across = left, right = left;

  across.left = across.right = left.right = right.left = self->root.offset + self->root.width / 2;
  if (!prepare_part(&across))
    return;

  g_autoptr(EmberViewTree) helper = ember_view_tree_new(self->tree);
  helper->grain = self->grain;
  right.view_tree = helper;
  left.most = right.most = MOST_PREPARED / 2;

  EmberTask task = ember_task_start(prepare_part, &right, TRUE);
  prepare_part(&left);
  ember_task_finish(&task);
  while (helper->allocations->len > 0)
    g_ptr_array_add(self->allocations, g_ptr_array_steal_index_fast(helper->allocations, 0));
  self->n_branches += helper->n_branches;
}

void
ember_view_tree_prepare(EmberViewTree *self, double share, GCancellable *cancellable)
{
  const EmberCallTree *tree = self->tree;
  Preparation all = {self,         &self->root, MAX(self->root.width * share, 1),
                     cancellable,  G_MININT64,  G_MAXINT64,
                     MOST_PREPARED};

  /* The helper is a plain view tree, which must unfold as this one does. */
  if (tree->shape->n_nodes >= EMBER_PARALLEL_ITEMS && self->flow == EMBER_VIEW_TREE_DOWN &&
      !tree->query->inverted && !self->file_offset)
    prepare_halves(self, all);
  else
    prepare_part(&all);
}
