/* What the pointer does to the frames of the graph: hover, tooltip, click and menu. */
#include "widgets/graph/ember-graph-private.h"

#include <math.h>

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
  gtk_label_set_text(GTK_LABEL(self->tooltip), ember_canvas_get_hover_text(self));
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

  ember_graph_set_viewport(EMBER_CANVAS(self), viewport, TRUE);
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

static gboolean
prepare_menu(EmberCanvas *canvas, const graphene_point_t *point)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  EmberBranch *branch = self->selection ? self->selection : self->zoom;

  if (point) {
    const EmberBox *box = pick(self, point->x, point->y);

    if (!box || box->n_merged)
      return FALSE;
    branch = box->branch;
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
  klass->click = click;
  klass->prepare_menu = prepare_menu;
  klass->locate_selection = locate_selection;
}
