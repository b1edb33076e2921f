/* Squeezes a graph's rows into a thumbnail. It loads no fonts. */
#include "app/export/ember-thumbnail.h"

#include "widgets/render/ember-layout.h"

#include <math.h>

#define MIN_ROWS 8
#define MAX_BARS 12
/* A lone deep stack should not flatten the rest, so only frames this wide count for the height. */
#define TELLING_SHARE 0.02
/* Boxes smaller than this have no room for a gap. */
#define GAP_FROM 4

static void
draw_box(cairo_t *cr, const EmberBox *box, double row_height)
{
  double left = round(box->x);
  double top = round(box->y);
  double width = round(box->x + box->width) - left;
  double height = round(box->y + row_height) - top;
  cairo_rectangle(cr, left, top, width - (width >= GAP_FROM), height - (row_height >= GAP_FROM));
  ember_color_set_source(box->fill, cr);
  cairo_fill(cr);
}

cairo_surface_t *
ember_thumbnail_render(EmberCallTree *tree, guint size)
{
  guint height = MAX(1, size * 3 / 4);
  double margin = floor(size / 32.0);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberScene scene = {
      .view_tree = view_tree, .width = size - 2 * margin, .height = height - 2 * margin};
  EmberStyle style = ember_style_default();

  style.min_width = scene.width * TELLING_SHARE;
  guint n_rows = ember_scene_count_rows(&scene, &style);
  if (tree->profile->structure == EMBER_STRUCTURE_NONE)
    n_rows = MIN(n_rows, MAX_BARS);
  style.row_height = MAX(1, scene.height / MAX(n_rows, MIN_ROWS));
  style.min_width = 0.5;
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);

  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)size, (int)height);
  cairo_t *cr = cairo_create(surface);
  ember_color_set_source(ember_style_get_theme(&style)->background, cr);
  cairo_paint(cr);
  cairo_translate(cr, margin, margin);
  for (guint i = 0; i < layout->n_boxes; i++)
    draw_box(cr, &layout->boxes[i], style.row_height);
  cairo_destroy(cr);
  return surface;
}
