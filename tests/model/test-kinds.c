/* What stands for frames of several kinds takes the kind that weighs most. */
#include "tests/support/ember-test-profiles.h"

static EmberKind
get_kind(EmberProfile *profile, const EmberQuery *query, guint depth, guint index)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberBranch *branch = ember_view_tree_get_root(view_tree);
  guint32 count;

  for (guint i = 0; i < depth; i++)
    branch = &ember_view_tree_get_children(view_tree, branch, &count)[i == 0 ? index : 0];
  return branch->kind;
}

static void
test_nodes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(
      "a|f_[0];g 4\nb|f_[i];g 3\na|f_[j];g 1\nb|f_[i] 2\nb|f_[0];g 1\nb|f_[i];g 1\n");
  g_autoptr(EmberQuery) query = ember_query_new();

  query->grouping = EMBER_GROUP_NONE;
  g_assert_cmpint(get_kind(profile, query, 1, 0), ==, EMBER_KIND_INLINED);
  g_assert_cmpint(profile->functions[ember_test_function(profile, "f")].kind, ==,
                  EMBER_KIND_INLINED);
  query->grouping = EMBER_GROUP_THREAD;
  query->order = EMBER_ORDER_NAME;
  g_assert_cmpint(get_kind(profile, query, 2, 0), ==, EMBER_KIND_INTERPRETED);
  g_assert_cmpint(get_kind(profile, query, 2, 1), ==, EMBER_KIND_INLINED);
}

static void
test_merged_nodes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a;f_[0] 3\nb;f_[j] 2\nc;f_[j] 2\n");
  g_autoptr(EmberQuery) inverted = ember_query_new();
  g_autoptr(EmberQuery) focused = ember_query_new();

  inverted->inverted = TRUE;
  g_assert_cmpint(get_kind(profile, inverted, 1, 0), ==, EMBER_KIND_JIT);
  ember_query_add_transform(focused, EMBER_TRANSFORM_FOCUS, "f", FALSE);
  g_assert_cmpint(get_kind(profile, focused, 1, 0), ==, EMBER_KIND_JIT);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/kinds/nodes", test_nodes);
  g_test_add_func("/kinds/merged-nodes", test_merged_nodes);
  return g_test_run();
}
