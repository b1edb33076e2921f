/* Profiles of any size, in many formats, written from patterns. */
#pragma once

#include <glib.h>

/* Its parts are written in turn, the second and the fourth many times. In those, `$` stands for
 * the turn, counted from 1. */
typedef struct {
  const char *format;
  const char *parts[5];
} EmberTestShape;

/* Each list ends in a shape with no format. With a count of N they give: */
/* One stack of more than N frames that weighs 7. Those that nest in the file come first. */
extern const EmberTestShape ember_test_deep_shapes[];
#define EMBER_TEST_N_NESTED_SHAPES 3
/* N threads that weigh 1 each. */
extern const EmberTestShape ember_test_threaded_shapes[];
/* A function whose name has more than N letters, and which weighs 7. */
extern const EmberTestShape ember_test_long_named_shapes[];

void ember_test_write_shape(const char *path, const EmberTestShape *shape, guint count);
