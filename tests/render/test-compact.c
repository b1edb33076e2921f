/* The compact graph: folds, common callees, lighting and the colours of own code. */
#include "tests/render/ember-test-view-trees.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-legend.h"
#include "widgets/render/ember-lighting.h"

#define WIDTH 1000

static EmberLayout *
lay_out(EmberScene scene)
{
  EmberStyle style = ember_style_default();

  style.compact = TRUE;
  style.min_width = EMBER_COMPACT_MIN_WIDTH;
  scene.width = WIDTH;
  return ember_layout_new(&scene, &style);
}

static const EmberBox *
find(const EmberLayout *layout, const char *name)
{
  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++)
    if (!box->n_merged && !box->n_folded &&
        g_str_equal(ember_branch_get_name(layout->scene.view_tree, box->branch, FALSE), name))
      return box;
  return NULL;
}

static EmberFunctionId
get_function(EmberViewTree *view_tree, const char *name)
{
  return ember_test_function(ember_view_tree_get_tree(view_tree)->profile, name);
}

static void
test_fold(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(EMBER_TEST_SERVER);
  g_autoptr(EmberLayout) layout =
      lay_out((EmberScene){view_tree, .folds = ember_folds_plan(view_tree, NULL)});
  const EmberBox *fold = &layout->boxes[1];
  g_autofree char *text = ember_describe_box(layout, fold);

  g_assert_cmpstr(text, ==, "14 runtime frames: Pool.a … Pool.n (100 samples, 100.00%)");
  g_assert_cmpuint(find(layout, "shop/Router.handle")->row, ==, 2);
  g_assert_cmpuint(find(layout, "java/util/Sha.hash")->row, ==, 4);
  /* What leaves the fold on the way stands on it, in its own place. */
  g_assert_cmpuint(find(layout, "java/util/Side.log")->row, ==, 2);
  g_assert_cmpfloat(find(layout, "java/util/Side.log")->x, ==, 950);
  g_assert_cmpuint(ember_scene_count_rows(&layout->scene, &layout->style), ==, 5);

  EmberBranch *inside = ember_test_branch(view_tree, "java/util/Pool.a;java/util/Pool.b");
  g_autoptr(GArray) lit = ember_layout_light(layout, inside->function);
  g_assert_true(ember_layout_find(layout, inside) == fold);
  g_assert_cmpuint(lit->len, ==, 1);
  g_assert_cmpuint(g_array_index(lit, EmberBox, 0).n_folded, ==, 14);
}

static void
test_nothing_is_lost(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(EMBER_TEST_SERVER);
  EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  EmberFolds folds = ember_folds_plan(view_tree, NULL);
  g_autoptr(EmberSearch) search = ember_search_new(tree, "Pool.h", 0, NULL, NULL, NULL);
  g_autoptr(EmberLayout) searched =
      lay_out((EmberScene){view_tree, .search = search, .folds = folds});
  g_autoptr(EmberLayout) zoomed = lay_out(
      (EmberScene){view_tree, ember_test_branch(view_tree, "java/util/Pool.a;java/util/Pool.b"),
                   .folds = folds});
  g_autoptr(GPtrArray) keys = g_ptr_array_new();

  g_assert_cmpuint(find(searched, "java/util/Pool.h")->row, ==, 2);
  g_assert_cmpuint(find(zoomed, "java/util/Pool.b")->row, ==, 2);

  g_ptr_array_add(keys, "java/util/Pool.a");
  g_autofree guint8 *marks = ember_folds_mark_opened(tree->profile, keys);
  folds.opened = marks;
  g_autoptr(EmberLayout) opened = lay_out((EmberScene){view_tree, .folds = folds});
  g_assert_cmpuint(find(opened, "java/util/Pool.a")->flags, ==, EMBER_BOX_OPENS_FOLD);
  g_assert_cmpuint(find(opened, "shop/Router.handle")->row, ==, 15);
}

static void
test_low_graph_stays(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("a;b;c;d;e;f 1");

  g_assert_cmpint(ember_folds_plan(view_tree, NULL).reach, ==, EMBER_FOLD_NOTHING);
}

/* In random trees, every frame is in the row that the keys and the camera take it to be in, no two
 * boxes overlap, and no frame with a self weight to speak of is folded. */
static void
test_random_trees(void)
{
  guint n_folds = 0;

  for (guint seed = 0; seed < 100; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) lines = g_string_new(NULL);

    for (int line = 0; line < 12; line++) {
      for (int depth = g_rand_int_range(random, 5, 50); depth > 0; depth--)
        g_string_append_printf(lines, "f%d;", g_rand_int_range(random, 0, 12) == 0);
      g_string_append_printf(lines, "leaf %d\n", 1 << g_rand_int_range(random, 0, 8));
    }
    g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(lines->str);
    EmberFolds folds = ember_folds_plan(view_tree, NULL);
    g_autoptr(EmberLayout) layout = lay_out((EmberScene){view_tree, .folds = folds});

    for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++) {
      guint32 row;
      EmberFold fold = ember_folds_find(&folds, box->branch, &row);

      if (box->n_merged || box->flags & EMBER_BOX_COMMON)
        continue;
      g_assert_cmpuint(row, ==, box->row);
      g_assert_cmpuint(fold.n_frames, ==, box->n_folded);
      g_assert_true(!box->n_folded || box->branch->self * 20 < box->branch->total);
      n_folds += box->n_folded > 0;
      for (const EmberBox *other = layout->boxes; other < box; other++)
        g_assert_true(other->row != box->row || other->x + other->width <= box->x + 1e-6);
    }
  }
  g_assert_cmpuint(n_folds, >, 100);
}

static void
test_common_callees(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);

  /* `now` is reached at two depths, and by recursion counts once. */
  for (int i = 0; i < 1000; i++)
    g_string_append_printf(
        lines, "main;job%d;step%d;now;now 4\nmain;job%d;now 2\nmain;job%d;log 3\nmain;job%d 1\n", i,
        i, i, i, i);
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(lines->str);
  g_autoptr(EmberLayout) moving = lay_out((EmberScene){view_tree, .is_moving = TRUE});
  g_autoptr(EmberLayout) layout = lay_out((EmberScene){view_tree});
  const EmberBox *now = find(layout, "now"), *log = find(layout, "log");

  g_assert_null(find(moving, "now"));
  g_assert_cmpint(now->branch->total, ==, 6000);
  g_assert_cmpint(now->branch->self, ==, 2000);
  g_assert_cmpuint(now->row, ==, 3);
  g_assert_cmpfloat_with_epsilon(log->x, 600, 1e-6);
  g_assert_cmpfloat_with_epsilon(log->width, 300, 1e-6);

  const EmberBranch *original = ember_view_tree_find_original(view_tree, now->branch);
  g_assert_cmpuint(original->function, ==, get_function(view_tree, "now"));
  g_assert_cmpint(original->total, ==, 4);

  g_autoptr(GArray) lit = ember_layout_light(layout, get_function(view_tree, "step500"));
  g_assert_cmpuint(lit->len, ==, 1);
  g_assert_cmpfloat_with_epsilon(g_array_index(lit, EmberBox, 0).width, 1, 1e-6);
}

static void
assert_legend(const char *lines, gboolean compact, const char *expected)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(lines);
  g_autoptr(GString) text = g_string_new(NULL);
  EmberStyle style = ember_style_default();

  style.compact = compact;
  style.colors = EMBER_COLORS_AUTO;
  g_autoptr(GArray) legend = ember_legend_new(&style, view_tree);
  for (guint i = 0; i < legend->len; i++)
    g_string_append_printf(text, "%s|", g_array_index(legend, EmberLegendEntry, i).label);
  g_assert_cmpstr(text->str, ==, expected);
}

static void
test_colors(void)
{
  assert_legend(EMBER_TEST_SERVER, TRUE, "Router|Auth|Runtime|");
  assert_legend(EMBER_TEST_SERVER, FALSE, "Java|");
  assert_legend("shop/web/Router.get;shop/db/Table.scan 2\nshop/web/Page.draw 1", TRUE,
                "shop.web|shop.db|");
  assert_legend("shop/Cart.add;java/util/List.get 2\nshop/Till.pay;schedule_[k] 1", TRUE,
                "Cart|Till|Runtime|Kernel|");
  assert_legend("shop/Cart.add;org/springframework/Bean.get 2\nshop/Till.pay;schedule_[k] 1", TRUE,
                "Cart|Till|Libraries|Kernel|");
  assert_legend("work_[j];step_[i] 1", TRUE, "JIT-compiled|Inlined|");
}

static void
test_words(void)
{
  static const struct {
    gint64 part;
    const char *text;
  } shares[] = {{10000, "100%"}, {9996, ">99%"}, {1749, "17%"}, {420, "4.2%"}, {1, "<0.1%"}};
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("main;read 3\nmain 1");
  g_autoptr(EmberLayout) layout = lay_out((EmberScene){view_tree});
  g_autofree char *tooltip = ember_describe_box_fully(layout, find(layout, "main"));

  g_assert_cmpstr(tooltip, ==, "main (4 samples, 100.00%)\nSelf: 1 sample, 25.00%");
  for (gsize i = 0; i < G_N_ELEMENTS(shares); i++) {
    g_autofree char *text =
        ember_describe_rough_share(shares[i].part, 10000, EMBER_NUMBERS_ENGLISH);

    g_assert_cmpstr(text, ==, shares[i].text);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/compact/fold", test_fold);
  g_test_add_func("/compact/nothing-is-lost", test_nothing_is_lost);
  g_test_add_func("/compact/low-graph-stays", test_low_graph_stays);
  g_test_add_func("/compact/random-trees", test_random_trees);
  g_test_add_func("/compact/common-callees", test_common_callees);
  g_test_add_func("/compact/words", test_words);
  g_test_add_func("/compact/colors", test_colors);
  return g_test_run();
}
