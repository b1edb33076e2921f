/* What the tests of the JSON formats share. JSON is written with ' for ". */
#pragma once

#include "tests/support/ember-test-formats.h"

char *ember_test_json_quote(const char *json);
EmberProfile *ember_test_json_load(const char *format, const char *json);
/* The parser of `format` is forced. */
void ember_test_json_refuse(const char *format, const char *json, EmberError code,
                            const char *words);
char *ember_test_json_read_file(const char *format, const char *name);
/* Loads a test input with the one occurrence of `old` replaced. */
EmberProfile *ember_test_json_load_edited(const char *format, const char *name, const char *old,
                                          const char *replacement);

/* With no grouping; a NULL `metric` is the default. */
void ember_test_json_assert_stacks(EmberProfile *profile, const char *metric, const char *expected);
/* "START+DURATION" of each sample, in nanoseconds and joined by spaces. */
void ember_test_json_assert_times(const EmberProfile *profile, const char *expected);
/* "root;child START-END" of each span, a line each. */
void ember_test_json_assert_spans(const EmberProfile *profile, const char *expected);
const EmberFunction *ember_test_json_function(const EmberProfile *profile, const char *name);
/* Whether some frame of the function is on `line`. */
gboolean ember_test_json_has_line(const EmberProfile *profile, const char *name, guint32 line);
