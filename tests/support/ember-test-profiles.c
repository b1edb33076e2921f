#include "tests/support/ember-test-profiles.h"

#include "model/base/ember-numbers.h"
#include "model/profile/ember-profile-builder.h"

static void
add_line(EmberProfileBuilder *builder, guint metric, char *line)
{
  char *count = strrchr(line, ' '), *bar = strchr(line, '|');
  char *at = bar ? memchr(line, '@', bar - line) : NULL;
  EmberThreadId thread = EMBER_NONE;
  EmberStackId stack = EMBER_ROOT;
  EmberSampleId sample;
  EmberDecimal number;
  gint64 time;

  g_assert_nonnull(count);
  *count++ = '\0';
  if (bar)
    thread = ember_profile_builder_thread(builder, ember_text_between(line, at ? at : bar),
                                          EMBER_UNKNOWN, EMBER_UNKNOWN);

  /* g_strsplit() is quadratic under AddressSanitizer, which measures the whole rest every time. */
  for (const char *name = bar ? bar + 1 : line, *end = name; *end; name = end + 1) {
    for (end = name; *end && *end != ';';)
      end++;
    stack = ember_profile_builder_stack(
        builder, stack, ember_profile_builder_named_frame(builder, ember_text_between(name, end)));
  }
  sample = ember_profile_builder_sample(builder, stack, thread);
  g_assert_true(ember_text_to_decimal(ember_text(count), &number));
  ember_profile_builder_add_decimal(builder, sample, metric, number);

  if (at) {
    g_assert_true(ember_text_to_decimal(ember_text_between(at + 1, bar), &number));
    g_assert_true(ember_decimal_scale(number, 1000000, &time));
    ember_profile_builder_set_time(builder, sample, time, 0);
  }
}

EmberProfile *
ember_test_profile(const char *lines)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  g_autofree char *copy = g_strdup(lines);
  g_autoptr(GError) error = NULL;
  EmberProfile *profile;
  char *rest = NULL;

  ember_profile_builder_set_format(builder, "folded");
  ember_profile_builder_set_measure(builder, metric, EMBER_MEASURE_UNSTATED);
  for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
    add_line(builder, metric, line);
  profile = ember_profile_builder_finish(builder, &error);
  g_assert_no_error(error);
  ember_profile_check(profile, &error);
  g_assert_no_error(error);
  return profile;
}

EmberCallTree *
ember_test_tree(EmberProfile *profile, const EmberQuery *query)
{
  g_autoptr(EmberQuery) plain = ember_query_new();
  g_autoptr(GError) error = NULL;
  EmberCallTree *tree = ember_call_tree_new(profile, query ? query : plain, NULL, NULL, &error);

  g_assert_no_error(error);
  return tree;
}

static char *
fold_branch(EmberViewTree *view_tree, const EmberBranch *branch, gint64 weight)
{
  const EmberMetric *metric = ember_view_tree_get_tree(view_tree)->metric;
  g_autofree char *number = ember_format_number(weight, metric->decimals, EMBER_NUMBERS_PLAIN);
  g_autofree const char **names = g_new0(const char *, branch->depth + 2);
  g_autofree char *stack = NULL;
  /* A sandwich's root is a function, and part of every stack. */
  gboolean has_root = ember_view_tree_get_root(view_tree)->function != EMBER_ROOT;

  for (; branch; branch = branch->parent)
    names[branch->depth] = ember_view_tree_get_function(view_tree, branch)->name;
  stack = g_strjoinv(";", (GStrv)names + !has_root);
  return g_strconcat(stack, " ", number, "\n", NULL);
}

static int
compare_lines(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

char *
ember_test_fold_view_tree(EmberViewTree *view_tree)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  gboolean is_list =
      ember_view_tree_get_tree(view_tree)->profile->structure == EMBER_STRUCTURE_NONE;

  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE)) {
    guint32 n_children;
    const EmberBranch *children = ember_view_tree_get_children(view_tree, branch, &n_children);
    gint64 ending = branch->total;

    for (guint32 i = 0; i < n_children; i++)
      ending -= children[i].total;
    if (ending != 0 && !(is_list && branch == root))
      g_ptr_array_add(lines, fold_branch(view_tree, branch, ending));
  }
  g_ptr_array_sort(lines, compare_lines);
  g_ptr_array_add(lines, NULL);
  return g_strjoinv("", (GStrv)lines->pdata);
}

static EmberCallTree *
make_tree(EmberProfile *profile, const char *metric, EmberGrouping grouping)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  query->metric = g_strdup(metric);
  query->grouping = grouping;
  return ember_test_tree(profile, query);
}

char *
ember_test_fold(EmberProfile *profile, const char *metric, EmberGrouping grouping)
{
  g_autoptr(EmberCallTree) tree = make_tree(profile, metric, grouping);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  return ember_test_fold_view_tree(view_tree);
}

char *
ember_test_fold_changes(EmberProfile *comparison)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(comparison, NULL);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  GString *changes = g_string_new(NULL);

  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE)) {
    if (branch->self == branch->baseline_self)
      continue;
    g_autofree char *line = fold_branch(view_tree, branch, branch->baseline_self);
    g_string_append_printf(changes, "%s %" G_GINT64_FORMAT "\n", g_strchomp(line), branch->self);
  }
  return g_string_free(changes, FALSE);
}

EmberFunctionId
ember_test_function(const EmberProfile *profile, const char *name)
{
  /* Rows come last, so a function wins over a row of its name. */
  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (g_str_equal(profile->functions[id].name, name))
      return id;
  g_error("The profile has no function called “%s”", name);
}

EmberFigures
ember_test_figures(EmberProfile *profile, const char *metric, const char *name)
{
  g_autoptr(EmberCallTree) tree = make_tree(profile, metric, EMBER_GROUP_DEFAULT);
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);

  return table->figures[ember_test_function(profile, name)];
}
