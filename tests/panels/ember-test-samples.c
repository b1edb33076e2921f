/* Builds the profiles that the tests of several widgets share. */
#include "tests/panels/ember-test-samples.h"

#include "model/profile/ember-profile-builder.h"

#define MILLISECOND 1000000

static EmberSampleId
add_sample(EmberProfileBuilder *builder, EmberStackId stack, gint64 weight)
{
  EmberSampleId sample = ember_profile_builder_sample(builder, stack, EMBER_NONE);
  ember_profile_builder_add_value(builder, sample, 0, weight);
  return sample;
}

static EmberStackId
add_root(EmberProfileBuilder *builder, const char *name)
{
  return ember_profile_builder_stack(builder, EMBER_ROOT,
                                     ember_profile_builder_named_frame(builder, ember_text(name)));
}

EmberProfile *
ember_test_counted_profile(const char *file)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "time", EMBER_UNIT_NANOSECONDS, "ms");
  ember_profile_builder_note(builder, "A <b>note</b>.");
  EmberStackId run = add_root(builder, "run");
  EmberSampleId sample = add_sample(builder, run, 4 * MILLISECOND);
  ember_profile_builder_set_calls(builder, sample, 1);
  ember_profile_builder_set_stated_self(builder, sample, MILLISECOND);

  EmberFunctionInfo info = {ember_text("read"), ember_text("/lib/libio.so"), ember_text(file)};
  EmberFunctionId function = ember_profile_builder_function(builder, &info);
  for (guint32 line = 1; line <= 2; line++) {
    EmberFrameId frame = ember_profile_builder_frame(builder, function, line, EMBER_KIND_UNKNOWN);
    sample = add_sample(builder, ember_profile_builder_stack(builder, run, frame),
                        line * 2 * MILLISECOND);
    ember_profile_builder_set_calls(builder, sample, line * 1000);
  }
  return ember_profile_builder_finish(builder, NULL);
}

EmberProfile *
ember_test_frame_list(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  add_sample(builder, add_root(builder, "wide"), 60);
  add_sample(builder, add_root(builder, "wide"), 20);
  add_sample(builder, add_root(builder, "narrow"), 5);
  ember_profile_builder_set_total(builder, 0, (EmberDecimal){100, 0});
  return ember_profile_builder_finish(builder, NULL);
}
