/* Outlines of each sort that the renderer draws, from text. */
#include "tests/render/ember-test-outlines.h"

#include "model/profile/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-profiles.h"

static EmberOutline *
create_outline(EmberProfile *profile)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);

  return ember_outline_new(tree);
}

EmberOutline *
ember_test_outline(const char *lines)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(lines);

  return create_outline(profile);
}

EmberOutline *
ember_test_comparison(const char *before, const char *after)
{
  g_autoptr(EmberProfile) baseline = ember_test_profile(before);
  g_autoptr(EmberProfile) profile = ember_test_profile(after);
  g_autoptr(EmberProfile) comparison =
      ember_profile_compare(baseline, profile, NULL, EMBER_GROUP_NONE, NULL, NULL);

  g_assert_nonnull(comparison);
  return create_outline(comparison);
}

EmberOutline *
ember_test_frame_list(void)
{
  static const struct {
    const char *name;
    gint64 weight;
  } frames[] = {{"read", 10}, {"parse", 60}, {"read", 25}};
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  g_autoptr(EmberProfile) profile = NULL;

  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++) {
    EmberFrameId frame = ember_profile_builder_named_frame(builder, ember_text(frames[i].name));
    EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, frame);

    ember_profile_builder_add_value(builder,
                                    ember_profile_builder_sample(builder, stack, EMBER_NONE),
                                    metric, frames[i].weight);
  }
  ember_profile_builder_set_total(builder, metric, (EmberDecimal){100, 0});
  profile = ember_profile_builder_finish(builder, NULL);
  g_assert_nonnull(profile);
  return create_outline(profile);
}

EmberBranch *
ember_test_branch(EmberOutline *outline, const char *path)
{
  g_auto(GStrv) names = g_strsplit(path, ";", -1);
  EmberBranch *branch = ember_outline_resolve(outline, (const char *const *)names);

  g_assert_cmpuint(branch->depth, ==, g_strv_length(names));
  return branch;
}
