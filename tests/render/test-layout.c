/* Where boxes go, which are left out, and which is under a point. */
#include "model/tree/ember-view-tree-private.h"
#include "tests/render/ember-test-view-trees.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/render/ember-layout.h"

#define STACKS "main;parse;read 20\nmain;parse 10\nmain;write 50\nmain 20\n"

static EmberStyle
get_style(void)
{
  EmberStyle style = ember_style_default();

  style.row_height = 10;
  style.min_width = 1;
  return style;
}

/* "name x+width@y" for each box. A run is "~count"; `*` marks a hit and `-` what is dimmed. */
static void
assert_boxes(const EmberScene *scene, EmberStyle style, const char *expected)
{
  static const char *const marks[] = {"", "-", "*"};
  g_autoptr(EmberLayout) layout = ember_layout_new(scene, &style);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];

    g_string_append(text, i ? ", " : "");
    if (box->n_merged)
      g_string_append_printf(text, "~%u", box->n_merged);
    else
      g_string_append(text, ember_view_tree_get_function(scene->view_tree, box->branch)->name);
    g_string_append_printf(text, "%s %g+%g@%g", marks[box->emphasis], box->x, box->width, box->y);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
test_directions(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  EmberScene scene = {.view_tree = view_tree, .width = 200};
  EmberStyle style = get_style();

  assert_boxes(&scene, style,
               "all 0+200@30, main 0+200@20, parse 0+60@10, read 0+40@0, write 60+100@10");
  style.icicle = TRUE;
  assert_boxes(&scene, style,
               "all 0+200@0, main 0+200@10, parse 0+60@20, read 0+40@30, write 60+100@20");
  g_assert_cmpuint(ember_scene_count_rows(&scene, &style), ==, 4);
}

static void
test_zoom(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  EmberScene scene = {.view_tree = view_tree, .width = 300};

  scene.zoom = ember_test_branch(view_tree, "main;parse");
  assert_boxes(&scene, get_style(), "all- 0+300@30, main- 0+300@20, parse 0+300@10, read 0+200@0");
  scene.zoom = ember_test_branch(view_tree, "main;write");
  assert_boxes(&scene, get_style(), "all- 0+300@20, main- 0+300@10, write 0+300@0");
}

static void
test_viewport_and_slice(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  EmberScene scene = {.view_tree = view_tree, .width = 100, .viewport = {0.25, 0.5}};

  assert_boxes(&scene, get_style(), "all 0+100@20, main 0+100@10, parse 0+20@0, write 20+80@0");
  scene = (EmberScene){.view_tree = view_tree, .width = 100, .scroll = 15, .height = 15};
  assert_boxes(&scene, get_style(), "main 0+100@10, parse 0+30@0, write 30+50@0");
}

static void
test_larger_whole(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("main 50\n");
  EmberScene scene = {.view_tree = view_tree, .width = 100, .whole = 200};

  assert_boxes(&scene, get_style(), "all 0+25@10, main 0+25@0");
}

static void
test_narrow_runs(void)
{
  g_autoptr(EmberViewTree) view_tree =
      ember_test_view_tree("a 4\nb;deep 9\nc 2\nd 10\ne 1\nf 974\n");
  EmberScene scene = {.view_tree = view_tree, .width = 100};
  EmberStyle style = get_style();

  assert_boxes(&scene, style, "all 0+100@10, ~3 0+1.5@0, d 1.5+1@0, ~1 2.5+0.1@0, f 2.6+97.4@0");
  g_assert_cmpuint(ember_scene_count_rows(&scene, &style), ==, 2);
  style.min_width = 0;
  assert_boxes(&scene, style,
               "all 0+100@20, a 0+0.4@10, b 0.4+0.9@10, deep 0.4+0.9@0, c 1.3+0.2@10, "
               "d 1.5+1@10, e 2.5+0.1@10, f 2.6+97.4@10");
}

/* Whatever the viewport, a row has no gap and every frame that is wide enough has its own box. */
static void
test_many_siblings(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(EmberViewTree) view_tree = NULL;
  EmberStyle style = get_style();

  for (int i = 0; i < 20000; i++)
    g_string_append_printf(lines, "f%05d %d\n", i, g_rand_int_range(random, 1, i % 500 ? 4 : 2000));
  view_tree = ember_test_view_tree(lines->str);

  for (int round = 0; round < 50; round++) {
    double left = g_rand_double_range(random, 0, 0.9);
    EmberScene scene = {.view_tree = view_tree,
                        .width = 500,
                        .viewport = {left, left + g_rand_double_range(random, 0.001, 0.1)}};
    g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);
    double scale =
        500 / (scene.viewport.right - left) / (double)ember_view_tree_get_root(view_tree)->width;
    double x = 0;

    for (guint i = 1; i < layout->n_boxes; i++) {
      const EmberBox *box = &layout->boxes[i];

      g_assert_cmpfloat_with_epsilon(box->x, x, 1e-6);
      x += box->width;
      for (guint32 merged = 0; merged < box->n_merged; merged++)
        g_assert_cmpfloat((double)box->branch[merged].width * scale, <, 1);
    }
    g_assert_cmpfloat_with_epsilon(x, 500, 1e-6);
    g_assert_cmpuint(layout->n_boxes, <=, 1002);
  }
}

static void
test_deep_stack(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_deep_stack(100000);
  EmberScene scene = {.view_tree = view_tree, .width = 100, .scroll = 999990, .height = 20};
  EmberStyle style = get_style();

  g_assert_cmpuint(ember_scene_count_rows(&scene, &style), ==, 100001);
  assert_boxes(&scene, style, "level99999 0+50@10, level100000 0+50@0");
}

static void
test_huge_weights(void)
{
  g_autoptr(EmberViewTree) view_tree =
      ember_test_view_tree("a 1000000000000000000\nb;x 1\nb;y 3\n");
  EmberScene scene = {
      .view_tree = view_tree, .width = 100, .zoom = ember_test_branch(view_tree, "b")};

  assert_boxes(&scene, get_style(), "all- 0+100@20, b 0+100@10, x 0+25@0, y 25+75@0");
}

static void
test_search(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  g_autoptr(EmberSearch) search =
      ember_search_new(ember_view_tree_get_tree(view_tree), "pars", 0, NULL, NULL, NULL);
  EmberScene scene = {.view_tree = view_tree, .width = 100, .search = search};

  assert_boxes(&scene, get_style(),
               "all- 0+100@30, main- 0+100@20, parse* 0+30@10, read- 0+20@0, write- 30+50@10");
}

static void
assert_hidden_hits(EmberViewTree *view_tree, const char *text, const char *expected)
{
  g_autoptr(EmberSearch) search =
      ember_search_new(ember_view_tree_get_tree(view_tree), text, 0, NULL, NULL, NULL);

  assert_boxes(&(EmberScene){.view_tree = view_tree, .width = 5, .search = search}, get_style(),
               expected);
}

static void
test_hits_in_runs(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("p 1\nq 1\nr;s;t 1\nu 1\nv 1\nz 5\n");
  g_autoptr(EmberViewTree) wide = ember_test_view_tree("p;x 1\nq;r;x 1\nu;x 1\nz;x 12\n");
  g_autoptr(EmberViewTree) callers = ember_view_tree_new_callers(
      ember_view_tree_get_tree(wide), ember_test_branch(wide, "p;x")->function);

  assert_hidden_hits(view_tree, "t",
                     "all- 0+5@10, ~2- 0+1@0, ~1* 1+0.5@0, ~2- 1.5+1@0, z- 2.5+2.5@0");
  assert_hidden_hits(view_tree, "z", "all- 0+5@10, ~5- 0+2.5@0, z* 2.5+2.5@0");
  assert_hidden_hits(callers, "q",
                     "x- 0+5@10, ~2* 0+0.666667@0, ~1- 0.666667+0.333333@0, z- 1+4@0");
}

static void
test_pick(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(STACKS);
  EmberStyle style = get_style();
  g_autoptr(EmberLayout) layout =
      ember_layout_new(&(EmberScene){.view_tree = view_tree, .width = 100}, &style);

  g_assert_true(ember_layout_pick(layout, 29.9, 10)->branch ==
                ember_test_branch(view_tree, "main;parse"));
  g_assert_true(ember_layout_pick(layout, 30, 19.9) ==
                ember_layout_find(layout, ember_test_branch(view_tree, "main;write")));
  g_assert_null(ember_layout_pick(layout, 80, 15));
  g_assert_null(ember_layout_pick(layout, -1, 35));
  g_assert_null(ember_layout_find(layout, NULL));
}

static void
test_frame_list(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_frame_list();
  EmberScene scene = {.view_tree = view_tree, .width = 200, .viewport = {0.1, 0.2}};
  EmberStyle style = get_style();
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);

  assert_boxes(&scene, style, "all 0+200@0, parse 0+120@10, read 0+50@20");
  g_assert_true(ember_layout_pick(layout, 190, 25)->branch == ember_test_branch(view_tree, "read"));
  scene.scroll = 20;
  scene.height = 50;
  assert_boxes(&scene, style, "read 0+50@0");
}

/* Counting must give what unfolding would, though it keeps little of an inverted chain. */
static void
test_inverted_chain(void)
{
  const guint depth = 800;
  g_autoptr(GString) stack = g_string_new("main");
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 1; i <= depth; i++) {
    g_string_append_printf(stack, ";f%04u", i);
    g_string_append_printf(lines, "%s 1\n%s;x;f%04u 1\n", stack->str, stack->str, i);
  }
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberQuery) query = ember_query_new();
  query->inverted = TRUE;
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberScene scene = {.view_tree = view_tree, .width = 4000};
  EmberStyle style = ember_style_default();
  guint64 n_boxes = 1 + depth * (depth + 1) + 3 * depth;

  g_assert_cmpuint(ember_scene_count_rows(&scene, &style), ==, depth + 4);
  g_assert_true(ember_scene_fits(&scene, &style, depth + 4, n_boxes));
  g_assert_false(ember_scene_fits(&scene, &style, depth + 4, n_boxes - 1));
  g_assert_cmpuint(view_tree->n_branches, <, n_boxes / 4);
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, &style);
  g_assert_cmpuint(layout->n_boxes, ==, n_boxes);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/layout/directions", test_directions);
  g_test_add_func("/layout/zoom", test_zoom);
  g_test_add_func("/layout/viewport-and-slice", test_viewport_and_slice);
  g_test_add_func("/layout/larger-whole", test_larger_whole);
  g_test_add_func("/layout/narrow-runs", test_narrow_runs);
  g_test_add_func("/layout/many-siblings", test_many_siblings);
  g_test_add_func("/layout/deep-stack", test_deep_stack);
  g_test_add_func("/layout/huge-weights", test_huge_weights);
  g_test_add_func("/layout/search", test_search);
  g_test_add_func("/layout/hits-in-runs", test_hits_in_runs);
  g_test_add_func("/layout/pick", test_pick);
  g_test_add_func("/layout/frame-list", test_frame_list);
  g_test_add_func("/layout/inverted-chain", test_inverted_chain);
  return g_test_run();
}
