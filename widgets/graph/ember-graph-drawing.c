/* Draws the graph: one cached picture of the boxes, with hover and selection as outlines over it,
 * so that moving the pointer repaints only those. */
#include "widgets/graph/ember-graph-private.h"
#include "widgets/render/ember-graph-picture.h"

/* Marks beyond these would blot out the picture that they are meant to explain. */
#define MAX_MARKS 400
#define LEAST_MARKED_WIDTH 1

void
ember_graph_invalidate(EmberGraph *self)
{
  self->hovered = NULL;
  g_clear_pointer(&self->lit, g_array_unref);
  g_clear_pointer(&self->noted, g_hash_table_unref);
  g_clear_pointer(&self->layout, ember_layout_free);
  ember_canvas_invalidate(self);
  ember_graph_queue_hover(self);
}

const EmberLayout *
ember_graph_get_layout(EmberGraph *self)
{
  EmberScene scene = ember_graph_get_scene(self);

  if (self->layout || !scene.view_tree || scene.width <= 0 || scene.height <= 0)
    return self->layout;
  if (!self->colors)
    self->colors =
        g_new0(EmberKeptColor, ember_view_tree_get_tree(scene.view_tree)->profile->n_functions);
  scene.colors = self->colors;
  self->layout = ember_layout_new(&scene, &self->style);
  return self->layout;
}

graphene_point_t
ember_graph_get_origin(EmberGraph *self)
{
  return GRAPHENE_POINT_INIT(EMBER_GRAPH_MARGIN, ember_graph_hangs(self) ? EMBER_GRAPH_MARGIN : 0);
}

graphene_rect_t
ember_graph_get_box_bounds(EmberGraph *self, const EmberBox *box)
{
  graphene_point_t origin = ember_graph_get_origin(self);
  cairo_rectangle_t area =
      ember_painter_get_box_area(ember_canvas_get_painter(self), box->x, box->y,
                                 self->layout->is_list ? self->layout->scene.width : box->width);

  return GRAPHENE_RECT_INIT(origin.x + area.x, origin.y + area.y, MAX(area.width, 1), area.height);
}

gboolean
ember_graph_get_branch_bounds(EmberGraph *self, const EmberBranch *branch, graphene_rect_t *bounds)
{
  const EmberLayout *layout = ember_graph_get_layout(self);
  const EmberBox *box = layout ? ember_layout_find(layout, branch) : NULL;

  if (box)
    *bounds = ember_graph_get_box_bounds(self, box);
  return box != NULL;
}

void
ember_graph_draw(EmberCanvas *canvas, EmberDisplayList *list)
{
  ember_layout_draw(EMBER_GRAPH(canvas)->layout, list);
}

PangoLayout *
ember_graph_create_text(EmberGraph *self, const char *text, int width)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), text);
  g_autoptr(PangoFontDescription) font = pango_font_description_new();

  pango_font_description_set_absolute_size(font, self->style.font_size * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width(layout, width < 0 ? -1 : width * PANGO_SCALE);
  return layout;
}

void
ember_graph_append_text(GtkSnapshot *snapshot, PangoLayout *text, double x, double y,
                        EmberColor color)
{
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(
      snapshot, text, &(GdkRGBA){color.red / 255.0F, color.green / 255.0F, color.blue / 255.0F, 1});
  gtk_snapshot_restore(snapshot);
}

/* The picture is opaque, and a software renderer would spend a millisecond on what it covers. */
static void
draw_margins(EmberGraph *self, GtkSnapshot *snapshot)
{
  EmberColor color = ember_style_get_theme(&self->style)->background;
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self));
  float height = (float)gtk_widget_get_height(GTK_WIDGET(self));
  float margin = self->layout ? EMBER_GRAPH_MARGIN : MAX(width, height);
  float top = ember_graph_hangs(self) ? 0 : height - margin;

  ember_snapshot_fill(snapshot, GRAPHENE_RECT_INIT(0, 0, margin, height), color);
  ember_snapshot_fill(snapshot, GRAPHENE_RECT_INIT(width - margin, 0, margin, height), color);
  ember_snapshot_fill(snapshot, GRAPHENE_RECT_INIT(0, top, width, margin), color);
}

/* Outlines lie in the gaps between boxes, where they cover no label and stand out on any fill. */
static void
mark_box(EmberGraph *self, GtkSnapshot *snapshot, const EmberBox *box, float line)
{
  graphene_rect_t bounds = ember_graph_get_box_bounds(self, box);

  graphene_rect_inset(&bounds, bounds.size.width > 2 ? -1 : 0, -1);
  ember_snapshot_outline(snapshot, bounds, line, ember_style_get_theme(&self->style)->text);
}

static void
mark_hover(EmberGraph *self, GtkSnapshot *snapshot)
{
  const EmberBox *hovered = self->hovered;
  float line = self->style.high_contrast ? 3 : 1;
  guint n_marks = 0;

  mark_box(self, snapshot, hovered, line);
  for (guint i = 0;
       !hovered->n_merged && !hovered->n_folded && i < self->layout->n_boxes && n_marks < MAX_MARKS;
       i++) {
    const EmberBox *box = &self->layout->boxes[i];

    if (box->width >= LEAST_MARKED_WIDTH && !box->n_merged && !box->n_folded && box != hovered &&
        box->branch->function == hovered->branch->function) {
      mark_box(self, snapshot, box, line);
      n_marks++;
    }
  }
}

void
ember_graph_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberGraph *self = EMBER_GRAPH(widget);
  const EmberLayout *layout = ember_graph_get_layout(self);
  const EmberBox *selected;

  draw_margins(self, snapshot);
  if (!layout)
    return;
  ember_canvas_append_picture(
      self, snapshot,
      &(graphene_rect_t){ember_graph_get_origin(self),
                         GRAPHENE_SIZE_INIT(layout->scene.width, layout->height)});

  ember_graph_draw_lighting(self, snapshot);
  ember_graph_draw_notes(self, snapshot);
  if (self->hovered)
    mark_hover(self, snapshot);
  selected = self->selection ? ember_layout_find(layout, self->selection) : NULL;
  if (selected)
    mark_box(self, snapshot, selected, self->style.high_contrast ? 4 : 2);
  ember_graph_draw_overview(self, snapshot);
}
