/* View trees of each sort that the renderer draws, from text. */
#include "tests/render/ember-test-view-trees.h"

#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-profiles.h"

static EmberViewTree *
create_view_tree(EmberProfile *profile)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);

  return ember_view_tree_new(tree);
}

EmberViewTree *
ember_test_view_tree(const char *lines)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(lines);

  return create_view_tree(profile);
}

EmberViewTree *
ember_test_comparison(const char *before, const char *after)
{
  g_autoptr(EmberProfile) baseline = ember_test_profile(before);
  g_autoptr(EmberProfile) profile = ember_test_profile(after);
  g_autoptr(EmberProfile) comparison =
      ember_profile_compare(baseline, profile, NULL, EMBER_GROUP_NONE, NULL, NULL);

  g_assert_nonnull(comparison);
  return create_view_tree(comparison);
}

static EmberStackId
push(EmberProfileBuilder *builder, EmberStackId stack, const char *name)
{
  return ember_profile_builder_stack(builder, stack,
                                     ember_profile_builder_named_frame(builder, ember_text(name)));
}

/* Returns the metric. */
static guint
add_samples(EmberProfileBuilder *builder, EmberStackId stack, gint64 count)
{
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);

  ember_profile_builder_add_value(builder, ember_profile_builder_sample(builder, stack, EMBER_NONE),
                                  metric, count);
  return metric;
}

static EmberViewTree *
finish(EmberProfileBuilder *builder)
{
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);

  g_assert_nonnull(profile);
  return create_view_tree(profile);
}

EmberViewTree *
ember_test_deep_stack(int depth)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberStackId stack = EMBER_ROOT;
  char name[32];

  for (int level = 1; level <= depth; level++) {
    g_snprintf(name, sizeof name, "level%d", level);
    stack = push(builder, stack, name);
  }
  add_samples(builder, stack, 1);
  add_samples(builder, push(builder, EMBER_ROOT, "other"), 1);
  return finish(builder);
}

EmberViewTree *
ember_test_frame_list(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric;

  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  metric = add_samples(builder, push(builder, EMBER_ROOT, "read"), 10);
  add_samples(builder, push(builder, EMBER_ROOT, "parse"), 60);
  add_samples(builder, push(builder, EMBER_ROOT, "read"), 25);
  ember_profile_builder_set_total(builder, metric, (EmberDecimal){100, 0});
  return finish(builder);
}

EmberBranch *
ember_test_branch(EmberViewTree *view_tree, const char *path)
{
  g_auto(GStrv) names = g_strsplit(path, ";", -1);
  EmberBranch *branch = ember_view_tree_resolve(view_tree, (const char *const *)names);

  g_assert_cmpuint(branch->depth, ==, g_strv_length(names));
  return branch;
}
