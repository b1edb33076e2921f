/* Squeezes a graph's rows into a thumbnail. It loads no fonts. */
#include "app/export/ember-thumbnail.h"

#include "widgets/render/ember-graph-picture.h"
#include "widgets/render/ember-painter.h"

#include <math.h>

#define MIN_ROWS 8
#define MAX_BARS 12
/* A lone deep stack should not flatten the rest, so only frames this wide count for the height. */
#define TELLING_SHARE 0.02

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
  if (!ember_profile_has_stacks(tree->profile))
    n_rows = MIN(n_rows, MAX_BARS);
  style.row_height = MAX(1, scene.height / MAX(n_rows, MIN_ROWS));
  style.min_width = 0.5;
  style.font_size = 0;
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);

  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)size, (int)height);
  cairo_t *cr = cairo_create(surface);
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 1);
  EmberDisplayList *list = ember_painter_begin(painter, cr, size, height);
  ember_display_list_add_area(list, 0, 0, size, height, list->theme->background);
  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .x = margin, margin, scene.width, scene.height});
  ember_layout_draw(layout, list);
  list->add(list, &(EmberItem){EMBER_ITEM_END});
  ember_painter_end(painter);
  cairo_destroy(cr);
  return surface;
}
