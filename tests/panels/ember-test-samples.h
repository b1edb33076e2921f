/* Profiles with what lines of stacks cannot say. */
#pragma once

#include "model/profile/ember-profile.h"

/* `run` (1 call, 4 ms self, of which the file states 1) calls `read` (3,000 calls, 6 ms) in
 * libio.so, on lines 2 (4 ms) and 1 (2 ms) of `file`. */
EmberProfile *ember_test_counted_profile(const char *file);
/* Of 100 samples: `wide` listed at 60 and 20, and `narrow` at 5. */
EmberProfile *ember_test_frame_list(void);
