/* Lays out a row of a tree: indentation, expander and contents. */
#include "widgets/tables/list/ember-tree-cell.h"

#define EXPANDER_WIDTH 20
#define WIDEST_STEP 14.0
#define INDENT_SHARE 0.4
/* Depths are covered in whole runs of this many, so that scrolling seldom moves the names. */
#define DEPTH_RUN 4

struct _EmberTreeCell {
  GtkWidget parent_instance;

  GtkWidget *expander;
  GtkWidget *child;
  const EmberIndent *indent;
  guint32 depth;
};

G_DEFINE_FINAL_TYPE(EmberTreeCell, ember_tree_cell, GTK_TYPE_WIDGET)

static guint toggled_signal;

gboolean
ember_indent_cover(EmberIndent *self, guint32 shallowest, guint32 deepest)
{
  EmberIndent wanted = {shallowest / DEPTH_RUN * DEPTH_RUN};
  wanted.count = (deepest - wanted.first) / DEPTH_RUN * DEPTH_RUN + DEPTH_RUN;
  if (shallowest >= self->first && deepest < self->first + self->count &&
      self->count <= wanted.count + DEPTH_RUN)
    return FALSE;
  *self = wanted;
  return TRUE;
}

static void
ember_tree_cell_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberTreeCell *self = EMBER_TREE_CELL(widget);
  int expander = 0;
  gtk_widget_measure(self->expander, orientation, -1, &expander, NULL, NULL, NULL);
  gtk_widget_measure(self->child, orientation, -1, minimum, NULL, NULL, NULL);
  *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? *minimum + EXPANDER_WIDTH
                                                       : MAX(*minimum, expander);
  *natural = *minimum;
}

static void
ember_tree_cell_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberTreeCell *self = EMBER_TREE_CELL(widget);
  const EmberIndent *indent = self->indent;
  int needed = 0;
  gtk_widget_measure(self->child, GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL, NULL, NULL);

  double room = MAX(0, MIN(width * INDENT_SHARE, width - needed - EXPANDER_WIDTH));
  double step = MIN(WIDEST_STEP, room / MAX(indent->count, 1));
  int x = (int)(step * MIN(self->depth - MIN(self->depth, indent->first), indent->count));
  gtk_widget_size_allocate(self->expander, &(GtkAllocation){x, 0, EXPANDER_WIDTH, height}, -1);
  x += EXPANDER_WIDTH;
  gtk_widget_size_allocate(self->child, &(GtkAllocation){x, 0, MAX(width - x, needed), height}, -1);
}

static void
on_pressed(GtkGesture *gesture, int n_presses, double x, double y, EmberTreeCell *self)
{
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  g_signal_emit(self, toggled_signal, 0);
}

void
ember_tree_cell_set(EmberTreeCell *self, guint32 depth, gboolean can_expand, gboolean is_expanded)
{
  self->depth = depth;
  gtk_widget_set_child_visible(self->expander, can_expand);
  gtk_image_set_from_icon_name(GTK_IMAGE(self->expander),
                               is_expanded ? "pan-down-symbolic" : "pan-end-symbolic");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LEVEL,
                                 (int)depth + 1, -1);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_EXPANDED,
                              can_expand ? is_expanded : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

GtkWidget *
ember_tree_cell_get_child(EmberTreeCell *self)
{
  return self->child;
}

GtkWidget *
ember_tree_cell_new(GtkWidget *child, const EmberIndent *indent)
{
  EmberTreeCell *self = g_object_new(EMBER_TYPE_TREE_CELL, NULL);
  self->child = child;
  self->indent = indent;
  gtk_widget_set_parent(child, GTK_WIDGET(self));
  return GTK_WIDGET(self);
}

static void
ember_tree_cell_dispose(GObject *object)
{
  g_clear_pointer(&EMBER_TREE_CELL(object)->expander, gtk_widget_unparent);
  g_clear_pointer(&EMBER_TREE_CELL(object)->child, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_tree_cell_parent_class)->dispose(object);
}

static void
ember_tree_cell_class_init(EmberTreeCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->dispose = ember_tree_cell_dispose;
  widget_class->measure = ember_tree_cell_measure;
  widget_class->size_allocate = ember_tree_cell_size_allocate;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  toggled_signal = g_signal_new("toggled", EMBER_TYPE_TREE_CELL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_tree_cell_init(EmberTreeCell *self)
{
  self->expander = g_object_new(GTK_TYPE_IMAGE, "pixel-size", 12, "accessible-role",
                                GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  gtk_widget_set_parent(self->expander, GTK_WIDGET(self));

  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(self->expander, GTK_EVENT_CONTROLLER(click));
}
