/* Queries, paths, patterns and the list model of nodes. */
#include "model/base/ember-error.h"
#include "model/tree/ember-node.h"
#include "model/tree/ember-search.h"
#include "tests/support/ember-test-profiles.h"

static void
test_paths(void)
{
  const char *const path[] = {"La;.b", "back\\", "", "c\\d", NULL};
  g_autofree char *text = ember_path_to_string(path);
  g_auto(GStrv) parsed = ember_path_from_string(text);
  g_auto(GStrv) empty = ember_path_from_string("");

  g_assert_cmpstr(text, ==, "La\\;.b;back\\\\;;c\\\\d");
  g_assert_cmpstrv(parsed, path);
  g_assert_null(empty[0]);
}

static void
test_adjacent_ranges_add_up(void)
{
  for (gint64 cut = 0; cut < 30; cut++)
    g_assert_cmpint(ember_range_clip((EmberRange){TRUE, 0, cut}, 10, 7, -EMBER_MAX_WEIGHT) +
                        ember_range_clip((EmberRange){TRUE, cut, 30}, 10, 7, -EMBER_MAX_WEIGHT),
                    ==, -EMBER_MAX_WEIGHT);
}

static char *
fold_transformed(EmberProfile *profile, EmberTransformType type, const char *target,
                 gboolean is_key)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  query->grouping = EMBER_GROUP_COMMAND;
  ember_query_add_transform(query, type, target, is_key);
  g_assert_true(ember_query_has_filters(query));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  return ember_test_fold_view_tree(view_tree);
}

/* What "Copy as Command" relies on. */
static void
test_keys_as_arguments(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_profile("app|main;read;read_[k] 1\napp|main;a::f(int*);a::f(int*) 2\nmain|main 4");

  for (EmberTransformType type = 0; type < EMBER_N_TRANSFORMS; type++)
    for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
      g_autofree char *key = ember_function_dup_key(&profile->functions[id]);
      g_autofree char *argument = ember_transform_dup_argument(&(EmberTransform){type, key, TRUE});
      g_autofree char *by_key = fold_transformed(profile, type, key, TRUE);
      g_autofree char *by_argument = fold_transformed(profile, type, argument, FALSE);

      g_assert_cmpstr(by_argument, ==, by_key);
    }
}

/* Takes `query`. */
static void
assert_refused(EmberQuery *query, EmberError code, const char *words)
{
  g_autoptr(EmberProfile) profile =
      ember_test_profile("t|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!b 1");
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_call_tree_new(profile, query, NULL, NULL, &error));
  g_assert_error(error, EMBER_ERROR, (int)code);
  g_assert_nonnull(strstr(error->message, words));
  ember_query_free(query);
}

static void
test_refusals(void)
{
  EmberQuery *query = ember_query_new();

  query->metric = g_strdup("joy");
  assert_refused(query, EMBER_ERROR_QUERY, "It has: samples");
  query = ember_query_new();
  query->range.is_set = TRUE;
  assert_refused(query, EMBER_ERROR_QUERY, "no times");
  query = ember_query_new();
  g_ptr_array_add(query->thread_patterns, g_strdup("(t"));
  assert_refused(query, EMBER_ERROR_PATTERN, "not a valid regular expression");
  query = ember_query_new();
  ember_query_add_transform(query, EMBER_TRANSFORM_DROP, "^(a+)+b", FALSE);
  assert_refused(query, EMBER_ERROR_PATTERN, "backtracks");
}

static void
test_search_flags(void)
{
  static const struct {
    const char *text;
    EmberSearchFlags flags;
    gint64 matched;
  } cases[] = {
      {"f(INT", 0, 1}, {"f(INT", EMBER_SEARCH_MATCH_CASE, 0}, {"_Z1f", EMBER_SEARCH_MATCH_CASE, 1},
      {"GRÖ", 0, 2},   {"^(f|g)", EMBER_SEARCH_REGEX, 3},     {"all", 0, 0},
  };
  g_autoptr(EmberProfile) profile = ember_test_profile("main;_Z1fi 1\nmain;größe 2");
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberSearch) search =
        ember_search_new(tree, cases[i].text, cases[i].flags, NULL, NULL, NULL);

    g_assert_cmpint(search->matched, ==, cases[i].matched);
  }
}

static void
assert_listed(EmberViewTree *view_tree, EmberSort sort, const char *expected)
{
  g_autoptr(EmberNodeList) top = ember_node_list_new(view_tree, NULL, sort);
  g_autoptr(EmberNode) root = g_list_model_get_item(G_LIST_MODEL(top), 0);
  g_autoptr(GListModel) children = ember_node_list_children(root);
  g_autoptr(GString) names = g_string_new(NULL);

  g_assert_true(g_list_model_get_item_type(children) == EMBER_TYPE_NODE);
  g_assert_null(g_list_model_get_item(G_LIST_MODEL(top), 1));
  g_assert_cmpuint(ember_node_list_find(EMBER_NODE_LIST(children), ember_node_get_branch(root)), ==,
                   G_MAXUINT);
  for (guint i = 0; i < g_list_model_get_n_items(children); i++) {
    g_autoptr(EmberNode) node = g_list_model_get_item(children, i);
    g_autoptr(GListModel) below = ember_node_list_children(node);
    const EmberBranch *branch = ember_node_get_branch(node);

    g_string_append(names,
                    ember_view_tree_get_function(ember_node_get_view_tree(node), branch)->name);
    g_string_append(names, below ? "+" : "");
    g_assert_cmpuint(ember_node_list_find(EMBER_NODE_LIST(children), branch), ==, i);
  }
  g_assert_cmpstr(names->str, ==, expected);
}

static void
test_nodes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a 2\nB;x 9\nc 5");
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  assert_listed(view_tree, (EmberSort){EMBER_SORT_TOTAL, FALSE}, "B+ca");
  assert_listed(view_tree, (EmberSort){EMBER_SORT_SELF, FALSE}, "caB+");
  assert_listed(view_tree, (EmberSort){EMBER_SORT_NAME, TRUE}, "aB+c");
  assert_listed(view_tree, (EmberSort){EMBER_SORT_CHANGE, TRUE}, "acB+");
  /* Without calls there is nothing to go by, and the graph's order stays. */
  assert_listed(view_tree, (EmberSort){EMBER_SORT_CALLS, FALSE}, "B+ac");
  assert_listed(view_tree, (EmberSort){EMBER_SORT_AVERAGE, FALSE}, "B+ac");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/query/paths", test_paths);
  g_test_add_func("/query/adjacent-ranges", test_adjacent_ranges_add_up);
  g_test_add_func("/query/keys-as-arguments", test_keys_as_arguments);
  g_test_add_func("/query/refusals", test_refusals);
  g_test_add_func("/query/search-flags", test_search_flags);
  g_test_add_func("/query/nodes", test_nodes);
  return g_test_run();
}
