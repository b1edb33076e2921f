/* What is off screen: marks on the frames that go on, and a small picture of all the rows, in the
 * corner that the graph fills least, to drag the view with. */
#include "widgets/common/ember-image-node.h"
#include "widgets/graph/ember-graph-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define WIDTH 96
#define MOST_HEIGHT 112
#define MOST_ROW_HEIGHT 2
#define PADDING 5
/* Clear of the scroll bar. */
#define INSET 18
#define LEAST_GRAPH_SIZE 220
/* Bottom-up, rows beyond these could take seconds to unfold. */
#define MOST_ROWS 600

/* Of the picture. FALSE if there is no overview. */
static gboolean
get_bounds(EmberGraph *self, graphene_rect_t *bounds)
{
  EmberScene scene = ember_graph_get_scene(self);
  double height = floor(MIN(self->n_rows * MOST_ROW_HEIGHT, MIN(MOST_HEIGHT, scene.height / 4)));
  double far = INSET + self->style.row_height;

  graphene_rect_init(bounds, (float)(scene.width + EMBER_GRAPH_MARGIN - INSET - WIDTH),
                     (float)(ember_graph_hangs(self) ? scene.height - far - height : far), WIDTH,
                     (float)height);
  return self->style.compact && !self->is_detached && !ember_graph_is_list(self) &&
         self->n_rows * self->style.row_height > scene.height &&
         MIN(scene.width, scene.height) >= LEAST_GRAPH_SIZE;
}

/* With the line of text, on the side that the root is not. */
static graphene_rect_t
get_card(EmberGraph *self, graphene_rect_t bounds)
{
  bounds.origin.y -= ember_graph_hangs(self) ? 0 : (float)self->style.row_height;
  bounds.size.height += (float)self->style.row_height;
  graphene_rect_inset(&bounds, -PADDING, -PADDING);
  return bounds;
}

gboolean
ember_graph_overview_meets(EmberGraph *self, const graphene_rect_t *area)
{
  graphene_rect_t bounds;

  if (!get_bounds(self, &bounds))
    return FALSE;
  bounds = get_card(self, bounds);
  return graphene_rect_intersection(&bounds, area, NULL);
}

gboolean
ember_graph_overview_contains(EmberGraph *self, double x, double y)
{
  return ember_graph_overview_meets(self, &GRAPHENE_RECT_INIT(x, y, 1, 1));
}

void
ember_graph_drag_overview(EmberGraph *self, double y)
{
  GtkAdjustment *rows = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);
  graphene_rect_t bounds;

  if (get_bounds(self, &bounds))
    gtk_adjustment_set_value(rows, (y - bounds.origin.y) / bounds.size.height *
                                           gtk_adjustment_get_upper(rows) -
                                       gtk_adjustment_get_page_size(rows) / 2);
}

static GskRenderNode *
paint_rows(EmberGraph *self, const graphene_rect_t *bounds)
{
  int factor = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  EmberScene scene = ember_graph_get_scene(self);
  EmberStyle style = self->style;
  double shrink = WIDTH / scene.width;

  scene.scroll = 0;
  scene.height = MIN(self->n_rows, MOST_ROWS) * style.row_height;
  scene.colors = self->colors;
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);
  style.row_height = (double)bounds->size.height / self->n_rows;
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, factor);
  EmberDisplayList *list = ember_painter_begin_image(painter, WIDTH, bounds->size.height);

  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++) {
    guint32 place = ember_graph_hangs(self) ? box->row : self->n_rows - 1 - box->row;

    list->add(list, &(EmberItem){EMBER_ITEM_BOX, box->fill, box->x * shrink,
                                 place * style.row_height, MAX(box->width * shrink, 1)});
  }
  cairo_surface_t *image = ember_painter_end_image(painter);
  GskRenderNode *node = ember_image_node_new(GTK_WIDGET(self), image, bounds);
  cairo_surface_destroy(image);
  return node;
}

/* A line along the far edge of each frame there that calls more. */
static void
mark_far_edge(EmberGraph *self, GtkSnapshot *snapshot)
{
  const EmberLayout *layout = self->layout;
  guint32 row = (guint32)ceil((layout->scene.scroll + layout->height) / self->style.row_height) - 1;
  float y = ember_graph_hangs(self) ? (float)gtk_widget_get_height(GTK_WIDGET(self)) - 2 : 0;

  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++) {
    if (box->row != row || box->n_merged ||
        !ember_view_tree_has_children(self->view_tree, box->branch))
      continue;
    graphene_rect_t bounds = ember_graph_get_box_bounds(self, box);
    ember_snapshot_fill(snapshot, GRAPHENE_RECT_INIT(bounds.origin.x, y, bounds.size.width, 2),
                        ember_style_get_theme(&self->style)->faint_text);
  }
}

static guint32
count_hidden_rows(EmberGraph *self)
{
  double in_view = floor(ember_graph_get_scene(self).height / self->style.row_height);

  return (guint32)MAX(self->n_rows - in_view, 0);
}

static void
draw_caption(EmberGraph *self, GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
  guint32 n_hidden = count_hidden_rows(self);
  g_autofree char *number = ember_format_number(n_hidden, 0, EMBER_NUMBERS_LOCAL);
  /* Translators: rows of the graph that are off screen. There is room for about 15 letters. */
  g_autofree char *text =
      g_strdup_printf(ngettext("%s more row", "%s more rows", n_hidden), number);
  g_autoptr(PangoLayout) caption = ember_graph_create_text(self, text, WIDTH);
  double y = ember_graph_hangs(self) ? bounds->origin.y + bounds->size.height + 2
                                     : bounds->origin.y - self->style.row_height;

  ember_graph_append_text(snapshot, caption, bounds->origin.x, y,
                          ember_style_get_theme(&self->style)->faint_text);
}

void
ember_graph_draw_overview(EmberGraph *self, GtkSnapshot *snapshot)
{
  GtkAdjustment *rows = ember_canvas_get_adjustment(self, GTK_ORIENTATION_VERTICAL);
  const EmberTheme *theme = ember_style_get_theme(&self->style);
  graphene_rect_t bounds;

  if (!get_bounds(self, &bounds) || (!self->overview && self->is_moving))
    return;
  if (!self->overview)
    self->overview = paint_rows(self, &bounds);
  mark_far_edge(self, snapshot);

  ember_snapshot_fill(snapshot, get_card(self, bounds), theme->background);
  ember_snapshot_outline(snapshot, get_card(self, bounds), 1, ember_color_of_rule(&self->style));
  gtk_snapshot_append_node(snapshot, self->overview);
  draw_caption(self, snapshot, &bounds);

  double shrink = bounds.size.height / MAX(gtk_adjustment_get_upper(rows), 1);
  bounds.origin.y += (float)round(gtk_adjustment_get_value(rows) * shrink);
  bounds.size.height = (float)MAX(round(gtk_adjustment_get_page_size(rows) * shrink), 4);
  graphene_rect_inset(&bounds, -2, -1);
  ember_snapshot_outline(snapshot, bounds, self->style.high_contrast ? 2 : 1,
                         ember_color_of_range(&self->style));
}
