/* The Call Tree page. */
#include "tests/panels/ember-test-fixture.h"
#include "tests/panels/ember-test-samples.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/tables/ember-call-tree-view.h"
#include "widgets/tables/ember-view-tree-rows.h"
#include "widgets/tables/list/ember-columns.h"

#define STACKS "ui|main;parse;scan 6\nui|main;parse 1\nio|main;draw 2\nio|idle 1\n"

static EmberFixture *
start(const char *stacks)
{
  return ember_fixture_new(ember_call_tree_view_new, ember_test_profile(stacks));
}

static void
test_selection(void)
{
  g_autoptr(EmberFixture) fixture = start(STACKS);
  ember_fixture_expect(fixture,
                       "\n<All threads>|10|100.00%|0|\nmain|9|90.00%|0|\nidle|1|10.00%|1|");
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "main;parse;scan"));
  ember_fixture_expect(fixture, "\nparse|7|70.00%|1|\n>scan|6|60.00%|6|\ndraw|");

  ember_fixture_click_row(fixture, 4, FALSE);
  g_assert_true(ember_analysis_get_selection(fixture->analysis) ==
                ember_fixture_get_branch(fixture, "main;draw"));
  ember_fixture_act(fixture, "call-tree.step-out");
  ember_fixture_expect(fixture, "\n>main|9|90.00%|0|\nparse|");
  ember_fixture_act(fixture, "call-tree.step-out");
  ember_fixture_expect(fixture, "\n>main|9|90.00%|0|\nidle|");
  ember_fixture_act(fixture, "call-tree.step-in");
  ember_fixture_act(fixture, "call-tree.step-in");
  ember_fixture_expect(fixture, "\n>parse|7|70.00%|1|\ndraw|");
}

static void
test_hot_path_and_copy(void)
{
  g_autoptr(EmberFixture) fixture = start(STACKS);
  ember_fixture_act(fixture, "call-tree.hot-path");
  ember_analysis_set_search(fixture->analysis, "dra", 0);
  ember_fixture_expect(fixture, "\n>scan|6|60.00%|6|\ndraw*|");

  ember_fixture_click_row(fixture, 2, FALSE);
  ember_fixture_act(fixture, "call-tree.copy-selection");
  g_autofree char *text = ember_test_read_clipboard();
  g_assert_cmpstr(text, ==,
                  "        Total        Share         Self  Function\n"
                  "            7       70.00%            1  parse\n"
                  "            6       60.00%            6    scan\n");
}

static void
test_opens_folded(void)
{
  g_object_set(ember_appearance_get_default(), "classic", FALSE, NULL);
  g_autoptr(EmberFixture) fixture = start(EMBER_TEST_SERVER);
  ember_fixture_expect(fixture, "\n14 runtime frames|100|100.00%|");
  ember_fixture_click_row(fixture, 4, FALSE);
  g_assert_true(
      ember_analysis_get_selection(fixture->analysis) ==
      ember_fixture_get_branch(fixture, EMBER_TEST_HANDLER ";shop/Auth.verify;java/util/Sha.hash"));

  ember_fixture_activate_row(fixture, 1);
  ember_fixture_expect(fixture, "Pool.a|100|100.00%|0|\njava/util/Pool.b|");
  g_object_set(ember_appearance_get_default(), "classic", TRUE, NULL);
}

static void
test_sorting_keeps_expansion(void)
{
  g_autoptr(EmberFixture) fixture = start(STACKS);
  ember_fixture_activate_row(fixture, 1);
  GtkColumnView *table = ember_fixture_find(fixture, GTK_TYPE_COLUMN_VIEW, NULL);
  gtk_column_view_sort_by_column(table, ember_columns_get(table, 0), GTK_SORT_ASCENDING);
  ember_fixture_expect(fixture, "\nidle|1|10.00%|1|\nmain|9|90.00%|0|\ndraw|2|20.00%|2|\nparse|");
  gtk_column_view_sort_by_column(table, ember_columns_get(table, 0), GTK_SORT_DESCENDING);
  ember_fixture_expect(fixture, "\nparse|7|70.00%|1|\ndraw|2|20.00%|2|\nidle|");
}

static void
test_follows_query(void)
{
  g_autoptr(EmberFixture) fixture = start(STACKS);
  gtk_toggle_button_set_active(ember_fixture_find(fixture, GTK_TYPE_TOGGLE_BUTTON, "By Thread"),
                               TRUE);
  ember_fixture_expect(fixture, "\nui|7|70.00%|0|\nio|3|30.00%|0|");

  /* It catches up with what happened while it was hidden. */
  gtk_widget_set_visible(fixture->widget, FALSE);
  g_autoptr(EmberQuery) query = ember_query_new();
  query->inverted = TRUE;
  ember_analysis_set_query(fixture->analysis, query);
  ember_fixture_settle(fixture);
  gtk_widget_set_visible(fixture->widget, TRUE);
  ember_fixture_expect(fixture, "\nscan|6|60.00%|6|\ndraw|2|");
}

static void
test_calls(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_call_tree_view_new, ember_test_counted_profile("io.c"));
  ember_fixture_expect(fixture, "\nread|6 ms|60.00%|6 ms|3,000|0.002 ms|");
}

static void
test_comparison(void)
{
  g_autoptr(EmberFixture) fixture = start("a 3\nb 1\n");
  g_autoptr(EmberProfile) before = ember_test_profile("a 1\nb 1\n");
  ember_analysis_set_baseline(fixture->analysis, before);
  ember_fixture_expect(fixture, "\na|3|75.00%|3|~+2|");
}

/* In name order the rows are the view tree's own preorder, less what is collapsed. */
static void
assert_rows_in_preorder(EmberViewTreeRows *rows, EmberViewTree *view_tree)
{
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  guint position = 0;
  for (EmberBranch *branch = root; branch; position++) {
    g_assert_true(ember_view_tree_rows_get_branch(rows, position) == branch);
    g_assert_cmpuint(ember_view_tree_rows_reveal(rows, branch), ==, position);
    branch = ember_view_tree_next(view_tree, branch, root,
                                  ember_view_tree_rows_is_expanded(rows, branch));
  }
  g_assert_cmpuint(ember_view_tree_rows_get_count(rows), ==, position);
}

static void
test_row_numbers(void)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);
  g_autoptr(GString) lines = g_string_new(NULL);
  for (int i = 0; i < 81; i++)
    g_string_append_printf(lines, "a%d;b%d;c%d;d%d 1\n", i / 27, i / 9 % 3, i / 3 % 3, i % 3);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  g_autoptr(EmberRows) model = ember_rows_new(NULL, NULL);
  EmberViewTreeRows *rows = ember_view_tree_rows_new(model);

  ember_view_tree_rows_set_view_tree(rows, view_tree, (EmberSort){EMBER_SORT_NAME, TRUE});
  for (int round = 0; round < 500; round++) {
    guint position = g_rand_int_range(dice, 0, (gint32)ember_view_tree_rows_get_count(rows));
    ember_view_tree_rows_set_expanded(rows, ember_view_tree_rows_get_branch(rows, position),
                                      round % 4 != 3);
    assert_rows_in_preorder(rows, view_tree);
  }
  ember_view_tree_rows_free(rows);
}

static void
test_deep_stack(void)
{
  g_autoptr(GString) stacks = g_string_new(NULL);
  for (guint i = 1; i < 100000; i++)
    g_string_append(stacks, "f;");
  g_autoptr(EmberFixture) fixture = start(g_string_append(stacks, "leaf 1\n")->str);

  ember_fixture_act(fixture, "call-tree.hot-path");
  ember_fixture_expect(fixture, "\n>leaf|1|");
  ember_fixture_expect(fixture, "99,900 outer frames are not shown.");
  ember_fixture_act(fixture, "call-tree.collapse-all");
  ember_fixture_expect(fixture, "\n<All threads>|1|100.00%|0|\nf|");
}

static void
test_many_siblings(void)
{
  g_autoptr(GString) stacks = g_string_new("main;heavy 2\n");
  for (guint i = 0; i < 30000; i++)
    g_string_append_printf(stacks, "main;f%u 1\n", i);
  g_autoptr(EmberFixture) fixture = start(stacks->str);

  ember_fixture_expect(fixture, "\nmain|30,002|");
  g_assert_false(ember_fixture_shows(fixture, "heavy"));
  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "main;f9999"));
  ember_fixture_expect(fixture, "\n>f9999|1|");
}

static void
test_frame_list(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_call_tree_view_new, ember_test_frame_list());
  ember_fixture_expect(fixture, "No Call Tree|This file lists frames without their nesting");
  ember_fixture_act(fixture, "call-tree.hot-path");
  g_assert_null(ember_analysis_get_selection(fixture->analysis));
}

int
main(int argc, char **argv)
{
  ember_fixture_init(&argc, &argv);
  g_test_add_func("/call-tree-view/selection", test_selection);
  g_test_add_func("/call-tree-view/hot-path-and-copy", test_hot_path_and_copy);
  g_test_add_func("/call-tree-view/opens-folded", test_opens_folded);
  g_test_add_func("/call-tree-view/sorting-keeps-expansion", test_sorting_keeps_expansion);
  g_test_add_func("/call-tree-view/follows-query", test_follows_query);
  g_test_add_func("/call-tree-view/calls", test_calls);
  g_test_add_func("/call-tree-view/comparison", test_comparison);
  g_test_add_func("/call-tree-view/deep-stack", test_deep_stack);
  g_test_add_func("/call-tree-view/many-siblings", test_many_siblings);
  g_test_add_func("/call-tree-view/frame-list", test_frame_list);
  g_test_add_func("/call-tree-view/row-numbers", test_row_numbers);
  return g_test_run();
}
