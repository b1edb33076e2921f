/* Which of the graph's folds are open. They are kept by name, and so outlive a tree. */
#include "widgets/graph/ember-graph-private.h"

static void
mark_opened(EmberGraph *self)
{
  g_clear_pointer(&self->opened, g_free);
  if (self->view_tree)
    self->opened =
        ember_folds_mark_opened(ember_view_tree_get_tree(self->view_tree)->profile, self->unfolded);
  self->folds.opened = self->opened;
}

void
ember_graph_plan_folds(EmberGraph *self)
{
  self->folds = (EmberFolds){0};
  if (self->view_tree && self->style.compact)
    self->folds = ember_folds_plan(
        self->view_tree, self->is_detached ? NULL : ember_analysis_get_hotspots(self->analysis));
  mark_opened(self);
}

EmberFold
ember_graph_find_fold(EmberGraph *self, const EmberBranch *branch, guint32 *row)
{
  EmberScene scene = ember_graph_get_scene(self);
  EmberFolds folds = ember_scene_get_folds(&scene);

  return ember_folds_find(&folds, branch, row);
}

void
ember_graph_set_fold_open(EmberGraph *self, EmberBranch *first, gboolean is_open)
{
  const EmberFunction *function = ember_view_tree_get_function(self->view_tree, first);

  for (guint i = self->unfolded->len; i > 0; i--)
    if (ember_function_has_key(function, self->unfolded->pdata[i - 1]))
      g_ptr_array_remove_index(self->unfolded, i - 1);
  if (is_open)
    g_ptr_array_add(self->unfolded, ember_function_dup_key(function));
  mark_opened(self);
  self->follows_hotspot = FALSE;

  /* A fold stays open for as long as one of its frames fills the view. */
  if (!is_open && ember_graph_find_fold(self, first, NULL).is_open)
    ember_graph_zoom_to(self, first->parent);
  ember_graph_refit(self);
  ember_graph_show_selection(self);
}

void
ember_graph_unfold_selection(EmberGraph *self)
{
  EmberFold fold = self->selection && !self->selects_fold
                       ? ember_graph_find_fold(self, self->selection, NULL)
                       : (EmberFold){0};

  if (fold.n_frames && !fold.is_open)
    ember_graph_set_fold_open(self, fold.first, TRUE);
}

const GPtrArray *
ember_graph_get_unfolded(EmberGraph *self)
{
  return self->unfolded;
}

void
ember_graph_set_unfolded(EmberGraph *self, const GPtrArray *keys)
{
  g_ptr_array_set_size(self->unfolded, 0);
  for (guint i = 0; i < keys->len; i++)
    g_ptr_array_add(self->unfolded, g_strdup(keys->pdata[i]));
  mark_opened(self);
  ember_graph_unfold_selection(self);
  ember_graph_refit(self);
}
