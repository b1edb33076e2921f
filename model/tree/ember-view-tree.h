/* A call tree as the views show it: siblings in order, top-down or bottom-up, or merged around one
 * function. Branches are unfolded when first asked for, so the cost follows what is looked at.
 * For that reason only one thread may use a view tree at a time; a worker makes its own. */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef struct _EmberBranch EmberBranch;

/* Read-only, and at the same address for as long as its view tree lives. */
struct _EmberBranch {
  EmberBranch *parent; /* NULL for the root */
  EmberFunctionId function;
  guint32 depth; /* 0 for the root */

  /* Its place on an axis on which the root covers [0, root->width). Children start at their
   * parent's offset, in order (EMBER_ORDER_FILE leaves gaps). `width` is `total`, except in
   * comparisons and with negative weights, and may be 0. */
  gint64 offset;
  gint64 width;

  gint64 total;
  /* Weight with this frame as the leaf. Towards callers, only the innermost frame has any. */
  gint64 self;
  gint64 baseline_total; /* unscaled; 0 outside comparisons */
  gint64 baseline_self;
  gint64 calls;       /* or EMBER_UNKNOWN */
  gint64 stated_self; /* or EMBER_UNKNOWN: see EmberProfile.sample_stated_self */
  guint8 kind;        /* EmberKind to show */
  guint8 stated_kind; /* EmberKind that the file states, else EMBER_KIND_UNKNOWN */
  guint8 is_bundle;   /* see ember_view_tree_set_grain() */

  /*< private >*/
  guint8 is_unfolded;
  guint32 n_children;
  EmberBranch *children;
  guint32 n_members;
  struct _EmberMember *members;
};

#define EMBER_TYPE_VIEW_TREE (ember_view_tree_get_type())
G_DECLARE_FINAL_TYPE(EmberViewTree, ember_view_tree, EMBER, VIEW_TREE, GObject)

/* The whole tree, inverted if its query says so. The root is "all". */
EmberViewTree *ember_view_tree_new(EmberCallTree *tree);
/* The two halves of a sandwich. The root is `function`, merged from its outermost frames. */
EmberViewTree *ember_view_tree_new_callers(EmberCallTree *tree, EmberFunctionId function);
EmberViewTree *ember_view_tree_new_callees(EmberCallTree *tree, EmberFunctionId function);
/* The callees that `n_siblings` branches of a top-down view tree share, however deep. Its root
 * takes their place on the axis and their parent; no sample is under two of its children. */
EmberViewTree *ember_view_tree_new_common(EmberViewTree *source, const EmberBranch *first,
                                          guint32 n_siblings);
/* The heaviest of the source's branches that a branch of such a view tree was merged from. */
EmberBranch *ember_view_tree_find_original(EmberViewTree *self, const EmberBranch *common);

/* For a picture that is never zoomed or searched, on a view tree from ember_view_tree_new() that is
 * not yet unfolded. Where there are very many siblings, neighbours that together are narrower than
 * `grain` may become one branch: a bundle, of which only the offset and the weights tell anything.
 */
void ember_view_tree_set_grain(EmberViewTree *self, gint64 grain);
/* How many frames `n_siblings` branches stand for: more than that if some are bundles. */
guint32 ember_branch_count_frames(const EmberBranch *first, guint32 n_siblings);

EmberCallTree *ember_view_tree_get_tree(EmberViewTree *self);
EmberBranch *ember_view_tree_get_root(EmberViewTree *self);
/* Whether children are callers. */
gboolean ember_view_tree_is_inverted(EmberViewTree *self);
const EmberFunction *ember_view_tree_get_function(EmberViewTree *self, const EmberBranch *branch);

/* An array of `n_children` branches, in the query's order and so by rising offset. A list of
 * frames is always heaviest first, its threads last, with every offset 0. */
EmberBranch *ember_view_tree_get_children(EmberViewTree *self, EmberBranch *branch,
                                          guint32 *n_children);
/* Cheaper than unfolding it. */
gboolean ember_view_tree_has_children(EmberViewTree *self, const EmberBranch *branch);
/* The branch after `branch` in preorder within `top`, or NULL. Skips its children unless
 * `descend`. This is how to walk a view tree without recursion. */
EmberBranch *ember_view_tree_next(EmberViewTree *self, EmberBranch *branch, const EmberBranch *top,
                                  gboolean descend);
/* The same for a single pass, which frees the branches that it has left behind: towards callers
 * there can be as many as the square of the tree's nodes. The view tree is spent afterwards. */
EmberBranch *ember_view_tree_next_once(EmberViewTree *self, EmberBranch *branch,
                                       const EmberBranch *top, gboolean descend);

/* Which branches to count, and what has been counted so far. */
typedef struct {
  gint64 least_width;
  guint32 last_depth;
  guint64 most_branches; /* counting may stop beyond this */
  guint64 n_branches;
  guint32 depth; /* the greatest */
} EmberSurvey;

/* Once the view tree has outgrown its tree, counts what lies beyond `branch`, which is counted
 * already, without keeping it. FALSE if the branch may as well be unfolded. */
gboolean ember_view_tree_survey(EmberViewTree *self, const EmberBranch *branch,
                                EmberSurvey *survey);
/* How many branches are still in proportion to the tree. */
guint64 ember_view_tree_get_allowance(EmberViewTree *self);
/* Unfolds what is at least `share` of the root's width: a worker spares the window the wait. */
void ember_view_tree_prepare(EmberViewTree *self, double share, GCancellable *cancellable);

/* See ember_path_to_string(). */
GStrv ember_view_tree_dup_path(EmberViewTree *self, const EmberBranch *branch);
/* The branch at the longest prefix of `path` that exists; compare its depth to tell. */
EmberBranch *ember_view_tree_resolve(EmberViewTree *self, const char *const *path);
/* A branch that shows `node`, in a view tree from ember_view_tree_new(); NULL if it has no weight.
 */
EmberBranch *ember_view_tree_locate(EmberViewTree *self, EmberNodeId node);
/* Marks (see ember-call-tree.h) the samples that make up the branch's total. */
guint8 *ember_view_tree_mark(EmberViewTree *self, const EmberBranch *branch);

/* Whether `ancestor` is `branch` or lies between it and the root. */
gboolean ember_branch_is_within(const EmberBranch *branch, const EmberBranch *ancestor);
