/* Loading test inputs through the real loader. */
#pragma once

#include "model/base/ember-error.h"
#include "model/base/ember-text.h"
#include "parsers/loader/ember-loader.h"
#include "tests/support/ember-test-profiles.h"

/* Asserts that `content` is detected as `format`, loads, passes ember_profile_check(), and gives
 * the same stacks when it is gzipped or arrives a few bytes at a time. */
EmberProfile *ember_test_load(const char *format, EmberText content);
/* The same for the file tests/data/FORMAT/NAME. */
EmberProfile *ember_test_load_file(const char *format, const char *name);

/* Asserts that `content` is refused with `code` and a message that holds `words`. `format` forces a
 * parser, or is NULL for detection. */
void ember_test_refuse(const char *format, EmberText content, EmberError code, const char *words);

/* Asserts that a warning holds `words`, and is on `line` unless that is 0. */
void ember_test_assert_warning(const EmberProfile *profile, guint64 line, const char *words);

/* Loads `content` once, as a stream called "input". `options` may be NULL. */
EmberProfile *ember_test_try_load(EmberText content, const EmberLoadOptions *options,
                                  GError **error);
/* `content` as one gzip member. */
GBytes *ember_test_gzip(EmberText content);
EmberText ember_test_bytes_text(GBytes *bytes);
/* Asserts that two profiles have the same functions, stacks, samples, weights and times. */
void ember_test_assert_same(const EmberProfile *a, const EmberProfile *b);
/* Asserts what ember_test_fold() gives for a metric (NULL for the default), with no grouping. */
void ember_test_assert_stacks(EmberProfile *profile, const char *metric, const char *expected);

/* Saves a small input for the fuzzer to start from, if EMBER_TEST_SEEDS names a folder. */
void ember_test_keep_seed(const char *format, EmberText content);
