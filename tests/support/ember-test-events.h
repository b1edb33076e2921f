/* Assertions about a profile's labels, markers and counters, a line for each. */
#pragma once

#include "model/profile/ember-profile.h"

/* "class=Cart state=blocked" for each sample, with its keys in order. */
void ember_test_assert_sample_labels(const EmberProfile *profile, const char *expected);
/* "NAME START..END [THREAD] DETAIL", in microseconds, sorted as text. */
void ember_test_assert_marker_list(const EmberProfile *profile, const char *expected);
/* "NAME (UNIT) TIME:VALUE…", in microseconds. */
void ember_test_assert_counter_list(const EmberProfile *profile, const char *expected);
