/* The graph under the keyboard: the arrows walk the tree, and other keys zoom and pan. */
#include "widgets/graph/ember-graph-private.h"

#define ZOOM_PER_KEY 1.6
#define PAN_PER_KEY 0.2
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

  for (guint i = 0; layout && i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    if (box->row == branch->depth && !box->n_merged &&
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

static EmberBranch *
find_neighbour(EmberGraph *self, EmberBranch *from, GtkDirectionType arrow)
{
  int direction = arrow == GTK_DIR_RIGHT || arrow == GTK_DIR_DOWN ? 1 : -1;
  EmberBranch *sibling;

  if (ember_graph_is_list(self))
    return ember_view_tree_has_children(self->view_tree, ember_view_tree_get_root(self->view_tree))
               ? find_in_list(self, from, direction)
               : NULL;
  if (arrow == GTK_DIR_LEFT || arrow == GTK_DIR_RIGHT) {
    sibling = find_sibling(self, from, direction);
    return sibling ? sibling : find_cousin(self, from, direction);
  }
  if ((arrow == GTK_DIR_DOWN) == ember_graph_hangs(self))
    return find_child(self, from);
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
         LEAST_VISIBLE_WIDTH;
}

static void
go_to(EmberGraph *self, EmberBranch *branch)
{
  EmberBranch *parent = branch->parent;

  /* The status line now follows the keys, until the pointer moves again. */
  self->has_pointer = FALSE;
  self->hovered = NULL;
  if (parent && !is_visible_in(self, branch, self->viewport))
    ember_graph_zoom_to(
        self, is_visible_in(self, branch, ember_viewport_of_branch(self->view_tree, parent))
                  ? parent
                  : branch);
  ember_graph_select(self, branch);
  ember_graph_update_hover_text(self);
  ember_graph_scroll_to_selection(self);
}

static void
walk(EmberGraph *self, GtkDirectionType arrow)
{
  EmberBranch *next = self->selection ? find_neighbour(self, self->selection, arrow) : self->zoom;

  if (next)
    go_to(self, next);
  else
    gtk_widget_error_bell(GTK_WIDGET(self));
}

/* Round the selection if it is in view, else round the middle. */
static void
magnify(EmberGraph *self, double factor)
{
  const EmberLayout *layout = ember_graph_get_layout(self);
  const EmberBox *box = layout ? ember_layout_find(layout, self->selection) : NULL;
  double anchor = box ? (box->x + box->width / 2) / layout->scene.width : 0.5;

  ember_graph_set_viewport(self, ember_graph_magnify(self, self->viewport, factor, anchor), TRUE);
}

static void
pan(EmberGraph *self, int direction)
{
  double pixels = direction * PAN_PER_KEY * ember_graph_get_scene(self).width;

  ember_graph_set_viewport(self, ember_graph_shift(self, self->viewport, pixels), TRUE);
}

static void
show_menu(EmberGraph *self)
{
  EmberBranch *branch = self->selection ? self->selection : self->zoom;
  graphene_point_t place = ember_graph_get_origin(self);
  graphene_rect_t bounds;

  if (ember_graph_get_branch_bounds(self, branch, &bounds))
    graphene_rect_get_center(&bounds, &place);
  ember_graph_show_menu(self, branch, place.x, place.y);
}

/* Enter on the frame that already fills the view stands in for a double click. */
static void
enter(EmberGraph *self)
{
  if (self->selection == self->zoom && self->is_detached && self->zoom->parent)
    ember_graph_activate_branch(self, self->selection);
  else if (self->selection)
    ember_graph_zoom_to(self, self->selection);
}

static gboolean
press_zoom_key(EmberGraph *self, guint key)
{
  if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
    magnify(self, ZOOM_PER_KEY);
  else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    magnify(self, 1 / ZOOM_PER_KEY);
  else if (key == GDK_KEY_0 || key == GDK_KEY_KP_0)
    ember_graph_reset_zoom(self);
  else
    return FALSE;
  return TRUE;
}

static gboolean
press_shifted_key(EmberGraph *self, guint key)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    pan(self, key == GDK_KEY_Left ? -1 : 1);
  else if (key == GDK_KEY_F10)
    show_menu(self);
  else
    return FALSE;
  return TRUE;
}

static gboolean
press_plain_key(EmberGraph *self, guint key)
{
  switch (key) {
  case GDK_KEY_Up:
  case GDK_KEY_KP_Up:
    walk(self, GTK_DIR_UP);
    return TRUE;
  case GDK_KEY_Down:
  case GDK_KEY_KP_Down:
    walk(self, GTK_DIR_DOWN);
    return TRUE;
  case GDK_KEY_Left:
  case GDK_KEY_KP_Left:
    walk(self, GTK_DIR_LEFT);
    return TRUE;
  case GDK_KEY_Right:
  case GDK_KEY_KP_Right:
    walk(self, GTK_DIR_RIGHT);
    return TRUE;
  case GDK_KEY_Home:
    go_to(self, self->zoom);
    return TRUE;
  case GDK_KEY_Return:
  case GDK_KEY_KP_Enter:
  case GDK_KEY_space:
    enter(self);
    return TRUE;
  case GDK_KEY_BackSpace:
    ember_graph_zoom_to(self, self->zoom->parent);
    return TRUE;
  case GDK_KEY_Menu:
    show_menu(self);
    return TRUE;
  case GDK_KEY_Escape:
    /* With no zoom to reset, the key is left for the window's search. */
    if (!ember_graph_is_zoomed(self))
      return FALSE;
    ember_graph_reset_zoom(self);
    return TRUE;
  default:
    return FALSE;
  }
}

static gboolean
on_key_pressed(EmberGraph *self, guint key, guint code, GdkModifierType held)
{
  held &= gtk_accelerator_get_default_mod_mask();
  /* Keys pressed in the context menu, which is a child, pass through here too. */
  if (!self->view_tree || gtk_widget_get_focus_child(GTK_WIDGET(self)) ||
      held & ~(GDK_SHIFT_MASK | GDK_CONTROL_MASK))
    return GDK_EVENT_PROPAGATE;
  if (press_zoom_key(self, key))
    return GDK_EVENT_STOP;
  if (held == GDK_SHIFT_MASK)
    return press_shifted_key(self, key);
  return !held && press_plain_key(self, key);
}

void
ember_graph_init_keys(EmberGraph *self)
{
  GtkEventController *controller = gtk_event_controller_key_new();

  g_signal_connect_swapped(controller, "key-pressed", G_CALLBACK(on_key_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
}
