/* What the pointer does to the frames of the graph: hover, tooltip, click and menu. */
#include "widgets/graph/ember-graph-private.h"
#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-graph-picture.h"

#include <math.h>

#define TOOLTIP_CHARACTERS 80
/* In font sizes: what a frame of a run is zoomed to, once the run fills the view. */
#define READABLE_WIDTH 8

static const EmberBox *
pick(EmberGraph *self, double x, double y)
{
  const EmberLayout *layout = ember_graph_get_layout(self);
  graphene_point_t origin = ember_graph_get_origin(self);

  /* A pixel shows the box that holds its centre. */
  return layout && !ember_graph_overview_contains(self, x, y)
             ? ember_layout_pick(layout, floor(x) + 0.5 - origin.x, floor(y) + 0.5 - origin.y)
             : NULL;
}

static void
update_hover(EmberCanvas *canvas)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  const EmberBox *box = NULL;
  double x, y;

  if (ember_canvas_get_pointer(self, &x, &y) && !ember_graph_is_animating(self))
    box = pick(self, x, y);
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
  update_hover(data);
  return G_SOURCE_REMOVE;
}

void
ember_graph_queue_hover(EmberGraph *self)
{
  if (!self->hover_source && self->analysis)
    self->hover_source = g_idle_add(on_hover_due, self);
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
query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  EmberGraph *self = EMBER_GRAPH(widget);
  graphene_rect_t bounds;

  if (!self->hovered)
    return FALSE;
  if (!self->tooltip)
    self->tooltip = g_object_ref_sink(create_tooltip());
  g_autofree char *figures = ember_describe_box_fully(self->layout, self->hovered);
  g_autofree char *text = ember_graph_add_notes_to(self, figures, self->hovered);
  gtk_label_set_text(GTK_LABEL(self->tooltip), text);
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

/* Where filling the view with the run would still show no frame, it goes on to the first few. */
static void
zoom_to_run(EmberGraph *self, const EmberBox *run)
{
  const EmberBranch *last = run->branch + run->n_merged - 1;
  double whole = (double)ember_view_tree_get_root(self->view_tree)->width;
  EmberViewport viewport = {(double)run->branch->offset / whole,
                            (double)(last->offset + last->width) / whole};
  double width = self->layout->scene.width;
  double first = (double)run->branch->width / whole;

  if (first > 0 && first / (viewport.right - viewport.left) * width < self->style.min_width &&
      (self->style.compact || run->width > width / 2))
    viewport.right = MIN(viewport.right,
                         viewport.left + first * width / (READABLE_WIDTH * self->style.font_size));
  ember_graph_set_viewport(EMBER_CANVAS(self), viewport, TRUE);
}

/* The frame of the graph's own view tree that a box stands for. */
static EmberBranch *
get_branch(EmberGraph *self, const EmberBox *box)
{
  return box->flags & EMBER_BOX_COMMON ? ember_view_tree_find_original(self->view_tree, box->branch)
                                       : box->branch;
}

static gboolean
toggles_fold(EmberGraph *self, const EmberBox *box, double x)
{
  return box->n_folded || x - ember_graph_get_origin(self).x - box->x <
                              ember_box_get_handle_width(self->layout, box) * 1.2;
}

static gboolean
press(EmberCanvas *canvas, double x, double y, GdkModifierType held)
{
  if (!ember_graph_overview_contains(EMBER_GRAPH(canvas), x, y))
    return FALSE;
  ember_graph_drag_overview(EMBER_GRAPH(canvas), y);
  return TRUE;
}

static void
drag(EmberCanvas *canvas, double x, double y, gboolean is_final)
{
  ember_graph_drag_overview(EMBER_GRAPH(canvas), y);
}

/* The graph moves after the first click of two, so the second is meant for the same frame. */
static void
click(EmberCanvas *canvas, int n_presses, double x, double y)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  const EmberBox *box;

  if (n_presses == 2 && self->clicked) {
    g_signal_emit_by_name(self, "function-activated", self->clicked->function);
    return;
  }

  if (ember_graph_overview_contains(self, x, y))
    return;
  box = pick(self, x, y);
  self->selects_fold = FALSE;
  if (box && box->flags & EMBER_BOX_OPENS_FOLD && n_presses == 2)
    return;
  if (box && (box->n_folded || box->flags & EMBER_BOX_OPENS_FOLD) && toggles_fold(self, box, x)) {
    self->clicked = NULL;
    ember_graph_set_fold_open(self, box->branch, box->n_folded > 0);
    return;
  }
  /* It stands for many frames, which the selection lights; a zoom would show only one of them. */
  if (box && box->flags & EMBER_BOX_COMMON) {
    self->clicked = get_branch(self, box);
    ember_graph_select(self, self->clicked);
    return;
  }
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

static gboolean
prepare_menu(EmberCanvas *canvas, const graphene_point_t *point)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  EmberBranch *branch = self->selection ? self->selection : self->zoom;

  if (point) {
    const EmberBox *box = pick(self, point->x, point->y);

    if (!box || box->n_merged)
      return FALSE;
    branch = get_branch(self, box);
  }
  ember_graph_select(self, branch);
  /* The menu acts on the analysis's selection. */
  if (self->is_detached)
    ember_analysis_select_function(self->analysis, branch->function);
  return TRUE;
}

static gboolean
locate_selection(EmberCanvas *canvas, graphene_rect_t *bounds)
{
  EmberGraph *self = EMBER_GRAPH(canvas);

  return self->selection && ember_graph_get_branch_bounds(self, self->selection, bounds);
}

void
ember_graph_class_init_pointer(EmberCanvasClass *klass)
{
  GTK_WIDGET_CLASS(klass)->query_tooltip = query_tooltip;
  klass->hover = update_hover;
  klass->press = press;
  klass->drag = drag;
  klass->click = click;
  klass->prepare_menu = prepare_menu;
  klass->locate_selection = locate_selection;
}
