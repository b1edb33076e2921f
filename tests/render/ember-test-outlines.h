/* Outlines of each sort that the renderer draws, from text. */
#pragma once

#include "model/tree/ember-outline.h"

/* From folded lines: see ember_test_profile(). */
EmberOutline *ember_test_outline(const char *lines);
/* A comparison of two such texts. */
EmberOutline *ember_test_comparison(const char *before, const char *after);
/* One sample in a stack of `level1` to `levelDEPTH`, and one in `other`. */
EmberOutline *ember_test_deep_stack(int depth);
/* A list of frames with a total of 100: `parse` at 60, and `read` at 25 and at 10. */
EmberOutline *ember_test_frame_list(void);

/* The branch at "outer;inner"; asserts that there is one. */
EmberBranch *ember_test_branch(EmberOutline *outline, const char *path);
