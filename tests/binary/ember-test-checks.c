/* Assertions about what a reader put into a profile. */
#include "tests/binary/ember-test-checks.h"

void
ember_test_assert_note(const EmberProfile *profile, const char *words)
{
  for (guint i = 0; i < profile->notes->len; i++)
    if (strstr(g_ptr_array_index(profile->notes, i), words))
      return;
  g_error("No note holds “%s”", words);
}

const EmberMetric *
ember_test_metric(const EmberProfile *profile, const char *name)
{
  guint metric = ember_profile_find_metric(profile, name);
  g_assert_cmpuint(metric, !=, EMBER_NONE);
  return &profile->metrics[metric];
}

const EmberFunction *
ember_test_get_function(const EmberProfile *profile, const char *name)
{
  return &profile->functions[ember_test_function(profile, name)];
}

const EmberFrame *
ember_test_get_frame(const EmberProfile *profile, const char *name)
{
  EmberFunctionId function = ember_test_function(profile, name);

  for (EmberStackId stack = 0; stack < profile->n_stacks; stack++)
    if (profile->frames[profile->stack_frame[stack]].function == function)
      return &profile->frames[profile->stack_frame[stack]];
  g_error("No stack holds “%s”", name);
}

const EmberThread *
ember_test_sample_thread(const EmberProfile *profile, EmberSampleId sample)
{
  g_assert_cmpuint(sample, <, profile->n_samples);
  return &profile->threads[profile->sample_thread[sample]];
}
