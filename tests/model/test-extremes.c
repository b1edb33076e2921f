/* Profiles of extreme shapes, on which recursion would crash and quadratic cost would not end. */
#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-changes.h"
#include "model/tree/ember-line-figures.h"
#include "tests/support/ember-test-profiles.h"

/* Every stack starts with `main` and weighs 1. */
typedef struct {
  guint n_stacks;
  guint depth; /* below `main`; each level has a line of its own */
  guint n_functions;
  guint n_threads;
  guint name_length;
} Extreme;

static EmberFunctionId
add_function(EmberProfileBuilder *builder, const char *name)
{
  return ember_profile_builder_function(builder, &(EmberFunctionInfo){ember_text(name)});
}

static EmberProfile *
build(const Extreme *extreme)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberStackId base = ember_profile_builder_stack(
      builder, EMBER_ROOT,
      ember_profile_builder_frame(builder, add_function(builder, "main"), 0, 0));
  g_autoptr(GString) name = g_string_new(NULL);

  for (guint i = 0; i < extreme->n_stacks; i++) {
    EmberStackId stack = base;
    EmberThreadId thread =
        ember_profile_builder_thread(builder, ember_text("worker"), 1, i % extreme->n_threads);

    for (guint level = 1; level <= extreme->depth; level++) {
      g_string_printf(name, "f%u", (i + level - 1) % extreme->n_functions);
      while (name->len < extreme->name_length)
        g_string_append(name, "::(anonymous namespace)<0x1f>");
      stack = ember_profile_builder_stack(
          builder, stack,
          ember_profile_builder_frame(builder, add_function(builder, name->str), level, 0));
    }
    ember_profile_builder_add_value(builder, ember_profile_builder_sample(builder, stack, thread),
                                    metric, 1);
  }
  return ember_profile_builder_finish(builder, NULL);
}

/* Unfolds all of the view tree, which it takes, and adds up what ends in each branch. */
static gint64
walk(EmberViewTree *view_tree)
{
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  gint64 sum = 0;

  ember_view_tree_prepare(view_tree, 0.001, NULL);
  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE))
    sum += branch->self;
  g_object_unref(view_tree);
  return sum;
}

static void
assert_transforms(EmberCallTree *plain, const EmberFunction *target, gint64 all, gint64 part)
{
  const EmberFunction *functions = plain->profile->functions;

  for (EmberTransformType type = 0; type < EMBER_N_TRANSFORMS; type++) {
    g_autoptr(EmberQuery) query = ember_query_copy(plain->query);
    g_autofree char *path = g_strconcat("main;", target->name, NULL);
    const char *key = type == EMBER_TRANSFORM_FOCUS_SUBTREE ? path
                      : type == EMBER_TRANSFORM_MODULE      ? functions[target->module_row].name
                      : type == EMBER_TRANSFORM_PACKAGE     ? functions[target->package_row].name
                                                            : target->name;

    ember_query_add_transform(query, type, key, TRUE);
    g_autoptr(EmberCallTree) tree = ember_call_tree_new(plain->profile, query, plain, NULL, NULL);
    g_assert_cmpint(ember_call_tree_get_total(tree), ==,
                    type <= EMBER_TRANSFORM_FOCUS_SUBTREE ? part
                    : type == EMBER_TRANSFORM_DROP        ? all - part
                                                          : all);
  }
}

static void
assert_equals_itself(EmberProfile *profile)
{
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(profile, profile, NULL, EMBER_GROUP_THREAD, NULL, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(joined, NULL);

  g_assert_cmpint(ember_call_tree_get_total(tree), ==, profile->metrics[0].total);
  g_assert_cmpmem(tree->weights->self, tree->shape->n_nodes * sizeof(gint64), tree->baseline->self,
                  tree->shape->n_nodes * sizeof(gint64));
}

static void
test_extreme(gconstpointer data)
{
  const Extreme *extreme = data;
  const EmberFunctionId first = 2; /* after the root and `main` */
  gint64 all = extreme->n_stacks, part = MAX(all / extreme->n_functions, 1);
  g_autoptr(EmberProfile) profile = build(extreme);
  g_autoptr(EmberQuery) query = ember_query_new();

  query->grouping = EMBER_GROUP_THREAD;
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberFunctionTable) table = ember_function_table_new(tree, EMBER_TABLE_FUNCTIONS);
  g_autofree guint8 *only = g_new0(guint8, profile->n_frames);
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    only[frame] = profile->frames[frame].function == first;
  g_autoptr(GArray) lines = ember_call_tree_weigh_lines(tree, only);
  g_assert_cmpint(walk(ember_view_tree_new(tree)), ==, all);
  g_assert_cmpint(walk(ember_view_tree_new_callees(tree, first)), ==, part);
  g_assert_cmpint(walk(ember_view_tree_new_callers(tree, first)), ==,
                  extreme->depth == 1 ? part : 0);
  g_assert_cmpint(table->figures[first].total, ==, part);
  g_assert_cmpuint(lines->len, ==, MAX(extreme->depth / extreme->n_functions, 1));
  assert_transforms(tree, &profile->functions[first], all, part);

  query->inverted = TRUE;
  query->order = EMBER_ORDER_FILE;
  g_autoptr(EmberCallTree) inverted = ember_call_tree_new(profile, query, tree, NULL, NULL);
  g_assert_cmpint(walk(ember_view_tree_new(inverted)), ==, all);
  assert_equals_itself(profile);
}

int
main(int argc, char **argv)
{
  static const Extreme deep = {1, 100000, 100000, 1, 0}, recursive = {1, 100000, 1, 1, 0},
                       wide = {1000000, 1, 1000000, 1, 0}, threads = {10000, 1, 2, 10000, 0},
                       long_name = {2, 1, 2, 1, 1 << 20};

  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/extremes/deep", &deep, test_extreme);
  g_test_add_data_func("/extremes/recursive", &recursive, test_extreme);
  g_test_add_data_func("/extremes/wide", &wide, test_extreme);
  g_test_add_data_func("/extremes/threads", &threads, test_extreme);
  g_test_add_data_func("/extremes/long-name", &long_name, test_extreme);
  return g_test_run();
}
