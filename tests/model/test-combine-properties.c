/* Holds merged, reversed and compared random profiles against lists of stacks. */
#include "model/combine/ember-combine.h"
#include "model/tree/ember-changes.h"
#include "tests/model/ember-naive.h"

/* A query that names no thread by its ids, which merging and comparing both change. */
static EmberQuery *
make_query(GRand *rand)
{
  EmberQuery *query = ember_naive_query(rand);

  g_ptr_array_set_size(query->thread_labels, 0);
  if (query->grouping != EMBER_GROUP_COMMAND)
    query->grouping = EMBER_GROUP_NONE;
  return query;
}

static void
assert_profile(EmberProfile *profile, const GArray *recorded, const EmberQuery *query)
{
  g_autoptr(GArray) samples = ember_naive_apply(recorded, query);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  g_assert_true(ember_profile_check(profile, NULL));
  ember_naive_assert_view_tree(view_tree, samples, NULL);
}

static void
check_merge(GRand *rand)
{
  static const char *const names[] = {"one", "two", "one"};
  g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(EmberNaiveSample));
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(EmberQuery) query = make_query(rand);

  for (gint32 n = g_rand_int_range(rand, 1, 4); n > 0; n--) {
    g_autoptr(GArray) samples = ember_naive_samples(rand, g_rand_boolean(rand));

    g_ptr_array_add(parts, ember_naive_profile(samples));
    g_array_append_vals(all, samples->data, samples->len);
  }
  g_autoptr(EmberProfile) merged =
      ember_profile_merge((EmberProfile **)parts->pdata, names, parts->len, NULL, NULL);
  assert_profile(merged, all, query);
  g_assert_cmpuint(merged->n_threads, ==, parts->len * EMBER_NAIVE_THREADS);
}

static void
check_reverse(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  g_autoptr(EmberProfile) reversed = ember_profile_reverse(it.profile, NULL, NULL, NULL);

  EMBER_NAIVE_EACH (sample, it.recorded) {
    g_strreverse(sample->stack);
    g_strreverse(sample->recorded);
  }
  assert_profile(reversed, it.recorded, it.query);
}

static void
assert_widths(EmberViewTree *view_tree, double all_before, double all_after)
{
  const EmberQuery *query = ember_view_tree_get_tree(view_tree)->query;
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  double scale = query->scaling == EMBER_SCALING_ABSOLUTE ? 1 : all_after / all_before;

  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE)) {
    double before = (double)branch->baseline_total, after = (double)branch->total;
    double share = query->widths == EMBER_WIDTHS_AFTER ? after / all_after
                   : query->widths == EMBER_WIDTHS_BEFORE
                       ? before / all_before
                       : (after + before * scale) / (all_after + all_before * scale);

    g_assert_cmpfloat_with_epsilon((double)branch->width / root->width, share, 1e-9);
  }
}

static void
assert_changes(EmberCallTree *tree, const GArray *before, const GArray *after)
{
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autoptr(GArray) changes = ember_changes_rank(table, FALSE);
  double all_before = ember_naive_magnitude(before), all_after = ember_naive_magnitude(after);

  g_assert_cmpuint(changes->len, ==, table->n_listed);
  for (guint i = 0; i < changes->len; i++) {
    const EmberChange *change = &g_array_index(changes, EmberChange, i);
    char frame[] = {ember_naive_letter(&tree->profile->functions[change->function]), '\0'};
    double was = ember_naive_total(before, frame), is = ember_naive_total(after, frame);
    double whole = tree->query->scaling == EMBER_SCALING_ABSOLUTE ? all_before : all_after;
    double points = 100 * (is / whole - was / all_before);

    g_assert_cmpfloat_with_epsilon(change->total.points, points, 1e-9);
    g_assert_cmpfloat_with_epsilon(change->total.amount, points * all_before / 100, 1e-9);
    g_assert_true(i == 0 || change[-1].total.points >= change->total.points);
  }
}

static void
assert_comparison(GRand *rand, EmberProfile *profile, EmberQuery *query, GArray *before,
                  GArray *after)
{
  gint64 all_before = ember_naive_magnitude(before), all_after = ember_naive_magnitude(after);

  query->widths = g_rand_int_range(rand, 0, EMBER_WIDTHS_BOTH + 1);
  query->scaling = g_rand_boolean(rand) ? EMBER_SCALING_ABSOLUTE : EMBER_SCALING_SHARES;
  query->inverted = g_rand_boolean(rand);
  if (query->inverted) {
    EMBER_NAIVE_EACH (sample, before)
      g_strreverse(sample->stack);
    EMBER_NAIVE_EACH (sample, after)
      g_strreverse(sample->stack);
  }
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  ember_naive_assert_view_tree(view_tree, after, before);
  if (all_before > 0 && all_after > 0)
    assert_changes(tree, before, after);
  if (all_before > 0 && all_after > 0 && !tree->metric->has_negatives)
    assert_widths(view_tree, all_before, all_after);
}

static void
check_diff(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, make_query(rand));
  g_autoptr(GArray) recorded = ember_naive_samples(rand, FALSE);
  g_autoptr(GArray) before = ember_naive_apply(recorded, it.query);
  g_autoptr(EmberProfile) baseline = ember_naive_profile(recorded);
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(baseline, it.profile, NULL, it.query->grouping, NULL, NULL);

  g_assert_true(ember_profile_check(joined, NULL));
  assert_comparison(rand, joined, it.query, before, it.samples);
}

static void
check_two_ranges(GRand *rand)
{
  g_auto(EmberNaiveCase) it = ember_naive_case(rand, ember_naive_query(rand));
  g_autoptr(EmberQuery) earlier = ember_query_copy(it.query);

  earlier->range = (EmberRange){TRUE, 0, g_rand_int_range(rand, 1, 80)};
  it.query->baseline_range = earlier->range;
  g_autoptr(GArray) before = ember_naive_apply(it.recorded, earlier);
  assert_comparison(rand, it.profile, it.query, before, it.samples);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_naive_add_test("/combine/merge", check_merge);
  ember_naive_add_test("/combine/reverse", check_reverse);
  ember_naive_add_test("/combine/diff", check_diff);
  ember_naive_add_test("/combine/two-ranges", check_two_ranges);
  return g_test_run();
}
