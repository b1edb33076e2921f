/* The graph under a pointer or fingers: hover, click, drag, wheel and pinch. */
#include "widgets/common/ember-frame-menu.h"
#include "widgets/graph/ember-graph-private.h"

#include <math.h>

#define ZOOM_PER_NOTCH 1.3
#define PIXELS_PER_NOTCH 60
#define TOOLTIP_CHARACTERS 80

static const EmberBox *
pick(EmberGraph *self, double x, double y)
{
  const EmberLayout *layout = ember_graph_get_layout(self);
  graphene_point_t origin = ember_graph_get_origin(self);

  /* A pixel shows the box that holds its centre. */
  return layout ? ember_layout_pick(layout, floor(x) + 0.5 - origin.x, floor(y) + 0.5 - origin.y)
                : NULL;
}

static void
update_hover(EmberGraph *self)
{
  const EmberBox *box = NULL;

  if (self->has_pointer && !self->is_dragging && !ember_graph_is_animating(self))
    box = pick(self, self->pointer.x, self->pointer.y);
  if (box != self->hovered)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->hovered = box;
  ember_graph_update_hover_text(self);
}

static gboolean
on_hover_due(gpointer data)
{
  EmberGraph *self = data;

  self->hover_source = 0;
  update_hover(self);
  return G_SOURCE_REMOVE;
}

void
ember_graph_queue_hover(EmberGraph *self)
{
  if (!self->hover_source && self->analysis)
    self->hover_source = g_idle_add(on_hover_due, self);
}

static void
on_motion(EmberGraph *self, double x, double y)
{
  graphene_point_t pointer = GRAPHENE_POINT_INIT(x, y);

  /* GTK repeats the last position after a relayout, which must not end a walk by keys. */
  if (graphene_point_equal(&pointer, &self->pointer))
    return;
  self->pointer = pointer;
  self->has_pointer = TRUE;
  update_hover(self);
}

static void
on_leave(EmberGraph *self)
{
  self->pointer = GRAPHENE_POINT_INIT(-1, -1);
  self->has_pointer = FALSE;
  update_hover(self);
}

static GtkWidget *
create_tooltip(void)
{
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  /* A hyphen would read as part of the name. */
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  return g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                      "max-width-chars", TOOLTIP_CHARACTERS, "xalign", 0.0, "hexpand", TRUE,
                      "attributes", attributes, NULL);
}

static gboolean
on_query_tooltip(EmberGraph *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  graphene_rect_t bounds;

  if (!self->hovered)
    return FALSE;
  if (!self->tooltip)
    self->tooltip = g_object_ref_sink(create_tooltip());
  gtk_label_set_text(GTK_LABEL(self->tooltip), self->hover_text);
  gtk_tooltip_set_custom(tooltip, self->tooltip);
  /* GTK centres the tooltip on this area, and a frame may be as wide as the screen. */
  bounds = ember_graph_get_box_bounds(self, self->hovered);
  graphene_rect_intersection(
      &bounds, &GRAPHENE_RECT_INIT(x - 100, bounds.origin.y, 200, bounds.size.height), &bounds);
  gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){(int)bounds.origin.x, (int)bounds.origin.y,
                                                    (int)bounds.size.width + 1,
                                                    (int)bounds.size.height + 1});
  return TRUE;
}

static void
zoom_to_run(EmberGraph *self, const EmberBox *run)
{
  const EmberBranch *last = run->branch + run->n_merged - 1;
  double whole = (double)ember_view_tree_get_root(self->view_tree)->width;
  EmberViewport viewport = {(double)run->branch->offset / whole,
                            (double)(last->offset + last->width) / whole};

  ember_graph_set_viewport(self, viewport, TRUE);
}

/* The graph moves after the first click of two, so the second is meant for the same frame. */
static void
on_released(EmberGraph *self, int n_presses, double x, double y)
{
  const EmberBox *box;

  if (self->is_dragging)
    return;
  if (n_presses == 2 && self->clicked) {
    ember_graph_activate_branch(self, self->clicked);
    return;
  }

  box = pick(self, x, y);
  if (box && box->n_merged) {
    self->clicked = NULL;
    zoom_to_run(self, box);
    return;
  }
  self->clicked = box ? box->branch : NULL;
  ember_graph_select(self, self->clicked);
  if (self->clicked)
    ember_graph_zoom_to(self, self->clicked);
}

void
ember_graph_show_menu(EmberGraph *self, EmberBranch *branch, double x, double y)
{
  ember_graph_select(self, branch);
  /* The menu acts on the analysis's selection. */
  if (self->is_detached)
    ember_analysis_select_function(self->analysis, branch->function);
  ember_frame_menu_popup(GTK_WIDGET(self), x, y);
}

static void
on_menu_gesture(EmberGraph *self, double x, double y, GtkGesture *gesture)
{
  const EmberBox *box = pick(self, x, y);

  if (!box || box->n_merged)
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus(GTK_WIDGET(self));
  ember_graph_show_menu(self, box->branch, x, y);
}

static void
on_secondary_pressed(EmberGraph *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  on_menu_gesture(self, x, y, gesture);
}

static void
on_drag_begin(EmberGraph *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_drag_update(EmberGraph *self, double dx, double dy, GtkGesture *gesture)
{
  GtkWidget *widget = GTK_WIDGET(self);

  if (!self->view_tree)
    return;
  if (!self->is_dragging) {
    if (!gtk_drag_check_threshold(widget, 0, 0, (int)dx, (int)dy))
      return;
    self->is_dragging = TRUE;
    self->grabbed = (EmberCamera){self->viewport, self->camera.scroll};
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_set_cursor_from_name(widget, "grabbing");
  }
  ember_graph_set_viewport(self, ember_graph_shift(self, self->grabbed.viewport, -dx), FALSE);
  ember_graph_set_scroll(self, self->grabbed.scroll + (ember_graph_hangs(self) ? -dy : dy));
}

static void
on_drag_end(EmberGraph *self)
{
  self->is_dragging = FALSE;
  gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
  ember_graph_queue_hover(self);
}

static double
get_anchor(EmberGraph *self, double x)
{
  double anchor = (x - EMBER_GRAPH_MARGIN) / MAX(ember_graph_get_scene(self).width, 1);

  return CLAMP(anchor, 0, 1);
}

static gboolean
on_scroll(EmberGraph *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType held =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  gboolean in_notches = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  double pixels = in_notches ? PIXELS_PER_NOTCH : 1;
  EmberViewport viewport;

  if (!self->view_tree || ember_graph_is_list(self))
    return GDK_EVENT_PROPAGATE;
  if (held & GDK_CONTROL_MASK)
    viewport = ember_graph_magnify(self, self->viewport,
                                   pow(ZOOM_PER_NOTCH, -dy * pixels / PIXELS_PER_NOTCH),
                                   get_anchor(self, self->pointer.x));
  else if (held & GDK_SHIFT_MASK || fabs(dx) > fabs(dy))
    viewport = ember_graph_shift(self, self->viewport, (fabs(dx) > fabs(dy) ? dx : dy) * pixels);
  else
    return GDK_EVENT_PROPAGATE;
  ember_graph_set_viewport(self, viewport, FALSE);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin(EmberGraph *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  self->grabbed.viewport = self->viewport;
}

static void
on_pinch(EmberGraph *self, double scale, GtkGesture *gesture)
{
  double x = self->pointer.x;
  double y;

  if (!self->view_tree || scale <= 0)
    return;
  gtk_gesture_get_bounding_box_center(gesture, &x, &y);
  ember_graph_set_viewport(
      self, ember_graph_magnify(self, self->grabbed.viewport, scale, get_anchor(self, x)), FALSE);
}

static gpointer
add_controller(EmberGraph *self, gpointer controller, const char *signal, GCallback handler)
{
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  g_signal_connect_swapped(controller, signal, handler, self);
  return controller;
}

void
ember_graph_init_pointer(EmberGraph *self)
{
  gpointer controller;

  self->pointer = GRAPHENE_POINT_INIT(-1, -1);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);

  controller =
      add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(controller, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(controller, "leave", G_CALLBACK(on_leave), self);

  controller =
      add_controller(self, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_drag_begin));
  g_signal_connect_swapped(controller, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(controller, "drag-end", G_CALLBACK(on_drag_end), self);

  add_controller(self, gtk_gesture_click_new(), "released", G_CALLBACK(on_released));
  controller =
      add_controller(self, gtk_gesture_click_new(), "pressed", G_CALLBACK(on_secondary_pressed));
  gtk_gesture_single_set_button(controller, GDK_BUTTON_SECONDARY);
  controller =
      add_controller(self, gtk_gesture_long_press_new(), "pressed", G_CALLBACK(on_menu_gesture));
  gtk_gesture_single_set_touch_only(controller, TRUE);

  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                 "scroll", G_CALLBACK(on_scroll));
  controller = add_controller(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(on_pinch_begin));
  g_signal_connect_swapped(controller, "scale-changed", G_CALLBACK(on_pinch), self);
}
