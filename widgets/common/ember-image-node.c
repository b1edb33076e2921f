/* A GPU keeps a texture from frame to frame. GTK's software renderer copies all of one to repaint
 * any part of it, so that renderer gets Cairo nodes. */
#include "widgets/common/ember-image-node.h"

#define TILE_WIDTH 512
#define TILE_HEIGHT 128

static GskRenderNode *
create_texture_node(cairo_surface_t *image, const graphene_rect_t *bounds)
{
  int height = cairo_image_surface_get_height(image);
  gsize stride = (gsize)cairo_image_surface_get_stride(image);
  g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
      cairo_image_surface_get_data(image), stride * (gsize)height,
      (GDestroyNotify)cairo_surface_destroy, cairo_surface_reference(image));
  g_autoptr(GdkTexture) texture = gdk_memory_texture_new(cairo_image_surface_get_width(image),
                                                         height, GDK_MEMORY_DEFAULT, bytes, stride);

  return gsk_texture_node_new(texture, bounds);
}

static cairo_surface_t *
lend_image(cairo_pattern_t *pattern, void *image, cairo_surface_t *target,
           const cairo_rectangle_int_t *extents)
{
  return image;
}

static cairo_status_t
hold_image(cairo_pattern_t *pattern, void *image, const cairo_pattern_t *other)
{
  cairo_surface_reference(image);
  return CAIRO_STATUS_SUCCESS;
}

static void
drop_image(cairo_pattern_t *pattern, void *image)
{
  cairo_surface_destroy(image);
}

/* A Cairo node records its drawing, and would copy a plain source surface. */
static cairo_pattern_t *
create_source(cairo_surface_t *image, const graphene_rect_t *bounds)
{
  int width = cairo_image_surface_get_width(image);
  int height = cairo_image_surface_get_height(image);
  cairo_pattern_t *source = cairo_pattern_create_raster_source(
      cairo_surface_reference(image), CAIRO_CONTENT_COLOR_ALPHA, width, height);
  cairo_matrix_t matrix;

  cairo_raster_source_pattern_set_acquire(source, lend_image, NULL);
  cairo_raster_source_pattern_set_copy(source, hold_image);
  cairo_raster_source_pattern_set_finish(source, drop_image);
  cairo_matrix_init_scale(&matrix, width / bounds->size.width, height / bounds->size.height);
  cairo_matrix_translate(&matrix, -bounds->origin.x, -bounds->origin.y);
  cairo_pattern_set_matrix(source, &matrix);
  cairo_pattern_set_filter(source, CAIRO_FILTER_NEAREST);
  return source;
}

/* Each node is replayed through a buffer of its own size. Tiles keep that buffer in the cache, and
 * those that need no repainting are passed over. */
static GskRenderNode *
create_cairo_tiles(cairo_surface_t *image, const graphene_rect_t *bounds)
{
  g_autoptr(GPtrArray) tiles =
      g_ptr_array_new_with_free_func((GDestroyNotify)gsk_render_node_unref);
  cairo_pattern_t *source = create_source(image, bounds);
  GskRenderNode *all;
  GskRenderNode *node;

  for (int y = 0; y < (int)bounds->size.height; y += TILE_HEIGHT) {
    for (int x = 0; x < (int)bounds->size.width; x += TILE_WIDTH) {
      GskRenderNode *tile = gsk_cairo_node_new(&GRAPHENE_RECT_INIT(
          bounds->origin.x + x, bounds->origin.y + y, MIN(TILE_WIDTH, bounds->size.width - x),
          MIN(TILE_HEIGHT, bounds->size.height - y)));
      cairo_t *cr = gsk_cairo_node_get_draw_context(tile);

      cairo_set_source(cr, source);
      cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE);
      cairo_paint(cr);
      cairo_destroy(cr);
      g_ptr_array_add(tiles, tile);
    }
  }
  cairo_pattern_destroy(source);

  /* GTK would compare a bare container with whichever one holds it in the next frame. */
  all = gsk_container_node_new((GskRenderNode **)tiles->pdata, tiles->len);
  node = gsk_clip_node_new(all, bounds);
  gsk_render_node_unref(all);
  return node;
}

GskRenderNode *
ember_image_node_new(GtkWidget *widget, cairo_surface_t *image, const graphene_rect_t *bounds)
{
  /* Cairo has no image of more than 32,767 pixels a side. */
  if (!cairo_image_surface_get_data(image))
    return gsk_container_node_new(NULL, 0);
  if (GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(gtk_widget_get_native(widget))))
    return create_cairo_tiles(image, bounds);
  return create_texture_node(image, bounds);
}
