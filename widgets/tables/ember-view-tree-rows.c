/* Numbers the rows of a view tree. Only expanded branches are kept track of, where GtkTreeListModel
 * would keep a node for each of their children, of which there may be a million. */
#include "widgets/tables/ember-view-tree-rows.h"

#define MAX_LEVELS 400
#define LEVELS_ABOVE_A_DEEP_FRAME 100
#define MAX_RESTORED 2000
#define LEVELS_OPEN_AT_FIRST 10
/* Sorting the children of a row takes time, so more open only when asked. */
#define MAX_CHILDREN_OPEN_UNASKED 20000

/* An expanded branch, or the top of the table. */
typedef struct _Level {
  struct _Level *parent;
  EmberBranch *branch;
  EmberNodeList *children;
  GPtrArray *open; /* of Level: those children that are expanded, in order */
  guint index;     /* among its parent's children */
  guint n_rows;    /* under it, at any depth */
} Level;

/* Rows that a fold hides. */
typedef struct {
  guint start;
  guint end;
} Gap;

struct _EmberViewTreeRows {
  EmberRows *rows;
  EmberViewTree *view_tree;
  EmberSort sort;
  EmberBranch *base;
  Level *top;
  GHashTable *expanded; /* EmberBranch → Level */
  GArray *folds; /* of EmberFold, along one path, outermost first; their frames are all expanded */
  GArray *gaps;  /* in order */
  gboolean is_as_opened;
};

static Level *
create_level(EmberViewTreeRows *self, EmberBranch *branch)
{
  Level *level = g_new0(Level, 1);
  level->branch = branch;
  level->children = ember_node_list_new(self->view_tree, branch, self->sort);
  level->open = g_ptr_array_new();
  level->n_rows = g_list_model_get_n_items(G_LIST_MODEL(level->children));
  return level;
}

static void
free_level(gpointer data)
{
  Level *level = data;
  g_object_unref(level->children);
  g_ptr_array_unref(level->open);
  g_free(level);
}

EmberViewTreeRows *
ember_view_tree_rows_new(EmberRows *rows)
{
  EmberViewTreeRows *self = g_new0(EmberViewTreeRows, 1);
  self->rows = rows;
  self->folds = g_array_new(FALSE, FALSE, sizeof(EmberFold));
  self->gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
  self->expanded = g_hash_table_new_full(NULL, NULL, NULL, free_level);
  return self;
}

void
ember_view_tree_rows_free(EmberViewTreeRows *self)
{
  g_array_unref(self->folds);
  g_array_unref(self->gaps);
  g_hash_table_unref(self->expanded);
  g_clear_pointer(&self->top, free_level);
  g_clear_object(&self->view_tree);
  g_free(self);
}

EmberViewTree *
ember_view_tree_rows_get_view_tree(EmberViewTreeRows *self)
{
  return self->view_tree;
}

EmberBranch *
ember_view_tree_rows_get_base(EmberViewTreeRows *self)
{
  return self->base;
}

guint
ember_view_tree_rows_get_count(EmberViewTreeRows *self)
{
  guint count = self->top ? self->top->n_rows : 0;
  for (guint i = 0; i < self->gaps->len; i++)
    count -= g_array_index(self->gaps, Gap, i).end - g_array_index(self->gaps, Gap, i).start;
  return count;
}

EmberBranch *
ember_view_tree_rows_get_branch(EmberViewTreeRows *self, guint position)
{
  if (position >= ember_view_tree_rows_get_count(self))
    return NULL;
  for (guint i = 0; i < self->gaps->len; i++) {
    Gap gap = g_array_index(self->gaps, Gap, i);
    position += position >= gap.start ? gap.end - gap.start : 0;
  }

  const Level *level = self->top;
  for (guint i = 0; i < level->open->len;) {
    const Level *open = level->open->pdata[i++];
    if (position <= open->index)
      break;
    if (position - open->index > open->n_rows) {
      position -= open->n_rows;
      continue;
    }
    position -= open->index + 1;
    level = open;
    i = 0;
  }
  g_autoptr(EmberNode) node = g_list_model_get_item(G_LIST_MODEL(level->children), position);
  return ember_node_get_branch(node);
}

static const EmberFold *
get_fold(EmberViewTreeRows *self, guint index)
{
  return &g_array_index(self->folds, EmberFold, index);
}

guint32
ember_view_tree_rows_count_folded(EmberViewTreeRows *self, const EmberBranch *branch)
{
  for (guint i = 0; i < self->folds->len; i++)
    if (get_fold(self, i)->first == branch)
      return get_fold(self, i)->n_frames;
  return 0;
}

guint32
ember_view_tree_rows_get_level(EmberViewTreeRows *self, const EmberBranch *branch)
{
  guint32 level = branch->depth;
  for (guint i = 0; i < self->folds->len; i++)
    if (ember_branch_is_within(branch, get_fold(self, i)->last))
      level -= get_fold(self, i)->n_frames - 1;
  return level;
}

gboolean
ember_view_tree_rows_is_as_opened(EmberViewTreeRows *self)
{
  return self->is_as_opened;
}

gboolean
ember_view_tree_rows_is_expanded(EmberViewTreeRows *self, const EmberBranch *branch)
{
  return g_hash_table_contains(self->expanded, branch) &&
         !ember_view_tree_rows_count_folded(self, branch);
}

static void
start_over(EmberViewTreeRows *self, EmberBranch *base)
{
  g_hash_table_remove_all(self->expanded);
  g_array_set_size(self->folds, 0);
  g_array_set_size(self->gaps, 0);
  self->is_as_opened = FALSE;
  g_clear_pointer(&self->top, free_level);
  self->base = base;
  if (self->view_tree)
    self->top = create_level(self, base);
}

/* The level that lists `branch`, or NULL. */
static Level *
find_holder(EmberViewTreeRows *self, const EmberBranch *branch)
{
  return branch->parent == self->base ? self->top
                                      : g_hash_table_lookup(self->expanded, branch->parent);
}

/* Of the child at `index`, among the rows under `level`. */
static guint
count_rows_before(const Level *level, guint index)
{
  guint count = index;
  for (guint i = 0; i < level->open->len; i++) {
    const Level *open = level->open->pdata[i];
    count += open->index < index ? open->n_rows : 0;
  }
  return count;
}

static guint
find_position(EmberViewTreeRows *self, const EmberBranch *branch)
{
  const Level *level = find_holder(self, branch);
  if (!level)
    return 0;
  guint position = count_rows_before(level, ember_node_list_find(level->children, branch));
  for (; level->parent; level = level->parent)
    position += count_rows_before(level->parent, level->index) + 1;
  return position;
}

/* Of the row after all that are under `branch`; 0 if it is collapsed. */
static guint
find_end(EmberViewTreeRows *self, const EmberBranch *branch)
{
  const Level *level = g_hash_table_lookup(self->expanded, branch);
  return level ? find_position(self, branch) + 1 + level->n_rows : 0;
}

/* A fold hides the rows from its first frame to its last, and what they call besides. */
static void
publish(EmberViewTreeRows *self)
{
  g_array_set_size(self->gaps, 0);
  for (guint i = self->folds->len; i > 0; i--) {
    const EmberFold *fold = get_fold(self, i - 1);
    Gap after = {find_end(self, fold->last), find_end(self, fold->first)};
    if (after.start == 0) {
      g_array_remove_index(self->folds, i - 1);
      continue;
    }
    Gap before = {find_position(self, fold->first) + 1, find_position(self, fold->last) + 1};
    g_array_prepend_val(self->gaps, before);
    g_array_append_val(self->gaps, after);
  }
  ember_rows_set_count(self->rows, ember_view_tree_rows_get_count(self));
}

static guint
find_shown_position(EmberViewTreeRows *self, const EmberBranch *branch)
{
  guint position = find_position(self, branch);
  for (guint i = self->gaps->len; i > 0; i--) {
    Gap gap = g_array_index(self->gaps, Gap, i - 1);
    position -= position >= gap.end ? gap.end - gap.start : 0;
  }
  return position;
}

static void
expand(EmberViewTreeRows *self, EmberBranch *branch)
{
  Level *parent = find_holder(self, branch);
  if (!parent || g_hash_table_contains(self->expanded, branch) ||
      !ember_view_tree_has_children(self->view_tree, branch))
    return;

  self->is_as_opened = FALSE;
  Level *level = create_level(self, branch);
  guint place = parent->open->len;
  level->parent = parent;
  level->index = ember_node_list_find(parent->children, branch);
  while (place > 0 && ((Level *)parent->open->pdata[place - 1])->index > level->index)
    place--;
  g_ptr_array_insert(parent->open, (int)place, level);
  g_hash_table_insert(self->expanded, branch, level);
  for (; parent; parent = parent->parent)
    parent->n_rows += level->n_rows;
}

static void
collapse(EmberViewTreeRows *self, Level *level)
{
  g_ptr_array_remove(level->parent->open, level);
  for (Level *above = level->parent; above; above = above->parent)
    above->n_rows -= level->n_rows;

  g_autoptr(GPtrArray) closing = g_ptr_array_new();
  g_ptr_array_add(closing, level);
  while (closing->len > 0) {
    Level *next = g_ptr_array_steal_index(closing, closing->len - 1);
    g_ptr_array_extend(closing, next->open, NULL, NULL);
    g_hash_table_remove(self->expanded, next->branch);
  }
}

static void
expand_unasked(EmberViewTreeRows *self, EmberBranch *branch)
{
  guint32 n_children = 0;
  ember_view_tree_get_children(self->view_tree, branch, &n_children);
  if (n_children <= MAX_CHILDREN_OPEN_UNASKED)
    expand(self, branch);
}

static guint32
count_levels(EmberViewTreeRows *self, const EmberBranch *branch)
{
  return branch->depth - (self->base ? self->base->depth : 0);
}

static gboolean
is_in_reach(EmberViewTreeRows *self, const EmberBranch *branch)
{
  const EmberBranch *base = self->base;
  if (base && branch->depth <= base->depth)
    return FALSE;
  return count_levels(self, branch) <= MAX_LEVELS &&
         (!base || ember_branch_is_within(branch, base));
}

static EmberBranch *
choose_base(EmberBranch *branch)
{
  if (branch->depth <= MAX_LEVELS)
    return NULL;
  for (guint i = 0; i < LEVELS_ABOVE_A_DEEP_FRAME; i++)
    branch = branch->parent;
  return branch;
}

guint
ember_view_tree_rows_reveal(EmberViewTreeRows *self, EmberBranch *branch)
{
  if (!is_in_reach(self, branch))
    start_over(self, choose_base(branch));

  g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
  for (EmberBranch *above = branch->parent; above != self->base; above = above->parent)
    g_ptr_array_add(ancestors, above);
  for (guint i = ancestors->len; i > 0; i--)
    expand(self, ancestors->pdata[i - 1]);
  for (guint i = self->folds->len; i > 0; i--) {
    const EmberFold *fold = get_fold(self, i - 1);
    if (branch->parent && ember_branch_is_within(branch->parent, fold->first) &&
        !ember_branch_is_within(branch->parent, fold->last))
      g_array_remove_index(self->folds, i - 1);
  }

  publish(self);
  return find_shown_position(self, branch);
}

guint
ember_view_tree_rows_open_on(EmberViewTreeRows *self, EmberBranch *branch, const EmberFolds *folds)
{
  for (EmberBranch *above = branch->parent; above; above = above->parent) {
    guint32 n_children = 0;
    ember_view_tree_get_children(self->view_tree, above, &n_children);
    if (n_children > MAX_CHILDREN_OPEN_UNASKED || above->depth >= MAX_LEVELS)
      branch = above;
  }
  start_over(self, NULL);
  ember_view_tree_rows_reveal(self, branch);
  for (EmberBranch *above = branch->parent; above; above = above->parent) {
    EmberFold fold = ember_folds_find(folds, above, NULL);
    if (fold.last == above && !fold.is_open)
      g_array_prepend_val(self->folds, fold);
  }
  publish(self);
  self->is_as_opened = TRUE;
  return find_shown_position(self, branch);
}

void
ember_view_tree_rows_set_expanded(EmberViewTreeRows *self, EmberBranch *branch, gboolean expanded)
{
  guint32 n_children = 0;
  Level *level = g_hash_table_lookup(self->expanded, branch);

  self->is_as_opened = FALSE;
  if (expanded) {
    EmberBranch *children = ember_view_tree_get_children(self->view_tree, branch, &n_children);
    if (n_children)
      ember_view_tree_rows_reveal(self, children);
  } else if (level) {
    collapse(self, level);
    publish(self);
  }
}

static int
compare_depths(gconstpointer a, gconstpointer b)
{
  guint32 first = ((const EmberBranch *)a)->depth;
  guint32 second = ((const EmberBranch *)b)->depth;
  return (first > second) - (first < second);
}

/* The child of `parent` that stands for `old`, a branch of another view tree. */
static EmberBranch *
find_counterpart(EmberViewTreeRows *self, EmberBranch *parent, const EmberFunction *old)
{
  guint32 n_children = 0;
  EmberBranch *children = ember_view_tree_get_children(self->view_tree, parent, &n_children);
  EmberBranch *namesake = NULL;
  for (guint32 i = 0; i < n_children; i++) {
    const EmberFunction *function = ember_view_tree_get_function(self->view_tree, &children[i]);
    if (function == old)
      return &children[i];
    if (!namesake && g_str_equal(function->name, old->name))
      namesake = &children[i];
  }
  return namesake;
}

static void
restore_expansion(EmberViewTreeRows *self, EmberViewTree *old_view_tree, GList *old_branches)
{
  g_autoptr(GHashTable) counterparts = g_hash_table_new(NULL, NULL);
  for (GList *link = old_branches; link && g_hash_table_size(counterparts) < MAX_RESTORED;
       link = link->next) {
    EmberBranch *old = link->data;
    EmberBranch *parent = g_hash_table_lookup(counterparts, old->parent);
    EmberBranch *branch = old->parent ? NULL : ember_view_tree_get_root(self->view_tree);
    if (parent)
      branch = find_counterpart(self, parent, ember_view_tree_get_function(old_view_tree, old));
    if (branch) {
      g_hash_table_insert(counterparts, old, branch);
      expand(self, branch);
    }
  }
}

/* Opens the root, and on down to where the tree first forks. */
static void
expand_trunk(EmberViewTreeRows *self)
{
  EmberBranch *branch = ember_view_tree_get_root(self->view_tree);
  guint32 n_children = 1;
  while (n_children == 1 && branch->depth < LEVELS_OPEN_AT_FIRST) {
    expand_unasked(self, branch);
    branch = ember_view_tree_get_children(self->view_tree, branch, &n_children);
  }
}

void
ember_view_tree_rows_set_view_tree(EmberViewTreeRows *self, EmberViewTree *view_tree,
                                   EmberSort sort)
{
  g_autoptr(EmberViewTree) old_view_tree = self->view_tree;
  g_autoptr(GList) old_branches =
      g_list_sort(g_hash_table_get_keys(self->expanded), compare_depths);

  self->view_tree = view_tree ? g_object_ref(view_tree) : NULL;
  self->sort = sort;
  start_over(self, NULL);
  if (view_tree)
    restore_expansion(self, old_view_tree, old_branches);
  if (view_tree && g_hash_table_size(self->expanded) <= 1)
    expand_trunk(self);
  publish(self);
}

EmberBranch *
ember_view_tree_follow_hot_path(EmberViewTree *view_tree, EmberBranch *branch)
{
  const EmberBranch *start = branch;
  while (TRUE) {
    guint32 n_children = 0;
    EmberBranch *children = ember_view_tree_get_children(view_tree, branch, &n_children);
    EmberBranch *heaviest = NULL;
    for (guint32 i = 0; i < n_children; i++)
      if (!heaviest || children[i].width > heaviest->width)
        heaviest = &children[i];

    /* Towards callers, self weight is where the path starts, not where it ends. */
    if (!heaviest || (branch != start && !ember_view_tree_is_inverted(view_tree) &&
                      ABS(branch->self) > heaviest->width))
      return branch;
    branch = heaviest;
  }
}
