/* The graph under the keyboard: the arrows walk the tree, and other keys zoom to a frame. */
#include "widgets/graph/ember-graph-private.h"

/* A frame narrower than this many pixels is zoomed into sight when the keys reach it. */
#define LEAST_VISIBLE_WIDTH 2

/* The child that the keys came from, or else the widest. */
static EmberBranch *
find_child(EmberGraph *self, EmberBranch *parent)
{
  guint32 n_children;
  EmberBranch *children = ember_view_tree_get_children(self->view_tree, parent, &n_children);
  EmberBranch *widest = NULL;

  for (EmberBranch *step = self->trail; step; step = step->parent) {
    if (step->parent == parent)
      return step;
  }
  for (guint32 i = 0; i < n_children; i++) {
    if (children[i].width > (widest ? widest->width : 0))
      widest = &children[i];
  }
  return widest;
}

static EmberBranch *
find_sibling(EmberGraph *self, const EmberBranch *branch, int direction)
{
  guint32 n_siblings = 0;
  EmberBranch *siblings =
      branch->parent ? ember_view_tree_get_children(self->view_tree, branch->parent, &n_siblings)
                     : NULL;

  if (!siblings)
    return NULL;
  for (gint64 i = branch - siblings + direction; i >= 0 && i < n_siblings; i += direction) {
    if (siblings[i].width > 0 || ember_graph_is_list(self))
      return &siblings[i];
  }
  return NULL;
}

/* The next frame on screen in the same row, whatever its parent. */
static EmberBranch *
find_cousin(EmberGraph *self, const EmberBranch *branch, int direction)
{
  const EmberLayout *layout = ember_graph_get_layout(self);
  EmberBranch *nearest = NULL;
  guint32 row;

  ember_graph_find_fold(self, branch, &row);
  for (guint i = 0; layout && i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    if (box->row == row && !box->n_merged && !(box->flags & EMBER_BOX_COMMON) &&
        (box->branch->offset - branch->offset) * direction > 0 && (!nearest || direction < 0))
      nearest = box->branch;
  }
  return nearest;
}

static EmberBranch *
find_in_list(EmberGraph *self, EmberBranch *from, int direction)
{
  EmberBranch *sibling = find_sibling(self, from, direction);
  guint32 n_bars;

  if (!from->parent)
    return direction > 0 ? ember_view_tree_get_children(self->view_tree, from, &n_bars) : NULL;
  return sibling || direction > 0 ? sibling : from->parent;
}

/* What stands on a closed fold: where the keys came from, or else what its last frame calls. */
static EmberBranch *
find_beyond_fold(EmberGraph *self, const EmberFold *fold)
{
  for (EmberBranch *step = self->trail; step && step->depth > fold->first->depth;
       step = step->parent)
    if (ember_branch_is_within(fold->last, step->parent) &&
        !ember_branch_is_within(fold->last, step) && step->parent->depth >= fold->first->depth)
      return step;
  return find_child(self, fold->last);
}

static EmberBranch *
find_neighbour(EmberGraph *self, EmberBranch *from, GtkDirectionType arrow)
{
  int direction = arrow == GTK_DIR_RIGHT || arrow == GTK_DIR_DOWN ? 1 : -1;
  EmberFold fold = ember_graph_find_fold(self, from, NULL);
  gboolean is_folded = fold.n_frames && !fold.is_open;
  EmberBranch *sibling;

  from = is_folded ? fold.first : from;
  if (ember_graph_is_list(self))
    return ember_view_tree_has_children(self->view_tree, ember_view_tree_get_root(self->view_tree))
               ? find_in_list(self, from, direction)
               : NULL;
  if (arrow == GTK_DIR_LEFT || arrow == GTK_DIR_RIGHT) {
    sibling = find_sibling(self, from, direction);
    return sibling ? sibling : find_cousin(self, from, direction);
  }
  if ((arrow == GTK_DIR_DOWN) == ember_graph_hangs(self))
    return is_folded ? find_beyond_fold(self, &fold) : find_child(self, from);
  if (!self->trail || !ember_branch_is_within(self->trail, from))
    self->trail = from;
  return from->parent;
}

static gboolean
is_visible_in(EmberGraph *self, const EmberBranch *branch, EmberViewport viewport)
{
  EmberViewport own = ember_viewport_of_branch(self->view_tree, branch);
  double shown = MIN(own.right, viewport.right) - MAX(own.left, viewport.left);

  return shown / (viewport.right - viewport.left) * ember_graph_get_scene(self).width >=
         MAX(LEAST_VISIBLE_WIDTH, self->style.min_width);
}

static void
go_to(EmberGraph *self, EmberBranch *branch)
{
  EmberFold fold = ember_graph_find_fold(self, branch, NULL);
  gboolean is_folded = fold.n_frames && !fold.is_open;

  branch = is_folded ? fold.first : branch;
  EmberBranch *parent = branch->parent;
  self->hovered = NULL;
  if (parent && !is_visible_in(self, branch, self->viewport))
    ember_graph_zoom_to(
        self, is_visible_in(self, branch, ember_viewport_of_branch(self->view_tree, parent))
                  ? parent
                  : branch);
  self->selects_fold = is_folded;
  self->selection = branch;
  ember_graph_select(self, branch);
  ember_graph_update_hover_text(self);
  ember_graph_scroll_to_selection(self);
}

static gboolean
walk(gpointer widget, int arrow)
{
  EmberGraph *self = widget;
  EmberBranch *next = self->selection ? find_neighbour(self, self->selection, arrow) : self->zoom;

  if (next)
    go_to(self, next);
  else
    gtk_widget_error_bell(widget);
  return TRUE;
}

static gboolean
go_home(gpointer self, int unused)
{
  go_to(self, EMBER_GRAPH(self)->zoom);
  return TRUE;
}

static gboolean
go_to_hotspot(gpointer self, int unused)
{
  const EmberHotspot *hotspot = ember_graph_get_top_hotspot(self);
  EmberBranch *branch =
      hotspot ? ember_view_tree_locate(EMBER_GRAPH(self)->view_tree, hotspot->node) : NULL;

  if (branch)
    go_to(self, branch);
  return branch != NULL;
}

static gboolean
toggle_fold(gpointer widget, int unused)
{
  EmberGraph *self = widget;
  EmberFold fold =
      self->selection ? ember_graph_find_fold(self, self->selection, NULL) : (EmberFold){0};

  if (!fold.n_frames) {
    gtk_widget_error_bell(widget);
    return TRUE;
  }
  ember_graph_set_fold_open(self, fold.first, !fold.is_open);
  go_to(self, fold.first);
  ember_graph_show_selection(self);
  return TRUE;
}

/* Enter on the frame that already fills the view stands in for a double click. */
static gboolean
enter(gpointer widget, int unused)
{
  EmberGraph *self = widget;

  if (self->selects_fold && self->selection &&
      !ember_graph_find_fold(self, self->selection, NULL).is_open)
    toggle_fold(self, 0);
  else if (self->selection && self->selection == self->zoom && self->is_detached &&
           self->zoom->parent)
    g_signal_emit_by_name(self, "function-activated", self->selection->function);
  else if (self->selection)
    ember_graph_zoom_to(self, self->selection);
  return TRUE;
}

static gboolean
leave(gpointer self, int unused)
{
  ember_graph_zoom_to(self, EMBER_GRAPH(self)->zoom->parent);
  return TRUE;
}

void
ember_graph_class_init_keys(EmberCanvasClass *klass)
{
  static const EmberCanvasKey keys[] = {
      {"Up|KP_Up", walk, GTK_DIR_UP},
      {"Down|KP_Down", walk, GTK_DIR_DOWN},
      {"Left|KP_Left", walk, GTK_DIR_LEFT},
      {"Right|KP_Right", walk, GTK_DIR_RIGHT},
      {"Home", go_home},
      {"Return|KP_Enter|space", enter},
      {"o", toggle_fold},
      {"h", go_to_hotspot},
      {"BackSpace", leave},
  };

  ember_canvas_class_add_keys(klass, keys, G_N_ELEMENTS(keys));
}
