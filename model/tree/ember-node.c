#include "model/tree/ember-node.h"

struct _EmberNode {
  GObject parent_instance;

  EmberViewTree *view_tree;
  EmberBranch *branch;
  EmberSort sort;
};

struct _EmberNodeList {
  GObject parent_instance;

  EmberViewTree *view_tree;
  EmberBranch *parent;
  EmberSort sort;
  guint32 *order; /* made when the first item is asked for */
};

G_DEFINE_FINAL_TYPE(EmberNode, ember_node, G_TYPE_OBJECT)

static void
ember_node_finalize(GObject *object)
{
  g_object_unref(EMBER_NODE(object)->view_tree);
  G_OBJECT_CLASS(ember_node_parent_class)->finalize(object);
}

static void
ember_node_class_init(EmberNodeClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_node_finalize;
}

static void
ember_node_init(EmberNode *self)
{
}

EmberViewTree *
ember_node_get_view_tree(EmberNode *self)
{
  return self->view_tree;
}

EmberBranch *
ember_node_get_branch(EmberNode *self)
{
  return self->branch;
}

GListModel *
ember_node_list_children(EmberNode *self)
{
  if (!ember_view_tree_has_children(self->view_tree, self->branch))
    return NULL;
  return G_LIST_MODEL(ember_node_list_new(self->view_tree, self->branch, self->sort));
}

static EmberBranch *
get_branches(EmberNodeList *self, guint32 *count)
{
  *count = 1;
  return self->parent ? ember_view_tree_get_children(self->view_tree, self->parent, count)
                      : ember_view_tree_get_root(self->view_tree);
}

static double
get_sort_value(const EmberNodeList *self, const EmberBranch *branch)
{
  switch (self->sort.key) {
  case EMBER_SORT_SELF:
    return branch->self;
  case EMBER_SORT_CALLS:
    return branch->calls;
  case EMBER_SORT_AVERAGE:
    return branch->calls > 0 ? (double)branch->total / branch->calls : -G_MAXDOUBLE;
  case EMBER_SORT_CHANGE:
    return branch->total -
           branch->baseline_total * ember_view_tree_get_tree(self->view_tree)->baseline_scale;
  default:
    return branch->total;
  }
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberNodeList *self = data;
  const EmberBranch *x = &self->parent->children[*(const guint32 *)a];
  const EmberBranch *y = &self->parent->children[*(const guint32 *)b];
  int order = g_ascii_strcasecmp(ember_view_tree_get_function(self->view_tree, x)->name,
                                 ember_view_tree_get_function(self->view_tree, y)->name);

  return self->sort.ascending ? order : -order;
}

/* An integer that rises in the order of the list. */
static guint64
get_sort_key(const EmberNodeList *self, const EmberBranch *branch)
{
  double value = get_sort_value(self, branch);
  guint64 bits;

  memcpy(&bits, &value, sizeof bits);
  bits = value < 0 ? ~bits : bits | G_GUINT64_CONSTANT(1) << 63;
  return self->sort.ascending ? bits : ~bits;
}

/* A radix sort over the bytes in which keys differ: comparing a million takes most of a second. */
static void
sort_by_value(EmberNodeList *self, guint32 count)
{
  g_autofree guint64 *keys = g_new(guint64, count);
  g_autofree guint32 *spare = g_new(guint32, count);
  guint64 differing = 0;

  for (guint32 i = 0; i < count; i++) {
    keys[i] = get_sort_key(self, &self->parent->children[i]);
    differing |= keys[i] ^ keys[0];
  }
  for (guint shift = 0; shift < 64; shift += 8) {
    guint32 starts[257] = {0};
    guint32 *unsorted = self->order;

    if (!(differing >> shift & 0xff))
      continue;
    for (guint32 i = 0; i < count; i++)
      starts[(keys[i] >> shift & 0xff) + 1]++;
    for (guint byte = 1; byte < 256; byte++)
      starts[byte] += starts[byte - 1];
    for (guint32 i = 0; i < count; i++)
      spare[starts[keys[unsorted[i]] >> shift & 0xff]++] = unsorted[i];
    self->order = spare;
    spare = unsorted;
  }
}

static const guint32 *
get_order(EmberNodeList *self, guint32 count)
{
  if (self->order)
    return self->order;
  self->order = g_new(guint32, count);
  for (guint32 i = 0; i < count; i++)
    self->order[i] = i;
  if (self->sort.key == EMBER_SORT_NAME)
    g_qsort_with_data(self->order, count, sizeof *self->order, compare_names, self);
  else if (count > 1)
    sort_by_value(self, count);
  return self->order;
}

static GType
get_item_type(GListModel *model)
{
  return EMBER_TYPE_NODE;
}

static guint
get_n_items(GListModel *model)
{
  guint32 count;

  get_branches(EMBER_NODE_LIST(model), &count);
  return count;
}

static gpointer
get_item(GListModel *model, guint position)
{
  EmberNodeList *self = EMBER_NODE_LIST(model);
  guint32 count;
  EmberBranch *branches = get_branches(self, &count);
  EmberNode *node;

  if (position >= count)
    return NULL;
  node = g_object_new(EMBER_TYPE_NODE, NULL);
  node->view_tree = g_object_ref(self->view_tree);
  node->branch = &branches[get_order(self, count)[position]];
  node->sort = self->sort;
  return node;
}

static void
list_model_init(GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberNodeList, ember_node_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void
ember_node_list_finalize(GObject *object)
{
  EmberNodeList *self = EMBER_NODE_LIST(object);

  g_free(self->order);
  g_object_unref(self->view_tree);
  G_OBJECT_CLASS(ember_node_list_parent_class)->finalize(object);
}

static void
ember_node_list_class_init(EmberNodeListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_node_list_finalize;
}

static void
ember_node_list_init(EmberNodeList *self)
{
}

EmberNodeList *
ember_node_list_new(EmberViewTree *view_tree, EmberBranch *parent, EmberSort sort)
{
  EmberNodeList *self = g_object_new(EMBER_TYPE_NODE_LIST, NULL);

  self->view_tree = g_object_ref(view_tree);
  self->parent = parent;
  self->sort = sort;
  return self;
}

guint
ember_node_list_find(EmberNodeList *self, const EmberBranch *branch)
{
  guint32 count;
  const EmberBranch *branches = get_branches(self, &count);

  for (guint32 i = 0; i < count; i++)
    if (&branches[get_order(self, count)[i]] == branch)
      return i;
  return G_MAXUINT;
}
