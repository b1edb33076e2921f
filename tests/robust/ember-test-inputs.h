/* Tests that run once for each input in tests/data. */
#pragma once

#include "tests/support/ember-test-formats.h"

typedef struct {
  const char *format;
  EmberText content;
} EmberTestInput;

typedef void (*EmberTestInputFunc)(const EmberTestInput *input);

/* Adds the test PREFIX/FORMAT/NAME for every input, or only for those of text formats. */
void ember_test_add_for_inputs(const char *prefix, gboolean is_text_only, EmberTestInputFunc test);
