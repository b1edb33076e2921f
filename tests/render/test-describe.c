/* What is said about a frame. */
#include "tests/render/ember-test-view-trees.h"
#include "widgets/render/ember-describe.h"

static void
assert_described(EmberViewTree *view_tree, const char *path, const char *zoom,
                 const EmberStyle *style, const char *expected)
{
  g_autofree char *text =
      ember_describe_branch(view_tree, ember_test_branch(view_tree, path),
                            zoom ? ember_test_branch(view_tree, zoom) : NULL, style);

  g_assert_cmpstr(text, ==, expected);
}

static void
test_shares(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("a;log 1567\na 433\nb 607\n");
  EmberStyle style = ember_style_default();

  assert_described(view_tree, "a;log", NULL, &style, "log (1,567 samples, 60.11%)");
  assert_described(view_tree, "a;log", "a", &style, "log (1,567 samples, 60.11%, 78.35% of zoom)");
  assert_described(view_tree, "b", "a", &style, "b (607 samples, 23.28%)");
}

static void
test_raw_names(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("_ZN2db4scanEv 2\n");
  EmberStyle style = ember_style_default();

  assert_described(view_tree, "db::scan()", NULL, &style, "db::scan() (2 samples, 100.00%)");
  style.raw_names = TRUE;
  assert_described(view_tree, "db::scan()", NULL, &style, "_ZN2db4scanEv (2 samples, 100.00%)");
}

static void
test_lower_bound(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_frame_list();
  EmberStyle style = ember_style_default();

  assert_described(view_tree, "parse", NULL, &style, "parse (60 samples, 60.00%)");
  assert_described(view_tree, "read", NULL, &style, "read (at least 25 samples, 25.00%)");
}

static void
test_change(void)
{
  g_autoptr(EmberViewTree) view_tree =
      ember_test_comparison("a;x 10\na 10\nb 80\n", "a;x 90\na 10\nb 100\n");
  EmberStyle style = ember_style_default();

  assert_described(view_tree, "a", NULL, &style,
                   "a (100 samples, 50.00%; +80.00 points, was 20 samples)");
  EmberBranch *branch = ember_test_branch(view_tree, "a");
  g_autofree char *by_total =
      ember_describe_figures(view_tree, branch, &style, EMBER_NUMBERS_ENGLISH);
  g_assert_cmpstr(by_total, ==, "100 samples, 50.00%; +80.00%");
  style.diff_by_self = TRUE;
  g_autofree char *by_self =
      ember_describe_figures(view_tree, branch, &style, EMBER_NUMBERS_ENGLISH);
  g_assert_cmpstr(by_self, ==, "100 samples, 50.00%; 0.00%");
}

static void
test_boxes(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("a 1\nb 3\nc 496\n");
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLayout) layout =
      ember_layout_new(&(EmberScene){.view_tree = view_tree, .width = 100, .whole = 1000}, &style);
  g_autofree char *run = ember_describe_box(layout, &layout->boxes[1]);
  g_autofree char *frame = ember_describe_box(layout, &layout->boxes[2]);

  g_assert_cmpstr(run, ==, "2 narrow frames (4 samples, 0.40%)");
  g_assert_cmpstr(frame, ==, "c (496 samples, 49.60%)");
}

static void
test_huge_name(void)
{
  g_autofree char *name = g_strnfill(1 << 20, 'x');
  g_autofree char *line = g_strconcat(name, " 2\n", NULL);
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(line);
  EmberBranch *branch = ember_test_branch(view_tree, name);
  EmberStyle style = ember_style_default();
  g_autofree char *shown = ember_describe_branch(view_tree, branch, NULL, &style);

  g_assert_cmpuint(strlen(shown), <, 1100);
  g_assert_true(g_str_has_suffix(shown, "x… (2 samples, 100.00%)"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/describe/shares", test_shares);
  g_test_add_func("/describe/raw-names", test_raw_names);
  g_test_add_func("/describe/lower-bound", test_lower_bound);
  g_test_add_func("/describe/change", test_change);
  g_test_add_func("/describe/boxes", test_boxes);
  g_test_add_func("/describe/huge-name", test_huge_name);
  return g_test_run();
}
