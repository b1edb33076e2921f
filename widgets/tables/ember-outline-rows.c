/* Builds and expands the GtkTreeListModel of an outline. */
#include "widgets/tables/ember-outline-rows.h"

#define MAX_LEVELS 400
#define LEVELS_ABOVE_A_DEEP_FRAME 100
#define MAX_RESTORED 2000
#define LEVELS_OPEN_AT_FIRST 10
/* The model spends time on every child of an expanded row, so more open only when asked. */
#define MAX_CHILDREN_OPEN_UNASKED 20000

struct _EmberOutlineRows {
  EmberRows *rows;
  EmberOutline *outline;
  EmberSort sort;
  EmberBranch *base;
  GtkTreeListModel *model;
  GHashTable *expanded; /* EmberBranch → its GtkTreeListRow */
};

EmberOutlineRows *
ember_outline_rows_new(EmberRows *rows)
{
  EmberOutlineRows *self = g_new0(EmberOutlineRows, 1);
  self->rows = rows;
  self->expanded = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
  return self;
}

void
ember_outline_rows_free(EmberOutlineRows *self)
{
  g_hash_table_unref(self->expanded);
  g_clear_object(&self->model);
  g_clear_object(&self->outline);
  g_free(self);
}

EmberOutline *
ember_outline_rows_get_outline(EmberOutlineRows *self)
{
  return self->outline;
}

EmberBranch *
ember_outline_rows_get_base(EmberOutlineRows *self)
{
  return self->base;
}

guint
ember_outline_rows_get_count(EmberOutlineRows *self)
{
  return self->model ? g_list_model_get_n_items(G_LIST_MODEL(self->model)) : 0;
}

EmberBranch *
ember_outline_rows_get_branch(EmberOutlineRows *self, guint position)
{
  if (position >= ember_outline_rows_get_count(self))
    return NULL;
  g_autoptr(GtkTreeListRow) row = gtk_tree_list_model_get_row(self->model, position);
  g_autoptr(EmberNode) node = gtk_tree_list_row_get_item(row);
  return ember_node_get_branch(node);
}

gboolean
ember_outline_rows_is_expanded(EmberOutlineRows *self, const EmberBranch *branch)
{
  return g_hash_table_contains(self->expanded, branch);
}

static GListModel *
list_children(gpointer node, gpointer data)
{
  return ember_node_list_children(node);
}

/* The new model is not shown yet, so that expanding it costs the view nothing. */
static void
start_model(EmberOutlineRows *self, EmberBranch *base)
{
  ember_rows_set_model(self->rows, NULL);
  g_hash_table_remove_all(self->expanded);
  g_clear_object(&self->model);
  self->base = base;
  if (self->outline)
    self->model =
        gtk_tree_list_model_new(G_LIST_MODEL(ember_node_list_new(self->outline, base, self->sort)),
                                FALSE, FALSE, list_children, NULL, NULL);
}

/* The branch's parent must be expanded, or be the base. NULL if it is not listed. */
static GtkTreeListRow *
find_row(EmberOutlineRows *self, const EmberBranch *branch)
{
  GtkTreeListRow *parent = g_hash_table_lookup(self->expanded, branch->parent);
  if (!parent && branch->parent != self->base)
    return NULL;
  GListModel *siblings =
      parent ? gtk_tree_list_row_get_children(parent) : gtk_tree_list_model_get_model(self->model);
  guint index = ember_node_list_find(EMBER_NODE_LIST(siblings), branch);
  return parent ? gtk_tree_list_row_get_child_row(parent, index)
                : gtk_tree_list_model_get_child_row(self->model, index);
}

static void
expand(EmberOutlineRows *self, EmberBranch *branch)
{
  if (ember_outline_rows_is_expanded(self, branch) ||
      !ember_outline_has_children(self->outline, branch))
    return;
  GtkTreeListRow *row = find_row(self, branch);
  if (row) {
    g_hash_table_insert(self->expanded, branch, row);
    gtk_tree_list_row_set_expanded(row, TRUE);
  }
}

static void
expand_unasked(EmberOutlineRows *self, EmberBranch *branch)
{
  guint32 n_children = 0;
  ember_outline_get_children(self->outline, branch, &n_children);
  if (n_children <= MAX_CHILDREN_OPEN_UNASKED)
    expand(self, branch);
}

static guint32
count_levels(EmberOutlineRows *self, const EmberBranch *branch)
{
  return branch->depth - (self->base ? self->base->depth : 0);
}

static gboolean
is_in_reach(EmberOutlineRows *self, const EmberBranch *branch)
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
ember_outline_rows_reveal(EmberOutlineRows *self, EmberBranch *branch)
{
  gboolean needs_new_base = !is_in_reach(self, branch);
  if (needs_new_base)
    start_model(self, choose_base(branch));

  g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
  for (EmberBranch *above = branch->parent; above != self->base; above = above->parent)
    g_ptr_array_add(ancestors, above);
  for (guint i = ancestors->len; i > 0; i--)
    expand(self, ancestors->pdata[i - 1]);

  if (needs_new_base)
    ember_rows_set_model(self->rows, G_LIST_MODEL(self->model));
  g_autoptr(GtkTreeListRow) row = find_row(self, branch);
  return row ? gtk_tree_list_row_get_position(row) : 0;
}

static gboolean
is_within(gpointer branch, gpointer row, gpointer ancestor)
{
  const EmberBranch *above = branch;
  while (above->depth > ((const EmberBranch *)ancestor)->depth)
    above = above->parent;
  return above == ancestor;
}

void
ember_outline_rows_set_expanded(EmberOutlineRows *self, EmberBranch *branch, gboolean expanded)
{
  guint32 n_children = 0;
  GtkTreeListRow *row = g_hash_table_lookup(self->expanded, branch);

  if (expanded) {
    EmberBranch *children = ember_outline_get_children(self->outline, branch, &n_children);
    if (n_children)
      ember_outline_rows_reveal(self, children);
  } else if (row) {
    gtk_tree_list_row_set_expanded(row, FALSE);
    g_hash_table_foreach_remove(self->expanded, is_within, branch);
  }
}

static int
compare_depths(gconstpointer a, gconstpointer b)
{
  guint32 first = ((const EmberBranch *)a)->depth;
  guint32 second = ((const EmberBranch *)b)->depth;
  return (first > second) - (first < second);
}

/* The child of `parent` that stands for `old`, a branch of another outline. */
static EmberBranch *
find_counterpart(EmberOutlineRows *self, EmberBranch *parent, const EmberFunction *old)
{
  guint32 n_children = 0;
  EmberBranch *children = ember_outline_get_children(self->outline, parent, &n_children);
  EmberBranch *namesake = NULL;
  for (guint32 i = 0; i < n_children; i++) {
    const EmberFunction *function = ember_outline_get_function(self->outline, &children[i]);
    if (function == old)
      return &children[i];
    if (!namesake && g_str_equal(function->name, old->name))
      namesake = &children[i];
  }
  return namesake;
}

static void
restore_expansion(EmberOutlineRows *self, EmberOutline *old_outline, GList *old_branches)
{
  g_autoptr(GHashTable) counterparts = g_hash_table_new(NULL, NULL);
  for (GList *link = old_branches; link && g_hash_table_size(counterparts) < MAX_RESTORED;
       link = link->next) {
    EmberBranch *old = link->data;
    EmberBranch *parent = g_hash_table_lookup(counterparts, old->parent);
    EmberBranch *branch = old->parent ? NULL : ember_outline_get_root(self->outline);
    if (parent)
      branch = find_counterpart(self, parent, ember_outline_get_function(old_outline, old));
    if (branch) {
      g_hash_table_insert(counterparts, old, branch);
      expand(self, branch);
    }
  }
}

/* Opens the root, and on down to where the tree first forks. */
static void
expand_trunk(EmberOutlineRows *self)
{
  EmberBranch *branch = ember_outline_get_root(self->outline);
  guint32 n_children = 1;
  while (n_children == 1 && branch->depth < LEVELS_OPEN_AT_FIRST) {
    expand_unasked(self, branch);
    branch = ember_outline_get_children(self->outline, branch, &n_children);
  }
}

void
ember_outline_rows_set_outline(EmberOutlineRows *self, EmberOutline *outline, EmberSort sort)
{
  g_autoptr(EmberOutline) old_outline = self->outline;
  g_autoptr(GList) old_branches =
      g_list_sort(g_hash_table_get_keys(self->expanded), compare_depths);

  self->outline = outline ? g_object_ref(outline) : NULL;
  self->sort = sort;
  start_model(self, NULL);
  if (!outline)
    return;
  restore_expansion(self, old_outline, old_branches);
  if (g_hash_table_size(self->expanded) <= 1)
    expand_trunk(self);
  ember_rows_set_model(self->rows, G_LIST_MODEL(self->model));
}

EmberBranch *
ember_outline_follow_hot_path(EmberOutline *outline, EmberBranch *branch)
{
  const EmberBranch *start = branch;
  while (TRUE) {
    guint32 n_children = 0;
    EmberBranch *children = ember_outline_get_children(outline, branch, &n_children);
    EmberBranch *heaviest = NULL;
    for (guint32 i = 0; i < n_children; i++)
      if (!heaviest || children[i].width > heaviest->width)
        heaviest = &children[i];

    /* Towards callers, self weight is where the path starts, not where it ends. */
    if (!heaviest || (branch != start && !ember_outline_is_inverted(outline) &&
                      ABS(branch->self) > heaviest->width))
      return branch;
    branch = heaviest;
  }
}
