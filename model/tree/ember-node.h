/* The GObject tree model: list models of EmberNode, made on demand over a view tree. */
#pragma once

#include "model/tree/ember-view-tree.h"

typedef enum {
  EMBER_SORT_TOTAL,
  EMBER_SORT_SELF,
  EMBER_SORT_CALLS,
  EMBER_SORT_AVERAGE,
  EMBER_SORT_CHANGE,
  EMBER_SORT_NAME,
} EmberSortKey;

typedef struct {
  EmberSortKey key;
  gboolean ascending;
} EmberSort;

#define EMBER_TYPE_NODE (ember_node_get_type())
G_DECLARE_FINAL_TYPE(EmberNode, ember_node, EMBER, NODE, GObject)

EmberViewTree *ember_node_get_view_tree(EmberNode *self);
EmberBranch *ember_node_get_branch(EmberNode *self);
/* A new model of its children, sorted as the model that it came from; NULL for a leaf. */
GListModel *ember_node_list_children(EmberNode *self);

#define EMBER_TYPE_NODE_LIST (ember_node_list_get_type())
G_DECLARE_FINAL_TYPE(EmberNodeList, ember_node_list, EMBER, NODE_LIST, GObject)

/* The children of `parent`, or just the root if it is NULL. */
EmberNodeList *ember_node_list_new(EmberViewTree *view_tree, EmberBranch *parent, EmberSort sort);
/* The position of `branch` in the list, or G_MAXUINT. */
guint ember_node_list_find(EmberNodeList *self, const EmberBranch *branch);
