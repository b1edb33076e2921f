/* Assertions about what a reader put into a profile. */
#pragma once

#include "tests/support/ember-test-formats.h"

void ember_test_assert_note(const EmberProfile *profile, const char *words);
const EmberMetric *ember_test_metric(const EmberProfile *profile, const char *name);
/* The function with this name, and the first frame that is in it. */
const EmberFunction *ember_test_get_function(const EmberProfile *profile, const char *name);
const EmberFrame *ember_test_get_frame(const EmberProfile *profile, const char *name);
const EmberThread *ember_test_sample_thread(const EmberProfile *profile, EmberSampleId sample);
