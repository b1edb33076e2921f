/* Putting any bytes through everything that a file meets, for the fuzzer and for the suite. */
#pragma once

#include "model/base/ember-text.h"

/* Loads `content` as `format`, or as what is detected if that is NULL, then builds its trees, lays
 * them out and writes them. Aborts if any result is unsound. Returns whether the content loaded. */
gboolean ember_exercise(const char *format, EmberText content);
