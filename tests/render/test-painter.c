/* What the painter puts in pixels. */
#include "tests/render/ember-test-view-trees.h"
#include "widgets/render/ember-graph-picture.h"
#include "widgets/render/ember-painter.h"

#define STACKS "main;解析::read 40\nmain;a 1\nmain;b 1\nmain;write_the_whole_answer 458\nidle 500\n"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

static guint32
pack(EmberColor color)
{
  return (guint32)color.red << 16 | (guint32)color.green << 8 | color.blue;
}

static guint32
get_pixel(cairo_surface_t *image, int x, int y)
{
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);

  cairo_surface_flush(image);
  return pixels[y * (cairo_image_surface_get_stride(image) / 4) + x] & 0xffffff;
}

/* How many pixels of an area do not have `color`. */
static int
count_other(cairo_surface_t *image, cairo_rectangle_int_t area, EmberColor color)
{
  int count = 0;

  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x++)
      count += get_pixel(image, x, y) != pack(color);
  }
  return count;
}

static cairo_surface_t *
create_canvas(const EmberStyle *style, int width, int height, int scale)
{
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * scale, height * scale);
  g_autoptr(cairo_t) cr = NULL;

  cairo_surface_set_device_scale(image, scale, scale);
  cr = cairo_create(image);
  EmberColor color = ember_style_get_theme(style)->background;
  cairo_set_source_rgb(cr, color.red / 255.0, color.green / 255.0, color.blue / 255.0);
  cairo_paint(cr);
  return image;
}

static cairo_surface_t *
render(EmberPainter *painter, const EmberLayout *layout)
{
  ember_layout_draw(layout,
                    ember_painter_begin_image(painter, layout->scene.width, layout->height));
  return ember_painter_end_image(painter);
}

static void
draw_box(EmberPainter *painter, cairo_t *cr, double x, double y, double width, EmberColor fill,
         const char *name)
{
  EmberDisplayList *list = ember_painter_begin(painter, cr, 0, 0);
  EmberItem box = {EMBER_ITEM_BOX, fill, x, y, width};

  list->add(list, &box);
  if (name) {
    g_assert_cmpfloat(ember_display_list_measure(list, name), >, width);
    ember_display_list_add_label(list, &box, ember_color_get_ink(fill), name);
  }
  ember_painter_end(painter);
}

static void
assert_paths_agree(const EmberScene *scene, const EmberStyle *style, int scale)
{
  g_autoptr(EmberLayout) layout = ember_layout_new(scene, style);
  g_autoptr(EmberPainter) painter = ember_painter_new(style, scale);
  g_autoptr(cairo_surface_t) fast = render(painter, layout);
  g_autoptr(cairo_surface_t) plain =
      create_canvas(style, (int)scene->width, (int)scene->height, scale);
  g_autoptr(cairo_t) cr = cairo_create(plain);

  ember_layout_draw(layout, ember_painter_begin(painter, cr, scene->width, scene->height));
  ember_painter_end(painter);
  g_assert_cmpint(cairo_image_surface_get_width(fast), ==, scene->width * scale);
  for (int y = 0; y < scene->height * scale; y++) {
    for (int x = 0; x < scene->width * scale; x++)
      g_assert_cmphex(get_pixel(fast, x, y), ==, get_pixel(plain, x, y));
  }
}

static void
test_both_paths_agree(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  g_autoptr(EmberViewTree) list = ember_test_frame_list();

  for (int variant = 0; variant < 16; variant++) {
    EmberScene scene = {.view_tree = view_tree, .width = 333, .scroll = 7, .height = 45};
    EmberStyle style = ember_style_default();

    style.icicle = variant & 1;
    style.dark = variant & 2;
    style.high_contrast = variant & 4;
    scene.viewport = (EmberViewport){0.3, variant & 1 ? 0.55 : 1};
    assert_paths_agree(&scene, &style, variant & 8 ? 2 : 1);
    scene.view_tree = list;
    assert_paths_agree(&scene, &style, variant & 8 ? 2 : 1);
  }
}

static void
test_crisp_edges(void)
{
  EmberStyle style = ember_style_default();
  EmberColor fill = {200, 100, 50};
  EmberColor background = ember_style_get_theme(&style)->background;
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 2);
  g_autoptr(cairo_surface_t) image = create_canvas(&style, 40, 30, 2);
  g_autoptr(cairo_t) cr = cairo_create(image);
  cairo_rectangle_int_t box = {21, 4, 39, 2 * (int)style.row_height - 1};

  draw_box(painter, cr, 10.3, 2.1, 20.1, fill, NULL);
  g_assert_cmpint(count_other(image, box, fill), ==, 0);
  g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){0, 0, 80, 60}, background), ==,
                  box.width * box.height);
  g_assert_cmpfloat(ember_painter_get_box_area(painter, 10.3, 2.1, 20.1).x, ==, 10.5);
}

static void
test_label_stays_inside(void)
{
  static const char *const names[] = {"a_rather_long_function_name",
                                      "größe_der_übertragung_prüfen"};
  EmberStyle style = ember_style_default();
  EmberColor background = ember_style_get_theme(&style)->background;
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 1);

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(cairo_surface_t) image = create_canvas(&style, 200, 20, 1);
    g_autoptr(cairo_t) cr = cairo_create(image);

    draw_box(painter, cr, 0, 0, 80, background, names[i]);
    g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){0, 0, 80, 20}, background), >, 100);
    g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){80, 0, 120, 20}, background), ==, 0);
  }
}

static void
test_far_coordinates(void)
{
  EmberStyle style = ember_style_default();
  EmberColor fill = {200, 100, 50};
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 1);
  g_autoptr(cairo_surface_t) image = create_canvas(&style, 50, 10, 1);
  g_autoptr(cairo_t) cr = cairo_create(image);

  draw_box(painter, cr, -1e12, 0, 2e12, fill, NULL);
  g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){0, 0, 50, 10}, fill), ==, 0);
}

/* A bar too short for any text still has its name at one end of the row and its figure at the
 * other. */
static void
test_short_bar_is_labelled(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_frame_list();
  EmberStyle style = ember_style_default();
  EmberColor track = ember_style_get_theme(&style)->track;
  g_autoptr(EmberLayout) layout = ember_layout_new(
      &(EmberScene){.view_tree = view_tree, .width = 400, .whole = 100000}, &style);
  g_autoptr(EmberPainter) painter = ember_painter_new(&style, 1);
  g_autoptr(cairo_surface_t) image = render(painter, layout);
  int y = (int)layout->boxes[2].y;

  g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){2, y, 50, 16}, track), >, 30);
  g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){60, y, 100, 16}, track), ==, 0);
  g_assert_cmpint(count_other(image, (cairo_rectangle_int_t){300, y, 90, 16}, track), >, 100);
}

typedef struct {
  EmberDisplayList list;
  EmberColor fill;
  guint n_labels;
} Checker;

/* One ink serves a whole row, so it must read on the bar as well as on the track. */
static void
check_ink(EmberDisplayList *list, const EmberItem *item)
{
  Checker *checker = (Checker *)list;

  if (item->type == EMBER_ITEM_BOX)
    checker->fill = item->color;
  if (item->type != EMBER_ITEM_LABEL)
    return;
  g_assert_cmpfloat(ember_color_get_contrast(item->color, checker->fill), >=, 4.5);
  g_assert_cmpfloat(ember_color_get_contrast(item->color, list->theme->track), >=, 4.5);
  checker->n_labels++;
}

static double
measure_bytes(EmberText text, gpointer list)
{
  return (double)text.length;
}

static void
test_bars_are_readable(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_frame_list();
  g_autoptr(EmberSearch) search =
      ember_search_new(ember_view_tree_get_tree(view_tree), "parse", 0, NULL, NULL, NULL);

  for (int variant = 0; variant < 16; variant++) {
    EmberScene scene = {
        .view_tree = view_tree, .width = 400, .search = variant & 1 ? search : NULL};
    EmberStyle style = ember_style_default();

    style.dark = variant & 2;
    style.high_contrast = variant & 4;
    style.color_blind = variant & 8;
    g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);
    Checker checker = {{check_ink, measure_bytes, style, ember_style_get_theme(&style)}};
    ember_layout_draw(layout, &checker.list);
    g_assert_cmpuint(checker.n_labels, ==, 2 * layout->n_boxes);
  }
}

static void
test_tiny_hit_shows(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("a 5000\nb 1\nc 5000\n");
  g_autoptr(EmberSearch) search =
      ember_search_new(ember_view_tree_get_tree(view_tree), "b", 0, NULL, NULL, NULL);
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLayout) layout = ember_layout_new(
      &(EmberScene){.view_tree = view_tree, .width = 100, .search = search}, &style);

  for (int scale = 1; scale <= 2; scale++) {
    g_autoptr(EmberPainter) painter = ember_painter_new(&style, scale);
    g_autoptr(cairo_surface_t) image = render(painter, layout);
    cairo_rectangle_int_t line = {0, 0, 100 * scale, 1};

    g_assert_cmpint(count_other(image, line, ember_color_of_hits(&style)), ==, line.width - 1);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/painter/both-paths-agree", test_both_paths_agree);
  g_test_add_func("/painter/crisp-edges", test_crisp_edges);
  g_test_add_func("/painter/label-stays-inside", test_label_stays_inside);
  g_test_add_func("/painter/far-coordinates", test_far_coordinates);
  g_test_add_func("/painter/short-bar-is-labelled", test_short_bar_is_labelled);
  g_test_add_func("/painter/bars-are-readable", test_bars_are_readable);
  g_test_add_func("/painter/tiny-hit-shows", test_tiny_hit_shows);
  return g_test_run();
}
